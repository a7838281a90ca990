"""The sizes past which input is refused."""

from knn_gui.messages import Code, Refusal

MEGABYTES = 500
LINE_MEGABYTES = 10  # but for JSON, which is often all on one line
ROWS = 1_000_000
COLUMNS = 5_000
CELLS = 60_000_000
CLASSES = 1_000
PICTURES = 50_000  # as files; an array may hold as many as there can be rows
PIXELS = 80_000_000  # of one picture
CHARACTERS = 20_000  # of one text
NESTING = 32  # lists and records inside each other
MAGNITUDE = 1e150  # The square of a larger number overflows.


def check_bytes(size: int) -> None:
    if size > MEGABYTES * 1_000_000:
        raise Refusal(Code.TOO_BIG(limit=MEGABYTES))


def check_shape(rows: int, columns: int) -> None:
    if columns > COLUMNS:
        raise Refusal(Code.TOO_MANY_COLUMNS(limit=COLUMNS))
    if rows > ROWS:
        raise Refusal(Code.TOO_MANY_ROWS(limit=ROWS))
    if rows * columns > CELLS:
        raise Refusal(Code.TOO_MANY_CELLS(limit=CELLS))
