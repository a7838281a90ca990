"""The cells of the Table page: a row's answer, and its own values."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QIcon, QPixmap

from knn_gui.data.dataset import Dataset
from knn_gui.data.table import Kind
from knn_gui.data.target import NumberTarget
from knn_gui.data.values.categories import NONE
from knn_gui.language import tr
from knn_gui.session.results.listing import (
    ACTUAL,
    DISTANCE,
    MISLEADS,
    MISS,
    NEAREST,
    PREDICTED,
    RANGE,
    REMARKS,
    ROW,
    VOTE,
    VOTES_FOR,
    column_of,
    idle_columns,
)
from knn_gui.session.results.outcome import Outcome, Results
from knn_gui.ui.common.grid import WRAPPED_WIDTH, Cell, class_cell
from knn_gui.ui.common.symbols import Style, class_icon
from knn_gui.ui.common.theme import font, scaled, theme
from knn_gui.ui.common.thumbnails import thumbnail
from knn_gui.ui.common.words import cell_text, distance_text, percent, range_words, row_name, row_number, shortened

MOST_LINES = 5


def answer_cell(results: Outcome, row: int, at: int) -> Cell:
    dataset, answers = results.dataset, results.answers
    winner = int(answers.predicted[row])
    if at == ROW:
        image = thumbnail(dataset, row)
        side, mode = scaled(68), Qt.TransformationMode.SmoothTransformation
        small = image.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio, mode) if image else None
        icon = QIcon(QPixmap.fromImage(small)) if small else None
        if not len(dataset.labelled) and dataset.name_columns[0]:  # Else the first name on its line would be another's.
            return Cell(f"{row_number(dataset, row)} · {shortened(dataset.name(row), 24)}", icon, left=True)
        return Cell(row_number(dataset, row), icon)
    if dataset.number and at in (ACTUAL, PREDICTED, MISS, RANGE):
        return _number_cell(results, dataset.number, row, at)
    if at in idle_columns(results):
        return Cell()
    if at in (NEAREST, DISTANCE) and not len(dataset.labelled):
        return _nearest_cell(results, row, at)
    if at == ACTUAL and (name := answers.by_hand.get(row)):
        made = _class_cell(dataset, dataset.classes.index(name)) if name in dataset.classes else Cell(name, left=True)
        return replace(made, editable=name)
    if at == ACTUAL:
        made = _class_cell(dataset, int(dataset.labels[row]))
        return replace(made, editable=None if _is_tested_on_file(results, row) else made.text)
    if at == PREDICTED and dataset.is_being_labelled and winner != NONE:
        icon = class_icon(winner, 4.5 if dataset.has_pictures else 11, Style.PALE)
        return Cell(answers.text(row), icon, theme().muted, left=True)
    if at == PREDICTED:
        return replace(_class_cell(dataset, winner), ink=theme().muted if answers.declined[row] else None)
    if at in (VOTES_FOR, MISLEADS):
        if results.reliance is None or dataset.is_second(row) or dataset.labels[row] == NONE or not dataset.in_use[row]:
            return Cell()
        count = int((results.reliance.votes_for if at == VOTES_FOR else results.reliance.misleads)[row])
        return Cell(f"{count:,}", ink=theme().muted if not count else theme().bad if at == MISLEADS else None)
    if winner == NONE:
        remark = tr("left out") if not dataset.in_use[row] else "" if dataset.is_being_labelled else tr("not tested")
        return Cell(remark if at == REMARKS else "", ink=theme().muted, left=True)
    if at == VOTE:
        return Cell("–" if answers.far[row] else percent(answers.share[row], 0))
    is_open, is_far = row not in answers.by_hand, answers.far[row]
    flags = {
        tr("outside its range") if dataset.number else tr("wrong"): answers.wrong[row],
        tr("answered by you"): not is_open,
        tr("not sure"): is_open and not is_far and answers.declined[row],
        tr("unlike any known row"): is_open and is_far,
        tr("tie"): is_open and not is_far and answers.tied[row],
    }
    words = [word for word, applies in flags.items() if applies]
    ink = theme().bad if answers.wrong[row] else None if answers.unsure[row] else theme().muted
    known = int(dataset.known_counts(np.array([row]))[0])
    if isinstance(results, Results) and _is_tested_on_file(results, row) and row not in results.score.rows:
        words.append(tr("a training row"))
    if known < len(dataset.features):
        words.append(tr("{known:,} of {features:,} columns", known=known, features=len(dataset.features)))
    return Cell(", ".join(words), ink=ink, left=True)


def _nearest_cell(results: Outcome, row: int, at: int) -> Cell:
    dataset, answers = results.dataset, results.answers
    if not answers.is_searched[row]:
        return Cell()
    if at == DISTANCE:
        return Cell(distance_text(answers.nearest_distances[row]))
    return Cell(row_name(dataset, int(answers.neighbors_of(row)[0]), 24), left=True)


def _number_cell(results: Outcome, number: NumberTarget, row: int, at: int) -> Cell:
    dataset, answers = results.dataset, results.answers
    if at == ACTUAL:
        text = answers.by_hand.get(row) or dataset.cell(row, dataset.roles.label)
        return Cell(cell_text(text), tip=text, editable=None if _is_tested_on_file(results, row) else text)
    if at == RANGE:
        ends = answers.range_of(row)
        return Cell(range_words(number, ends) if ends else "–" if answers.far[row] else "")
    return (
        Cell(answers.text(row), bold=bool(dataset.labels[row] == NONE))
        if at == PREDICTED
        else Cell(answers.miss_text(row))
    )


def _class_cell(dataset: Dataset, label: int) -> Cell:
    made = class_cell(dataset, label)
    return replace(made, icon=class_icon(label, 4.5)) if made.icon and dataset.has_pictures else made


def _is_tested_on_file(results: Outcome, row: int) -> bool:
    dataset = results.dataset
    return results.project.validation.kind == "file" and dataset.is_second(row) and dataset.labels[row] != NONE


def own_cell(results: Outcome, row: int, at: int, in_second: bool) -> Cell:
    dataset = results.dataset
    own = column_of(dataset, at, in_second)
    if in_second:
        text = own.cells[row - len(dataset.table)] if dataset.is_second(row) else ""
    else:
        text = dataset.cell(row, at)
    is_editable = not (in_second or dataset.is_second(row) or own.kind is Kind.PICTURE or own.withheld)
    return Cell(
        cell_text(text),
        left=own.kind is not Kind.NUMBER,
        tip=text if len(text) > 9 else "",
        editable=text if is_editable else None,
        wraps=not in_second and dataset.roles.kinds[at] is Kind.TEXT,
    )


def header_cells(results: Outcome) -> list[Cell]:
    """Of the columns before the user's own."""
    dataset = results.dataset
    answer = Cell(tr("Guess") if dataset.is_being_labelled else tr("Predicted"), left=not dataset.number)
    has_answers = len(dataset.labelled) > 0
    return [
        Cell(tr("Row"), left=not has_answers and dataset.name_columns[0] is not None),
        Cell(dataset.label_name, left=not dataset.number),
        answer if has_answers else Cell(tr("Nearest row"), left=True),
        Cell(tr("Vote") if has_answers else tr("Distance")),
        Cell(tr("Off by")),
        Cell(tr("9 times in 10")),
        Cell(tr("Remarks"), left=True),
        Cell(tr("Votes for"), tip=tr("How many other rows have it among the neighbors that vote.")),
        Cell(tr("Misleads"), tip=tr("How many of those wrongly get its class.")),
    ]


def text_lines(dataset: Dataset) -> int:
    """How many lines a row needs for four in five of its texts, within reason."""
    texts = (
        column for column, kind in zip(dataset.table.columns, dataset.roles.kinds, strict=True) if kind is Kind.TEXT
    )
    measure = QFontMetrics(font()).horizontalAdvance
    lines = [
        1 + measure(cell[:400]) // scaled(0.85 * WRAPPED_WIDTH) for each in texts for cell in each.cells.sample(60)
    ]
    if max(lines, default=1) == 1:
        return 1
    return int(np.clip(np.quantile(lines, 0.8, method="higher"), 2, MOST_LINES))
