"""Dates and times: recognizing them, and reading them as days when they can be read one way only."""

import re
from datetime import UTC, datetime

import numpy as np

from knn_gui.arrays import Floats

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)?\s*([ap]m)?\s*(z|utc|[-+]\d\d:?\d\d)?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d{4}[-/](0\d|1[0-2])|\d\d?([-/.])\d\d?[-/.](\d{4}|\d\d)|\d{4}年\d\d?月(\d\d?日)?"
    rf"|\d\d?\.?[- ]{_MONTH}([-, ]+\d{{2,4}})?|{_MONTH}[- ]\d{{1,4}}(st|nd|rd|th)?(,? \d{{4}})?"
)
_DATE = re.compile(rf"([a-z]{{3,9}},? )?({_DAY})([t, ]+{_TIME})?|{_TIME}", re.IGNORECASE)
_FORMATS = [
    day + time
    for day in (
        *(mark.join(order) for mark in "/.-" for order in (("%Y", "%m", "%d"), ("%d", "%m", "%Y"))),
        *("%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%Y-%m", "%Y年%m月%d日"),
        *("%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
    )
    for time in ("", " %H:%M", " %H:%M:%S")
] + ["%H:%M", "%H:%M:%S"]


def is_date(cell: str) -> bool:
    return _DATE.fullmatch(cell.strip()) is not None


def read_days(dates: list[str]) -> Floats | None:
    """Days since 1970, or None unless the formats that fit every date all agree."""
    readings = [days for form in (None, *_FORMATS) if (days := _read_all(dates, form)) is not None]
    return np.array(readings[0]) if readings and all(days == readings[0] for days in readings) else None


def _read_all(dates: list[str], form: str | None) -> list[float] | None:
    try:
        moments = [datetime.strptime(date, form) if form else datetime.fromisoformat(date) for date in dates]
    except ValueError:
        return None
    return [moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86_400 for moment in moments]
