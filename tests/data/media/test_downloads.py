"""Nothing is sent, nothing is fetched unasked, and only the pinned files are used."""

import io
import os
import subprocess
import sys

import pytest
from huggingface_hub import constants
from PIL import Image

import knn_gui
from knn_gui.cli import main
from knn_gui.data.media import pretrained, vectors
from tests.data.media.test_media import model_files
from tests.hub import WEIGHTS
from tests.tables import FORMAT_2

PROJECT = FORMAT_2 / "photos.knn"


@pytest.fixture
def picture(tmp_path):
    Image.new("RGB", (9, 9), (200, 10, 10)).save(tmp_path / "new.png")
    return tmp_path / "new.png"


def cached(hub):
    [path] = hub.cache.glob("*/snapshots/*/model.safetensors")
    return path


def test_predict_fetches_nothing_until_it_is_told_to(hub, picture, report, refusal):
    message = refusal("predict", PROJECT, picture)
    assert "--download" in message and "--model-folder" in message and hub.requests == []
    assert report("predict", PROJECT, picture, "--download")["classified"] == 1
    hub.requests.clear()
    vectors._vectors.clear()
    assert report("predict", PROJECT, picture)["classified"] == 1 and hub.requests == []


def test_naming_an_encoder_is_consent_for_that_one_alone(hub, picture, report, refusal):
    assert "--download" in refusal("evaluate", PROJECT, "--test", picture, "--encoder", "meaning") and not hub.requests
    (folder := picture.parent / "test" / "warm").mkdir(parents=True)
    picture.rename(folder / picture.name)
    Image.new("RGB", (9, 9)).save(folder.parent / "loose.png")
    assert report("evaluate", PROJECT, "--test", folder.parent, "--encoder", "photos")["tested"] == 1


@pytest.mark.parametrize(("answer", "status"), [("y\n", 0), ("\n", 2), ("", 2)])
def test_at_a_terminal_it_asks(hub, picture, monkeypatch, capsys, answer, status):
    monkeypatch.setattr(sys, "stdin", typed := io.StringIO(answer))
    typed.isatty = lambda: True
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["predict", str(PROJECT), str(picture)]) == status
    assert "88 MB, Apache-2.0). Download it" in capsys.readouterr().err and bool(hub.requests) == (status == 0)


def test_load_fetches_only_with_download(hub, picture):
    with pytest.raises(knn_gui.Refusal, match="download=True"):
        knn_gui.load(PROJECT).predict(picture)
    assert knn_gui.load(PROJECT).evaluate()["tested"] == 8 and hub.requests == []
    assert len(knn_gui.load(PROJECT, download=True).predict(picture)) == 1


def test_a_download_asks_for_the_pinned_file_and_says_nothing_of_the_user(hub, picture, report, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_private")
    monkeypatch.setenv("AI_AGENT", "anything")
    report("predict", PROJECT, picture, "--download")
    assert {path for path, _ in hub.requests} == {
        f"/facebook/dinov2-small/resolve/{hub.model.revision}/model.safetensors"
    }
    for _, headers in hub.requests:
        assert "Authorization" not in headers and "agent/" not in headers["User-Agent"]


def test_a_damaged_copy_is_not_used_and_is_fetched_again(hub, picture, report, refusal):
    report("predict", PROJECT, picture, "--download")
    cached(hub).write_bytes(WEIGHTS[:100] + bytes(200) + WEIGHTS[300:])
    hub.requests.clear()
    vectors._vectors.clear()
    assert "is damaged. Use --download" in refusal("predict", PROJECT, picture) and hub.requests == []
    report("predict", PROJECT, picture, "--download")
    assert cached(hub).read_bytes() == WEIGHTS


def test_what_arrives_damaged_is_refused(hub, picture, refusal):
    hub.weights = WEIGHTS[::-1]
    assert "arrived damaged" in refusal("predict", PROJECT, picture, "--download")


def test_a_folder_must_hold_the_very_model(hub, picture, report, refusal, write, tmp_path):
    write(bytes(len(WEIGHTS)), "model.safetensors")
    assert "model.safetensors is damaged" in refusal("predict", PROJECT, picture, "--model-folder", tmp_path)
    write(WEIGHTS, "model.safetensors")
    assert report("predict", PROJECT, picture, "--model-folder", tmp_path)["classified"] == 1 and hub.requests == []


@pytest.mark.parametrize("blocked", ["cache", "cache/models--facebook--dinov2-small"])
def test_an_unwritable_cache_is_not_blamed_on_the_connection(hub, picture, refusal, tmp_path, blocked):
    (tmp_path / blocked).parent.mkdir(exist_ok=True)
    (tmp_path / blocked).write_text("A file in the way stops root too.")
    message = refusal("predict", PROJECT, picture, "--download")
    assert "cannot be kept in" in message and "HF_HOME" in message and "connection" not in message


def test_a_hub_that_does_not_deliver_is(hub, picture, refusal, monkeypatch):
    hub.weights = b""
    assert "Check the connection" in refusal("predict", PROJECT, picture, "--download")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert "Check the connection" in refusal("predict", PROJECT, picture, "--download")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the runtime keeps its records in other folders")
def test_the_text_runtime_records_nothing(write, tmp_path):
    folder = model_files("meaning")[0].parent
    (home := tmp_path / "home").mkdir()
    inherited = {name: value for name, value in os.environ.items() if name in ("PATH", "LANG")}
    words = ["predict", FORMAT_2 / "meaning.knn", write("message\nWhere is my card\n"), "--model-folder", folder]
    subprocess.run([sys.executable, "-m", "knn_gui", *words], env=inherited | {"HOME": str(home)}, check=True)
    assert list(home.rglob("*")) == [] and pretrained.models_in(folder) == ["meaning"]
