"""The words under a picture: one line on how far it can be trusted, and the small print on which model it shows."""

from dataclasses import replace

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QLabel

from knn_gui.export.description import metric_words
from knn_gui.language import tr
from knn_gui.learning.view.scene import way_back
from knn_gui.session.results.mapper import Mapper
from knn_gui.session.results.viewer import View
from knn_gui.ui.common.words import percent, shortened
from knn_gui.ui.scatter.display import Mode


def picture_caption(view: View, mode: Mode, reassuring: bool = True) -> str:
    if view.dataset.needs_more_points:
        return tr("Click or drag to draw. The class to draw is chosen beside the tools.")
    if mode is Mode.CLUSTERS:
        return tr("Near rows stay near. The sizes of clusters, and the gaps between them, mean little.")
    if mode is Mode.CLOSE_UP and view.dataset.number:
        return tr("Distances from the center are true. Its classmates are the rows in its fifth.")
    if mode is Mode.CLOSE_UP:
        return tr("Distances from the center are true, in each metric's unit. Directions are rough.")
    if mode is Mode.NEIGHBORS:
        return tr("Distances from the center are true. Directions are only rough.")
    is_map, explanation = mode is Mode.MAP, view.explanation
    projection, flat = view.scene.plane if is_map else view.scene.volume, is_map and not view.dataset.lack_of_classes
    own_vote = tr("The colors count its own vote, but its test does not.")
    number = shortened(view.dataset.label_name, 24) if view.dataset.number else None
    if way_back(view.scene.search, projection) is not None:
        place = view.in_plane if is_map else view.in_volume
        if flat and place and place.ball and number:
            return tr("The dashed outline reaches to the last neighbor, and has the color of their answer.")
        if flat and place and place.ball and explanation and explanation.has_vote:
            return tr("The dashed outline reaches to the last neighbor, and has the color that wins their vote.")
        if place and place.ball:
            return tr("The outline reaches to the last neighbor.")
        if flat and view.differs_from_region:
            return own_vote
        if flat and number:
            return tr("The background is the {column} that a row would get at each place.", column=number)
        if flat:
            return tr("Each place has the color of the class that it would get, stronger where the vote is clearer.")
        return tr("Nothing is hidden: these axes hold all that the metric measures.") if reassuring else ""
    if projection.share > 0.995:
        parts = [tr("Near on screen need not be near by this metric.")]
    else:
        share = percent(projection.share, 0)
        parts = [tr("This shows {share} of how rows differ, so near on screen may be far.", share=share)]
    if flat and not view.section.exists:
        parts.append(
            tr("Choose features as the axes to see the surface.")
            if number and view.dataset.varying_columns
            else tr("These axes have no regions.")
        )
    elif flat and number and explanation:
        parts.append(tr("Background: the {column} predicted for this row.", column=number))
    elif flat and number:
        parts.append(tr("Background: the {column} predicted for a typical row.", column=number))
    elif flat and view.differs_from_region:
        parts.append(own_vote)
    elif flat and explanation is None:
        parts.append(tr("Colors: a slice through a typical row."))
    elif flat and explanation:
        parts.append(tr("Colors: a slice through this row."))
    return " ".join(parts)


def blanks_caption(mapper: Mapper, mode: Mode) -> str:
    return tr("Blank places are not sure.") if mode is Mode.MAP and mapper.has_blanks else ""


def model_caption(view: View, mode: Mode) -> str:
    metric, experiment = metric_words(view.settings), view.request.experiment
    if view.is_tested and mode in (Mode.CLOSE_UP, Mode.NEIGHBORS):
        return tr("In view: {metric}, as fitted to test the selected row.", metric=metric)
    if view.step_number is not None:
        return tr("In view: {metric}, fitted on all rows, at step {step}.", metric=metric, step=view.step_number)
    if experiment.metric and not experiment.metric.finished:
        return tr("In view: {metric}, fitted on all rows, unfinished.", metric=metric)
    return tr("In view: {metric}, fitted on all rows.", metric=metric)


def show_caption(caption: QLabel, view: View, mode: Mode, before: str = "") -> None:
    """It has the height of its longest wording, so that a click never resizes the picture."""
    plain = replace(view, explanation=None, in_volume=None, in_plane=None, differs_from_region=False)
    selected = replace(plain, differs_from_region=True)
    texts = [f"{before} {picture_caption(each, mode)}".strip() for each in (view, plain, selected)]
    room = QRect(0, 0, caption.width(), 10_000)
    heights = (caption.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text).height() for text in texts)
    caption.setMinimumHeight(max(heights))
    caption.setText(texts[0])
