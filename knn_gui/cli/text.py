"""The commands' reports as text for people."""

from collections.abc import Sequence

from knn_gui.cli.reports import Report

MOST_RANKED = 10
WIDEST_CONFUSION = 30


def evaluation(report: Report) -> str:
    tested, (low, high) = report["tested"], report["interval"]
    baselines = [f"Always the largest class: {report['largest_class_errors'] / tested:.1%}."]
    if "euclidean_errors" in report:
        baselines.insert(0, f"Euclidean: {report['euclidean_errors'] / tested:.1%}.")
    lines = [
        *_overview(report),
        f"Test: {report['test']}",
        "",
        f"{report['errors']} errors of {tested} ({report['errors'] / tested:.1%})",
        f"95% interval{' (approximate)' * report['interval_is_approximate']}: {low:.1%} to {high:.1%}. "
        + " ".join(baselines),
    ]
    if len(classes := report["classes"]) <= WIDEST_CONFUSION:
        rows = [[name, *counts] for name, counts in zip(classes, report["confusion"], strict=True)]
        lines += ["", *_table([["actual \\ predicted", *classes], *rows])]
    return _with_notices(lines, report)


def training(report: Report) -> str:
    lines = _overview(report)
    if lmnn := report.get("lmnn"):
        figures = f"objective {lmnn['objective']:.6g}, proven lower bound {lmnn['lower_bound']:.6g}"
        lines.append(f"LMNN: {figures}, within {lmnn['gap']:.3%} of the optimum.")
    lines.append(f"Saved {report['output']}." if "output" in report else "Nothing was saved: add -o NAME.knn for that.")
    return _with_notices(lines, report)


def predictions(report: Report) -> str:
    if "output" in report:
        return _with_notices([f"Rows classified: {report['classified']}. Saved {report['output']}."], report)
    rows = [
        [
            row["row"],
            row["predicted"],
            f"{row['vote_share']:.0%}",
            " ".join(flag for flag in ("tie", "far") if row[flag]),
        ]
        for row in report["predictions"]
    ]
    return _with_notices(_table([["row", "predicted", "vote", ""], *rows]), report)


def comparison(report: Report) -> str:
    rows = [
        [
            " ".join(entry["flags"]),
            f"{entry['error']:.1%}",
            "{:.1%} to {:.1%}".format(*entry["interval"]),
            "yes" * entry["like_best"],
        ]
        for entry in report["ranking"][:MOST_RANKED]
    ]
    lines = [
        *_overview(report),
        f"The best of {len(report['ranking'])} settings, by {report['repeats']} x 5-fold cross-validation:",
        "",
        *_table([["settings", report["measure"], "95% interval", "like the best"], *rows]),
        "",
        report["verdict"],
        f"Recommended: {' '.join(report['recommended'])}",
        f"Its score here, {report['recommended_error']:.1%}, was picked as one of the best and may flatter it.",
        f"Fair estimate for new rows, from nested folds: {report['fair_error']:.1%}.",
    ]
    if suspects := report["suspect_rows"]:
        lines.append(f"Possibly mislabelled rows: {', '.join(map(str, suspects[:20]))}{' ...' * (len(suspects) > 20)}")
    return _with_notices(lines, report)


def _overview(report: Report) -> list[str]:
    reading = ", ".join(f"{name} {value!r}" for name, value in report["reading"].items() if name != "header")
    return [
        f"Data: {report['rows']} rows, {len(report['features'])} features,"
        f" {len(report['classes'])} classes in {report['label']}",
        f"Read with {'a' if report['reading'].get('header') else 'no'} header, {reading}",
        *([f"Model: {' '.join(report['model'])}"] if "model" in report else []),
    ]


def _with_notices(lines: list[str], report: Report) -> str:
    return "\n".join([*lines, *[""] * bool(report["notices"]), *(f"Note: {notice}" for notice in report["notices"])])


def _table(rows: Sequence[Sequence[object]]) -> list[str]:
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in cells]
