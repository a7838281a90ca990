"""Large tables, on all cores: LMNN on Fashion-MNIST, and a category of 3,000 values."""

import gzip
import io
import tempfile
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import numpy as np

from benchmarks.harness import QUICK, heading, in_fresh_process, line, peak_megabytes
from benchmarks.tables import FASHION, blobs
from knn_gui.arrays import blocks
from knn_gui.cli import main
from knn_gui.learning.learners.lmnn.fit import fit_lmnn
from knn_gui.learning.training import finish
from knn_gui.pool import pooled

COMPONENTS = 164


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


def train(path: str, rows: int) -> tuple[float, float, float, float]:
    """Returns the seconds, the peak and the proven gap, and the seconds of one product of all pairs of rows."""
    data = np.load(path)
    points, labels, began = data["points"][:rows].copy(), data["labels"][:rows], time.perf_counter()
    with pooled(lambda _share: None) as work:
        gap = finish(fit_lmnn(points, labels, work=work)).last.gap
    seconds, peak = time.perf_counter() - began, peak_megabytes()
    began = time.perf_counter()
    for block in blocks(rows, 200):
        points[block] @ points.T
    return seconds, peak, gap, time.perf_counter() - began


def evaluate(path: str, metric: str) -> tuple[float, float]:
    """Returns the seconds and the peak."""
    began = time.perf_counter()
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        assert main(["evaluate", path, "--metric", metric, "--json"]) == 0
    return time.perf_counter() - began, peak_megabytes()


def evaluate_in_scikit_learn(path: str, metric: str) -> tuple[float, float]:
    """Five folds of 3-NN, on sparse flags."""
    import pandas
    from sklearn.compose import make_column_transformer
    from sklearn.model_selection import cross_val_predict
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

    began, table = time.perf_counter(), pandas.read_csv(path)
    encoder = make_column_transformer((MinMaxScaler(), [*"abcd"]), (OneHotEncoder(handle_unknown="ignore"), ["shop"]))
    cross_val_predict(make_pipeline(encoder, KNeighborsClassifier(3, metric=metric)), table, table["class"], cv=5)
    return time.perf_counter() - began, peak_megabytes()


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_wide(wide := Path(folder, "wide.csv"))
        heading("10,000 rows, 3,000 values", "Seconds", "scikit-learn's", "Times faster", "Peak MB", "scikit-learn's")
        for metric in ("euclidean",) if QUICK else ("euclidean", "manhattan"):
            ours, our_peak = in_fresh_process(evaluate, str(wide), metric)
            theirs, their_peak = in_fresh_process(evaluate_in_scikit_learn, str(wide), metric)
            line([metric, f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}", round(our_peak), round(their_peak)])
        if not FASHION.exists():
            print("\nFashion-MNIST is not installed.")
            return
        write_components(path := Path(folder, "fashion.npz"))
        heading("LMNN on Fashion-MNIST", "Seconds", "Times one product of all pairs", "Peak MB", "Proven gap")
        for rows in (15_000,) if QUICK else (15_000, 60_000):
            seconds, peak, gap, product = in_fresh_process(train, str(path), rows)
            line([f"{rows:,} × {COMPONENTS}", f"{seconds:.1f}", f"{seconds / product:.1f}", round(peak), f"{gap:.3%}"])
