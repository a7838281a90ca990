"""Timing, fresh processes and Markdown tables, for every benchmark."""

import json
import math
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
QUICK = bool(os.environ.get("KNN_GUI_QUICK"))  # fewer tables, splits and actions
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def best_time(task: Callable[[], object], patience: float = 1.5) -> float:
    """The best of up to five runs; a run that takes longer than `patience` is not repeated."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < patience:
        began = time.perf_counter()
        task()
        times.append(time.perf_counter() - began)
    return min(times)


def best_times(*tasks: Callable[[], object], patience: float = 3) -> list[float]:
    """The best of up to fifteen runs of each. They take turns, so that a slow spell of the machine slows them all."""
    rounds: list[list[float]] = []
    while len(rounds) < 15 and sum(map(sum, rounds)) < patience:
        rounds.append([best_time(task, 1e-9) for task in tasks])
    return [min(times) for times in zip(*rounds, strict=True)]


def in_fresh_process(function: Callable[..., Any], *arguments: object) -> Any:
    """So that its peak memory is its own. Arguments and result pass as JSON."""
    code = (
        f"import json, sys; from {function.__module__} import {function.__name__} as function;"
        " print(json.dumps(function(*json.loads(sys.argv[1]))))"
    )
    command = [sys.executable, "-c", code, json.dumps(arguments)]
    run = subprocess.run(
        command,
        cwd=ROOT,
        env=os.environ | ONE_THREAD | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return json.loads(run.stdout.splitlines()[-1])


def peak_megabytes() -> float:
    # On Linux, getrusage starts from the parent's peak.
    if sys.platform == "linux":
        status = Path("/proc/self/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1000
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def geometric_mean(ratios: Sequence[float]) -> float:
    return math.exp(sum(map(math.log, ratios)) / len(ratios))


def heading(*titles: str) -> None:
    print()
    line(titles)
    line(["---"] * len(titles))


def line(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
