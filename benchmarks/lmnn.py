"""LMNN beside metric-learn, PyLMNN and mlpack, on one thread each."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.harness import ONE_THREAD, best_time, geometric_mean, heading, line
from benchmarks.tables import scaled, split
from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.learning.learners.lmnn.fit import fit_lmnn
from knn_gui.learning.training import finish

HERE = Path(__file__).parent
TIME_OUT = 120
PEERS = {
    "metric-learn": "metric-learn==0.7.0 scikit-learn==1.7.2",
    "pylmnn": "pylmnn==1.6.4 scipy==1.10.1 numpy==1.26.4 six GPyOpt==1.2.6 GPy==1.13.2 matplotlib setuptools==80.9.0",
    "mlpack": "mlpack==4.8.0",
}


def peer_python(name: str) -> Path:
    folder = HERE / ".peers" / name
    python, stamp = folder / "bin" / "python", folder / "installed"
    if not stamp.exists() or stamp.read_text() != PEERS[name]:
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS[name].split()], check=True)
        stamp.write_text(PEERS[name])
    return python


def fit_peer(name: str, points: Floats, labels: Ints) -> tuple[float, Floats | None]:
    python = peer_python(name)
    with tempfile.TemporaryDirectory() as folder:
        data, output = Path(folder, "data.npz"), Path(folder, "map.npy")
        np.savez(data, points=points, labels=labels)
        # Without -P the modules beside peer.py would shadow the peers' own.
        command = [python, "-P", HERE / "peer.py", name, data, output]
        try:
            run = subprocess.run(
                command, env=os.environ | ONE_THREAD, stdout=subprocess.PIPE, timeout=TIME_OUT, check=True
            )
        except subprocess.TimeoutExpired:
            return TIME_OUT, None
        return float(run.stdout.split()[-1]), np.load(output)


def objective(points: Floats, labels: Ints, targets: Ints, transform: Floats) -> float:
    """Over every triplet, by brute force, less the ridge."""
    mapped, total = points @ transform.T, 0.0
    squares = (mapped**2).sum(axis=1)
    for rows in blocks(len(points), 200):
        distances = squares[rows, None] + squares - 2 * mapped[rows] @ mapped.T
        pulls = np.take_along_axis(distances, targets[rows], axis=1)
        distances[labels[rows, None] == labels] = np.inf
        total += pulls.sum() + sum(np.maximum(0, 1 + pull[:, None] - distances).sum() for pull in pulls.T)
    return float(total)


def measure(table: str, ratios: dict[str, list[float]]) -> None:
    everything, classes = scaled(table)
    train, test = split(classes, 0)
    points, labels = everything[train], classes[train]
    fits = []
    ours = best_time(lambda: fits.append(finish(fit_lmnn(points, labels))))
    results = {"knn-gui": (ours, fits[0].last.transform)} | {name: fit_peer(name, points, labels) for name in PEERS}
    for name, (seconds, transform) in results.items():
        ratios.setdefault(name, []).append(seconds / ours)
        if transform is None:
            line([table, name, f"over {seconds}", f"over {seconds / ours:.0f}", "–", "–"])
            continue
        voter = KNeighborsClassifier(3).fit(points @ transform.T, labels)
        error = 1 - voter.score(everything[test] @ transform.T, classes[test])
        cost = objective(points, labels, fits[0].targets, transform)
        line([table, name, f"{seconds:.3f}", f"{seconds / ours:.1f}", f"{cost:,.1f}", f"{error:.1%}"])


def run() -> None:
    heading("Table", "Program", "Seconds", "Times ours", "Objective", "3-NN test error")
    ratios: dict[str, list[float]] = {}
    for table in ("wine", "dating", "wdbc", "digits", "letter"):
        measure(table, ratios)
    print("\nGeometric means:", ", ".join(f"{name} {geometric_mean(ratios[name]):.1f}" for name in PEERS))
