"""Tables for the tests, and the rules worked out the slow, obvious way."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.data.matching import match_columns
from knn_gui.data.table import Reading
from knn_gui.messages import Refusal
from knn_gui.reading.reader import parse_table, read_table
from knn_gui.reading.samples import sample_path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared" / "data"
FORMAT_2 = ROOT / "tests" / "fixtures" / "format-2"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the public tables in ../shared/data are absent")


def table_of(text, **reading):
    return parse_table("table.csv", text.encode() if isinstance(text, str) else text, Reading(**reading))


def dataset_of(text, **reading):
    table = table_of(text, **reading)
    return build_dataset(table, guess_roles(table))


def sample(name):
    table = read_table(sample_path(name))
    return build_dataset(table, guess_roles(table))


def cells(table):
    """The names, and then each row."""
    return [table.names, *map(list, zip(*(column.cells for column in table.columns), strict=True))]


def refusal_of(read, *arguments, **options):
    with pytest.raises(Refusal) as refusal:
        read(*arguments, **options)
    return refusal.value.message


def with_second(first, content, roles=None):
    """A dataset of the table and a second file."""
    roles, second = roles or guess_roles(first), parse_table("new.csv", content.encode(), first=first)
    return build_dataset(first, roles, match_columns(first, roles, second))


def codes(notices):
    return [notice.code for notice in notices]


def blobs(rows, features, classes=3, spread=1.2, seed=0):
    random = np.random.default_rng(seed)
    labels = random.permutation(np.arange(rows) % classes)
    return (random.normal(size=(classes, features)) * spread)[labels] + random.normal(size=(rows, features)), labels


def corners(rows, features=3):
    """Three classes that each overlap the others a little: about one row in eight is nearer to another's center."""
    points, labels = blobs(rows, features, spread=0)
    points[:, :2] += np.array([[0, 0], [3, 0], [1.5, 2.6]])[labels]
    return points, labels


def as_csv(points, labels, names="abcdefghijklmnopqrstuvwxyz"):
    header = ",".join([*(f"x{at}" for at in range(points.shape[1])), "class"])
    lines = (",".join([*map(repr, point), names[label]]) for point, label in zip(points.tolist(), labels, strict=True))
    return "\n".join([header, *lines]) + "\n"


def min_max(values, train):
    return (values - values[train].min(axis=0)) / np.ptp(values[train], axis=0)


def brute_neighbors(points, train, query, k, p=2):
    distances = np.linalg.norm(points[train] - query, p, axis=1)
    return train[np.argsort(distances.round(11), kind="stable")[:k]]


def brute_vote(labels):
    """`labels` are nearest first."""
    counts = Counter(labels)
    return next(label for label in labels if counts[label] == max(counts.values()))


def priced(rows, noise=1.0, seed=0):
    """Three features, and a price that bends in the first, is straight in the second and ignores the third."""
    random = np.random.default_rng(seed)
    points = random.uniform(0, 10, (rows, 3)).round(3)
    return points, (50 + points[:, 0] ** 2 + 5 * points[:, 1] + noise * random.normal(size=rows)).round(3)


def priced_csv(points, prices):
    lines = (",".join(map(str, [*point, price])) for point, price in zip(points.tolist(), prices, strict=True))
    return "\n".join([",".join([*(f"x{at}" for at in range(points.shape[1])), "price"]), *lines])


def patients(count=40, visits=10, spread=0.3, name="patient_id", seed=0):
    """Each has a random class, and visits that are like each other. An honest score is about half wrong."""
    random = np.random.default_rng(seed)
    points = np.repeat(random.normal(size=(count, 5)), visits, axis=0) + random.normal(0, spread, (count * visits, 5))
    header, *lines = as_csv(points, np.repeat(np.arange(count) % 2, visits)).splitlines()
    return "".join([f"{name},{header}\n", *(f"P{row // visits},{line}\n" for row, line in enumerate(lines))])


def photo_folder(folder):
    """Pictures too large for their pixels to do."""
    for at in range(12):
        name, color = ("red", (200 + at, at, 0)) if at % 2 else ("blue", (at, 0, 200 + at))
        (folder / name).mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (90, 70), color).save(folder / name / f"{at}.png")
    return folder


COLORS = {"red": (200, 20, 20), "green": (20, 170, 20), "blue": (20, 20, 200)}


def flat_folder(folder, count=30):
    """Small pictures in three colors, with no subfolders. Returns each file's color."""
    folder.mkdir(parents=True)
    random, truth = np.random.default_rng(0), {}
    for at in range(count):
        truth[f"{at:03}.png"] = name = list(COLORS)[at % 3]
        pixels = (COLORS[name] + random.normal(0, 12, (16, 16, 3))).clip(0, 255).astype(np.uint8)
        Image.fromarray(pixels).save(folder / f"{at:03}.png")
    return truth


def partly_labelled(points, labels, given):
    """As CSV, with a class in those rows alone."""
    return as_csv(points, [label if row in given else 3 for row, label in enumerate(labels)], ["a", "b", "c", ""])


def link(path, target):
    try:
        path.symlink_to(target)
    except OSError:
        pytest.skip("this user may not make links")


def patients_joined_by_a_second_file():
    """Six patients, without and with a second file that has three of their rows under the last patient's name."""
    header, *lines = patients(6, 4).splitlines()
    table = table_of("\n".join([header, *lines]))
    roles = replace(guess_roles(table).with_use([0], False), group=0, group_guessed=False)
    names = [line.split(",")[0] for line in lines]
    firsts = [lines[names.index(name)] for name in list(dict.fromkeys(names))[:3]]
    second = table_of("\n".join([header, *(f"{names[-1]},{line.split(',', 1)[1]}" for line in firsts)]))
    return build_dataset(table, roles), build_dataset(table, roles, match_columns(table, roles, second))
