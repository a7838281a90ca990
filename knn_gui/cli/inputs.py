"""From flags to a project, and to the pretrained model that it may need."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from knn_gui.cli.data_flags import add_reading, add_roles, focus_of_flags, reading_of, roles_of
from knn_gui.cli.model_flags import OWN_SECOND_FILE, promise_of, settings_of, validation_of
from knn_gui.data.building import never
from knn_gui.data.edits.reloading import as_asked
from knn_gui.data.matching import match_columns
from knn_gui.data.media.pretrained import MODELS, Pretrained, download_if, models_in, use_folder
from knn_gui.data.table import Reading, Table
from knn_gui.learning.costs import suited
from knn_gui.learning.scoring.promise import check_promise
from knn_gui.learning.scoring.subjects import build_with_subject
from knn_gui.learning.settings import Settings, Validation
from knn_gui.messages import Code, Refusal
from knn_gui.project.archive import is_project, load_project
from knn_gui.project.contents import Project
from knn_gui.project.revising import on_table, with_photo_model, with_roles
from knn_gui.project.sources import SourceFile
from knn_gui.reading.reader import read_table
from knn_gui.work import Work

Preparation = Callable[[Table], Table]


def add_input(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a table, pictures or a .knn project")
    parser.add_argument("--data", type=Path, metavar="FILE", help="run a project's settings on this table instead")
    add_reading(parser)
    add_roles(parser)
    add_model_source(parser)


def open_input(
    arguments: Namespace, work: Work, loaded: Project | None = None, prepare: Preparation | None = None
) -> Project:
    """A project's own roles and settings are the defaults for it, and flags change them. It may be `loaded` already.

    `prepare` may give a table that is no project's a blank column to predict.
    """
    use_model_source(arguments)
    if arguments.data and not is_project(arguments.file):
        raise Refusal(Code.PROJECT_TYPE(file=arguments.file.name))
    saved = _saved_project(arguments, loaded, work) if is_project(arguments.file) else None
    settings = settings_of(arguments, saved.settings if saved else Settings())
    validation = validation_of(arguments, saved.validation if saved else Validation())
    check_promise(promise := promise_of(arguments, saved.promise if saved else None))
    table = saved.dataset.table if saved else read_table(arguments.file, reading_of(arguments), work)
    table = prepare(table) if prepare and not saved and arguments.label is None else table
    roles = roles_of(arguments, table, saved.dataset.roles if saved else None)
    second = saved.dataset.second if saved else None
    if (path := getattr(arguments, "test", None) or getattr(arguments, "to", None)) not in (None, OWN_SECOND_FILE):
        second = match_columns(table, roles, read_table(path, Reading(), work, table))
    if saved and (roles, second) == (saved.dataset.roles, saved.dataset.second):
        dataset = saved.dataset
    else:
        dataset = build_with_subject(table, roles, second, work, saved.dataset.excuses if saved else never)
    if dataset.number:  # What a project held about its classes goes with them.
        settings, promise = suited(settings, dataset), None
    else:
        settings = replace(settings, adjust=True)
    project = replace(saved or Project(dataset), dataset=dataset, promise=None)
    if arguments.only:
        project = with_roles(project, replace(dataset.roles, only=focus_of_flags(arguments, dataset)), dataset, work)
    return replace(with_photo_model(project, work), settings=settings, validation=validation, promise=promise)


def _saved_project(arguments: Namespace, loaded: Project | None, work: Work) -> Project:
    given = {name: value for name, value in vars(reading_of(arguments)).items() if value is not None}
    if given and not arguments.data:
        raise Refusal(Code.PROJECT_IS_READ(flags=[f"--{name.replace('_', '-')}" for name in given]))
    project = loaded or load_project(arguments.file, work)
    if not arguments.data:
        return project
    reading = replace(as_asked(project.dataset.table), **given)
    source = SourceFile.of(arguments.data)
    return on_table(project, read_table(arguments.data, reading, work), source, work)


def add_model_source(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the model of the encoder photos or meaning").add_argument
    add("--download", action="store_true", help="download it if it is needed and not here; --encoder implies this")
    add("--model-folder", type=Path, metavar="DIR", help="your own copy of it")


def use_model_source(arguments: Namespace) -> None:
    named = [name for name in getattr(arguments, "encoder", []) if name in MODELS]
    download_if(lambda model: arguments.download or model.encoder in named or _agrees(model))
    if folder := arguments.model_folder:
        for encoder in models_in(folder) or named or list(MODELS):
            use_folder(encoder, folder)


def _agrees(model: Pretrained) -> bool:
    """Only someone at a terminal is asked."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    needs = f"The encoder {model.encoder} needs {model.repository} ({model.megabytes} MB, {model.license})."
    print(f"\r{needs} Download it from Hugging Face? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
