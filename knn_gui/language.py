"""The language of the words that people read. The catalogs are gettext's, in resources/translations."""

import gettext
from importlib.resources import files

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_catalog = gettext.NullTranslations()
_language = "en"


def use_language(code: str) -> None:
    global _catalog, _language
    folder = str(files("knn_gui.resources") / "translations")
    _catalog, _language = gettext.translation("knn-gui", folder, [code], fallback=code == "en"), code


def current_language() -> str:
    return _language


def tr(text: str, /, **values: object) -> str:
    """Translate `text` and fill in its {fields}."""
    return (text and _catalog.gettext(text)).format(**values)  # The empty text would give the catalog's header.


def tr_count(one: str, several: str, count: int, /, **values: object) -> str:
    """The same in the form that suits `count`, which is also the field {count}."""
    return _catalog.ngettext(one, several, count).format(count=count, **values)


def later(text: str) -> str:
    """Mark text for the catalogs where it is declared; `tr` translates it where it is shown."""
    return text
