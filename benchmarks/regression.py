"""A number to predict: Compare's recommendation beside a random forest, each half of six tables tested on the other."""

import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from benchmarks.harness import QUICK, geometric_mean, heading, in_fresh_process, line, peak_megabytes
from benchmarks.tables import FILES, FOLDER, blobs, thinned, with_values, without_classes
from knn_gui.arrays import Ints, scramble
from knn_gui.data.building import build_dataset
from knn_gui.data.dataset import Dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.data.roles import Task
from knn_gui.data.target import NumberTarget
from knn_gui.learning.encoders.encoder import fit_encoder
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.scoring.compare.ranking import Ranking, rank
from knn_gui.learning.scoring.compare.trials import Plan
from knn_gui.learning.scoring.loss import Loss
from knn_gui.learning.settings import Settings, Validation
from knn_gui.reading.reader import read_table

TARGETS = {
    "concrete": "strength",
    "insurance": "charges",
    "usedcars": "price",
    "abalone": "9",
    "auto": "mpg",
    "winequality": "quality",
}
SIZES = (100_000, 10), (20_000, 50)
LEARNER_JOBS = {"LMNN, 5 folds": "lmnn", "Forest, 5 folds": "forest"}


def whole_table(name: str) -> Dataset:
    table = read_table(FOLDER / FILES[name])
    ignored = [at for at, column in enumerate(table.names) if column == "name"]
    roles = guess_roles(table, table.find(TARGETS[name]), ignored).with_task(Task.NUMBER)
    return thinned(build_dataset(table, roles), 1000)


def halves(dataset: Dataset) -> tuple[Ints, Ints]:
    rows = dataset.labelled[np.argsort(scramble(dataset.labelled, 7))]
    return np.sort(rows[::2]), np.sort(rows[1::2])


def compared(dataset: Dataset) -> Ranking:
    plan = Plan(dataset)
    return rank(plan, [trial for batch in plan.trials() for trial in batch])


def measure(name: str, half: int) -> list[float]:
    """The mean misses of plain 3-NN, the default, the recommendation and the forest; the fair estimate; coverage."""
    whole = whole_table(name)
    train, test = halves(whole)[:: 1 - 2 * half]
    dataset, numbers = without_classes(whole, test), whole.target.values
    ranking = compared(dataset)
    answers = [
        Experiment(dataset, settings).trained().predict(test)
        for settings in (Settings(adjust=False), Settings(), ranking.recommended.settings)
    ]
    encoder = fit_encoder(dataset, train, "minmax")
    forest = RandomForestRegressor(300, random_state=0).fit(encoder.points(dataset, train), numbers[train])
    predicted = [*(each.predicted for each in answers), forest.predict(encoder.points(dataset, test))]
    misses = [float(np.abs(each - numbers[test]).mean()) for each in predicted]
    return [*misses, ranking.fair_error, *(1 - float(each.are_wrong(numbers[test]).mean()) for each in answers[1:])]


def shuffled(name: str) -> float:
    """The fair estimate over the miss of always guessing the median, where there is nothing to learn."""
    whole = whole_table(name)
    dataset = without_classes(whole, halves(whole)[1])
    numbers, rows = dataset.target.values.copy(), dataset.labelled
    numbers[rows] = numbers[rows[np.argsort(scramble(rows, 11))]]
    dataset = with_values(dataset, numbers)
    return compared(dataset).fair_error / Experiment(dataset).score().guessing_cost


def cost(path: str, task: str, job: str) -> list[float]:
    """Processor seconds and peak megabytes of one job, from reading the file on."""
    began, table = time.process_time(), read_table(Path(path))
    label, other = (table.find(name) for name in (("number", "class") if task == "number" else ("class", "number")))
    dataset = build_dataset(table, guess_roles(table, label, [other]))
    if job == "Compare":
        compared(dataset)
    elif job in LEARNER_JOBS:
        Experiment(dataset, Settings(metric=LEARNER_JOBS[job])).trained_for_test().score()
    elif job == "Predict 1,000 rows":
        Experiment(without_classes(dataset, new := np.arange(1000))).predict(new)
    else:
        validation = Validation("loo" if job == "Leave-one-out" else "folds")
        Experiment(dataset, validation=validation).score(depth=25, with_far=True).cost_by_k()
    return [time.process_time() - began, peak_megabytes()]


def with_both_targets(path: Path, rows: int, features: int) -> str:
    """The class is the fifth that the number lies in, so that both are as hard to learn."""
    points = blobs(rows, features)[0]
    numbers = points[:, 0] * points[:, 1] + points.sum(axis=1) + np.random.default_rng(1).normal(size=rows)
    header = ",".join([*(f"x{at}" for at in range(features)), "number", "class"])
    cells = np.column_stack([points, numbers, NumberTarget.of(numbers, numbers).labels])
    np.savetxt(path, cells, ",".join(["%.5f"] * (features + 1) + ["c%d"]), header=header, comments="")
    return str(path)


def run() -> None:
    titles = "Plain 3-NN", "Default", "Recommended", "The forest's miss", "Fair estimate, over the true miss"
    heading("Table", *titles, "In range: default", "recommended", "Shuffled")
    lines = []
    for name in list(TARGETS)[2:4] if QUICK else TARGETS:
        *misses, forest, fair, usual, best = np.mean([in_fresh_process(measure, name, half) for half in (0, 1)], axis=0)
        ratios = [*(miss / forest for miss in misses), fair / misses[-1], in_fresh_process(shuffled, name)]
        lines.append([*ratios, usual, best])
        *ours, honesty, noise = (f"{ratio:.2f}" for ratio in ratios)
        line([name, *ours, Loss.MISS.figure(forest), honesty, f"{usual:.1%}", f"{best:.1%}", noise])
    *ratios, usual, best = np.transpose(lines)
    *ours, honesty, noise = (f"{geometric_mean(each):.2f}" for each in ratios)
    line(["All", *ours, "", honesty, f"{usual.mean():.1%}", f"{best.mean():.1%}", noise])

    heading("A number, over a class", "Rows", "Features", "Time", "Memory")
    jobs = [(job, *size) for size in SIZES for job in ("Leave-one-out", "5 folds", "Predict 1,000 rows")]
    with tempfile.TemporaryDirectory() as folder:
        for job, rows, features in (*jobs, *((job, 1000, 10) for job in (*LEARNER_JOBS, "Compare"))):
            path = with_both_targets(Path(folder, "table.csv"), rows, features)
            turns = range(1 if job == "Compare" else 5)
            runs = [[in_fresh_process(cost, path, task, job) for task in ("number", "classes")] for _ in turns]
            number, classes = np.min(runs, axis=0)
            line([job, f"{rows:,}", features, *(f"{ratio:.2f}" for ratio in number / classes)])
