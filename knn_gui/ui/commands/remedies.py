"""The one click that a notice or a refusal offers."""

from dataclasses import replace
from typing import Any

from knn_gui.data.media.pretrained import download_if
from knn_gui.data.table import Kind
from knn_gui.language import tr
from knn_gui.learning.caveats.score import ABOUT_COPIES
from knn_gui.messages import Code, MediaCode, Message, ModelCode, Wording
from knn_gui.session import Session
from knn_gui.session.results.listing import Filter, Query
from knn_gui.ui.commands.actions import Actions
from knn_gui.ui.common.banner import Remedy
from knn_gui.ui.common.words import shortened
from knn_gui.ui.scatter.display import Display


class Remedies:
    def __init__(self, session: Session, actions: Actions, display: Display) -> None:
        self._session, self._document, self._actions, self._display = session, session.document, actions, display

    def of(self, message: Message) -> Remedy | None:
        document, actions, values = self._document, self._actions, message.values
        if not document.is_open:
            return None
        names = document.dataset.table.names
        at = names.index(str(values["column"])) if values.get("column") in names else None
        table: list[tuple[tuple[Wording, ...], Remedy]] = [
            (
                ABOUT_COPIES,
                (tr("Keep copies from voting"), lambda: document.change_validation(copies_together=True)),
            ),
            (
                (ModelCode.HAS_SEEN_ROWS, Code.UNEVEN_FIRST_ROWS),
                (tr("Test by folds"), lambda: document.change_validation(kind="folds")),
            ),
            ((Code.DOMINANT_FEATURE,), (tr("Scale the features"), lambda: document.change_settings(scaling="minmax"))),
            ((ModelCode.RARE_CLASS, Code.LOPSIDED), (tr("Weigh classes by rarity"), self._balance)),
            ((Code.MEASURED_CLASS, ModelCode.GRADED_CLASS), (tr("Cut into classes…"), actions.classes.trigger)),
            ((ModelCode.RELABELLED, ModelCode.LEFT_OUT_ROWS), (tr("List the edits…"), actions.edits.trigger)),
            ((Code.UNLABELLED_ROWS,), (tr("Label them"), actions.review_unlabelled.trigger)),
            (
                (ModelCode.PICKED_SETTINGS, ModelCode.PICKED_K, ModelCode.PICKED_COST, ModelCode.PICKED_FEATURES),
                (tr("See Compare's fair estimate"), lambda: self._display.change(page="compare")),
            ),
            (
                (Code.MISSING_CODE, Code.MISSING_CLASS),
                (
                    tr("Treat {code} as missing", code=shortened(str(values.get("code")), 12)),
                    lambda: document.declare_missing(str(values["code"])),
                ),
            ),
            (
                (MediaCode.LOOKS_LIKE_PIXELS,),
                (tr("Show as pictures"), lambda: self._roles(grid=(values["width"], values["height"]))),
            ),
            ((MediaCode.BAD_GRID,), (tr("Stop showing as pictures"), lambda: self._roles(grid=None))),
            (
                (MediaCode.PIXELS_SUIT_LITTLE,),
                (tr("Use the encoder for photos"), lambda: self._roles(picture_encoder="photos")),
            ),
            ((MediaCode.ENGLISH_ONLY,), (tr("Use words"), lambda: self._roles(text_encoder="words"))),
            (
                (MediaCode.MODEL_ABSENT, MediaCode.MODEL_DAMAGED),
                (tr("Download it"), lambda: self._download(str(values["encoder"]))),
            ),
            ((ModelCode.CONFLICT, ModelCode.MORE_CONFLICTS), (tr("Choose…"), actions.conflicts.trigger)),
            ((Code.WITHHELD, Code.LEFT_OUT_WITHHELD), (tr("Choose the table…"), actions.replace_data.trigger)),
            (
                (MediaCode.MODEL_UNREACHABLE, MediaCode.MODEL_ARRIVED_DAMAGED, MediaCode.CACHE_UNWRITABLE),
                (tr("Choose a folder…"), actions.model_folder.trigger),
            ),
            (
                (
                    Code.UNSURE_HEADER,
                    Code.UNSURE_NO_HEADER,
                    Code.UNSURE_DELIMITER,
                    Code.UNSURE_DECIMAL,
                    Code.GUESSED_ENCODING,
                    Code.OTHER_SHEETS,
                ),
                (tr("Read it another way…"), actions.reread.trigger),
            ),
        ]
        if origin := document.origin:
            table.append(((Code.SUMMARY_ROWS,), (tr("Keep them"), lambda: document.reload(origin, keep_totals=True))))
        if at is not None:
            table += [
                (
                    (Code.GIVEAWAY,),
                    (tr("Leave it out"), lambda: document.change_roles(document.roles.with_use([at], False))),
                ),
                ((ModelCode.REPEATED_SUBJECTS,), (tr("Group by it"), lambda: self._roles(group=at))),
                ((Code.MERGING_CODES,), (tr("Read it as categories"), lambda: self._use_as(at, Kind.CATEGORY))),
                ((MediaCode.FREE_TEXT,), (tr("Use it as text"), lambda: self._use_as(at, Kind.TEXT))),
            ]
        return next((remedy for codes, remedy in table if message.code in codes), None)

    def list_rows(self, wanted: Filter) -> None:
        self._session.analyses.ask(Query(wanted))
        self._display.change(page="table")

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
