"""A promise and the columns of an export, on the command line and in Python."""

import csv
from dataclasses import replace

import numpy as np
import pandas
import pytest

import knn_gui
from knn_gui.cli import main
from knn_gui.project.archive import load_project, save_project
from knn_gui.project.contents import Handover
from tests.tables import as_csv, corners

TRAINING = "PassengerId,Name,x,Survived\n1,Ann,1,0\n2,Bo,2,0\n3,Cy,3,0\n4,Di,7,1\n5,Ed,8,1\n6,Flo,9,1\n"
NEW = "PassengerId,Name,x\n892,Gil,8.5\n893,Hal,1.5\n"


def lines(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.fixture
def files(write):
    points, labels = corners(700)
    points[-1] = 90
    return write(as_csv(points[:500], labels[:500])), write(as_csv(points[500:], labels[500:]), "new.csv")


@pytest.fixture
def model(report, write, tmp_path):
    report("train", write(TRAINING), "--label", "Survived", "--ignore", "Name", "-o", tmp_path / "model.knn")
    return tmp_path / "model.knn"


def test_evaluate_counts_the_answered_rows_apart_from_all_rows(report, files):
    plain, promised = report("evaluate", files[0], "-k", 5), report("evaluate", files[0], "-k", 5, "--sure", "90%")
    assert all(plain[key] == promised[key] for key in ("errors", "confusion", "sureness", "tested"))
    assert "answered" not in plain and "sure" not in plain["predictions"][0]
    assert 0.02 < np.mean([row["far"] for row in plain["predictions"]]) < 0.06
    sure = [row for row in promised["predictions"] if row["sure"]]
    assert 0 < promised["answered"] == len(sure) < 500 and not any(row["far"] for row in sure)
    assert promised["answered_errors"] == sum(row["predicted"] != row["actual"] for row in sure)
    assert [row["predicted"] for row in plain["predictions"]] == [row["predicted"] for row in promised["predictions"]]
    assert promised["model"][-2:] == ["--sure", "0.9"]


@pytest.mark.parametrize("metric", ["euclidean", "lmnn"])
def test_a_saved_promise_gives_the_same_rows_everywhere(report, files, tmp_path, metric):
    table, new = files
    flags = "-k", 5, "--metric", metric, "--sure", 0.9
    report("train", table, *flags, "-o", tmp_path / "model.knn")
    predicted = report("predict", tmp_path / "model.knn", new, "-o", tmp_path / "out.csv")
    sure = [row["sure"] for row in predicted["predictions"]]
    assert 0 < sum(sure) == predicted["answered"] < 199 and not sure[-1]
    assert not any("trained first" in notice for notice in predicted["notices"])
    assert pandas.read_csv(tmp_path / "out.csv")["sure"].eq("yes").tolist() == sure
    loaded = knn_gui.load(tmp_path / "model.knn")
    assert loaded.sure(new).tolist() == loaded.sure(pandas.read_csv(new)).tolist() == sure
    assert loaded.evaluate()["answered"] == report("evaluate", table, *flags)["answered"]
    assert "answered" not in report("evaluate", tmp_path / "model.knn", "--sure", "none")
    assert report("predict", tmp_path / "model.knn", new, "--sure", 0.7)["answered"] > sum(sure)


def test_with_no_promise_only_a_far_row_is_not_sure(report, files, tmp_path, capsys):
    report("train", files[0], "-o", tmp_path / "model.knn")
    far = [row["far"] for row in report("predict", tmp_path / "model.knn", files[1])["predictions"]]
    assert (~knn_gui.load(tmp_path / "model.knn").sure(files[1])).tolist() == far
    main(["predict", str(tmp_path / "model.knn"), str(files[1])])
    [last] = [line for line in capsys.readouterr().out.splitlines() if line.startswith("200")]
    assert "unlike any known row" in last and "%" not in last


def test_the_text_gives_not_sure_a_column_and_names_the_best_promise(files, capsys):
    main(["evaluate", str(files[0]), "--sure", "0.999"])
    text = capsys.readouterr().out
    assert "0 of 500 answered" in text and "not sure" in text and "Use --sure 0.9" in text


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("PassengerId,predicted=Survived", [["PassengerId", "Survived"], ["892", "1"], ["893", "0"]]),
        ("Predicted , passenger id=Id", [["predicted", "Id"], ["1", "892"], ["0", "893"]]),
        (
            "row=ImageId,2,sure,vote_share",
            [["ImageId", "Name", "sure", "vote share"], ["1", "Gil", "yes", "1"], ["2", "Hal", "yes", "1"]],
        ),
        ("PassengerId,Survived", None),
        ("share:1=p", [["p"], ["1"], ["0"]]),
    ],
)
def test_columns_are_chosen_ordered_and_renamed(report, refusal, model, write, tmp_path, words, expected):
    command = "predict", model, write(NEW, "new.csv"), "--columns", words, "-o", tmp_path / "out.csv"
    if expected is None:
        assert "There is no column" in refusal(*command) and not (tmp_path / "out.csv").exists()
    else:
        report(*command)
        assert lines(tmp_path / "out.csv") == expected


def test_columns_that_could_be_misread_are_refused(refusal, report, model, write, tmp_path):
    again = write("x,predicted\n8.5,old\n1.5,old\n", "again.csv")
    command = "predict", model, again, "-o", tmp_path / "out.csv", "--columns"
    assert "Write 2, or else predicted (k-NN)" in refusal(*command, "x,predicted")
    assert "twice" in refusal(*command, "x,sure=x")
    assert "Add -o" in refusal("predict", model, again, "--columns", "x")
    report(*command, "2,predicted (k-NN)=new")
    assert lines(tmp_path / "out.csv") == [["predicted", "new"], ["old", "1"], ["old", "0"]]


def test_predict_writes_the_columns_that_the_project_remembers(report, refusal, model, write, tmp_path):
    columns = ("file:PassengerId", "Id"), ("predicted", "Survived")
    save_project(replace(load_project(model), handover=Handover(columns=columns)), model)
    out = "-o", tmp_path / "out.csv"
    report("predict", model, write(NEW.replace("PassengerId", "passengerid"), "new.csv"), *out)
    assert lines(tmp_path / "out.csv") == [["Id", "Survived"], ["892", "1"], ["893", "0"]]
    bare = write("x\n8.5\n1.5\n", "bare.csv")
    assert "--columns all" in refusal("predict", model, bare, *out)
    report("predict", model, bare, *out, "--columns", "all")
    assert lines(tmp_path / "out.csv")[0][:2] == ["x", "predicted"]
