"""Phrases and number formats that more than one panel uses."""

import math
from html import escape

from knn_gui.data.dataset import Dataset
from knn_gui.data.formats.delimited import ALIGNED, SPACE
from knn_gui.data.table import Kind, Reading
from knn_gui.language import later, tr
from knn_gui.learning.evaluation import Score
from knn_gui.learning.settings import SCALINGS, WEIGHTS, Settings
from knn_gui.session.scorer import Scored

DELIMITER_TITLES = {
    ",": later("Comma"),
    ";": later("Semicolon"),
    "\t": later("Tab"),
    "|": later("Vertical bar"),
    ALIGNED: later("Aligned columns"),
    SPACE: later("Spaces"),
    "，": later("Full-width comma"),
    ":": later("Colon"),
}
DECIMAL_TITLES = {".": later("Decimal point"), ",": later("Decimal comma")}
ENCODING_TITLES = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 LE",
    "utf_16_be": "UTF-16 BE",
    "gb18030": "GBK / GB18030",
    "cp1252": "Windows-1252",
}
KIND_TITLES = {Kind.NUMBER: later("Number"), Kind.CATEGORY: later("Category"), Kind.DATE: later("Date")}


def percent(share: float, places: int = 1) -> str:
    """Never rounded to 0% or 100% unless it is that."""
    if math.isnan(share):
        return "–"
    least = 10.0 ** -(places + 2)
    if 1e-12 < share < least / 2:
        return f"<{least:.{places}%}"
    return f">{1 - least:.{places}%}" if 1 - least / 2 <= share < 1 - 1e-12 else f"{share:.{places}%}"


def at_most(share: float) -> str:
    """Rounded up, for a bound that must stay true."""
    return f"{math.ceil(share * 10_000) / 10_000:.2%}"


def shortened(text: str, most: int) -> str:
    """Cut in the middle, since long names often differ only at the end."""
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[: most // 2]}…{line[-(most - most // 2 - 1) :]}"


def tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML whenever it looks like HTML, and wraps it only then."""
    return "<qt>" + escape(text[:2000]).replace("\n", "<br>") + "</qt>" if text else ""


def row_number(dataset: Dataset, row: int) -> str:
    return tr("new {number}", number=row - len(dataset.table) + 1) if dataset.is_second(row) else str(row + 1)


def row_title(dataset: Dataset, row: int) -> str:
    if dataset.is_second(row):
        return tr("Row {number} of the second file", number=row - len(dataset.table) + 1)
    return tr("Row {number}", number=row + 1)


def reading_words(reading: Reading) -> str:
    parts = []
    if reading.sheet:
        parts.append(tr("Sheet “{name}”", name=shortened(reading.sheet, 24)))
    if reading.delimiter:
        parts.append(
            tr(DELIMITER_TITLES[reading.delimiter]) if reading.delimiter in DELIMITER_TITLES else reading.delimiter
        )
    parts.append(tr("With header") if reading.header else tr("No header"))
    if reading.decimal:
        parts.append(tr(DECIMAL_TITLES[reading.decimal]))
    if reading.encoding:
        parts.append(ENCODING_TITLES.get(reading.encoding, reading.encoding))
    return " · ".join(parts)


def metric_words(settings: Settings) -> str:
    parts = ["LMNN" if settings.learned else settings.metric_title()]
    if settings.learned and settings.strength < 1:
        parts.append(tr("strength {strength:.2g}", strength=settings.strength))
    if settings.learned and settings.passes > 1:
        parts.append(tr("{passes} passes", passes=settings.passes))
    if settings.learned and settings.dims:
        parts.append(tr("dimensions: {dims}", dims=settings.dims))
    return ", ".join(parts)


def settings_words(settings: Settings) -> str:
    votes = tr("votes: {votes}", votes=tr(WEIGHTS[settings.weights]).lower())
    scaling = tr("scaling: {scaling}", scaling=tr(SCALINGS[settings.scaling]).lower())
    return f"{metric_words(settings)}, k\xa0=\xa0{settings.k}, {votes}, {scaling}"


def error_count(score: Score) -> str:
    # "E of N" has no thousands marks, so that scripts can read it.
    return tr("{errors} of {count} rows wrong", errors=score.errors, count=score.count)


def baseline_words(scored: Scored, flattered: bool) -> list[str]:
    """How sure the score is, and what to hold it against."""
    score, kind = scored.score, scored.state.protocol.kind
    low, high = map(percent, score.interval)
    lines = [tr("Likely {low} to {high} (95% interval).", low=low, high=high)]
    if kind in ("folds", "loo"):
        lines = [tr("Likely {low} to {high} (95% interval, approximate).", low=low, high=high)]
    if score.settings.learned and kind == "loo":
        lines.append(tr("Optimistic: LMNN has seen the tested rows."))
    if flattered:
        lines.append(tr("Optimistic: Compare picked these settings."))
    if (baseline := scored.euclidean_errors_by_k) is not None:
        lines.append(tr("Euclidean: {share}.", share=percent(baseline[score.settings.k - 1] / score.count)))
    largest = percent(score.tested.largest_class_errors / score.count)
    return [*lines, tr("Always guessing the largest class: {share} error.", share=largest)]
