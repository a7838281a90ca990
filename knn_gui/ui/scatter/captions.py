"""The words under the scatter: which model is in view, and how far the picture can be trusted."""

from knn_gui.language import tr
from knn_gui.learning.view.scene import way_back
from knn_gui.session.viewer import View
from knn_gui.ui.common.words import metric_words, percent, row_title


def model_caption(view: View) -> str:
    metric, request = metric_words(view.settings), view.request
    if view.fold is not None and request.state.protocol.kind == "folds":
        return tr("In view: {metric}, fold {fold}; its held-out rows are faded.", metric=metric, fold=view.fold + 1)
    if view.fold is not None:
        return tr("In view: {metric}, fitted without the faded, held-out rows.", metric=metric)
    if view.step_number is not None:
        return tr("In view: {metric}, all rows, at step {step}.", metric=metric, step=view.step_number)
    if request.metric and not request.metric.finished:
        return tr("In view: {metric}, all rows, unfinished.", metric=metric)
    return tr("In view: {metric}, all rows.", metric=metric)


def picture_caption(view: View, flat: bool) -> str:
    projection, explanation = view.scene.plane if flat else view.scene.volume, view.explanation
    spread = tr("The axes show {share} of the spread.", share=percent(projection.share, 0))
    exact = way_back(view.scene.model, projection) is not None
    parts = [spread if exact else spread + " " + tr("Near on screen need not be near in the data.")]
    if flat and not view.section.exists:
        parts.append(tr("These axes have no regions; choose two features."))
    elif flat and not exact:
        through = tr("a typical row")
        if explanation:
            through = tr("the new point") if explanation.row is None else row_title(view.dataset, explanation.row)
        parts.append(tr("The colors are a slice through {place}.", place=through[0].lower() + through[1:]))
    if view.lesson:
        parts.append(tr("Green rings: targets. Red: impostors, dotted if no longer."))
    if explanation and (explanation.in_plane if flat else explanation.in_volume).ball:
        parts.append(tr("The outline reaches to the last neighbor."))
    elif explanation and exact and view.settings.angular:
        parts.append(tr("No cone is drawn where it would be a line, or wider than half the space."))
    return " ".join(parts)
