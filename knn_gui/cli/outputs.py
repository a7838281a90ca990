"""What -o writes. It replaces only a file that the same command could have written, unless --overwrite is given."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from knn_gui.export.columns import ExportColumn, Offer, check_titles
from knn_gui.export.description import model_facts
from knn_gui.export.results import answer_sheet
from knn_gui.export.sheets import is_own_workbook, write_sheet
from knn_gui.files import check_not_input
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.messages import Code, Refusal
from knn_gui.project.archive import Maker, ProjectFile, open_project
from knn_gui.project.contents import Project
from knn_gui.work import Work


def add_output(parser: ArgumentParser, metavar: str, purpose: str) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar=metavar, help=purpose)
    parser.add_argument("--overwrite", action="store_true", help="even if that file holds other work")


def check_sheet_output(arguments: Namespace, project: Project) -> None:
    """Called before the long work, to refuse early, and again before writing."""
    path = arguments.output
    if path is None:
        return
    named = [getattr(arguments, name, None) for name in ("project", "file", "data")]
    check_not_input(path, [*filter(None, named), *project.input_paths()])
    if any(source and source.is_found_at(path) for source in (project.source, project.second_source)):
        raise Refusal(Code.OVERWRITES_INPUT(file=path.name))
    if path.suffix.lower() == ".xlsx" and path.is_file() and not (arguments.overwrite or is_own_workbook(path)):
        raise Refusal(Code.OTHERS_WORKBOOK(file=path.name))


def replaceable_project(path: Path, new: Project, work: Work) -> str:
    """The digest of the project that `new` may replace at the path, which is empty if there is none."""
    if not path.is_file() or not path.stat().st_size:
        return ""
    try:
        old = open_project(path, work)
    except Refusal as refusal:
        raise Refusal(Code.OTHERS_PROJECT(file=path.name)) from refusal
    if old.made_by is not Maker.TRAIN and not _is_same_training(old, new):
        raise Refusal(Code.OTHERS_PROJECT(file=path.name))
    return old.digest


def _is_same_training(file: ProjectFile, new: Project) -> bool:
    """The earlier formats do not say who wrote them. Such a project counts as train's if it holds no other work."""
    old = file.project
    added = old.dataset.table.edits or old.dataset.second or old.notes or old.comparison or len(old.store.entries) > 1
    # Its migration spelled out two things that the same command leaves to the defaults.
    roles = new.dataset.roles
    roles = replace(roles, keep_codes=old.dataset.roles.keep_codes, picture_encoder=roles.picture_encoder or "pixels")
    same_choices = old.dataset.roles == roles and old.settings == new.settings
    same_test = old.validation == new.validation and old.dataset.table.name == new.dataset.table.name
    return file.made_by is None and same_choices and same_test and not added


def add_export(parser: ArgumentParser) -> None:
    add_output(parser, "OUT", "write the rows to a .csv or .xlsx file")
    parser.add_argument("--shares", action="store_true", help="with a column for each class's share of the vote")
    purpose = "only these columns, in this order; NAME=NEW renames one, as in id,predicted=Survived; or all"
    parser.add_argument("--columns", metavar="COL,COL", help=purpose)


def chosen_columns(arguments: Namespace, offer: Offer, remembered: Sequence[ExportColumn] = ()) -> list[ExportColumn]:
    words = arguments.columns
    if arguments.shares:
        offer.dataset.check_classes("--shares")
    if arguments.output is None:
        if words is not None:
            raise Refusal(Code.COLUMNS_NEED_OUTPUT())
        return []
    if words == "all" or (words is None and not remembered):
        return offer.usual(arguments.shares)
    if words is None and (lacking := offer.lacking(remembered)):
        raise Refusal(Code.EXPORT_LACKS(column=lacking[0][1], file=offer.table.name))
    columns = offer.fitted(remembered) if words is None else offer.named(words)
    if arguments.shares:
        columns += [column for column in offer.shares() if column[0] not in dict(columns)]
    check_titles(columns)
    return columns


def export(
    arguments: Namespace,
    project: Project,
    answers: RowAnswers,
    offer: Offer,
    columns: Sequence[ExportColumn],
    work: Work,
) -> str:
    check_sheet_output(arguments, project)
    write_sheet(arguments.output, answer_sheet(answers, offer, columns, model_facts(project)), work=work)
    return str(arguments.output)
