"""Labelling from nothing: five rounds of as many answers as there are classes, beside as many rows at random."""

import tempfile
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.harness import QUICK, heading, in_fresh_process, line
from benchmarks.tables import FILES, FOLDER, blobs, write_csv
from knn_gui.arrays import Ints, scramble
from knn_gui.data.building import build_dataset
from knn_gui.data.edits.edit import Edit
from knn_gui.data.guessing import guess_roles
from knn_gui.data.media.pretrained import download_if
from knn_gui.learning.labelling.questions import next_questions
from knn_gui.learning.settings import Settings
from knn_gui.project.contents import Project
from knn_gui.project.revising import with_edit, with_new_column
from knn_gui.reading.reader import parse_table, read_table
from knn_gui.session.questions import HANDFUL
from knn_gui.work import UNWATCHED

ROUNDS, RANDOM_DRAWS = 5, 10
SIZES = ((70_000, 50),) if QUICK else ((70_000, 10), (70_000, 50), (70_000, 784))


def unlabelled(name: str) -> tuple[Project, list[str]]:
    """With new classes to give, and each row's true one."""
    if name == "optdigits":
        lines = (FOLDER / FILES[name]).read_bytes().splitlines(keepends=True)
        table = parse_table(name, b"".join(lines[:1500]))
    else:
        table = read_table(FOLDER / name)
    roles = replace(guess_roles(table), text_encoder="meaning", picture_encoder="photos")
    dataset = build_dataset(table, roles)
    truth = [dataset.actual_text(row) for row in range(len(dataset))]
    return with_new_column(Project(dataset, Settings()), "given", UNWATCHED), truth


def answered(project: Project, rows: Ints, truth: list[str]) -> Project:
    for row in rows.tolist():
        edit = Edit.fill([row], project.dataset.roles.label, truth[row])
        project = with_edit(project, edit, project.dataset, UNWATCHED)
    return project


def wrong_share(project: Project, truth: list[str]) -> float:
    """Of the guesses alone."""
    dataset, rows = project.dataset, project.dataset.unlabelled
    guesses = dataset.target.as_given(project.predict(rows).predicted)
    return float(np.mean(guesses != np.array(truth, object)[rows]))


def asked_in_rounds(project: Project, truth: list[str], size: int, answers: int) -> Project:
    while len(project.dataset.labelled) < answers:
        project = answered(project, next_questions(project, size), truth)
    return project


def waiting(path: str) -> list[float]:
    """Seconds to the first questions, at most from an answer to the next, and for all guesses; megabytes."""
    table = read_table(Path(path))
    dataset = build_dataset(table, guess_roles(table))
    truth = [dataset.actual_text(row) for row in range(len(dataset))]
    project = with_new_column(Project(dataset), "given", UNWATCHED)
    _ = project.dataset.fingerprint  # as the window does when it opens a table
    began = time.perf_counter()
    rows = next_questions(project, HANDFUL)
    first, waits = time.perf_counter() - began, []
    for _round in range(10):
        project = answered(project, rows[:-1], truth)
        began = time.perf_counter()
        project = answered(project, rows[-1:], truth)
        _ = project.dataset.fingerprint, project.dataset.varying
        rows = next_questions(project, HANDFUL)
        waits.append(time.perf_counter() - began)
    began = time.perf_counter()
    project.predict(project.dataset.unlabelled)
    guessing = time.perf_counter() - began
    tracemalloc.start()
    next_questions(project, HANDFUL)
    return [first, max(waits), guessing, tracemalloc.get_traced_memory()[1] / 1e6]


def run() -> None:
    download_if(lambda _model: True)
    heading("Table", "Answers", "Guesses wrong", f"In handfuls of {HANDFUL}", "Random rows", "Ratio")
    for name in ("optdigits",) if QUICK else ("bank-questions.csv", "optdigits", "groceries-train.zip"):
        project, truth = unlabelled(name)
        classes = len(set(truth))
        answers, everyone = ROUNDS * classes, np.arange(len(truth))
        ours, handfuls = (
            wrong_share(asked_in_rounds(project, truth, size, answers), truth) for size in (classes, HANDFUL)
        )
        draws = (np.argsort(scramble(everyone, seed))[:answers] for seed in range(RANDOM_DRAWS))
        chance = float(np.mean([wrong_share(answered(project, rows, truth), truth) for rows in draws]))
        line([name, answers, f"{ours:.1%}", f"{handfuls:.1%}", f"{chance:.1%}", f"{ours / chance:.2f}"])
    heading("Rows × columns", "First questions", "Next questions", "Guessing all rows", "Ratio", "Memory to choose")
    with tempfile.TemporaryDirectory() as folder:
        for rows, columns in SIZES:
            path = write_csv(Path(folder, "blobs.csv"), *blobs(rows, columns, 10))
            first, later, guessing, megabytes = in_fresh_process(waiting, str(path))
            seconds = (f"{each:.2f} s" for each in (first, later, guessing))
            line([f"{rows:,} × {columns}", *seconds, f"{later / guessing:.2f}", f"{megabytes:.0f} MB"])
