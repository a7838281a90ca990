"""What is remembered between runs: looks, layout and recent files."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QFileInfo, QLocale, QSettings, QStandardPaths

from knn_gui.language import LANGUAGES

MOST_RECENT = 8


class Preferences:
    def __init__(self, settings: QSettings | None = None) -> None:
        self._settings = settings or QSettings("knn-gui", "knn-gui")

    @property
    def recovery_folder(self) -> Path:
        """Beside a settings file that was named outright, and else among the application's own data."""
        usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
        return (
            Path(usual) if self._settings.organizationName() else Path(self._settings.fileName()).parent
        ) / "recovery"

    def choice(self, name: str) -> str:
        return str(self._settings.value(name, "system"))

    def layout(self, name: str) -> QByteArray:
        stored = self._settings.value(name)
        return stored if isinstance(stored, QByteArray) else QByteArray()

    def keep(self, name: str, value: object) -> None:
        self._settings.setValue(name, value)

    @property
    def language(self) -> str:
        system = "zh_CN" if QLocale.system().uiLanguages()[0].startswith("zh") else "en"
        return self.choice("language") if self.choice("language") in LANGUAGES else system

    @property
    def large_text(self) -> bool:
        return self.choice("text") == "large"

    @property
    def recent(self) -> list[Path]:
        stored = self._settings.value("recent") or []
        return [Path(str(path)) for path in (stored if isinstance(stored, list) else [stored])]

    @property
    def last_folder(self) -> Path:
        """Where the file dialogs start."""
        folder = Path(str(self._settings.value("folder", "")))
        return folder.absolute() if QFileInfo(folder).isDir() else Path.cwd()

    def note_folder_of(self, path: Path) -> None:
        self.keep("folder", str(path.absolute().parent))

    def note_recent(self, path: Path) -> None:
        self.note_folder_of(path)
        self.keep("recent", [str(each) for each in dict.fromkeys([path.absolute(), *self.recent])][:MOST_RECENT])
