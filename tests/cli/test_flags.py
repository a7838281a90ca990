"""Flags that act across a project, a second file or an export."""

import csv
import sys

import numpy as np
import openpyxl
import pytest

from knn_gui.export.command import evaluate_command
from knn_gui.learning.experiment import Experiment
from knn_gui.project.archive import load_project
from knn_gui.reading.samples import sample_path
from tests.cli.test_results import without_display
from tests.shell import shell_words
from tests.tables import as_csv, blobs

TABLE = as_csv(*blobs(40, 2))


def test_an_export_never_overwrites_a_projects_source(report, refusal, write, tmp_path):
    table = write(TABLE, "t.csv")
    report("train", table, "-o", tmp_path / "t.knn")
    assert "input files" in refusal("predict", tmp_path / "t.knn", write(TABLE, "new.csv"), "-o", table)
    assert table.read_text() == TABLE


def test_a_command_on_a_project_overrules_its_settings(report, tmp_path):
    report("train", sample_path("wine"), "--scaling", "none", "-o", tmp_path / "wine.knn")
    command = evaluate_command(Experiment(load_project(tmp_path / "wine.knn").dataset), tmp_path / "wine.knn")
    assert report(*shell_words(command)[1:])["errors"] == report("evaluate", sample_path("wine"))["errors"] == 6


def test_a_flag_with_no_effect_gets_a_notice_and_soft_votes_a_refusal(report, refusal, write):
    assert "--metric minkowski" in " ".join(report("evaluate", write(TABLE), "--metric", "cosine", "-p", 1)["notices"])
    assert "nca, forest" in refusal("evaluate", write(TABLE), "--metric", "lmnn", "--weights", "soft")


@pytest.mark.parametrize("size", [1e-320, 1e-170])
@pytest.mark.parametrize("metric", ["lmnn", "nca"])
def test_tiny_unscaled_numbers_are_refused_by_name(refusal, write, size, metric):
    points, labels = blobs(40, 2)
    assert "x0 varies too little" in refusal(
        "train", write(as_csv(points * size, labels)), "--metric", metric, "--scaling", "none"
    )


@pytest.mark.skipif(sys.platform != "linux", reason="/dev/full is Linux's")
def test_output_to_a_full_disk_is_one_line(write):
    redirect = "import os; os.dup2(os.open('/dev/full', os.O_WRONLY), 1)"
    code = f"{redirect}; from knn_gui.cli import main; exit(main(['evaluate', '{write(TABLE)}']))"
    run = without_display("-c", code)
    assert run.returncode == 2 and "disk is full" in run.stderr and "Traceback" not in run.stderr


def test_a_sample_limits_the_rows_that_teach_and_not_those_that_vote(report, tmp_path):
    result = report("train", sample_path("wine"), "--metric", "lmnn", "--sample", 60, "-o", tmp_path / "wine.knn")
    project = load_project(tmp_path / "wine.knn")
    assert (
        len(project.metric.rows) == 60
        and len(project.predictor().search.rows) == 178
        and "sample of 60" in " ".join(result["notices"])
    )


def test_a_project_runs_on_next_weeks_table(report, write, tmp_path):
    report("train", write(TABLE), "-k", 7, "--ignore", "x0", "-o", tmp_path / "t.knn")
    later = write(as_csv(*blobs(55, 3, seed=1)), "later.csv")
    result = report("evaluate", tmp_path / "t.knn", "--data", later)
    assert result["predictions"] == report("evaluate", later, "-k", 7, "--ignore", "x0,x2")["predictions"]


def test_tested_rows_export_with_shares_a_filter_and_the_model(report, write, tmp_path):
    rows = report("evaluate", write(TABLE), "-k", 5, "--shares", "-o", tmp_path / "out.xlsx")["predictions"]
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    lines = list(book.worksheets[0].values)[1:]
    assert np.array([line[-3:] for line in lines]) == pytest.approx(np.array([row["shares"] for row in rows]))
    assert book.worksheets[0].auto_filter.ref == "A1:K41" and "-k 5" in dict(book["Model"].values)["Flags"]


def test_our_own_export_reads_back_as_the_same_classes(report, write, tmp_path):
    classes = report("evaluate", write(as_csv(*blobs(30, 2), ["=1+1", "-x", "'=y"])), "-o", tmp_path / "out.csv")[
        "classes"
    ]
    assert "'=1+1" in [line[2] for line in csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())]
    assert report("evaluate", tmp_path / "out.csv", "--label", "class")["classes"] == classes


def test_a_cell_that_a_workbook_cannot_hold_is_refused(refusal, write, tmp_path):
    table = write(
        "x,note,class\n" + "".join(f"{at * 7 % 10}.5,{'a' * 40_000 * (at == 3)},{at % 2}\n" for at in range(10))
    )
    assert "Row 4 of note" in refusal("evaluate", table, "-o", tmp_path / "out.xlsx")
