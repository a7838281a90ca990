import json
import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from knn_gui.cli import main
from knn_gui.data.media.pretrained import download_if
from knn_gui.language import use_language
from knn_gui.pool import use_one_blas_thread

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
use_one_blas_thread()
os.environ["LANGUAGE"] = "en"
os.environ["MPLBACKEND"] = "Agg"  # An exported notebook must not wait for its plots to be closed.


@pytest.fixture(autouse=True)
def _defaults_afterwards():
    yield
    use_language("en")
    download_if(None)


@pytest.fixture(scope="session")
def qapp():
    from knn_gui.ui.shell.launch import prepare

    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        pytest.skip("there is no screen, and no Xvfb for pytest-xvfb to start")
    with prepare() as application:
        application.setQuitOnLastWindowClosed(False)
        yield application


@pytest.fixture
def report(capsys):
    def run(*words):
        assert main([*map(str, words), "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def refusal(capsys):
    def run(*words):
        assert main([*map(str, words)]) == 2
        return capsys.readouterr().err

    return run


@pytest.fixture
def write(tmp_path):
    def write_file(text, name="table.csv"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write_file


@pytest.fixture
def hub(monkeypatch, tmp_path):
    from tests.hub import small_hub

    with small_hub(monkeypatch, tmp_path / "cache") as running:
        yield running
