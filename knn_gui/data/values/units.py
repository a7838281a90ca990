"""Units of measure: which spellings are one unit, and which units differ only by a metric prefix."""

import re
import unicodedata

MEASURE = re.compile(r"([-+−]?[\d.,' ]*\d)\s?((?:[^\W\d]|[°℃℉㎀-㏟])[^\d\s]{0,11})")  # a number, and its unit

_PREFIXES = {
    "p": -12,
    "n": -9,
    "μ": -6,
    "u": -6,
    "m": -3,
    "c": -2,
    "d": -1,
    "": 0,
    "h": 2,
    "k": 3,
    "K": 3,
    "M": 6,
    "G": 9,
}
_METRIC = re.compile(rf"([{''.join(_PREFIXES)}]?)(mol|bar|cal|Wh|Ah|Hz|Pa|eV|[mglLsWVAJNUΩ])([23]?)")
_CURRENCIES = {"usd": "$", "us$": "$", "eur": "€", "gbp": "£", "cny": "¥", "rmb": "¥", "元": "¥", "jpy": "¥"}
_OTHER_UNITS = re.compile(
    r"[-–%‰°$€£¥1]|°?[CFK]|[℃℉]|deg(rees?)?( ?[CF])?|(inch(es)?|in|ft|feet|yd|mi(les?)?|lbs?|oz|pounds?|t|ha)[23]?"
    r"|(milli|centi|kilo)?(met(er|re)|gram|lit(er|re))s?|sec(ond)?s?|min(ute)?s?|h|hrs?|hours?|d|days?|weeks?|months?"
    r"|years?|yrs?|pp[mb]|[br]pm|mph|mmHg|psi|dB|px|pixels?|percent|counts?|USD|EUR|GBP|[毫厘千]?[米克升]|公斤|[元岁秒天年]",
    re.IGNORECASE,
)


def is_unit(cell: str) -> bool:
    """Whether a cell names a unit and nothing else, such as cm, km/h, or anything in brackets."""
    text = unicodedata.normalize("NFKC", cell).strip()
    parts = re.split(r" ?[/·*] ?", text.replace("^", ""))
    is_bracketed = text[:1] + text[-1:] in ("[]", "()")
    return is_bracketed or all(_METRIC.fullmatch(part) or _OTHER_UNITS.fullmatch(part) for part in parts)


def conversion(unit: str, wanted: str) -> float | None:
    """What a number in one unit is multiplied by to be in the other, as from mg/dL to g/L. None if nothing will do."""
    ours, theirs = (unicodedata.normalize("NFKC", each).rstrip(".").split("/") for each in (unit, wanted))
    if len(ours) != len(theirs):
        return None
    powers = list(map(_power_between, ours, theirs))
    above, *below = (power or 0 for power in powers)
    return None if None in powers else 10.0 ** (above - sum(below))


def _power_between(unit: str, wanted: str) -> int | None:
    ours, theirs = _METRIC.fullmatch(unit), _METRIC.fullmatch(wanted)
    if ours and theirs and (ours[2].lower(), ours[3]) == (theirs[2].lower(), theirs[3]):
        return (_PREFIXES[ours[1]] - _PREFIXES[theirs[1]]) * int(ours[3] or 1)
    return 0 if _plain(unit) == _plain(wanted) else None


def _plain(unit: str) -> str:
    """KG is kg, lbs is lb, and EUR is €."""
    name = unit.casefold()
    return _CURRENCIES.get(name, name.removesuffix("s") if len(name) > 2 else name)
