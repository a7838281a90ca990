import csv
import zipfile

import pytest

from knn_gui.cli import main
from tests.tables import photo_folder

PEOPLE = "name,age,town,class\n" + "".join(
    f"Secret{at},{age},{'NS'[at % 2]},{'abc'[age // 30]}\n"
    for at, age in enumerate([*range(1, 20, 2), *range(40, 59, 2), *range(70, 89, 2)])
)


@pytest.fixture
def people(write):
    return write(PEOPLE)


def content_of(project):
    with zipfile.ZipFile(project) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def test_a_model_keeps_names_only_when_asked(report, refusal, people, write, tmp_path):
    model, again, new = tmp_path / "model.knn", tmp_path / "again.knn", write("name,age,town\nAnn,2,N\n", "new.csv")
    report("train", people, "-k", 1, "-o", model)
    [prediction] = report("predict", model, new)["predictions"]
    assert b"Secret" not in content_of(model) and "neighbor_names" not in prediction and prediction["name"] == "Ann"
    assert "--data" in refusal("train", model, "--name", "name")
    report("train", people, "-k", 1, "--name", "name", "-o", model)
    report("train", model, "-o", again)
    assert report("predict", again, new, "-o", tmp_path / "out.csv")["predictions"][0]["neighbor_names"] == ["Secret0"]
    assert (
        next(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))["neighbor names"] == "Secret0"
    )


def test_the_names_of_picture_files_are_withheld_too(report, tmp_path):
    folder, model = photo_folder(tmp_path / "photos"), tmp_path / "model.knn"
    report("train", folder, "--encoder", "pixels", "-o", model)
    assert b"10.png" not in content_of(model)
    errors = report("evaluate", model)["errors"]
    report("train", folder, "--encoder", "pixels", "--name", 1, "-o", model)
    assert b"10.png" in content_of(model) and report("evaluate", model)["errors"] == errors


def test_explain_gives_a_change_that_predict_confirms(report, people, write, tmp_path, capsys):
    model, new = tmp_path / "model.knn", write("age,town\n5,N\n", "new.csv")
    report("train", people, "-o", model)
    assert "flip" not in report("predict", model, new)["predictions"][0]
    [prediction] = report("predict", model, new, "--explain")["predictions"]
    assert (prediction["predicted"], prediction["flips_to"], prediction["flip"]) == ("a", "b", {"age": 40})
    assert report("predict", model, write("age,town\n40,N\n", "changed.csv"))["predictions"][0]["predicted"] == "b"
    assert main(["predict", str(model), str(new), "--explain"]) == 0
    assert "b with age = 40" in capsys.readouterr().out


def test_with_no_change_that_would_do_both_keys_are_null(report, write, tmp_path):
    report("train", write("x,class\n1,a\n2,a\n3,a\n4,a\n9,b\n"), "-o", tmp_path / "model.knn")
    [prediction] = report("predict", tmp_path / "model.knn", write("x\n2\n", "new.csv"), "--explain")["predictions"]
    assert (prediction["flips_to"], prediction["flip"]) == (None, None)


def test_only_some_classes(report, refusal, people, tmp_path):
    scored = report("evaluate", people, "--only", "A,c")
    assert (scored["only"], scored["tested"], scored["confusion"][1]) == (["a", "c"], 20, [0, 0, 0])
    report("train", people, "--only", "a", "--only", "b", "-o", model := tmp_path / "model.knn")
    assert [report("evaluate", model, *flags)["tested"] for flags in ([], ["--only", "all"])] == [20, 30]
    assert any("Only these classes" in notice for notice in report("predict", model, people)["notices"])
    assert "no class named z" in refusal("evaluate", people, "--only", "a,z")
    assert "at least two" in refusal("evaluate", people, "--only", "a")
