"""Fits a header's names to the columns, even when it is a name short or long."""

from knn_gui.data.evidence import CLASS_NAMES
from knn_gui.data.values.cells import Cells
from knn_gui.messages import Code, Message
from knn_gui.reading.layout import Layout


def name_columns(layout: Layout, columns: list[Cells]) -> tuple[list[str | None], list[Message]]:
    """A different name for each column, or None where the file gives it none."""
    names = list(layout.header or [])
    notices = []
    if names and len(names) == len(columns) - 1 and any(columns[-1].sample(200)):
        first = _first_is_unnamed(names, columns, layout)
        names.insert(0 if first else len(names), "")
        notices.append(Code.HEADER_SHORT(column=1 if first else len(names)))
    elif extra := [name for name in names[layout.width :] if name]:
        notices.append(Code.HEADER_LONG(columns=extra))
    names += [""] * (len(columns) - len(names))

    unique: list[str | None] = []
    taken = set(names)
    seen = set()
    for name in names:
        if name and name in seen:
            name = next(other for copy in range(2, len(names) + 2) if (other := f"{name} ({copy})") not in taken)
        unique.append(name or None)
        seen.add(name)
        taken.add(name)
    if renamed := [new for new, old in zip(unique, names, strict=True) if new and new != old]:
        notices.append(Code.SAME_NAMES(columns=renamed))
    return unique, notices


def _first_is_unnamed(names: list[str], columns: list[Cells], layout: Layout) -> bool:
    """R leaves its row names unnamed, in the first column. Otherwise people forget to name the class, in the last."""
    if any(pattern.fullmatch(names[-1]) for pattern in CLASS_NAMES):
        return True
    first = columns[0].sample(200)
    counts_rows = len(set(first)) == len(first) and all(map(str.isdecimal, first)) and first[0] in ("0", "1")
    return 0 not in layout.numeric or counts_rows or len(set(first)) < min(20, len(set(columns[-1].sample(200))) / 2)
