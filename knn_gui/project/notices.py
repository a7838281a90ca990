"""The notices that reading a file leaves on its table, under the names that a project gives them."""

from knn_gui.messages import Code, Message
from knn_gui.project.forms import TEXT, WHOLE, Arrays, Form, Json, list_of

_WHOLES, _TEXTS = list_of(WHOLE, list), list_of(TEXT, list)

# Each has its code and its values. The file lists the values in this order, and without their names.
NOTICES: dict[str, tuple[Code, dict[str, Form]]] = {
    "skipped lines": (Code.SKIPPED_LINES, {"lines": _WHOLES}),
    "summary rows": (Code.SUMMARY_ROWS, {"names": _TEXTS}),
    "stray cells": (Code.STRAY_CELLS, {"cells": _TEXTS}),
    "far cell": (Code.FAR_CELL, {"sheet": TEXT, "cell": TEXT}),
    "swallowed rows": (Code.SWALLOWED_ROWS, {"line": WHOLE, "count": WHOLE}),
    "stray quotes": (Code.STRAY_QUOTES, {"lines": _WHOLES}),
    "lists as vectors": (Code.LISTS_AS_VECTORS, {"columns": _TEXTS}),
    "items as rows": (Code.ITEMS_AS_ROWS, {"columns": _TEXTS}),
    "unusable columns": (Code.UNUSABLE_COLUMNS, {"columns": _TEXTS}),
    "joined parts": (Code.JOINED_PARTS, {"files": _TEXTS}),
    "row weights": (Code.ROW_WEIGHTS, {}),
    "guessed encoding": (Code.GUESSED_ENCODING, {"encoding": TEXT}),
    "short lines": (Code.SHORT_LINES, {"lines": _WHOLES}),
    "unsure header": (Code.UNSURE_HEADER, {}),
    "unsure no header": (Code.UNSURE_NO_HEADER, {}),
    "header short": (Code.HEADER_SHORT, {"column": WHOLE}),
    "header long": (Code.HEADER_LONG, {"columns": _TEXTS}),
    "unsure delimiter": (Code.UNSURE_DELIMITER, {"chosen": TEXT, "other": TEXT}),
    "unsure decimal": (Code.UNSURE_DECIMAL, {"column": TEXT, "cell": TEXT, "value": TEXT}),
    "other sheets": (Code.OTHER_SHEETS, {"sheet": TEXT, "sheets": _TEXTS}),
    "same names": (Code.SAME_NAMES, {"columns": _TEXTS}),
    "skipped files": (Code.SKIPPED_FILES, {"files": _TEXTS}),
    "absent pictures": (Code.ABSENT_PICTURES, {"rows": _WHOLES}),
    "oversized pictures": (Code.OVERSIZED_PICTURES, {"files": _TEXTS, "pixels": WHOLE, "megabytes": WHOLE}),
    "too many pictures": (Code.TOO_MANY_PICTURES, {"limit": WHOLE}),
    "no labels": (Code.NO_LABELS, {"file": TEXT, "example": TEXT}),
}
_NAMES = {code: name for name, (code, _) in NOTICES.items()}


def _write(notice: Message, arrays: Arrays) -> Json:
    name = _NAMES[notice.code]
    _, forms = NOTICES[name]
    return {"name": name, "values": [form.write(notice.values[field], arrays) for field, form in forms.items()]}


def _read(stored: Json, arrays: Arrays) -> Message:
    code, forms = NOTICES[stored["name"]]
    values = zip(forms.items(), stored["values"], strict=True)
    return code(**{field: form.read(value, arrays) for (field, form), value in values})


NOTICE = Form(_write, _read)
