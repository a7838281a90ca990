"""Pictures and text as rows."""

import gzip
import io
import shutil
import zipfile

import numpy as np
import pytest
from PIL import Image

from knn_gui import limits
from knn_gui.data.media import pretrained, vectors
from knn_gui.data.media.content import straightened
from knn_gui.data.media.photos import encode_photo
from knn_gui.data.media.pictures import Pictures
from knn_gui.learning.experiment import Experiment
from knn_gui.messages import Refusal
from knn_gui.reading.formats.images import shrunk
from knn_gui.reading.reader import read_table
from knn_gui.reading.samples import sample_path
from knn_gui.work import UNWATCHED
from tests.tables import ROOT, SHARED, dataset_of, needs_shared

STACK = np.array([np.roll(np.tri(6), at % 2 * 3, axis=0) * (200 + at) for at in range(12)], np.uint8)


def model_files(encoder):
    try:
        return pretrained.model_files(pretrained.MODELS[encoder], UNWATCHED, agreed=True)
    except Refusal:
        pytest.skip(f"the model for {encoder} cannot be downloaded here")


def saved(image, kind="PNG", **options):
    content = io.BytesIO()
    image.save(content, kind, **options)
    return content.getvalue()


@pytest.fixture
def folder(tmp_path):
    for at, pixels in enumerate(STACK):
        (path := tmp_path / "set" / "ab"[at % 2] / f"{at}.png").parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(saved(Image.fromarray(pixels)))
    for name in ("a/broken.jpg", "a/._1.png", "__MACOSX/2.png"):
        (tmp_path / "set" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "set" / name).write_bytes(b"no picture")
    (tmp_path / "set" / "loose.png").write_bytes(saved(Image.fromarray(STACK[1]).resize((9, 14))))
    return tmp_path / "set"


@pytest.mark.parametrize("zipped", [False, True])
def test_a_folder_or_zip_skips_the_broken_and_its_project_needs_neither(folder, report, tmp_path, zipped):
    source = shutil.make_archive(tmp_path / "set", "zip", tmp_path, "set") if zipped else folder
    result = report("train", source, "-o", tmp_path / "set.knn")
    [skipped] = [notice for notice in result["notices"] if "skipped" in notice]
    assert (
        (result["rows"], result["classes"]) == (12, ["a", "b"])
        and skipped.endswith("a/broken.jpg.")
        and "," not in skipped.partition(":")[2]
    )
    assert report("predict", tmp_path / "set.knn", folder / "loose.png")["predictions"][0]["predicted"] == "b"
    shutil.rmtree(folder)
    assert report("evaluate", tmp_path / "set.knn")["errors"] == 0


def test_a_column_of_paths_gives_thumbnails_and_is_a_feature_when_asked(folder, report, write):
    table = write(
        "file,size,class\n" + "".join(f"set/{'ab'[at % 2]}/{at}.png,{at // 2}.5,{at % 2}\n" for at in range(12))
    )
    assert report("evaluate", table)["features"] == ["size"]
    assert report("evaluate", table, "--use", "file", "--ignore", "size")["errors"] == 0


def test_transparency_16_bits_and_rotation_come_out_right():
    def pixels(content):
        return Pictures.of_files([shrunk(io.BytesIO(content), None)]).pixels(0)

    turned = Image.Exif()
    turned[0x0112] = 6
    assert pixels(saved(Image.new("RGBA", (2, 2), (9, 9, 9, 0)))).min() == 255
    assert pixels(saved(Image.fromarray(np.full((2, 2), 128 * 257, np.uint16)))).tolist() == [[[128]] * 2] * 2
    assert pixels(saved(Image.new("RGB", (8, 4)), "JPEG", exif=turned)).shape == (8, 4, 3)


def test_limits_hold_before_decoding(folder, monkeypatch):
    for name, value in (("PIXELS", 30), ("PICTURES", 5)):
        monkeypatch.setattr(limits, name, value)
        with pytest.raises(Refusal, match=f"limit of {value}"):
            read_table(folder)


def test_idx_npy_and_npz_give_the_same_neighbors_and_pickle_is_refused(report, refusal, write, tmp_path):
    def idx(array):
        return gzip.compress(bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.tobytes())

    labels = np.arange(12, dtype=np.uint8) % 2
    write(idx(labels), "t-labels-idx1-ubyte.gz")
    np.savez(tmp_path / "t.npz", x=STACK, y=labels)
    np.save(tmp_path / "X.npy", STACK.reshape(12, -1))
    np.save(tmp_path / "y.npy", labels)
    files = write(idx(STACK), "t-images-idx3-ubyte.gz"), tmp_path / "t.npz", tmp_path / "X.npy"
    found = [
        [sorted(row["neighbors"]) for row in report("evaluate", file, "--loo", "-k", 5)["predictions"]]
        for file in files
    ]
    assert found[0] == found[1] == found[2] and found[0][0] == [3, 5, 7, 9, 11]
    np.save(tmp_path / "objects.npy", np.array([[{}, {}]]))
    assert "never loaded" in refusal("evaluate", tmp_path / "objects.npy") and zipfile.is_zipfile(files[1])


def test_a_table_of_pixels_is_offered_as_pictures(report):
    assert "--picture 8x8" in " ".join(report("evaluate", sample_path("digits"))["notices"])
    assert report("evaluate", sample_path("digits"), "--picture", "8x8")["errors"] < 30


def test_a_slanted_stroke_is_straightened():
    upright = straightened((np.pad(np.eye(7), 1)[None, ..., None] * 255).astype(np.uint8))[0, ..., 0]
    assert upright[1:-1].argmax(axis=1).tolist() == [4] * 7


def test_words_work_in_chinese_and_an_unknown_text_is_nobodys_neighbor():
    texts = [
        f"{text}{at}号,{label}\n"
        for at in range(10)
        for text, label in (("我的银行卡丢了怎么办", "卡"), ("如何修改登录密码", "密码"))
    ]
    score = Experiment(dataset_of("问题,类别\n" + "".join(texts) + "!!!,卡\n")).score()
    assert not score.wrong[:20].any() and 20 not in score.held_out.neighbors.rows
    assert score.held_out.neighbors.distances[20] == pytest.approx(2**0.5)
    unknown = Experiment(dataset_of("问题,类别\n" + "".join(texts) + "斑马,\n我的银行卡丢了怎么办,\n")).predict(
        np.array([20, 21])
    )
    assert unknown.far.tolist() == [True, False]


@needs_shared
@pytest.mark.parametrize(("encoder", "most"), [("words", 0.22), ("meaning", 0.08)])
def test_the_bank_questions(report, tmp_path, monkeypatch, encoder, most):
    if encoder == "meaning":
        model_files(encoder)
    report("train", SHARED / "bank-questions.csv", "--encoder", encoder, "-o", tmp_path / "bank.knn")
    monkeypatch.setattr(vectors, "_vectors", {})
    monkeypatch.setattr(vectors, "model_files", lambda *_: pytest.fail("the project needed the model"))
    assert report("evaluate", tmp_path / "bank.knn", "--loo")["errors"] <= most * 800


def test_the_photo_model_gives_what_transformers_gave():
    """The reference is the class token of transformers' Dinov2Model on the same input."""
    pixels = (np.indices((168, 168, 3)).prod(axis=0) // 40 % 256).astype(np.uint8)
    reference = np.loadtxt(ROOT / "tests" / "fixtures" / "dinov2-reference.txt")
    assert encode_photo(model_files("photos")[0], pixels)[: len(reference)] == pytest.approx(reference, abs=0.02)
