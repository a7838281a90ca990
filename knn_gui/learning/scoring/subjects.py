"""Finds the column, such as a patient's id, whose rows are so alike that they must be tested together."""

import re
from dataclasses import dataclass, replace

import numpy as np

from knn_gui.arrays import Ints, first_copy, scramble
from knn_gui.data.building import Excuse, build_dataset, never
from knn_gui.data.dataset import Dataset
from knn_gui.data.matching import SecondFile
from knn_gui.data.roles import Roles
from knn_gui.data.table import Kind, Table
from knn_gui.data.values.categories import NONE
from knn_gui.learning.encoders.encoder import fit_encoder
from knn_gui.learning.model.search import Distance
from knn_gui.messages import Refusal
from knn_gui.work import UNWATCHED, Work

LEAST_ROWS, JUDGED_ROWS = 20, 500
LEAST_SUBJECTS, ENOUGH_SUBJECTS = 5, 10
# How much oftener than chance a row's nearest neighbor shares its value. Ordinary features stay near 1.
SUSPICIOUS, SURE = 1.5, 3
LEAST_EXPECTED = 3  # rows; below it, a ratio is mostly luck
_SUBJECT = re.compile(
    r"subj|patient|participant|person|speaker|user|customer|client|member|household|animal|mouse|donor|writer"
    r"|student|employee|session|batch|device|(^|[\W_])id$|^(name|pid|mrn)$|^(pat|case)([\W_]?(id|no|nr|number))?$"
    r"|患者|受试者|被试|用户",
    re.IGNORECASE,
)
_ID = re.compile(r"[^\W\d_]+([\W_]*(id|no|nr|num|number))?[#.]?", re.IGNORECASE)  # unlike customer_age


@dataclass(frozen=True)
class SubjectColumn:
    column: int
    count: int
    is_sure: bool


def build_with_subject(
    table: Table,
    roles: Roles,
    second: SecondFile | None = None,
    work: Work = UNWATCHED,
    excused: Excuse = never,
    earlier: Dataset | None = None,
) -> Dataset:
    """As `build_dataset`. Unless the user has chosen the group, it is the table's subject, if that is sure."""
    return with_subject(build_dataset(table, roles, second, work, excused, earlier), work)


def with_subject(dataset: Dataset, work: Work = UNWATCHED) -> Dataset:
    if not dataset.roles.group_guessed:
        return dataset
    subject = find_subject(dataset, work.aside())
    roles = replace(dataset.roles, group=subject.column if subject and subject.is_sure else None)
    if roles == dataset.roles:
        return dataset
    return build_dataset(dataset.table, roles, dataset.second, work.aside(), dataset.excuses)


def find_subject(dataset: Dataset, work: Work = UNWATCHED) -> SubjectColumn | None:
    """Of several, a sure one; and of those the one with the largest groups, as patients hold their sessions."""
    found = []
    for at in _candidates(dataset):
        work.check()
        codes = dataset.table.columns[at].categories.tidied(dataset.roles.keep_case).codes
        rows = dataset.labelled[codes[dataset.labelled] != NONE]
        count = int(np.count_nonzero(np.bincount(codes[rows])))
        if len(rows) >= LEAST_ROWS and max(LEAST_SUBJECTS, len(dataset.classes) + 1) <= count <= len(rows) / 1.5:
            likeness = _likeness(dataset, at, rows, codes[rows], work)
            if likeness >= SUSPICIOUS:
                found.append(SubjectColumn(at, count, likeness >= SURE and count >= ENOUGH_SUBJECTS))
    return min(found, key=lambda subject: (not subject.is_sure, subject.count), default=None)


def _candidates(dataset: Dataset) -> list[int]:
    """The columns that are named like a subject, and are no measurement or text."""
    roles, candidates = dataset.roles, []
    for at, column in enumerate(dataset.table.columns):
        if at == roles.label or roles.kinds[at] not in (Kind.NUMBER, Kind.CATEGORY) or not _SUBJECT.search(column.name):
            continue
        is_number = column.kind is Kind.NUMBER
        is_measure = is_number and bool((np.nan_to_num(column.numbers.values) % 1).any())
        is_id = not is_number or at not in roles.used or _ID.fullmatch(column.name)
        if is_id and not is_measure:
            candidates.append(at)
    return candidates


def _likeness(dataset: Dataset, at: int, rows: Ints, codes: Ints, work: Work) -> float:
    """How much oftener a row's nearest neighbor without that column shares its code than any of that class does."""
    others = replace(dataset, features=tuple(feature for feature in dataset.features if feature.column != at))
    # A row that is written twice shares every value with its copy.
    kept = first_copy(np.column_stack([others.identities(rows), codes])) == np.arange(len(rows))
    rows, codes, labels = rows[kept], codes[kept], dataset.labels[rows[kept]]
    try:
        encoder = fit_encoder(others, rows, "minmax", work, compact=True)
    except Refusal:  # There is no other feature to be alike in.
        return 0.0
    points = encoder.points(others, rows, work)
    judged = np.argsort(scramble(rows))[:JUDGED_ROWS]
    nearest = Distance().index(points, encoder.coded, work).search(points[judged], 1, judged, work).rows[:, 0]

    # For each judged row: how many rows of its neighbor's class have its code, and how many there are, itself apart.
    pairs = np.sort(codes.astype(np.int64) * len(dataset.classes) + labels)
    wanted = codes[judged].astype(np.int64) * len(dataset.classes) + labels[nearest]
    is_among = labels[judged] == labels[nearest]
    sharing = np.searchsorted(pairs, wanted, "right") - np.searchsorted(pairs, wanted) - is_among
    expected = float((sharing / (np.bincount(labels)[labels[nearest]] - is_among)).sum())
    return int(np.count_nonzero(codes[judged] == codes[nearest])) / max(expected, LEAST_EXPECTED)
