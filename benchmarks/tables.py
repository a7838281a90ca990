"""The tables that the benchmarks run on: public ones from a folder, and generated ones."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from knn_gui.arrays import Floats, Ints, Values, first_copy
from knn_gui.data.building import build_dataset
from knn_gui.data.dataset import Dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.data.target import NumberTarget, Target
from knn_gui.data.values.categories import NONE
from knn_gui.learning.encoders.encoder import fit_encoder
from knn_gui.learning.scoring.splits import stratified_sample
from knn_gui.reading.reader import read_table

FOLDER = Path(os.environ.get("KNN_GUI_TABLES", Path(__file__).resolve().parents[2] / "shared" / "data"))
FASHION = Path("/usr/share/datasets/fashion-mnist")  # from Debian's dataset-fashion-mnist
FILES = {
    "wine": "wine.data",
    "dating": "datingTestSet2.txt",
    "wdbc": "wdbc.data",
    "letter": "letter-recognition.data",
    "optdigits": "optdigits.tra",
    "adult": "adult-test.csv",
    "winequality": "winequality-red.csv",
    "seeds": "seeds_dataset.txt",
    "glass": "glass.data",
    "segmentation": "segmentation.data",
    "sonar": "sonar.csv",
    "credit-g": "credit-g.arff",
    "raisin": "Raisin_Dataset.xlsx",
    "balance-scale": "balance-scale.data",
    "concrete": "concrete.csv",
    "insurance": "insurance.csv",
    "usedcars": "usedcars.csv",
    "abalone": "abalone.csv",
    "auto": "Auto.csv",
}


def public(name: str) -> Dataset:
    table = read_table(FOLDER / FILES[name])
    return build_dataset(table, guess_roles(table, ignored=[0] * (name == "wdbc")))


def distinct(name: str, most: int) -> Dataset:
    return thinned(public(name), most)


def thinned(dataset: Dataset, most: int) -> Dataset:
    """With a class or a number on at most that many rows, no two of them copies."""
    rows = dataset.labelled
    rows = rows[first_copy(dataset.values(rows)) == np.arange(len(rows))]
    kept = rows[stratified_sample(dataset.labels[rows], min(most, len(rows)), 0)]
    return without_classes(dataset, np.delete(np.arange(len(dataset)), kept))


def scaled(name: str) -> tuple[Floats, Ints]:
    """Min-max scaled points, and their classes."""
    if name == "digits":
        from sklearn.datasets import load_digits

        points, labels = load_digits(return_X_y=True)
        points = points[:, np.ptp(points, axis=0) > 0]
        return points / points.max(axis=0), labels
    dataset = public(name)
    return fit_encoder(dataset, dataset.labelled, "minmax").points(dataset, dataset.labelled), dataset.labels


def split(labels: Ints, seed: int) -> tuple[Ints, Ints]:
    """A stratified 70% and the other 30%."""
    test = stratified_sample(labels, round(0.3 * len(labels)), seed)
    return np.delete(np.arange(len(labels)), test), test


def without_classes(dataset: Dataset, rows: Ints) -> Dataset:
    """Nothing can learn from these rows any more, not even the scaling of a table that has few classes."""
    values = dataset.target.values.copy()
    values[rows] = np.nan if dataset.number else NONE
    table = replace(dataset.table, left_out=dataset.table.left_out.union(rows.tolist()))
    return with_values(replace(dataset, table=table), values)


def with_values(dataset: Dataset, values: Values) -> Dataset:
    """With other labels, or other numbers to predict."""
    target = NumberTarget.of(values, values[~np.isnan(values)]) if dataset.number else Target(dataset.classes, values)
    return replace(dataset, target=target)


def blobs(rows: int, features: int, classes: int = 5, spread: float = 1.5) -> tuple[Floats, Ints]:
    """Classes that overlap a little, with the same centers whatever the number of rows."""
    random = np.random.default_rng(0)
    centers = random.normal(size=(classes, features)) * spread
    labels = random.integers(classes, size=rows)
    return centers[labels] + random.normal(size=(rows, features)), labels


def write_csv(path: Path, points: Floats, labels: Ints) -> Path:
    header = ",".join([*(f"x{at}" for at in range(points.shape[1])), "class"])
    formats = ",".join(["%.5f"] * points.shape[1] + ["c%d"])
    np.savetxt(path, np.column_stack([points, labels]), formats, header=header, comments="")
    return path
