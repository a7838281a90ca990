"""Encodings, quotes, separators and headers of text files, and the formats that declare their columns."""

import csv

import pytest

from knn_gui.data.table import Kind
from knn_gui.messages import Code
from knn_gui.reading.reader import parse_table
from tests.reading.writers import delimited, libsvm
from tests.tables import cells, codes, dataset_of, refusal_of, table_of, with_second

TREES = [["girth", "height", "tree"], *([f"{at}.5", f"{20 - at}", ("ash", "oak")[at % 2]] for at in range(12))]


def joined(rows, separator=","):
    """With no quoting, as a careless program writes."""
    return "".join(separator.join(row) + "\n" for row in rows)


def test_a_guessed_encoding_is_named_and_can_be_overruled():
    content = joined([["délka", "šířka", "třída"], *([*row[:2], "třešeň"] for row in TREES[1:])]).encode("cp1250")
    assert "Windows-1250" in str(table_of(content).notices[0])
    chosen = table_of(content, encoding="cp1252")
    assert chosen.names[1] == "šíøka" and not chosen.notices


def test_plain_ascii_is_no_guess_and_a_late_accent_is_seen():
    plain = table_of(joined(TREES))
    assert (plain.reading.encoding, plain.notices) == ("ascii", ())
    late = table_of(joined([*TREES, *TREES[1:] * 2500, ["1", "2", "chêne"]]))
    assert late.columns[2].cells[len(late) - 1] == "chêne" and not late.notices


def remarks(count, strays, classes=("ash", "oak"), sort=False):
    kinds = [classes[at % len(classes)] for at in range(count)]
    rows = (
        [f"{at % 97}.5", strays.get(at, f"seen on day {at}"), kind]
        for at, kind in enumerate(sorted(kinds) if sort else kinds)
    )
    return [["girth", "remark", "tree"], *rows]


@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.parametrize(
    "rows",
    [
        remarks(30, {3: '"loose', 14: 'end"'}),
        remarks(30, {3: '"loose', 4: 'end"'}),
        remarks(30, {3: '"loose', 14: '"another'}),
        remarks(30, {0: '"never closed'}),
        remarks(30, {29: '"on the last line'}),
        remarks(30, {5: '"', 9: '"'}),
        remarks(90, {20: '"loose', 70: 'end"'}, ("ash", "elm", "oak"), sort=True),
        remarks(30_000, {15_000: '"loose', 15_900: 'end"', 29_000: '"another'}),
        [row[::-1][:2] for row in remarks(30, {3: '"loose', 14: 'end"'})],
    ],
    ids=range(9),
)
def test_stray_quotes_swallow_no_rows(rows, separator):
    table = table_of(joined(rows, separator))
    assert cells(table) == rows
    notice = table.notices[0]
    assert notice.values["lines"] == [at for at, row in enumerate(rows, 1) if row[1].startswith('"')]


def test_a_stray_quote_leaves_the_proper_ones_below_it_alone():
    rows = remarks(30, {3: "STRAY", 6: "one, two", 8: "two\nlines"})
    assert cells(table_of(delimited(rows).replace("STRAY", '"loose'))) == remarks(
        30, {3: '"loose', 6: "one, two", 8: "two\nlines"}
    )


@pytest.mark.parametrize(
    "message",
    ["Thanks for it\nRegards, Bob", "my log:\nx,1\nx,2\nx,3", "see\nham,this one\nand more\nand more", "one\n\nthree"],
)
def test_a_quoted_message_of_several_lines_stays_one_cell(message):
    rows = [
        ["label", "text"],
        *([("ham", "spam")[at % 2], message if at % 5 == 2 else f"note {at}"] for at in range(30)),
    ]
    table = table_of(delimited(rows))
    assert cells(table) == rows and not table.notices


def test_swallowed_lines_that_only_partly_fit_get_a_notice_and_an_open_quote_a_refusal():
    rows = remarks(30, {3: '"loose', 9: 'end"'})
    rows[6], rows[7] = ["a note"], ["another"]
    assert [str(notice) for notice in table_of(joined(rows)).notices] == [str(Code.SWALLOWED_ROWS(line=5, count=6))]
    refusal = refusal_of(table_of, joined(TREES) + '1,2,"oak\nand so\non and\non\n')
    assert refusal == Code.BAD_QUOTES(line=14)


@pytest.mark.parametrize("separator", ["\t", ",", ";", "|"])
@pytest.mark.parametrize("text", ["the soup was cold {}", "room {}", "{} times too cold", "it is {} or so!"])
def test_messages_of_equally_many_words_are_not_split_at_spaces(separator, text):
    rows = [["label", "text"], *(["ab"[at % 2], text.format(at)] for at in range(30))]
    assert cells(table_of(joined(rows, separator))) == rows


def test_words_between_spaces_are_still_split_beside_a_decimal_comma():
    rows = [["sky", "air", "wind", "play"], *(["sunny", "hot", f"{at},5", ("yes", "no")[at % 2]] for at in range(12))]
    assert cells(table_of(joined(rows, " "))) == rows


@pytest.mark.parametrize("title", [[], [["Trees of the park"]]])
@pytest.mark.parametrize(
    "units", ["[cm],[m],[-]", "(cm),(m),(name)", "cm,m,-", "inches,feet,name", "mg/dL,°C,", "厘米,米,种类"]
)
def test_a_row_of_units_is_not_the_header(title, units):
    assert cells(table_of(joined([*title, TREES[0], units.split(","), *TREES[1:]]))) == TREES


def test_a_header_of_short_names_stays_below_a_title():
    assert table_of(joined([["Trees"], ["m", "s", "tree"], *TREES[1:]])).names == ["m", "s", "tree"]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("piece", ["a word ", "123 ", "7"])
def test_a_very_long_cell_is_read(piece, quoting):
    rows = [[*row, "x" if at != 5 else piece * 150_000] for at, row in enumerate(TREES)]
    assert cells(table_of(delimited(rows, quoting=quoting))) == rows


def test_a_second_libsvm_file_has_the_indices_that_it_lacks():
    first = table_of("0 0:1 1:2 5:1\n1 1:7 2:4\n0 1:3 2:1\n")
    dataset = with_second(first, "1 4:2.5\n")
    assert [feature.name for feature in dataset.features] == [f"feature {at}" for at in range(6)]
    assert [feature.values[-1] for feature in dataset.features] == [0, 0, 0, 0, 2.5, 0]
    assert table_of(libsvm([(1.5, 2, 1), (2, 3, -1)], "{:.6e}")).columns[0].categories.names == ("1", "-1")


def test_keels_inputs_and_outputs_are_obeyed():
    header = (
        "@relation r\n@attribute tree {ash, oak}\n@attribute girth real[0.0, 99.0]\n@attribute cost integer [0, 99]\n"
    )
    rows = [[tree, girth, height] for girth, height, tree in [*TREES[1:], ["<null>", "3", "ash"]]]
    dataset = dataset_of(f"{header}@inputs girth\n@outputs tree\n@data\n{joined(rows, ', ')}")
    assert (dataset.label_name, [feature.name for feature in dataset.features]) == ("tree", ["girth"])
    assert Code.STRAY_WORDS not in codes(dataset.notices) and Code.MISSING_NUMBERS in codes(dataset.notices)
    assert refusal_of(table_of, f"{header}@inputs width\n@data\n") == Code.BAD_ARFF(line=5)


@pytest.mark.parametrize("name", ["t.tab", "t.csv"])
@pytest.mark.parametrize("header", [["cD#girth", "mC#height", "D#tree"], ["Dc#girth", "Cm#height", "D#tree"]])
def test_oranges_prefixes_in_either_order(name, header):
    table = parse_table(name, joined([header, *TREES[1:]], "\t").encode())
    girth, height, _ = (column.declared for column in table.columns)
    assert table.names == TREES[0] and (girth.is_class, girth.kind, height.ignored) == (True, Kind.CATEGORY, True)
