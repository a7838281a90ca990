"""The language of the words that people read. English text is its own key in the other catalogs."""

import json
from importlib.resources import files

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_catalog: dict[str, str] = {}
_language = "en"


def use_language(code: str) -> None:
    global _catalog, _language
    source = files("knn_gui.resources") / "translations" / f"{code}.json"
    _catalog = {} if code == "en" else json.loads(source.read_text(encoding="utf-8"))
    _language = code


def current_language() -> str:
    return _language


def tr(text: str, /, **values: object) -> str:
    """Translate `text` and fill in its {fields}."""
    return _catalog.get(text, text).format(**values)


def later(text: str) -> str:
    """Mark text for the catalogs where it is declared; `tr` translates it where it is shown."""
    return text
