"""Results as sheets: the user's rows with their answers, a learned matrix, and the table in its space."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.data.table import Kind, Table
from knn_gui.data.values.categories import NONE
from knn_gui.export.columns import OF_FILE, SHARE_OF, ExportColumn, Offer
from knn_gui.export.sheets import Cell, Sheet, original_cell, original_cells
from knn_gui.language import tr
from knn_gui.learning.encoders.encoder import Encoder
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.differences import value_text
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.work import Work


def answer_sheet(
    answers: RowAnswers, offer: Offer, columns: Sequence[ExportColumn], about: Sequence[tuple[str, str]] = ()
) -> Sheet:
    """Of the offer's rows, in their order."""
    lines = answer_lines(answers, offer.table, offer.rows, [source for source, _ in columns])
    return Sheet([title for _, title in columns], lines, len(offer.rows), offer.table.reading.decimal or ".", about)


def answer_lines(answers: RowAnswers, table: Table, rows: Ints, sources: Sequence[str]) -> Iterator[tuple[Cell, ...]]:
    """`table` is the input whose columns the sources name."""
    dataset, of_answer = answers.dataset, _answer_cells(answers)
    offset, places = (
        0 if table is dataset.table else len(dataset.table),
        {name: at for at, name in enumerate(table.names)},
    )
    is_whole, numbers = np.array_equal(rows, offset + np.arange(len(table))), rows.tolist()

    def cells_of(source: str) -> Iterator[Cell]:
        if source == "row":
            return map(int, dataset.numbers(rows))
        if not source.startswith(OF_FILE):
            return ("" if answers.predicted[row] == NONE else of_answer[source](row) for row in numbers)
        at = places[source.removeprefix(OF_FILE)]
        if is_whole:
            return original_cells(table.columns[at])
        return (
            original_cell(table.columns[at], row - offset) if row - offset < len(table) else dataset.cell(row, at)
            for row in numbers
        )

    return zip(*map(cells_of, sources), strict=True)


def _answer_cells(answers: RowAnswers) -> dict[str, Callable[[int], Cell]]:
    """By source, each for a row that has an answer. A person's answer stands in the place of the model's."""
    dataset, by_hand = answers.dataset, answers.by_hand
    flag, person, model = {True: tr("yes"), False: tr("no")}, tr("person"), tr("model")

    @lru_cache(1)
    def vote(row: int) -> tuple[Ints, Floats]:
        found = answers.vote_of(row)
        assert found is not None
        return found

    @cache
    def known_counts() -> Ints:
        return dataset.known_counts(np.arange(len(dataset)))

    def share_of(label: int) -> Callable[[int], Cell]:
        return lambda row: round(float(vote(row)[1][label]), 4)

    def answer(row: int) -> str:
        return by_hand.get(row) or dataset.classes[int(answers.predicted[row])]

    return {
        "predicted": answer,
        "sure_answer": lambda row: "" if answers.unsure[row] else answer(row),
        "sure": lambda row: flag[not answers.unsure[row]],
        "answered_by": lambda row: person if row in by_hand else "" if answers.unsure[row] else model,
        "vote_share": lambda row: "" if row in by_hand else round(float(answers.share[row]), 4),
        # A spreadsheet would take 1,234 for a number and 1-2-3 for a date.
        "neighbors": lambda row: " | ".join(map(str, (vote(row)[0] + 1).tolist())),
        "tie": lambda row: flag[bool(answers.tied[row])],
        "far": lambda row: flag[bool(answers.far[row])],
        "columns_used": lambda row: int(known_counts()[row]),
        "neighbor_names": lambda row: " | ".join(map(dataset.name, vote(row)[0].tolist())),
    } | {SHARE_OF + name: share_of(label) for label, name in enumerate(dataset.classes)}


def neighbor_lines(explanation: Explanation) -> list[list[str]]:
    """A header, the row itself, and then each neighbor. The columns that differ most come first."""
    case, dataset = explanation.case, explanation.case.dataset
    order = [
        at
        for at in np.argsort(-explanation.feature_shares, kind="stable").tolist()
        if dataset.features[at].kind is not Kind.PICTURE
    ]

    def line(row: int, *vote: str) -> list[str]:
        label, number = int(dataset.labels[row]), str(dataset.numbers(np.array([row]))[0])
        cells = (dataset.cell(row, dataset.features[at].column) for at in order)
        return [
            number,
            "" if label == NONE else dataset.classes[label],
            *vote,
            *cells,
            *[dataset.name(row)] * has_names,
        ]

    has_names = dataset.name_column is not None
    header = [
        tr("Row"),
        tr("Class"),
        tr("Distance"),
        tr("Vote"),
        *(dataset.features[at].name for at in order),
        *[tr("Name")] * has_names,
    ]
    own = (
        [tr("new"), "", "", "", *(value_text(case, at) for at in order)] if case.row is None else line(case.row, "", "")
    )
    votes = zip(explanation.neighbors.tolist(), explanation.distances, explanation.vote_shares, strict=False)
    return [header, own, *(line(row, f"{distance:.4g}", f"{share:.0%}") for row, distance, share in votes)]


def transformed_sheet(experiment: Experiment, work: Work) -> Sheet:
    """Every row in the learned space, where Euclidean distance is the model's distance."""
    dataset = experiment.dataset
    encoder, transform = _learned(experiment, work)
    own_columns = [at for at in (dataset.roles.label, dataset.name_column) if at is not None]

    def rows() -> Iterator[list[Cell]]:
        for block in blocks(len(dataset.table), 1000):
            own = np.arange(block.start, block.stop)
            for row, point in zip(own, encoder.points(dataset, own) @ transform.T, strict=True):
                yield [*point.tolist(), *(dataset.cell(int(row), at) for at in own_columns)]

    names = [tr("Learned {number}", number=number + 1) for number in range(len(transform))]
    return Sheet([*names, *(dataset.table.names[at] for at in own_columns)], rows(), len(dataset.table))


def matrix_sheet(experiment: Experiment, work: Work, squared: bool) -> Sheet:
    """L, which maps scaled features as Lx, or M = LᵀL."""
    encoder, transform = _learned(experiment, work)
    names = encoder.names(experiment.dataset)
    titles = names if squared else [tr("Learned {number}", number=number + 1) for number in range(len(transform))]
    lines = (transform[:, at] @ transform if squared else transform[at] for at in range(len(titles)))
    rows = ([title, *line.tolist()] for title, line in zip(titles, lines, strict=True))
    return Sheet(["M" if squared else "L", *names], rows, len(titles))


def _learned(experiment: Experiment, work: Work) -> tuple[Encoder, Floats]:
    search = experiment.predictor(work).search
    assert search.distance.transform is not None
    return search.encoder, search.distance.transform * experiment.settings.unit
