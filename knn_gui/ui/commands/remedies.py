"""The one click that a notice or a refusal offers."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from knn_gui.data.media.pretrained import download_if
from knn_gui.data.roles import Task
from knn_gui.data.table import Kind
from knn_gui.language import tr
from knn_gui.messages import Code, Message
from knn_gui.session import Session
from knn_gui.session.results.listing import Filter, Query
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.banner import Remedy
from knn_gui.ui.common.words import shortened
from knn_gui.ui.scatter.display import Display

ABOUT_READING = (
    *(Code.UNSURE_HEADER, Code.UNSURE_NO_HEADER, Code.UNSURE_DELIMITER),
    *(Code.UNSURE_DECIMAL, Code.GUESSED_ENCODING, Code.OTHER_SHEETS),
)


class Remedies(QObject):
    rows_listed = Signal()

    def __init__(self, session: Session, actions: Actions, display: Display) -> None:
        super().__init__(actions)
        self._session, self._document, self._actions, self._display = session, session.document, actions, display

    def of(self, message: Message) -> Remedy | None:
        document, actions, values = self._document, self._actions, message.values
        if not document.is_open:
            return None
        names = document.dataset.table.names
        at = names.index(str(values["column"])) if values.get("column") in names else None
        origin, mark = document.origin, str(values.get("code"))
        match message.code:
            case Code.COPIES_TOGETHER:
                return tr("Let them vote"), lambda: document.change_validation(copies_together=False)
            case Code.NOT_COUNTED:
                return tr("Count them"), lambda: document.change_validation(copies_together=False)
            case Code.COPIES_VOTE:
                return tr("Test them together"), lambda: document.change_validation(copies_together=None)
            case Code.COUNTED_AS_CHOSEN:
                return tr("Stop counting them"), lambda: document.change_validation(copies_together=None)
            case Code.PERHAPS_COPIES | Code.TESTED_ON_TRAINING | Code.NUMBERS_TESTED_ON_TRAINING:
                return tr("Keep copies from voting"), lambda: document.change_validation(copies_together=True)
            case Code.PROMISE_TOO_HIGH:
                best = float(str(values["offer"]))
                return tr("Promise {share}", share=values["best"]), lambda: document.change_promise(best)
            case Code.NO_PROMISE:
                return tr("Answer every row"), lambda: document.change_promise(None)
            case Code.FOCUSED:
                return tr("All classes"), actions.all_classes.trigger
            case Code.GROUPED:
                return tr("Test row by row"), lambda: self._roles(group=None, group_guessed=False)
            case Code.NOT_GROUPED:
                return tr("Test them together"), lambda: self._roles(group_guessed=True)
            case Code.CODE_IS_MISSING:
                return tr("Count it as a number"), lambda: self._roles(keep_codes=True)
            case Code.MARK_IS_NO_CLASS:
                return tr("Count it as a class"), lambda: self._roles(keep_codes=True)
            case Code.MARKS_KEPT:
                return tr("Count them as missing"), lambda: self._roles(keep_codes=False)
            case Code.UNEVEN_FIRST_ROWS:
                return tr("Test by folds"), lambda: document.change_validation(kind="folds")
            case Code.DOMINANT_FEATURE:
                return tr("Scale the features"), lambda: document.change_settings(scaling="minmax")
            case Code.RARE_CLASS | Code.LOPSIDED:
                return tr("Weigh classes by rarity"), self._balance
            case Code.MEASURED_CLASS:
                return tr("Predict it as a number"), lambda: document.change_roles(
                    document.roles.with_task(Task.NUMBER)
                )
            case Code.GRADED_CLASS:
                return tr("Cut into classes…"), actions.classes.trigger
            case Code.LOOKALIKE_CLASSES:
                return tr("Merge classes…"), actions.classes.trigger
            case Code.RELABELLED | Code.RENUMBERED | Code.LEFT_OUT_ROWS:
                return tr("List the edits…"), actions.edits.trigger
            case Code.MISSING_NUMBERS | Code.MISSING_CATEGORIES | Code.ROWS_WITHOUT_PICTURE:
                return tr("List the rows with missing cells"), lambda: self.list_rows(Filter.MISSING)
            case Code.ROWS_TO_PREDICT:
                return tr("See their predictions"), lambda: self.list_rows(Filter.NEW)
            case Code.UNLABELLED_ROWS:
                return tr("Start labelling"), actions.label_rows.trigger
            case Code.PICKED_SETTINGS | Code.PICKED_K | Code.PICKED_COST | Code.PICKED_FEATURES:
                return tr("Get a fair estimate from Compare"), lambda: self._display.change(page="compare")
            case Code.MISSING_CODE | Code.MISSING_CLASS:
                return tr("Treat {code} as missing", code=shortened(mark, 12)), lambda: document.declare_missing(mark)
            case Code.LOOKS_LIKE_PIXELS:
                return tr("Show as pictures"), lambda: self._roles(grid=(values["width"], values["height"]))
            case Code.BAD_GRID:
                return tr("Stop showing as pictures"), lambda: self._roles(grid=None)
            case Code.CHOOSE_ENCODER:
                return tr("Use the photo model"), self.use_photo_model
            case Code.BY_PIXELS:
                return tr("Use the photo model"), lambda: self._roles(picture_encoder="photos")
            case Code.NOT_ENGLISH | Code.PERHAPS_NOT_ENGLISH:
                title = tr("Keep words") if document.roles.text_encoder == "words" else tr("Use words")
                return title, lambda: self._roles(text_encoder="words")
            case Code.MODEL_ABSENT | Code.MODEL_DAMAGED:
                return tr("Download it"), lambda: self._download(str(values["encoder"]))
            case Code.MODEL_UNREACHABLE | Code.MODEL_ARRIVED_DAMAGED | Code.CACHE_UNWRITABLE:
                return tr("Choose a folder…"), actions.model_folder.trigger
            case Code.CONFLICT | Code.MORE_CONFLICTS:
                return tr("Choose…"), actions.conflicts.trigger
            case Code.WITHHELD | Code.LEFT_OUT_WITHHELD:
                return tr("Choose the table…"), actions.replace_data.trigger
            case code if code in ABOUT_READING:
                return tr("Read it another way…"), actions.reread.trigger
            case Code.SUMMARY_ROWS if origin:
                return tr("Keep them"), lambda: document.reload(origin, keep_totals=True)
            case Code.GIVEAWAY if at is not None:
                return tr("Leave it out"), lambda: document.change_roles(document.roles.with_use([at], False))
            case Code.PERHAPS_SUBJECTS if at is not None:
                return tr("Group by it"), lambda: self._roles(group=at, group_guessed=False)
            case Code.CODES_KEPT_APART if at is not None:
                return tr("Read it as numbers"), lambda: self._use_as(at, Kind.NUMBER)
            case Code.FREE_TEXT if at is not None:
                return tr("Use it as text"), lambda: self._use_as(at, Kind.TEXT)
        return None

    def list_rows(self, wanted: Filter) -> None:
        self._session.analyses.ask(Query(wanted))
        self._display.change(page="table")
        self.rows_listed.emit()

    def use_photo_model(self) -> None:
        """The question named the model and its size, so this click agrees to a download too."""
        download_if(lambda model: model.encoder == "photos")
        self._roles(picture_encoder="photos")

    def use_pixels(self) -> None:
        self._roles(picture_encoder="pixels")

    def _balance(self) -> None:
        """A few votes cannot tell a small share from none, so costs need a larger k to act."""
        settings, rows = self._document.settings, len(self._document.dataset.labelled)
        self._document.change_settings(balanced=True, costs=(), k=max(settings.k, min(15, rows // 10)))

    def _roles(self, **changes: Any) -> None:
        self._document.change_roles(replace(self._document.roles, **changes))

    def _use_as(self, at: int, kind: Kind) -> None:
        self._document.change_roles(self._document.roles.with_kind(at, kind).with_use([at], True))

    def _download(self, encoder: str) -> None:
        download_if(lambda model: model.encoder == encoder)
        self._session.try_again()
