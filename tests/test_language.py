import ast
import re
from string import Formatter

import polib
import pytest

from knn_gui.language import tr_count, use_language
from knn_gui.messages import Code
from tests.tables import ROOT

SOURCE = ROOT / "resources" / "translations" / "zh_CN" / "LC_MESSAGES" / "knn-gui.po"
CATALOG = polib.pofile(SOURCE)


def english_strings():
    """Each is a text, or a pair of its singular and its plural."""
    strings = {code.value for code in Code}
    for path in (ROOT / "knn_gui").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
            if name in ("tr", "later", "tr_count"):
                assert not isinstance(node.args[0], ast.JoinedStr)
                if isinstance(node.args[0], ast.Constant):
                    strings.add((node.args[0].value, node.args[1].value) if name == "tr_count" else node.args[0].value)
    return strings


def test_every_string_is_translated_and_no_translation_is_left_over():
    assert english_strings() == {
        (each.msgid, each.msgid_plural) if each.msgid_plural else each.msgid for each in CATALOG
    }


def test_translations_are_chinese_and_keep_their_fields():
    def fields(text):
        return sorted((name, form) for _, name, form, _ in Formatter().parse(text) if name)

    for entry in CATALOG:
        english, chinese = entry.msgid_plural or entry.msgid, entry.msgstr or entry.msgstr_plural[0]
        assert fields(english) == fields(chinese) and re.search("[一-鿿]", chinese), english


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("precision", "精确率"),
        ("learned metric", "学到的度量"),
        ("learned space", "学到的空间"),
        ("impostor", "入侵样本"),
    ],
)
def test_a_term_has_one_chinese_word(english, chinese):
    entries = [each for each in CATALOG if english in each.msgid.lower().replace("{impostors}", "")]
    assert entries and [each.msgid for each in entries if chinese not in (each.msgstr or each.msgstr_plural[0])] == []


def test_the_compiled_catalog_is_up_to_date():
    assert SOURCE.with_suffix(".mo").read_bytes() == CATALOG.to_binary(), "./run translations compiles it"


def test_a_notice_is_put_into_words_only_when_shown():
    notice = Code.UNREADABLE(file="{a}.csv", reason=Code.NO_SUCH_FILE())
    use_language("zh_CN")
    assert str(notice) == "无法读取 {a}.csv：文件或文件夹不存在。"


@pytest.mark.parametrize(("count", "english"), [(0, "0 rows"), (1, "1 row"), (1000, "1,000 rows")])
def test_a_count_takes_its_languages_form(count, english):
    assert tr_count("{count:,} row", "{count:,} rows", count) == english
    use_language("zh_CN")
    assert tr_count("{count:,} row", "{count:,} rows", count) == f"{count:,} 行"


def test_a_refusal_counts_one_column_in_the_singular(report, refusal, write, tmp_path):
    report("train", write("1,2,a\n2,3,b\n3,4,a\n4,5,b\n"), "-o", tmp_path / "model.knn")
    assert "and 1 column, where 3" in refusal("predict", tmp_path / "model.knn", write("1\n2\n", "new.csv"))
