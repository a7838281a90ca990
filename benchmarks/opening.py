"""Opening a CSV file on one thread, up to a dataset that is ready to score, beside pandas.read_csv."""

import tempfile
from pathlib import Path

from benchmarks.harness import best_time, heading, in_fresh_process, line, peak_megabytes
from benchmarks.tables import blobs, write_csv
from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.reading.reader import read_table


def ours(path: str) -> tuple[float, float]:
    import gc

    def open_it() -> None:
        table = read_table(Path(path))
        build_dataset(table, guess_roles(table))

    gc.disable()  # as in the window, which collects on a timer
    idle = peak_megabytes()
    return best_time(open_it, 5), peak_megabytes() - idle


def theirs(path: str, threads: int | None) -> float:
    import pandas

    pandas.set_option("mode.max_threads", threads)
    return best_time(lambda: pandas.read_csv(path), 5)


def run() -> None:
    heading("Size", "Ours (s)", "Times pandas on one thread", "Times pandas on all cores", "Our added MB")
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for rows in (10_000, 100_000):
            path = str(write_csv(Path(folder, "table.csv"), *blobs(rows, 49)))
            seconds, memory = in_fresh_process(ours, path)
            ratios = [f"{seconds / in_fresh_process(theirs, path, threads):.1f}" for threads in (1, None)]
            results.append((seconds, memory))
            line([f"{rows:,} × 50", f"{seconds:.2f}", *ratios, f"{memory:.0f}"])
    time, memory = (large / small for small, large in zip(*results, strict=True))
    print(f"\nTen times the cells cost {time:.1f} times the time and {memory:.1f} times the memory.")
