"""Large tables beside the release, on all cores: LMNN on Fashion-MNIST, and a category of 3,000 values."""

import gzip
import io
import json
import tempfile
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import numpy as np

from benchmarks.harness import QUICK, heading, in_fresh_process, line, peak_megabytes
from benchmarks.tables import FASHION, blobs

COMPONENTS = 164
TITLES = ("Seconds", "The release's", "Times faster", "Peak MB", "The release's")


def write_components(path: Path) -> None:
    def read(name: str, header: int) -> np.ndarray:
        return np.frombuffer(gzip.decompress((FASHION / name).read_bytes()), np.uint8, offset=header)

    pixels = read("train-images-idx3-ubyte.gz", 16).reshape(-1, 784) / 255
    pixels -= pixels.mean(axis=0)
    directions = np.linalg.eigh(pixels.T @ pixels)[1][:, : -COMPONENTS - 1 : -1]
    np.savez(path, points=pixels @ directions, labels=read("train-labels-idx1-ubyte.gz", 8).astype(int))


def write_wide(path: Path) -> None:
    points, labels = blobs(10_000, 4)
    shops = np.random.default_rng(1).permutation(10_000) % 3000
    rows = (
        ",".join([*map("{:.4f}".format, row), f"s{shop}x", f"c{label}"])
        for row, shop, label in zip(points, shops, labels, strict=True)
    )
    path.write_text("\n".join(["a,b,c,d,shop,class", *rows]))


def train(path: str, rows: int) -> tuple[float, float, float]:
    """By released names alone. Returns the seconds, the peak and the proven gap."""
    from knn_gui.learning.lmnn.training import finish, learn
    from knn_gui.learning.settings import Settings
    from knn_gui.pool import pooled

    data = np.load(path)
    points, labels, began = data["points"][:rows].copy(), data["labels"][:rows], time.perf_counter()
    with pooled(lambda _share: None) as work:
        gap = finish(learn(points, labels, Settings(), work)).last.gap
    return time.perf_counter() - began, peak_megabytes(), gap


def evaluate(path: str, metric: str) -> tuple[float, float, int]:
    """Returns the seconds, the peak and the errors."""
    from knn_gui.cli import main

    began = time.perf_counter()
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()):
        main(["evaluate", path, "--metric", metric, "--json"])
    return time.perf_counter() - began, peak_megabytes(), json.loads(output.getvalue())["errors"]


def figures(ours: list[float], released: list[float]) -> list[str]:
    times = [f"{ours[0]:.1f}", f"{released[0]:.1f}", f"{released[0] / ours[0]:.1f}"]
    return [*times, f"{ours[1]:.0f}", f"{released[1]:.0f}"]


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_wide(wide := Path(folder, "wide.csv"))
        heading("10,000 rows, 3,000 values", *TITLES)
        for metric in ("euclidean",) if QUICK else ("euclidean", "manhattan"):
            ours, released = (in_fresh_process(evaluate, str(wide), metric, release=old) for old in (False, True))
            assert ours[2] == released[2], "the two disagree on the errors"
            line([metric, *figures(ours, released)])
        if not FASHION.exists():
            print("\nFashion-MNIST is not installed.")
            return
        write_components(path := Path(folder, "fashion.npz"))
        heading("LMNN on Fashion-MNIST", *TITLES, "Proven gap")
        for rows in (15_000,) if QUICK else (15_000, 60_000):
            ours, released = (in_fresh_process(train, str(path), rows, release=old) for old in (False, True))
            line([f"{rows:,} × {COMPONENTS}", *figures(ours, released), f"{ours[2]:.3%}"])
