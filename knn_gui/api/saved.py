"""A saved project as a model."""

from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from knn_gui.arrays import Bools, Floats, Ints, Values
from knn_gui.data.building import new_features
from knn_gui.data.matching import match_columns
from knn_gui.data.media.pretrained import MODELS, model_files
from knn_gui.learning.encoders.encoder import Contents
from knn_gui.learning.experiment import Keeping
from knn_gui.learning.model.predictor import Predictor
from knn_gui.learning.model.rule import Answers
from knn_gui.learning.model.sureness import WIDE
from knn_gui.learning.view.projection import AxisKind
from knn_gui.learning.view.scene import AxisChoice, build_scene
from knn_gui.messages import Code, Refusal
from knn_gui.project.archive import load_project
from knn_gui.project.contents import Project
from knn_gui.project.revising import with_photo_model
from knn_gui.reading.formats.frames import is_frame, read_frame
from knn_gui.reading.reader import read_table
from knn_gui.work import UNWATCHED

if TYPE_CHECKING:
    from pandas import DataFrame

Rows: TypeAlias = "str | PathLike[str] | DataFrame"
Names = NDArray[np.object_]


def load(path: str | PathLike[str], download: bool = False) -> "SavedModel":
    """Open a .knn project. Bad input raises `knn_gui.Refusal`, here and in the model's methods.

    With `download`, a pretrained model that the project needs for new rows is fetched now, unless it is at hand.
    """
    if not isinstance(path, str | PathLike):
        raise Refusal(Code.NOT_A_PATH(kind=type(path).__name__))
    project = load_project(Path(path))
    if download:
        if project.dataset.needs_encoder:
            model_files(MODELS["photos"], UNWATCHED, agreed=True)
        for content in project.dataset.pretrained_contents:
            model_files(MODELS[content.encoder], UNWATCHED, agreed=True)
    return SavedModel(with_photo_model(project, UNWATCHED))


class SavedModel:
    """`rows` is the path of a file or a pandas DataFrame, whose columns are found by name."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._cache = Keeping()  # what the first rows need, for the later ones
        dataset = project.dataset
        self.task = str(dataset.roles.task)
        self.classes_: Names = np.array(() if dataset.number else dataset.classes, object)
        self.label = dataset.label_name
        self.features = [dataset.table.names[at] for at in dataset.roles.features]
        # Of every row, through the table and on through a second file; None or NaN where it has none.
        self.y: Values = dataset.target.as_given(dataset.target.values).copy()

    def predict(self, rows: Rows) -> Values:
        """The names of classes, or numbers."""
        return self._project.dataset.target.as_given(self._answers(rows).predicted)

    def predict_range(self, rows: Rows) -> Floats:
        """Shape (rows, 2): the ends that hold the true number 9 times in 10. NaN if too few rows can be tested."""
        if self._project.dataset.number is None:
            raise Refusal(Code.NEEDS_NUMBER(what="predict_range", column=self.label))
        values, contents = self._features(rows)
        answers = self._predictor().predict(values, contents)
        ends = self._project.with_ranges(answers, values, cache=self._cache).ends
        return np.full((len(answers.predicted), 2), np.nan) if ends is None else ends

    def predict_proba(self, rows: Rows) -> Floats:
        """Each class's share of the vote, in the order of `classes_`. A tie's winner gets a hair more."""
        self._project.dataset.check_classes("predict_proba")
        return self._answers(rows).untied_shares()

    def sure(self, rows: Rows) -> Bools:
        """False where `predict` is only a best guess: the row is far, or not sure enough for the project's promise."""
        features, predictor, project, cache = self._features(rows), self._predictor(), self._project, self._cache
        answers = replace(predictor, far_test=project.far_test(cache=cache)).predict(*features, depth=WIDE)
        cut = cache.get(("cut",), lambda: project.promised(cache=cache).cut) if project.promise else None
        return replace(answers, cut=cut).sure

    def kneighbors(self, rows: Rows) -> tuple[Floats, Ints]:
        """The distances, and the positions from 0 of the training table's rows."""
        found = self._answers(rows).neighbors
        return found.distances * self._project.settings.unit, found.rows

    def folds(self) -> list[tuple[Ints, Ints]]:
        """The positions of the training rows and the tested rows, as scikit-learn's `cv` takes them."""
        folds = []
        for split in self._project.euclidean().splits():
            if split.groups is None and split.test is not split.train:
                folds.append((split.train, split.test))
                continue
            groups = np.arange(len(self.y)) if split.groups is None else split.groups
            for group in np.unique(groups[split.test]):
                folds.append((split.train[groups[split.train] != group], split.test[groups[split.test] == group]))
        return folds

    def plane(self) -> tuple[Floats, list[str]]:
        """Every row's place as on the window's Map, shape (rows, 2), and the names of the two axes."""
        self._project = project = self._project.trained()
        dataset, axes = project.dataset, AxisChoice.suited_to(project.dataset)
        if project.settings.learned and len(dataset.features) > 2:
            axes = replace(axes, kind=AxisKind.LEARNED)
        plane = build_scene(dataset, project.predictor().search, axes, project.settings.unit).plane
        missing = 2 - plane.dimensions
        names = [plane.axis_name(dataset, axis) for axis in range(plane.dimensions)]
        return np.pad(plane.coordinates, ((0, 0), (0, missing))), names + [""] * missing

    def evaluate(self, k: int | None = None) -> dict[str, object]:
        """The project's own test, with another k if one is given.

        A learner is trained for each fold, unless the project holds those metrics.
        """
        self._project = project = self._project.trained_for_test()
        score = (project if k is None else replace(project, settings=project.settings.changed(k=k))).score()
        predicted = project.dataset.target.as_given(score.answers.predicted)
        result = {"tested": score.count, "rows": score.rows, "predicted": predicted}
        if score.misses:
            return result | asdict(score.misses) | {"baseline_mae": score.guessing_cost}
        return result | {
            "errors": score.errors,
            "answered": score.answered_count,
            "answered_errors": score.answered_errors,
            "cost": score.cost,
            "confusion": score.confusion,
        }

    def _answers(self, rows: Rows) -> Answers:
        features = self._features(rows)
        return self._predictor().predict(*features)

    def _predictor(self) -> Predictor:
        def build() -> Predictor:
            self._project = self._project.trained()
            return self._project.predictor(cache=self._cache)

        return self._cache.get(("predictor",), build)

    def _features(self, rows: Rows) -> tuple[Floats, Contents]:
        dataset = self._project.dataset
        first = dataset.table
        if isinstance(rows, str | PathLike):
            table = read_table(Path(rows), first=first)
        elif is_frame(rows):
            table = read_frame(rows, first)
        else:
            raise Refusal(Code.NOT_ROWS(kind=type(rows).__name__, columns=self.features))
        try:
            features = new_features(dataset, match_columns(first, dataset.roles, table))
        except Refusal as refusal:
            if refusal.message.code in (Code.MODEL_ABSENT, Code.MODEL_DAMAGED):
                raise Refusal(Code.MODEL_NOT_LOADED(**refusal.message.values)) from None
            raise
        return np.column_stack([feature.values[:] for feature in features]), [feature.content for feature in features]

    def __getstate__(self) -> dict[str, object]:
        """A pickle leaves the predictor out, and it is built again when it is needed."""
        return vars(self) | {"_cache": Keeping()}
