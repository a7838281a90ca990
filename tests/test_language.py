import ast
import json
import re
from string import Formatter

from knn_gui.language import use_language
from knn_gui.messages import CODES, Code
from tests.tables import ROOT

CATALOG = json.loads((ROOT / "resources" / "translations" / "zh_CN.json").read_text(encoding="utf-8"))


def english_strings():
    nodes = (node for path in (ROOT / "knn_gui").rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes())))
    calls = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "later")]
    assert not any(isinstance(call.args[0], ast.JoinedStr) for call in calls)
    return {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)} | {
        code.value for code in CODES.values()
    }


def test_every_string_is_translated_and_no_translation_is_left_over():
    assert english_strings() == set(CATALOG)


def test_translations_are_chinese_and_keep_their_fields():
    def fields(text):
        return sorted((name, form) for _, name, form, _ in Formatter().parse(text) if name)

    for english, chinese in CATALOG.items():
        assert fields(english) == fields(chinese) and re.search("[一-鿿]", chinese), english


def test_a_notice_is_put_into_words_only_when_shown():
    notice = Code.UNREADABLE(file="{a}.csv", reason=Code.NO_SUCH_FILE())
    use_language("zh_CN")
    assert str(notice) == "无法读取 {a}.csv：文件或文件夹不存在。"
