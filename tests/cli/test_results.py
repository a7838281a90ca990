import csv
import os
import subprocess
import sys
import tomllib
from dataclasses import replace

import numpy as np
import pytest

from knn_gui.cli import main
from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.data.table import Kind
from knn_gui.export.command import evaluate_command
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.scoring.hold_out import hold_out
from knn_gui.learning.settings import Settings, Validation
from knn_gui.reading.reader import read_table
from knn_gui.reading.samples import sample_path
from tests.shell import shell_words
from tests.tables import SHARED, as_csv, blobs, needs_shared


def expected(name):
    path = SHARED / f"{name}.toml"
    entries = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {"absent": {}}
    return pytest.mark.parametrize(("name", "known"), entries.items(), ids=list(entries))


def without_display(*words, **variables):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden} | variables
    return subprocess.run(
        [sys.executable, *map(str, words)], env=environment, capture_output=True, text=True, timeout=120
    )


@needs_shared
@pytest.mark.parametrize(("flags", "errors"), [([], 16), (["--scaling", "none"], 48)])
def test_the_textbook_result(report, flags, errors):
    result = report("evaluate", SHARED / "datingTestSet2.txt", "--holdout", 0.2, "--first", "-k", 3, *flags)
    assert (result["errors"], result["tested"]) == (errors, 200)


@needs_shared
@expected("tables")
def test_public_tables(report, name, known):
    result = report("evaluate", SHARED / name, "--loo", "--no-copies-together", *known.get("flags", "").split())
    got = {"rows": result["rows"], "classes": len(result["classes"]), "errors": result["errors"]}
    for key in got.keys() & known.keys():
        wanted = known[key] if isinstance(known[key], dict) else {"least": known[key], "most": known[key]}
        assert wanted["least"] <= got[key] <= wanted["most"], key
    assert len(result["features"]) <= known["most_features"]


@needs_shared
@expected("optima")
def test_known_optima(report, name, known):
    flags = [f"--{flag}={known[flag]}" for flag in ("label", "ignore", "scaling") if flag in known]
    lmnn = report("train", SHARED / known.get("file", name), "--metric", "lmnn", *flags)["lmnn"]
    assert 0.998 < lmnn["lower_bound"] / known["optimum"] < 1.0005
    assert 0.9995 < lmnn["objective"] / known["optimum"] < 1.002


@needs_shared
@expected("cases")
def test_hard_cases(report, capsys, tmp_path, name, known):
    words = ["evaluate", tmp_path / "train.csv", "--header", "--label", "class", *known["flags"].split()]
    for part in {"train", "test"} & set(known):
        (tmp_path / f"{part}.csv").write_text(known[part], encoding="utf-8")
    words += ["--test", tmp_path / "test.csv"] * ("test" in known)
    if "refusal" in known:
        assert main(list(map(str, words))) == 2 and known["refusal"] in capsys.readouterr().err
        return
    result = report(*words)
    assert known.get("notice", "") in " ".join(result["notices"])
    for key in {"predicted", "neighbors", "distances"} & set(known):
        got = [row[key] for row in result["predictions"]]
        assert np.allclose(got, known[key], rtol=1e-5, atol=1e-12) if key == "distances" else got == known[key]


def test_train_then_predict_keeps_the_users_columns(report, tmp_path):
    (tmp_path / "old.csv").write_text("Size,Color,class\n1,red,小\n2,red,小\n8,blue,big\n9,blue,big\n", "utf-8")
    (tmp_path / "new.csv").write_text("note;COLOR;size\n=x;Red;1,50\n007;blue;900\n")
    report("train", tmp_path / "old.csv", "-k", 2, "-o", tmp_path / "model.knn")
    (tmp_path / "old.csv").unlink()
    report("predict", tmp_path / "model.knn", tmp_path / "new.csv", "-o", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file, delimiter=";"))[1:] == [
            ["'=x", "Red", "1,50", "小", "1", "1 | 2", "no", "no"],
            ["007", "blue", "900", "big", "1", "4 | 3", "no", "yes"],
        ]


def test_the_margin_changes_distances_and_no_prediction(report):
    one, four = (
        report("evaluate", sample_path("iris"), "--metric", "lmnn", "--margin", m)["predictions"] for m in (1, 4)
    )
    assert [row["predicted"] for row in one] == [row["predicted"] for row in four]
    np.testing.assert_allclose([row["distances"] for row in four], 2 * np.array([row["distances"] for row in one]))


def test_compare_recommends_flags_that_evaluate_takes(report, tmp_path):
    (tmp_path / "table.csv").write_text(as_csv(*blobs(30, 2, spread=9)))
    result = report("compare", tmp_path / "table.csv")
    assert result["lmnn_verdict"] == "unclear"
    assert report("evaluate", tmp_path / "table.csv", *result["recommended"])["model"] == result["recommended"]


def test_the_copied_command_reproduces_a_score_whatever_the_names(report, tmp_path):
    path = tmp_path / "it's $(odd) & -so.csv"
    path.write_text(sample_path("penguins").read_text().replace("island", '"-is,land"'))
    table = read_table(path)
    roles = guess_roles(table, table.find("sex")).with_use([1], False).with_kind(7, Kind.CATEGORY)
    dataset, settings = build_dataset(table, replace(roles, keep_case=True)), Settings(7, "minkowski", 1.5, "distance")
    validation = Validation("holdout", share=0.35, seed=4)
    result = report(*shell_words(evaluate_command(Experiment(dataset, settings, validation), None))[1:])
    assert result["confusion"] == hold_out(dataset, settings, validation).score(settings).confusion.tolist()


@pytest.mark.parametrize(
    "words", [["nowhere.csv"], [sample_path("iris"), "-k", "500"], [sample_path("iris"), "--label", "x"]]
)
def test_a_refusal_is_one_line_and_status_2(capsys, words):
    assert main(["evaluate", *map(str, words)]) == 2
    output = capsys.readouterr()
    assert output.out == "" and len(output.err.splitlines()) == 1 and str(words[-1]) in output.err


def test_the_commands_need_no_display_and_import_no_qt():
    run = without_display("-X", "importtime", "-m", "knn_gui", "evaluate", sample_path("wine"), "--metric", "lmnn")
    assert run.returncode == 0 and " errors of 178" in run.stdout
    assert "numpy" in run.stderr and "PySide6" not in run.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
@pytest.mark.parametrize(("variables", "advice"), [({}, "no display"), ({"QT_QPA_PLATFORM": "absent"}, "xcb")])
def test_a_window_that_cannot_open_says_what_to_install(variables, advice):
    run = without_display("-m", "knn_gui", **variables)
    assert run.returncode == 2 and advice in run.stderr and len(run.stderr.splitlines()) == 1
