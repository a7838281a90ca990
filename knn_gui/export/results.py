"""Results as sheets: the user's rows with their answers, a learned matrix, and the table in its space."""

from collections.abc import Iterator, Sequence

import numpy as np

from knn_gui.arrays import Floats, Ints, blocks
from knn_gui.data.table import Kind
from knn_gui.data.values.categories import NONE
from knn_gui.export.sheets import Cell, Sheet, original_rows
from knn_gui.language import tr
from knn_gui.learning.encoders.encoder import Encoder
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.differences import value_text
from knn_gui.learning.inspection.explanation import Explanation
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.work import Work


def answer_sheet(
    answers: RowAnswers, rows: Ints | None = None, shares: bool = False, about: Sequence[tuple[str, str]] = ()
) -> Sheet:
    """The user's columns, then the answer. By default, every row of the last file; else `rows`, in that order."""
    dataset = answers.dataset
    if rows is None:
        rows = np.arange(len(dataset) - len(dataset.inputs[-1]), len(dataset))
    table = dataset.inputs[-1] if len(rows) and dataset.is_second(int(rows.min())) else dataset.table
    added = [tr("predicted"), tr("vote share"), tr("neighbor rows"), tr("tie"), tr("far from training data")]
    known = dataset.known_counts(rows)
    has_gaps = bool((known < len(dataset.features)).any())
    has_names = dataset.name_columns[0] is not None
    if shares:
        added += [tr("share for {name}", name=dataset.classes[label]) for label in dataset.classes_in_use]
    if has_gaps:
        added.append(tr("columns used"))
    if has_names:
        added.append(tr("neighbor names"))
    while set(added) & set(table.names):
        added = [f"{name} (k-NN)" for name in added]
    flag = {True: tr("yes"), False: tr("no")}
    offset = 0 if table is dataset.table else len(dataset.table)

    def own_cells() -> Iterator[Sequence[Cell]]:
        if np.array_equal(rows, offset + np.arange(len(table))):
            return original_rows(table)
        every = list(original_rows(table))
        columns = range(len(table.columns))
        return (
            every[row - offset] if row - offset < len(table) else [dataset.cell(row, at) for at in columns]
            for row in rows.tolist()
        )

    def lines() -> Iterator[list[Cell]]:
        for row, cells, used in zip(rows.tolist(), own_cells(), known.tolist(), strict=True):
            if (vote := answers.vote_of(row)) is None:
                yield [*cells, *[""] * len(added)]
                continue
            voters, class_shares = vote
            # A spreadsheet would take 1,234 for a number and 1-2-3 for a date.
            neighbors = " | ".join(map(str, (voters + 1).tolist()))
            answer: list[Cell] = [
                dataset.classes[answers.predicted[row]],
                round(float(answers.share[row]), 4),
                neighbors,
            ]
            flags = [flag[bool(answers.tied[row])], flag[bool(answers.far[row])]]
            yield [
                *cells,
                *answer,
                *flags,
                *(class_shares[dataset.classes_in_use].round(4).tolist() if shares else ()),
                *([used] if has_gaps else ()),
                *([" | ".join(map(dataset.name, voters.tolist()))] if has_names else ()),
            ]

    return Sheet([*table.names, *added], lines(), len(rows), table.reading.decimal or ".", about)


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
