"""similar, suggest, and pictures that are sorted into folders."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sklearn.neighbors import NearestNeighbors

from knn_gui.cli import main
from knn_gui.export.folders import safe_name
from tests.tables import as_csv, blobs, flat_folder, min_max, partly_labelled

POINTS, LABELS = blobs(60, 3, spread=6)


def rows_in(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_similar_finds_what_scikit_learn_does(report, write, metric):
    result = report("similar", write(as_csv(POINTS, LABELS)), "--label", "class", "-k", 4, "--metric", metric)
    distances, rows = NearestNeighbors(n_neighbors=4, metric=metric).fit(min_max(POINTS, slice(None))).kneighbors()
    assert [row["neighbors"] for row in result["predictions"]] == (rows + 1).tolist()
    assert np.allclose([row["distances"] for row in result["predictions"]], distances)


def test_no_column_is_a_class_unless_it_is_named_and_none_is_added_to_the_export(report, write, tmp_path):
    result = report("similar", write(as_csv(POINTS, LABELS)), "-o", tmp_path / "out.csv")
    assert (result["label"], result["task"], result["features"][-1]) == (None, "nothing", "class")
    first, found = rows_in(tmp_path / "out.csv")[0], result["predictions"][0]
    assert list(first) == ["x0", "x1", "x2", "class", "neighbor rows", "distances"]
    assert first["neighbor rows"] == " | ".join(map(str, found["neighbors"])) and "predicted" not in found


def test_suggest_exports_given_and_guessed_classes_apart(report, write, tmp_path):
    given = [int(np.argmax(label == LABELS)) for label in range(3)]
    result = report("suggest", write(partly_labelled(POINTS, LABELS, given)), "-n", 4, "-o", tmp_path / "out.csv")
    assert result["model"][:2] == ["-k", "1"] and len(set(result["suggested"]) - {row + 1 for row in given}) == 4
    for at, row in enumerate(rows_in(tmp_path / "out.csv")):
        name = "abc"[LABELS[at]]
        assert row["predicted"] == name and row["class"] == name * (at in given)
        assert (row["answered by"] == "person") is (at in given)
    again = report("suggest", tmp_path / "out.csv", "-n", 4)
    assert (again["label"], again["features"], again["suggested"]) == ("class", result["features"], result["suggested"])


def test_both_commands_speak_plainly_and_refuse_clearly(write, capsys, refusal):
    path = write("x\n1\n5\n2\n")
    assert main(["similar", str(path)]) == main(["suggest", str(path), "-n", "1"]) == 0
    words = capsys.readouterr().out
    assert "1    3 (0.25), 2 (1)" in words and "Label 1 row next:\nrow\n3" in words
    assert "only 2" in refusal("similar", path, "-k", 3) and "-n must be" in refusal("suggest", path, "-n", 0)
    assert "no column to predict" in refusal("evaluate", path) and "input" in refusal("similar", path, "-o", path)


@pytest.fixture
def model(report, tmp_path):
    """Of three colors, under class names that no folder can have."""
    names = {"red": "a/b", "green": "CON", "blue": "A:B"}
    truth = flat_folder(tmp_path / "train")
    (tmp_path / "train.csv").write_text(
        "file,class\n" + "".join(f"train/{file},{names[truth[file]]}\n" for file in truth)
    )
    report("train", tmp_path / "train.csv", "-o", tmp_path / "model.knn")
    return tmp_path / "model.knn"


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("is_zipped", [False, True])
def test_originals_are_copied_whole_with_equal_names_apart_and_nothing_overwritten(report, model, tmp_path, is_zipped):
    new, out = tmp_path / "new", tmp_path / "out"
    for name, source in {"x/p.png": "000", "y/P.png": "003", "g.png": "001", "b.png": "002"}.items():
        (new / name).parent.mkdir(parents=True, exist_ok=True)
        Image.open(tmp_path / "train" / f"{source}.png").resize((320, 320), Image.Resampling.NEAREST).save(new / name)
    Image.new("RGB", (16, 16), "white").save(new / "odd.png")
    (out / "_CON").mkdir(parents=True)
    (out / "_CON" / "G.png").write_bytes(b"mine")
    before = contents(new)
    source = Path(shutil.make_archive(new, "zip", new)) if is_zipped else new
    for _ in "12":
        result = report("predict", model, source, "--sort-into", out)
        places = {"A_B (2)/b.png": "b.png", "_CON/g (2).png": "g.png", "not sure/odd.png": "odd.png"}
        places |= {"a_b/p.png": "x/p.png", "a_b/P (2).png": "y/P.png"}
        assert contents(out) == {place: before[name] for place, name in places.items()} | {"_CON/G.png": b"mine"}
        assert contents(new) == before and sum(result["folders"].values()) == 5


def test_a_missing_original_is_named_and_the_source_is_no_target(report, refusal, model, write, tmp_path):
    result = report(
        "predict", model, write("file\ntrain/000.png\ntrain/gone.png\ntrain/001.png\n"), "--sort-into", tmp_path / "out"
    )
    assert result["missing"] == ["train/gone.png"] and "train/gone.png" in result["notices"][-1]
    assert "outside it" in refusal("predict", model, tmp_path / "train", "--sort-into", tmp_path / "train" / "sorted")
    assert "is a file" in refusal("predict", model, tmp_path / "train", "--sort-into", model)
    assert "Cannot write" in refusal("predict", model, tmp_path / "train", "--sort-into", model / "below")


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("..", "_"),
        ("../up", "_._up"),
        ("<=50K.", "_=50K"),
        ("nul.txt", "_nul.txt"),
        ("console", "console"),
        ("好" * 99, "好" * 33),
    ],
)
def test_a_class_name_is_made_safe_for_every_system(name, safe):
    assert safe_name(name) == safe
