"""Folders, zips and files of pictures, as phones, microscopes and Windows make them."""

import io
import struct
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image

from knn_gui import limits
from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.messages import Code
from knn_gui.project.archive import load_project
from knn_gui.project.sources import SourceFile
from knn_gui.reading.reader import read_table
from tests.tables import ROOT, cells, codes, link, refusal_of

RAMP = np.array([[0, 1], [2, 4]])


def saved(values, kind="PNG"):
    content = io.BytesIO()
    Image.fromarray(values).save(content, kind)
    return content.getvalue()


def color_png_of_16_bits(values):
    """Pillow cannot write one."""

    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    lines = b"".join(b"\0" + np.repeat(line, 3).astype(">u2").tobytes() for line in values)
    header = struct.pack(">IIBBBBB", *values.shape[::-1], 16, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(lines)) + chunk(b"IEND", b"")


def folder_of(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def grays(table):
    pictures = table.columns[0].pictures
    return [pictures.pixels(row)[..., 0].ravel().tolist() for row in range(len(table))]


def dataset_at(path):
    table = read_table(path)
    return build_dataset(table, guess_roles(table))


PLAIN = saved(RAMP.astype(np.uint8))


@pytest.mark.parametrize("pattern", ["{}\\1.png", "./{}/1.png", "/{}/1.png", ".\\set\\{}\\1.png"])
def test_the_classes_of_a_zip_whatever_its_slashes(tmp_path, pattern):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("a\\", b"")
        for name in "ab":
            archive.writestr(pattern.format(name), PLAIN)
    table = read_table(tmp_path / "t.zip")
    assert list(table.columns[1].cells) == ["a", "b"] and not table.notices


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["café", "thé"]),
        ("cp850", ["Gemüse", "Äpfel"]),
        ("gbk", ["狗", "猫"]),
        ("cp932", ["みかん", "りんご"]),
        ("cp866", ["кошки", "собаки"]),
    ],
)
def test_a_zips_names_without_the_flag_for_utf8(tmp_path, encoding, names):
    content, written = io.BytesIO(), [name.encode(encoding) for name in names]
    stand_ins = [letter * len(name) for letter, name in zip("QZ", written, strict=True)]
    with zipfile.ZipFile(content, "w") as archive:
        for name in stand_ins:
            archive.writestr(f"{name}/1.png", PLAIN)
    content = content.getvalue()
    for stand_in, name in zip(stand_ins, written, strict=True):
        content = content.replace(f"{stand_in}/".encode(), name + b"/")
    (tmp_path / "t.zip").write_bytes(content)
    assert list(read_table(tmp_path / "t.zip").columns[1].cells) == names


def test_heic():
    pixels = read_table(ROOT / "tests" / "fixtures" / "red-left-blue-right.heic").columns[0].pictures.pixels(0)
    assert np.abs(pixels[8, [2, -3]].astype(int) - [[255, 0, 0], [0, 0, 255]]).max() < 12


@pytest.mark.parametrize(
    ("suffix", "write"),
    [
        ("png", lambda steps: saved((520 + 20 * steps).astype(np.uint16))),
        ("png", lambda steps: color_png_of_16_bits(3000 + 100 * steps)),
        ("tif", lambda steps: saved((30_000 + 10 * steps).astype(np.uint16), "TIFF")),
        ("tif", lambda steps: saved((100_000 * steps - 70_000).astype(np.int32), "TIFF")),
        ("tif", lambda steps: saved((steps / 8 - 1).astype(np.float32), "TIFF")),
    ],
    ids=["10 bits", "12 bits in color", "16 bits", "32 bits", "floats"],
)
def test_deep_pictures_keep_their_contrast_on_one_scale_that_a_project_keeps(tmp_path, report, suffix, write):
    folder = folder_of(tmp_path / "set", {f"a/1.{suffix}": write(RAMP), f"b/2.{suffix}": write(RAMP + 1)})
    assert grays(read_table(folder)) == [[0, 51, 102, 204], [51, 102, 153, 255]]
    report("train", folder, "-k", 1, "-o", tmp_path / "set.knn")
    first = load_project(tmp_path / "set.knn").dataset.table
    assert grays(read_table(folder / "b" / f"2.{suffix}", first=first)) == [[51, 102, 153, 255]]


@pytest.mark.parametrize(("outlier", "count"), [(-9999, 100), (-3.4e38, 100), (60_000, 1)])
def test_no_data_and_hot_pixels_cost_no_contrast(tmp_path, outlier, count):
    values = np.tile(RAMP, (10, 10)).astype(np.float32)
    values.ravel()[-count:] = outlier
    [gray] = grays(read_table(folder_of(tmp_path, {"1.tif": saved(values, "TIFF")})))
    assert gray[:2] + gray[20:22] == [0, 64, 128, 255]


def test_a_picture_that_uses_its_16_bits_is_not_stretched_and_nan_is_black(tmp_path):
    folder_of(tmp_path, {"wide.png": saved((257 * (20 + 50 * RAMP)).astype(np.uint16))})
    folder_of(tmp_path, {"nan.tif": saved(np.array([[np.nan, 1], [2, 6]], np.float32), "TIFF")})
    assert grays(read_table(tmp_path / "wide.png")) == [[20, 70, 120, 220]]
    assert grays(read_table(tmp_path / "nan.tif")) == [[0, 0, 51, 255]]


@pytest.mark.parametrize(("ink", "ground"), [(255, 0), (0, 255), (120, 255)])
def test_what_is_drawn_on_a_clear_ground_stays_visible(tmp_path, ink, ground):
    values = np.full((2, 2, 4), ink, np.uint8)
    values[..., 3] = [[255, 0], [0, 0]]
    assert grays(read_table(folder_of(tmp_path, {"1.png": saved(values)}) / "1.png")) == [[ink, *[ground] * 3]]


def test_class_folders_may_be_links_and_a_circle_of_links_ends(tmp_path):
    folder_of(tmp_path, {"store/x/1.png": PLAIN, "set/dog/2.png": PLAIN})
    link(tmp_path / "set" / "cat", tmp_path / "store" / "x")
    for name, target in (
        ("set/dog/up", ""),
        ("store/x/back", "set"),
        ("set/broken", "nowhere"),
        ("set/loop", "set/loop"),
    ):
        link(tmp_path / name, tmp_path / target)
    table = read_table(tmp_path / "set")
    assert cells(table)[1:] == [["cat/1.png", "cat"], ["dog/2.png", "dog"]]
    assert table.notices == (Code.SKIPPED_FILES(files=["broken", "loop"]),)
    source = SourceFile.of(tmp_path / "set")
    folder_of(tmp_path, {"store/x/3.png": PLAIN})
    assert source.has_changed()


def test_an_oversized_photo_is_skipped_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PIXELS", 30)
    folder = folder_of(tmp_path, {"a/1.png": PLAIN, "b/2.png": PLAIN, "b/big.png": saved(np.zeros((9, 9), np.uint8))})
    table = read_table(folder)
    assert len(table) == 2 and codes(table.notices) == [Code.OVERSIZED_PICTURES]
    assert "limit of 30 pixels" in str(table.notices[0]) and "b/big.png" in str(table.notices[0])
    assert "limit of 30 pixels" in str(refusal_of(read_table, folder / "b" / "big.png"))


@pytest.mark.parametrize("rows", [6, 40])
@pytest.mark.parametrize("pattern", ["{at}.jpg", "my photos/big {kind}/the one of day {at}.jpg"])
def test_missing_pictures_are_named_as_the_cause(write, pattern, rows):
    lines = [f"{pattern.format(at=at, kind='ab'[at % 2])},{'ab'[at % 2]}\n" for at in range(rows)]
    refusal = refusal_of(dataset_at, write("file,kind\n" + "".join(lines)))
    assert refusal == Code.NOT_PICTURES(column="file", example=lines[0][:-3])
    beside = write("size,file,kind\n" + "".join(f"{at}.5,{line}" for at, line in enumerate(lines)))
    assert Code.LEFT_OUT_NO_PICTURES(columns=["file"]) in dataset_at(beside).notices


def test_rows_whose_picture_is_missing_neither_vote_nor_are_scored(tmp_path, write, report):
    folder_of(tmp_path, {f"{at}.png": saved((RAMP + 9 * at).astype(np.uint8)) for at in range(6)})
    result = report(
        "evaluate", write("file,kind\n" + "".join(f"{at}.png,{'ab'[at % 2]}\n" for at in range(9))), "--loo"
    )
    assert result["tested"] == 6 and max(max(row["neighbors"]) for row in result["predictions"]) == 6
    assert "3 rows have no picture" in " ".join(result["notices"])


def test_a_flat_folder_has_nothing_to_predict(tmp_path):
    dataset = dataset_at(folder_of(tmp_path, {"1.png": PLAIN, "2.png": PLAIN}))
    assert dataset.roles.task == "nothing" and refusal_of(dataset.check_learnable).code is Code.NO_CLASS_FOLDERS


def test_a_folder_matches_a_table_that_lists_pictures(tmp_path, write, report):
    folder_of(
        tmp_path, {f"set/{kind}/{at}.png": saved((RAMP + 99 * at).astype(np.uint8)) for at, kind in enumerate("ab")}
    )
    report(
        "train",
        write("kind,file\na,set/a/0.png\nb,set/b/1.png\n"),
        "--label",
        "kind",
        "-k",
        1,
        "-o",
        tmp_path / "m.knn",
    )
    assert [row["predicted"] for row in report("predict", tmp_path / "m.knn", tmp_path / "set")["predictions"]] == [
        "a",
        "b",
    ]
