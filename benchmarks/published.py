"""3-NN error on letter over ten 14,000/6,000 splits. PyLMNN's author reports 4.54% before LMNN and 3.65% after."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from benchmarks.harness import heading, line
from benchmarks.tables import public, split
from knn_gui.data.dataset import Dataset
from knn_gui.learning.predictors import build_predictor
from knn_gui.learning.settings import Settings
from knn_gui.learning.training import train_rows


def errors(dataset: Dataset, scaling: str, seed: int) -> list[float]:
    train, test = split(dataset.labels, seed)
    settings = Settings(metric="lmnn", scaling=scaling).changed(passes=3)
    by_pass = {metric.linear.last.pass_number: metric for metric in train_rows(dataset, train, settings)}
    predictors = [build_predictor(dataset, train, settings.euclidean())]
    predictors += [build_predictor(dataset, train, settings, by_pass[number]) for number in (1, max(by_pass))]
    return [float(np.mean(each.answer(dataset.values(test)).predicted != dataset.labels[test])) for each in predictors]


def run() -> None:
    heading("Scaling", "Euclidean", "LMNN, one pass", "LMNN, three passes")
    dataset = public("letter")
    for scaling in ("none", "minmax"):
        with ThreadPoolExecutor(2) as pool:
            results = np.array(list(pool.map(partial(errors, dataset, scaling), range(10))))
        line([scaling, *(f"{each.mean():.2%} ± {each.std(ddof=1):.2%}" for each in results.T)])
