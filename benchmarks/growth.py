"""Jobs that could grow faster than their input: many classes, columns or rows, and huge files."""

import io
import tempfile
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import numpy as np

from benchmarks.harness import best_times, heading, in_fresh_process, line, peak_megabytes
from benchmarks.tables import blobs, write_csv
from knn_gui.cli import main
from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.export.columns import Offer
from knn_gui.export.results import answer_sheet
from knn_gui.export.sheets import write_sheet
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.scoring.compare.ranking import rankings
from knn_gui.learning.scoring.compare.trials import Plan
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.learning.settings import Settings
from knn_gui.messages import Refusal
from knn_gui.reading.reader import read_table


def evaluate(path: str, *flags: str) -> float:
    began = time.perf_counter()
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        assert main(["evaluate", path, *flags]) == 0
    return time.perf_counter() - began


def write_predictions(path: str) -> list[float]:
    """Our seconds, and those of pandas for the same cells."""
    import pandas

    table, output = read_table(Path(path)), Path(path).with_name("predictions.csv")
    dataset = build_dataset(table, guess_roles(table))
    score = Experiment(dataset, Settings()).score()
    answers, offer = RowAnswers.of(dataset, (score.rows, score.answers)), Offer(dataset, score.rows)

    def ours() -> None:
        write_sheet(output, answer_sheet(answers, offer, offer.usual()))

    ours()
    frame = pandas.read_csv(output)
    return best_times(ours, lambda: frame.to_csv(output, index=False), patience=8)


def compare(path: str) -> list[float]:
    """Its processor seconds, and those of growing one forest of 300 trees."""
    from sklearn.ensemble import RandomForestClassifier

    table = read_table(Path(path))
    dataset, began = build_dataset(table, guess_roles(table)), time.process_time()
    list(rankings(Plan(dataset)))
    middle = time.process_time()
    RandomForestClassifier(300, random_state=0).fit(dataset.values(dataset.labelled), dataset.labels)
    return [middle - began, time.process_time() - middle]


def open_table(path: str) -> tuple[float, float, str]:
    """The seconds and the peak, up to a dataset or a refusal."""
    began, outcome = time.perf_counter(), "Opening"
    try:
        table = read_table(Path(path))
        build_dataset(table, guess_roles(table))
    except Refusal:
        outcome = "Refusing"
    return time.perf_counter() - began, peak_megabytes(), outcome


def score_table(path: str) -> tuple[float, float, str]:
    return evaluate(path), peak_megabytes(), "`evaluate`"


def open_in_pandas(path: str) -> float:
    import pandas

    pandas.read_csv(path)
    return peak_megabytes()


def write_digits(path: Path, rows: int, columns: int) -> Path:
    text = np.full((rows, columns, 2), ord(","), np.uint8)
    text[:, :, 0] = ord("0") + np.random.default_rng(0).integers(10, size=(rows, columns), dtype=np.uint8)
    text[:, -1, 1] = ord("\n")
    path.write_bytes(text.tobytes())
    return path


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")

        def seconds(rows: int, columns: int, classes: int, *flags: str) -> float:
            write_csv(path, *blobs(rows, columns, classes, spread=3 / columns**0.5))
            return float(in_fresh_process(evaluate, str(path), *flags))

        heading("Job", "Seconds", "Beside", "Its seconds", "Ratio")
        pairs = {
            ("`evaluate`, 5,000 rows of 1,000 classes", "10 classes"): [seconds(5000, 10, n) for n in (1000, 10)],
            ("`--importance`, 1,000 rows of 500 columns", "50 columns"): [
                seconds(1000, columns, 5, "--importance") for columns in (500, 50)
            ],
            ("Writing 100,000 predictions to CSV", "pandas"): in_fresh_process(
                write_predictions, str(write_csv(path, *blobs(100_000, 10)))
            ),
        }
        for rows in (1000, 10_000):
            write_csv(path, *blobs(rows, 10, spread=0.7))
            pairs[f"Compare, {rows:,} rows of 10 columns", "one forest"] = in_fresh_process(compare, str(path))
        for (job, beside), (ours, other) in pairs.items():
            line([job, f"{ours:.1f}", beside, f"{other:.1f}", f"{ours / other:.1f}"])

        heading("File of digits", "Job", "Seconds", "Peak MB", "Times the file")
        jobs = (1, 18_000_000, open_table), (60_000, 1000, open_table), (60_000, 1000, score_table)
        for rows, columns, job in jobs:
            size = write_digits(path, rows, columns).stat().st_size / 1e6
            took, peak, outcome = in_fresh_process(job, str(path))
            line(
                [f"{rows:,} × {columns:,}, {size:.0f} MB", outcome, f"{took:.1f}", f"{peak:,.0f}", f"{peak / size:.1f}"]
            )
        print(f"\npandas peaks at {in_fresh_process(open_in_pandas, str(path)):,.0f} MB on the last.")
