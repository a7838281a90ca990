"""What the rule for copies adds to the first score of 100,000 rows, on one thread."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import best_times, heading, line
from benchmarks.tables import blobs, write_csv
from knn_gui.data.guessing import guess_roles
from knn_gui.data.table import Table
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.scoring.subjects import build_with_subject
from knn_gui.learning.settings import Validation
from knn_gui.reading.reader import read_table

ROWS = 100_000


def first_score(table: Table, kind: str, automatic: bool) -> None:
    roles = guess_roles(table) if automatic else guess_roles(table).with_group(None)
    validation = Validation(kind, copies_together=None if automatic else False)
    Experiment(build_with_subject(table, roles), validation=validation).score(depth=25).cost_by_k()


def run() -> None:
    points, labels = blobs(ROWS, 3)
    repeated = np.arange(ROWS) % (ROWS - ROWS // 10)
    wide, wide_labels = blobs(ROWS, 6)
    tables = {
        "3 numbers": (points, labels),
        "The same, a tenth of them copies": (points[repeated], labels[repeated]),
        "6 yes/no columns": ((wide > np.median(wide)).astype(float), wide_labels),
    }
    heading("100,000 rows", "Test", "Seconds", "Times that with the rules off")
    with tempfile.TemporaryDirectory() as folder:
        for title, rows in tables.items():
            table = read_table(write_csv(Path(folder, "table.csv"), *rows))
            for kind in ("folds", "loo"):
                on, off = best_times(*(partial(first_score, table, kind, each) for each in (True, False)), patience=50)
                line([title, Validation(kind).title(), f"{on:.1f}", f"{on / off:.2f}"])
