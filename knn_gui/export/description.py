"""A model and its test in words, for exports and the report."""

from knn_gui import __version__
from knn_gui.data.roles import Task
from knn_gui.language import tr
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.scoring.promise import promise_words
from knn_gui.learning.settings import ALL_WEIGHTS, SCALINGS, Settings


def metric_words(settings: Settings) -> str:
    parts = [settings.short_title()]
    if settings.linear and settings.strength < 1:
        parts.append(tr("strength {strength:.2g}", strength=settings.strength))
    if settings.passes > 1:
        parts.append(tr("{passes} passes", passes=settings.passes))
    if settings.linear and settings.dims:
        parts.append(tr("dimensions: {dims}", dims=settings.dims))
    if not settings.adjust:
        parts.append(tr("not adjusted"))
    return ", ".join(parts)


def brief_words(settings: Settings) -> str:
    return f"{metric_words(settings)}, k\xa0=\xa0{settings.k}"


def settings_words(settings: Settings) -> str:
    votes = tr("votes: {votes}", votes=tr(ALL_WEIGHTS[settings.weights]).lower())
    scaling = tr("scaling: {scaling}", scaling=tr(SCALINGS[settings.scaling]).lower())
    return f"{brief_words(settings)}, {votes}, {scaling}"


def model_facts(experiment: Experiment) -> list[tuple[str, str]]:
    dataset, settings = experiment.dataset, experiment.settings
    features = ", ".join(feature.name for feature in dataset.features)
    focus = ", ".join(dataset.classes[label] for label in dataset.focus)
    return [
        (tr("Training table"), dataset.table.name),
        (tr("Training rows"), f"{len(dataset.labelled):,}"),
        (tr("Predict"), "" if dataset.roles.task is Task.NOTHING else dataset.label_name),
        *([(tr("Only these classes"), focus)] if focus else []),
        (tr("From"), features if len(features) < 2000 else features[:2000] + "…"),
        (tr("Model"), settings_words(settings)),
        *([(tr("Promised right"), promise_words(experiment.promise))] if experiment.promise else []),
        (tr("Flags"), " ".join(experiment.flags())),
        *([] if dataset.is_being_labelled else [(tr("Test by"), experiment.validation.title())]),
        (tr("Made with"), f"knn-gui {__version__}"),
    ]
