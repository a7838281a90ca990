"""Results as sheets: the user's rows with their answers, a learned matrix, and the table in its space."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.data.table import Kind, Table
from knn_gui.export.answer_cells import answer_cells
from knn_gui.export.columns import OF_FILE, ExportColumn, Offer
from knn_gui.export.sheets import Cell, Sheet, original_cell, original_cells
from knn_gui.language import tr
from knn_gui.learning.encoders.encoder import Encoder
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.differences import value_text
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.work import Work

ROWS_AT_ONCE = 1000


def answer_sheet(
    answers: RowAnswers, offer: Offer, columns: Sequence[ExportColumn], about: Sequence[tuple[str, str]] = ()
) -> Sheet:
    """Of the offer's rows, in their order."""
    lines = answer_lines(answers, offer.table, offer.rows, [source for source, _ in columns])
    return Sheet([title for _, title in columns], lines, len(offer.rows), offer.table.reading.decimal or ".", about)


def answer_lines(answers: RowAnswers, table: Table, rows: Ints, sources: Sequence[str]) -> Iterator[tuple[Cell, ...]]:
    """`table` is the input whose columns the sources name."""
    dataset, places = answers.dataset, {name: at for at, name in enumerate(table.names)}
    offset = 0 if table is dataset.table else len(dataset.table)
    is_whole = np.array_equal(rows, offset + np.arange(len(table)))

    def own_cells(at: int) -> Iterator[Cell]:
        if is_whole:
            return original_cells(table.columns[at])
        return (
            original_cell(table.columns[at], row - offset) if row - offset < len(table) else dataset.cell(row, at)
            for row in rows.tolist()
        )

    def cells_of(source: str) -> Iterator[Cell]:
        if source.startswith(OF_FILE):
            return own_cells(places[source.removeprefix(OF_FILE)])
        pages = (answer_cells(answers, rows[page], source) for page in blocks(len(rows), ROWS_AT_ONCE))
        return chain.from_iterable(pages)

    return zip(*map(cells_of, sources), strict=True)


def neighbor_lines(explanation: Explanation) -> list[list[str]]:
    """A header, the row itself, and then each neighbor. The columns that differ most come first."""
    case, dataset = explanation.case, explanation.case.dataset
    order = [
        at
        for at in np.argsort(-explanation.feature_shares, kind="stable").tolist()
        if dataset.features[at].kind is not Kind.PICTURE
    ]

    estimate, has_names = explanation.estimate, dataset.name_column is not None
    figures = {
        tr("Distance"): [f"{distance:.4g}" for distance in explanation.distances[: len(explanation.neighbors)]],
        tr("Vote"): [f"{share:.0%}" for share in explanation.vote_shares],
    }
    if not explanation.has_vote:
        del figures[tr("Vote")]
    if estimate:
        figures[tr("Counts as")] = [f"{number:.6g}" for number in estimate.counts_as]
    blank = [""] * len(figures)

    def line(row: int, own_figures: Sequence[str]) -> list[str]:
        actual = dataset.cell(row, dataset.roles.label) if estimate else dataset.actual_text(row)
        cells = (dataset.cell(row, dataset.features[at].column) for at in order)
        return [
            str(dataset.numbers(np.array([row]))[0]),
            actual,
            *own_figures,
            *cells,
            *[dataset.name(row)] * has_names,
        ]

    names = (dataset.features[at].name for at in order)
    header = [tr("Row"), dataset.label_name if estimate else tr("Class"), *figures, *names, *[tr("Name")] * has_names]
    own = (
        [tr("new"), "", *blank, *(value_text(case, at) for at in order)] if case.row is None else line(case.row, blank)
    )
    return [header, own, *map(line, explanation.neighbors.tolist(), zip(*figures.values(), strict=False))]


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
