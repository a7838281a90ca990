"""Files with one text on each line, and the tables that must not be taken for such."""

import pytest

from knn_gui.data.guessing import first_guess
from knn_gui.messages import Code
from tests.tables import codes, table_of, with_second

MESSAGES = [
    "Hello, my parcel is late, and the courier never rang",
    "Please send the invoice for March again",
    "Total disaster; nothing works: not even the login",
    '"Great" is not the word I would use',
    "I paid 1,200 euros at 10:30 and got nothing",
    "# of items is wrong on my bill",
    "Thanks!",
]


@pytest.mark.parametrize(
    "lines",
    [
        MESSAGES,
        [
            "Hello, my parcel is late",
            "Hi, where is my card",
            "I paid twice, please refund me",
            "Thanks, that was quick",
        ],
        ["my parcel is late", "where is my card", "please refund the money", "the app keeps crashing"],
        ["你好，我的包裹迟到了，快递员没打电话", "请再发一次三月的发票", "快递员把包裹弄丢了，所以迟到了"],
    ],
    ids=["mixed", "one comma each", "equally many words", "chinese"],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n\r\n"])
def test_every_line_is_one_whole_text(lines, ending):
    table, roles = first_guess(table_of(ending.join(lines)))
    assert list(table.columns[0].cells) == lines and not table.notices
    assert roles.features == [0] and table.columns[roles.label].declared.is_added


def test_a_usual_name_is_the_header_and_a_title_above_it_is_skipped():
    table = table_of("\n".join(["Export of March", "Message", *MESSAGES]))
    assert (table.names[0], list(table.columns[0].cells)) == ("Message", MESSAGES)
    assert table.notices == (Code.SKIPPED_LINES(lines=[1]),)


def test_another_single_word_is_kept_with_a_notice_unless_it_is_said_to_be_the_header():
    text = "\n".join(["Anliegen", *MESSAGES])
    assert len(table_of(text)) == 8 and codes(table_of(text).notices) == [Code.UNSURE_NO_HEADER]
    assert len(table_of(text, header=True)) == 7


def test_a_spreadsheets_quotes_are_dropped():
    table = table_of('text\n"Hello, it is late"\nPlease send it again\n"She said ""no"", twice\nand then she left"\n')
    assert list(table.columns[0].cells) == [
        "Hello, it is late",
        "Please send it again",
        'She said "no", twice\nand then she left',
    ]


@pytest.mark.parametrize(
    ("text", "width"),
    [
        ("\n".join(f"{['ham', 'spam'][at % 2]}\t{line}" for at, line in enumerate(MESSAGES[:3] * 2)), 2),
        ("\n".join(f"{MESSAGES[1]} number {at}, {['ham', 'spam'][at % 2]}" for at in range(8)), 2),
        ("sunny hot high no\nsunny hot low no\nrain mild high yes\nrain cool low yes", 4),
        ("sky, air, play\nsunny, hot, no\nrain, mild, yes\nfog, cool, yes", 3),
    ],
)
def test_a_table_of_words_stays_a_table(text, width):
    table = table_of(text)
    assert len(table.columns) == width and not table.ends_in_blank_column


def test_empty_columns_and_a_code_fence_are_passed_over():
    for text in (
        "message,,\n" + "".join(f"{line},,\n" for line in MESSAGES[1:3]),
        "\n".join(["```text", *MESSAGES[1:3], "```"]),
    ):
        assert list(table_of(text).columns[0].cells) == MESSAGES[1:3]


def test_the_separator_none_forces_it():
    assert list(table_of("a,b\nc,d\n", delimiter="none").columns[0].cells) == ["a,b", "c,d"]


def test_messages_can_be_the_second_file_of_a_table_with_classes():
    first = table_of(
        "message,class\n"
        + "".join(f"where is my parcel number {word},{word[0]}\n" for word in ("ab", "ac", "ba", "bc"))
    )
    assert list(with_second(first, "\n".join(MESSAGES)).second.table.columns[0].cells) == MESSAGES


def test_beside_a_file_of_texts_even_greetings_make_no_column_but_its_header_does():
    first, lines = (
        table_of("\n".join(MESSAGES)),
        [f"Hello, where is my {word}" for word in ("card", "bill", "box", "key")],
    )
    assert list(with_second(first, "\n".join(lines)).second.table.columns[0].cells) == lines
    assert with_second(first, "id,text\n1,where is my card\n2,where is my bill\n").second.matches[0] == 1


def test_an_id_beside_a_text_is_nothing_to_predict():
    table, roles = first_guess(table_of("id,message\n" + "".join(f"{at},where is parcel no{at}\n" for at in range(30))))
    assert table.names[roles.label] == "class" and roles.features == [1]
