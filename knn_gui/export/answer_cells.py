"""The cells that a file of predictions adds to each row, a column at a time."""

from collections.abc import Callable, Iterable

import numpy as np

from knn_gui.arrays import Bools, Ints, Values
from knn_gui.data.values.categories import NONE
from knn_gui.export.columns import SHARE_OF
from knn_gui.export.sheets import Cell
from knn_gui.language import tr
from knn_gui.learning.model.rule import Answers
from knn_gui.learning.scoring.row_answers import RowAnswers

BETWEEN = " | "  # A spreadsheet would take 1,234 for a number and 1-2-3 for a date.


def answer_cells(answers: RowAnswers, rows: Ints, source: str) -> list[Cell]:
    """Empty for a row that has nothing of the kind. A person's answer stands in the place of the model's."""
    dataset = answers.dataset
    has_guess, is_given = answers.predicted[rows] != NONE, answers.is_given[rows]
    has_answer, is_sure = has_guess | is_given, ~answers.unsure[rows]

    def where(has_cell: Bools, cells: Iterable[Cell]) -> list[Cell]:
        return [cell if has else "" for has, cell in zip(has_cell.tolist(), cells, strict=True)]

    def flags(are_set: Bools) -> list[str]:
        return list(np.where(are_set, tr("yes"), tr("no")).tolist())

    def shown(values: Values) -> list[Cell]:
        if dataset.number is None:
            return list(dataset.target.as_given(values).tolist())
        return [round(value, dataset.number.decimals) + 0.0 for value in values.tolist()]

    def of_parts(cells_of: Callable[[Answers, Ints], Iterable[Cell]]) -> list[Cell]:
        """`cells_of` takes the answers that hold some of the rows, and their places there."""
        cells = np.full(len(rows), "", object)
        for own, part, places in answers.parts_of(rows):
            cells[own] = list(cells_of(part, places))
        return list(cells.tolist())

    def of_neighbors(word: Callable[[float], str], values_of: Callable[[Answers], Values]) -> list[Cell]:
        return of_parts(lambda part, at: (BETWEEN.join(map(word, line)) for line in values_of(part)[at].tolist()))

    match source:
        case "row":
            return list(dataset.numbers(rows).tolist())
        case "predicted" | "sure_answer":
            cells = shown(answers.values[rows])
            for place in np.flatnonzero(is_given).tolist():
                cells[place] = answers.given(int(rows[place]))
            return where(has_answer & (is_sure | (source == "predicted")), cells)
        case "low" | "high":
            ends = answers.ranges(rows)[:, int(source == "high")]
            return where(has_guess & ~is_given & ~np.isnan(ends), shown(ends))
        case "sure":
            return where(has_answer, flags(is_sure))
        case "answered_by":
            return where(is_given | (has_guess & is_sure), np.where(is_given, tr("person"), tr("model")).tolist())
        case "vote_share":
            return where(has_guess & ~is_given, answers.share[rows].round(4).tolist())
        case "tie" | "far":
            return where(has_guess, flags((answers.tied if source == "tie" else answers.far)[rows]))
        case "columns_used":
            return where(answers.is_searched[rows], dataset.known_counts(rows).tolist())
        case "neighbors":
            return of_neighbors(lambda row: str(row + 1), lambda part: part.neighbors.rows)
        case "neighbor_names":
            return of_neighbors(lambda row: dataset.name(int(row)), lambda part: part.neighbors.rows)
        case "distances":
            return of_neighbors("{:.4g}".format, lambda part: part.neighbors.distances)
    label = dataset.classes.index(source.removeprefix(SHARE_OF))
    return where(has_guess, of_parts(lambda part, at: part.rule.share_of(part.neighbors[at], label).round(4).tolist()))
