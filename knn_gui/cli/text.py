"""What the commands' reports share, as text for people."""

from collections.abc import Sequence

from knn_gui.cli.reports import Report


def overview_lines(report: Report) -> list[str]:
    reading = ", ".join(f"{name} {value!r}" for name, value in report["reading"].items() if name != "header")
    return [
        f"Data: {report['rows']} rows, {len(report['features'])} features,"
        f" {len(report['classes'])} classes in {report['label']}",
        f"Read with {'a' if report['reading'].get('header') else 'no'} header" + f", {reading}" * bool(reading),
        *([f"Model: {' '.join(report['model'])}"] if "model" in report else []),
    ]


def with_notices(lines: list[str], report: Report) -> str:
    return "\n".join([*lines, *[""] * bool(report["notices"]), *(f"Note: {notice}" for notice in report["notices"])])


def table_lines(rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in cells]
