"""Dates and times: recognizing them, and reading them as days when they can be read one way only."""

import re
from datetime import UTC, datetime

import numpy as np

from knn_gui.arrays import Floats

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,4}:\d\d(:\d\d([.,]\d+)?)?\s*([ap]m)?\s*(z|utc|[-+]\d\d:?\d\d)?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d{4}[-/](0\d|1[0-2])|\d\d?([-/.])\d\d?[-/.](\d{4}|\d\d)|\d{4}年\d\d?月(\d\d?日)?"
    rf"|\d\d?\.?[- ]{_MONTH}([-, ]+\d{{2,4}})?|{_MONTH}[- ]\d{{1,4}}(st|nd|rd|th)?(,? \d{{4}})?"
)
_COMPACT = r"[12]\d{3}(0\d|1[0-2])[0-3]\d"  # By itself it could as well be an id.
_COMPACT_TIME = r"t([01]\d|2[0-3])([0-5]\d){0,2}([.,]\d+)?(z|[-+]\d\d(:?\d\d)?)?"
_DATE = re.compile(rf"([a-z]{{3,9}},? )?({_DAY})([t, ]+{_TIME})?|-?{_TIME}|{_COMPACT}{_COMPACT_TIME}", re.IGNORECASE)
# Spreadsheets count days from the end of 1899. A number outside 1927 to 2173 is more likely a year or a code.
_SERIAL = re.compile(r"[1-9]\d{4}([.,]\d+)?")
_SERIAL_OF_1970 = 25_569
_DURATION = re.compile(r"(-?)(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?")
# Month names are not among these: strptime would read them in the system's language.
_FORMATS = [
    day + time
    for day in (
        *(mark.join(order) for mark in "/.-" for order in (("%Y", "%m", "%d"), ("%d", "%m", "%Y"))),
        *("%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%Y-%m", "%Y年%m月%d日"),
    )
    for time in ("", " %H:%M", " %H:%M:%S")
] + ["%H:%M", "%H:%M:%S"]


def is_date(cell: str) -> bool:
    return _DATE.fullmatch(cell.strip()) is not None


def number_as_days(cell: str) -> float | None:
    """What a bare number means among dates: 45291 as a spreadsheet counts them, or 20231231."""
    if _SERIAL.fullmatch(cell):
        return float(cell.replace(",", ".")) - _SERIAL_OF_1970
    days = _read_all([cell], None) if re.fullmatch(_COMPACT, cell) else None
    return days[0] if days else None


def read_days(dates: list[str], form: str | None = None) -> Floats | None:
    """Days since 1970, or None unless the formats that fit every date all agree. A declared `form` settles it."""
    forms = [form] if form else [None, *_FORMATS]
    readings = [days for each in forms if (days := _read_all(dates, each)) is not None]
    readings = readings or [days for days in (_durations(dates) or _in_words(dates),) if days]
    return np.array(readings[0]) if readings and all(days == readings[0] for days in readings) else None


def _read_all(dates: list[str], form: str | None) -> list[float] | None:
    try:
        return [
            _days(datetime.strptime(date, form) if form else datetime.fromisoformat(date.upper())) for date in dates
        ]
    except ValueError:
        return None


def _durations(cells: list[str]) -> list[float] | None:
    matches = [match for cell in cells if (match := _DURATION.fullmatch(cell))]
    hours = [(-1 if m[1] else 1) * (int(m[2]) + int(m[3]) / 60 + float(m[4] or 0) / 3600) for m in matches]
    return [each / 24 for each in hours] if len(hours) == len(cells) else None


def _in_words(dates: list[str]) -> list[float] | None:
    """English month names, which settle the order of day and month, and times such as 3:15 PM."""
    from dateutil.parser import parse

    only_times = all(re.fullmatch(_TIME, date, re.IGNORECASE) for date in dates)
    if not (only_times or all(re.search(_MONTH, date, re.IGNORECASE) for date in dates)):
        return None
    try:
        # Mar-24 could be a day or a year. No real date is in the default's year.
        moments = [parse(date, default=datetime(1600, 1, 1, tzinfo=UTC)) for date in dates]
    except (ValueError, OverflowError):
        return None
    return [_days(each) for each in moments] if only_times or all(each.year != 1600 for each in moments) else None


def _days(moment: datetime) -> float:
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86_400
