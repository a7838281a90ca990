"""Builds the predictor that some settings describe, or any part of it, from a dataset's rows."""

import numpy as np

from knn_gui.arrays import Ints
from knn_gui.data.dataset import Dataset
from knn_gui.learning.costs import class_costs
from knn_gui.learning.encoders.encoder import fit_encoder
from knn_gui.learning.learners.metric import LearnedMetric
from knn_gui.learning.model.adjustment import Appraiser, Terms, choose_terms
from knn_gui.learning.model.predictor import Predictor
from knn_gui.learning.model.rule import MeanRule, Rule
from knn_gui.learning.model.search import Distance, Search
from knn_gui.learning.settings import Settings
from knn_gui.messages import Code, Refusal
from knn_gui.work import UNWATCHED, Work


def build_predictor(
    dataset: Dataset, rows: Ints, settings: Settings, metric: LearnedMetric | None = None, work: Work = UNWATCHED
) -> Predictor:
    search = build_search(dataset, rows, settings, metric, work)
    appraiser = build_appraiser(dataset, rows, settings.adjust)
    return Predictor(search, build_rule(dataset, settings), appraiser=appraiser)


def build_search(
    dataset: Dataset,
    rows: Ints,
    settings: Settings,
    metric: LearnedMetric | None = None,
    work: Work = UNWATCHED,
    fitted: Ints | None = None,
) -> Search:
    """Among these ascending rows. A learner needs its `metric`, and the rows it was `fitted` on if others."""
    if not settings.learned:
        distance = Distance(settings.order, settings.angular)
    elif metric:
        distance = metric.distance(settings.strength, settings.dims)
    else:
        raise Refusal(Code.NOT_TRAINED(learner=settings.learner.title))
    encoder = fit_encoder(
        dataset, rows if fitted is None else fitted, settings.scaling, work, compact=not settings.learned
    )
    points, labels = encoder.points(dataset, rows, work), dataset.labels[rows].astype(np.int16)
    return Search(encoder, distance, rows, labels, points, distance.index(points, encoder.coded, work))


def build_rule(dataset: Dataset, settings: Settings) -> Rule:
    kind = MeanRule if dataset.number else Rule
    return kind(settings.k, len(dataset.classes), settings.weighting, class_costs(dataset, settings))


def build_appraiser(
    dataset: Dataset, rows: Ints, adjust: bool, groups: Ints | None = None, work: Work = UNWATCHED
) -> Appraiser | None:
    """From these training rows, or None for classes. `groups` are those of `AdditiveModel.fit`."""
    if dataset.number is None:
        return None
    numbers, columns = dataset.number.numbers, [feature.values for feature in dataset.features]
    terms = adjusting_terms(dataset, rows) if adjust else []
    return Appraiser.fit(columns, terms, numbers, rows, groups, work)


def adjusting_terms(dataset: Dataset, rows: Ints) -> list[Terms]:
    """Texts and pictures give none."""
    features, plain = dataset.features, dataset.varying_columns
    numbers, categories = ([at for at in plain if features[at].is_category is kind] for kind in (False, True))
    return choose_terms([feature.values for feature in features], numbers, categories, rows)
