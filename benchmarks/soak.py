"""The tests' monkey, for 20,000 actions in the real window."""

import gc
import tempfile
import traceback
import warnings
from pathlib import Path

from benchmarks.harness import QUICK, heading, in_fresh_process, line, peak_megabytes

ACTIONS = 1000 if QUICK else 20_000
REPORT_EVERY = ACTIONS // 10


def soak(actions: int, seed: int) -> tuple[list[str], int, dict[int, float]]:
    from knn_gui.ui.launch import prepare
    from tests.ui.monkey import Monkey

    peaks: dict[int, float] = {}
    with prepare(), tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(record=True) as warned:
        monkey = Monkey(Path(folder), seed)
        gc.freeze()
        faults = monkey.run(actions, lambda done: peaks.update({done: peak_megabytes()}))
    faults += [warning.message for warning in warned]
    words = ["".join(traceback.format_exception(each)) if isinstance(each, Exception) else str(each) for each in faults]
    return words, monkey.checks, peaks


def run() -> None:
    faults, checks, peaks = in_fresh_process(soak, ACTIONS, 0)
    marks = range(REPORT_EVERY, ACTIONS + 1, REPORT_EVERY)
    heading("Actions", *(f"{mark:,}" for mark in marks))
    line(["Peak MB", *(f"{peaks[str(mark)]:.0f}" for mark in marks)])
    print(f"\n{len(faults)} faults. The score was held against a fresh computation {checks} times.", *faults, sep="\n")
