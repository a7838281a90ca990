"""A saved project as a model."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knn_gui.arrays import Floats, Ints
from knn_gui.data.building import build_dataset
from knn_gui.data.matching import match_columns
from knn_gui.data.media.pretrained import MODELS, model_files
from knn_gui.data.table import Reading
from knn_gui.data.values.categories import NONE
from knn_gui.learning.model.predictor import Prediction
from knn_gui.learning.model.rule import class_shares
from knn_gui.messages import MediaCode, Refusal
from knn_gui.project.archive import load_project
from knn_gui.project.contents import Project
from knn_gui.reading.reader import parse_table, read_table
from knn_gui.work import UNWATCHED


def load(path: str | PathLike[str], download: bool = False) -> "SavedModel":
    """Open a .knn project. Bad input raises `knn_gui.Refusal`, here and in the model's methods.

    With `download`, a pretrained model that the project needs for new rows is fetched now, unless it is at hand.
    """
    project = load_project(Path(path))
    if download:
        for content in project.dataset.pretrained_contents:
            model_files(MODELS[content.encoder], UNWATCHED, agreed=True)
    return SavedModel(project)


class SavedModel:
    """`rows` is the path of a file or a pandas DataFrame, whose columns are found by name."""

    def __init__(self, project: Project) -> None:
        self._project = project
        dataset = project.dataset
        self.classes_: NDArray[Any] = np.array(dataset.classes, object)
        self.label = dataset.label_name
        self.features = [dataset.table.names[at] for at in dataset.roles.features]
        # The class of every row, through the table and on through a second file; None where it has none.
        self.y: NDArray[Any] = np.where(dataset.labels == NONE, np.array(None), self.classes_[dataset.labels])

    def predict(self, rows: Any) -> NDArray[Any]:
        prediction = self._classify(rows)
        return np.asarray(self.classes_[prediction.votes.winner])

    def predict_proba(self, rows: Any) -> Floats:
        """Each class's share of the vote, in the order of `classes_`."""
        prediction = self._classify(rows)
        found, labels = prediction.neighbors, prediction.dataset.labels
        return class_shares(labels[found.rows], found.distances, prediction.settings.weighting, len(self.classes_))

    def kneighbors(self, rows: Any) -> tuple[Floats, Ints]:
        """The distances, and the positions from 0 of the training table's rows."""
        found = self._classify(rows).neighbors
        return found.distances * self._project.settings.unit, found.rows

    def folds(self) -> list[tuple[Ints, Ints]]:
        """The positions of the training rows and the tested rows, as scikit-learn's `cv` takes them."""
        folds = []
        for split in self._project.splits():
            if split.groups is None and split.test is not split.train:
                folds.append((split.train, split.test))
                continue
            groups = np.arange(len(self.y)) if split.groups is None else split.groups
            for group in np.unique(groups[split.test]):
                folds.append((split.train[groups[split.train] != group], split.test[groups[split.test] == group]))
        return folds

    def evaluate(self) -> dict[str, Any]:
        """The project's own test. A learner is trained for each fold, unless the project holds those metrics."""
        self._project = self._project.trained_for_test()
        score = self._project.score()
        return {
            "tested": score.count,
            "errors": score.errors,
            "cost": score.cost,
            "confusion": score.confusion,
            "rows": score.rows,
            "predicted": self.classes_[score.votes.winner],
        }

    def _classify(self, rows: Any) -> Prediction:
        self._project = self._project.trained()
        first, roles = self._project.dataset.table, self._project.dataset.roles
        if hasattr(rows, "to_csv"):
            # The index keeps a row that is empty throughout from being skipped.
            text = rows.reset_index(drop=True).to_csv(index_label="(position)").encode()
            table = parse_table("DataFrame", text, Reading(True, ",", ".", "utf_8", keep_totals=True), first=first)
            table = replace(table, columns=table.columns[1:])
            table = table if first.reading.header else replace(table, reading=replace(table.reading, header=False))
        else:
            table = read_table(Path(rows), first=first)
        try:
            dataset = build_dataset(first, roles, match_columns(first, roles, table))
        except Refusal as refusal:
            if refusal.message.code in (MediaCode.MODEL_ABSENT, MediaCode.MODEL_DAMAGED):  # Those name flags.
                raise Refusal(MediaCode.MODEL_NOT_LOADED(**refusal.message.values)) from None
            raise
        return replace(self._project, dataset=dataset).predict()
