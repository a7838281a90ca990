"""The learners' memory, and how LMNN ends on hard inputs. Each case runs in a process of its own."""

import time

import numpy as np

from benchmarks.harness import heading, in_fresh_process, line, peak_megabytes
from benchmarks.tables import FILES, FOLDER, blobs, scaled
from knn_gui.arrays import Floats, Ints
from knn_gui.cli import main
from knn_gui.learning.learners.lmnn.fit import fit_lmnn

CASES = ["letter", "optdigits", "10,000 rows", "100,000 rows"]
CASES += ["adult", "winequality", "random labels", "a 1% class", "mostly duplicates", "500 × 5,000"]


def make(case: str) -> tuple[Floats, Ints]:
    random = np.random.default_rng(0)
    if case.endswith("rows"):
        return blobs(int(case.split()[0].replace(",", "")), 10)
    if case == "random labels":
        return random.random((5000, 10)), random.integers(3, size=5000)
    if case == "a 1% class":
        labels = (random.random(10_000) < 0.01).astype(int)
        return random.normal(size=(10_000, 10)) + labels[:, None] * 0.7, labels
    if case == "mostly duplicates":
        points, labels = blobs(500, 10, spread=0.7)
        picks = random.integers(500, size=20_000)
        return points[picks], labels[picks]
    return blobs(500, 5000, spread=0.05) if case == "500 × 5,000" else scaled(case)


def train(case: str) -> list[str]:
    points, labels = make(case)
    idle, began = peak_megabytes(), time.perf_counter()
    steps = [began]
    for learned in fit_lmnn(points, labels):
        steps.append(time.perf_counter())
        gap = learned.last.gap
    figures = [f"{steps[-1] - began:.1f}", f"{np.diff(steps).max():.1f}", f"{gap:.3%}"]
    return [
        case,
        "{:,} × {:,}".format(*points.shape),
        *figures,
        f"{peak_megabytes():.0f}",
        f"{peak_megabytes() - idle:.0f}",
    ]


def train_letter(metric: str) -> tuple[float, float]:
    """The whole command."""
    began = time.perf_counter()
    main(["train", str(FOLDER / FILES["letter"]), "--metric", metric])
    return time.perf_counter() - began, peak_megabytes()


def run() -> None:
    heading("Training on letter", "Seconds", "Times LMNN's", "Peak MB")
    results = {metric: in_fresh_process(train_letter, metric) for metric in ("lmnn", "nca", "forest")}
    for metric, (seconds, peak) in results.items():
        line([metric, f"{seconds:.1f}", f"{seconds / results['lmnn'][0]:.1f}", f"{peak:.0f}"])
    heading("Input", "Size", "Seconds", "Longest step (s)", "Proven gap", "Peak MB", "Of which training")
    for case in CASES:
        line(in_fresh_process(train, case))
