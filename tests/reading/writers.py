"""One table, written in each format by a library or by the format's own rules. The last column is the class."""

import csv
import io
import json

import pandas as pd


def delimited(rows, separator=",", quoting=csv.QUOTE_MINIMAL):
    content = io.StringIO()
    csv.writer(content, delimiter=separator, quoting=quoting).writerows(rows)
    return content.getvalue()


def _frame(rows):
    return pd.DataFrame(rows[1:], columns=rows[0])


def _by_pandas(orient, **options):
    return lambda rows: _frame(rows).to_json(orient=orient, force_ascii=False, double_precision=15, **options)


def _arff(rows):
    def quoted(text):
        return "'" + text.replace("'", "\\'") + "'"

    header, *body = rows
    lines = ["@relation r", *(f"@attribute {quoted(name)} real" for name in header[:-1])]
    lines += [f"@attribute {quoted(header[-1])} {{{','.join(quoted(name) for name in {row[-1] for row in body})}}}"]
    return "\n".join([*lines, "@data", *(",".join([*map(str, row[:-1]), quoted(row[-1])]) for row in body)]) + "\n"


def _orange(rows):
    numbers = len(rows[0]) - 1
    return delimited([rows[0], [*["c"] * numbers, "d"], [*[""] * numbers, "class"], *rows[1:]], "\t")


def _spaced(gap):
    return lambda rows: "".join(
        gap.join(delimited([[cell]], quoting=csv.QUOTE_NONNUMERIC).strip() for cell in row) + "\n" for row in rows
    )


WRITERS = {
    **{
        f"{name}, {how}": lambda rows, mark=mark, quoting=quoting: delimited(rows, mark, quoting)
        for name, mark in {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|"}.items()
        for how, quoting in {"plain": csv.QUOTE_MINIMAL, "quoted": csv.QUOTE_ALL}.items()
    },
    "spaces": _spaced(" "),
    "aligned": _spaced("    "),
    **{f"JSON {orient}": _by_pandas(orient) for orient in ("records", "columns", "index", "split")},
    "JSON table": _by_pandas("table", index=False),
    "JSON Lines": _by_pandas("records", lines=True),
    "JSON lists": lambda rows: json.dumps(_frame(rows).to_dict("list"), ensure_ascii=False),
    "ARFF": _arff,
    "Orange": _orange,
}


def libsvm(rows, label="{}"):
    """Without a header. The classes are numbers."""
    pairs = (" ".join(f"{index}:{value}" for index, value in enumerate(row[:-1], 1) if value) for row in rows)
    return "".join(f"{label.format(row[-1])} {line}\n" for row, line in zip(rows, pairs, strict=True))
