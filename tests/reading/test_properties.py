"""Whatever is written is read back, and whatever is damaged is read or refused."""

import gzip
import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image

from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.data.table import GUESS, Reading
from knn_gui.messages import Code, Refusal
from knn_gui.reading.reader import parse_table, read_table
from tests.reading.writers import WRITERS, delimited, libsvm
from tests.tables import codes, table_of

# The names of the columns, and then those of the classes.
LANGUAGES = {
    "cp1252": "größe länge gewächs Käfer Würmer Vögel",
    "cp1250": "délka šířka třída jabloň třešeň švestka",
    "windows-1250": "długość szerokość gatunek jabłoń śliwka wiśnia",
    "cp1251": "длина ширина порода берёза осина рябина",
    "cp1253": "μήκος πλάτος είδος μήλο αχλάδι κεράσι",
    "cp1254": "uzunluk genişlik sınıf çilek kayısı şeftali",
    "gbk": "长度 宽度 类别 苹果 香蕉 葡萄",
    "big5": "長度 寬度 類別 蘋果 香蕉 葡萄",
    "cp932": "長さ 幅 種類 あやめ かきつばた すみれ",
    "cp949": "길이 너비 종류 사과 포도 복숭아",
}
numbers = st.integers(-(10**9), 10**9).map(lambda number: number / 1000)
awkward_names = st.text("xyzé瓜 ,;|\"'<&", min_size=1, max_size=6).map(lambda name: f"k{name}k")


def file_name(way):
    return "table.tab" if way == "Orange" else "table.txt"


def check_read_back(way, rows, encoding, reading=GUESS):
    table = parse_table(file_name(way), WRITERS[way](rows).encode(encoding), reading)
    width, height, kind = table.columns
    assert table.names == rows[0]
    assert list(zip(width.numbers.values, height.numbers.values, kind.cells, strict=True)) == rows[1:]


@pytest.mark.parametrize("way", WRITERS)
@settings(max_examples=20)
@given(
    rows=st.lists(st.tuples(numbers, numbers, awkward_names), min_size=4, max_size=25),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]),
)
def test_a_table_in_unicode_is_read_back(way, rows, encoding):
    check_read_back(way, [["width", "height", "class"], *rows], encoding)


@pytest.mark.parametrize("encoding", LANGUAGES)
@settings(max_examples=20)
@given(rows=st.lists(st.tuples(numbers, numbers), min_size=6, max_size=25), way=st.sampled_from(list(WRITERS)))
def test_a_table_in_a_windows_encoding_is_read_back(encoding, rows, way):
    words = LANGUAGES[encoding].split()
    rows = [words[:3], *((*row, words[3 + at % 3]) for at, row in enumerate(rows))]
    check_read_back(way, rows, encoding, Reading(encoding=encoding))
    # A guess from six words can miss, and so it is named. Of the usual kind of file it is right.
    assert Code.GUESSED_ENCODING in codes(parse_table(file_name(way), WRITERS[way](rows).encode(encoding)).notices)
    check_read_back("semicolon, plain", rows, encoding)


@given(
    rows=st.lists(st.tuples(numbers, numbers, st.integers(-3, 3)), min_size=1, max_size=25),
    label=st.sampled_from(["{}", "{:+d}", "{:.1f}", "{:.6e}"]),
)
def test_libsvm_is_read_back(rows, label):
    rows = [(1.5, 2.5, 1), *rows]
    kind, width, height = table_of(libsvm(rows, label)).columns
    assert list(zip(width.numbers.values, height.numbers.values, map(int, kind.cells), strict=True)) == rows


@given(st.lists(st.text('ab ,"\n', max_size=12), min_size=8, max_size=20))
def test_quoted_messages_of_several_lines_are_read_back(messages):
    rows = [[f"{at}.5", f"k{message}k", ("spam", "ham")[at % 2]] for at, message in enumerate(messages)]
    table = table_of(delimited([["size", "message", "class"], *rows]))
    assert list(table.columns[1].cells) == [row[1] for row in rows]


ROWS = [["width", "height", "class"], *([at + 0.5, 9 - at, ("ash", 'o,"ak\n')[at % 2]] for at in range(8))]
WHOLE = {
    **{(way, file_name(way)): write(ROWS).encode() for way, write in WRITERS.items()},
    ("LIBSVM", "t.svm"): libsvm([[at, 0.5, at % 2] for at in range(8)]).encode(),
    ("KEEL", "t.dat"): b"@relation r\n@attribute a real [0,9]\n@attribute d date 'dd/MM/yy'\n@attribute c {x,y}\n"
    b"@inputs a, d\n@outputs c\n@data\n1,01/02/03,x,{2}\n{0 2, 1 04/05/06, 2 y}\n<null>,?,x\n",
    ("prefixes", "t.tab"): b"Dc#kind\tC#size\tT#day\na\t1\t2020-01-01\nb\t2\t20200102T0000\n",
    ("nested", "t.json"): json.dumps(
        [{"a": {"b": [at, 2]}, "c": [at] * at, "class": at % 2} for at in range(6)]
    ).encode(),
}
PIECES = [
    *(bytes([byte]) for byte in b"\"'\n\r\t ,;:{}[]@%#\\.-e09\0\xff\xe9"),
    b"",
    b"null",
    b"1e999",
    b"9" * 5000,
    b"[" * 99,
]
damages = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 0, 1, 7, 10**6]), st.sampled_from(PIECES)), max_size=5
)


def damaged(content, damages):
    for share, removed, added in damages:
        at = int(share * len(content))
        content = content[:at] + added + content[at + removed :]
    return content


def read_or_refuse(read, *arguments):
    """The test fails on any other exception, and on a message that cannot be put into words."""
    try:
        table = read(*arguments)
        assert len({len(column.cells) for column in table.columns}) == 1 and len(table) > 0
        assert all(map(str, build_dataset(table, guess_roles(table)).notices))
    except Refusal as refusal:
        assert str(refusal.message)


@pytest.mark.parametrize("way", WHOLE, ids=lambda way: way[0])
@given(damages)
def test_damaged_text_is_read_or_refused(way, damages):
    read_or_refuse(parse_table, way[1], damaged(WHOLE[way], damages))


values = st.none() | st.booleans() | st.integers(0, 2) | st.sampled_from(["", "a", "\0", "\ud800"])
keys = st.sampled_from(["", "0", "1", "a", "class", "columns", "data", "index", "\ud800"])


@settings(max_examples=400)
@example({"a": [[None], {"1": 1, "b": 2}]})
@given(st.recursive(values, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3)))
def test_any_json_is_read_or_refused(document):
    read_or_refuse(parse_table, "t.json", json.dumps(document).encode())


def binary_files():
    arrays, pictures = io.BytesIO(), io.BytesIO()
    np.savez(arrays, x=np.arange(24.0).reshape(6, 4), y=np.eye(2)[[0, 1] * 3])
    with zipfile.ZipFile(pictures, "w") as archive:
        for at, kind in enumerate(["png", "tiff", "jpeg", "gif"]):
            with archive.open(f"é{at % 2}/{at}.{kind}", "w") as file:
                content = io.BytesIO()
                Image.new("L", (4, 4), 60 * at).save(content, kind)
                file.write(content.getvalue())
    idx = bytes([0, 0, 8, 3]) + np.array([6, 2, 2], ">u4").tobytes() + bytes(range(24))
    return {
        "t.npz": arrays.getvalue(),
        "t.zip": pictures.getvalue(),
        "t.idx3": idx,
        "t.csv.gz": gzip.compress(delimited(ROWS).encode()),
    }


@pytest.mark.parametrize(("name", "content"), binary_files().items(), ids=list(binary_files()))
@given(damages=damages)
def test_a_damaged_binary_file_is_read_or_refused(tmp_path, name, content, damages):
    (tmp_path / name).write_bytes(damaged(content, damages))
    read_or_refuse(read_table, tmp_path / name)
