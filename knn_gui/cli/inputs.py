"""From flags to a project."""

from argparse import Namespace
from dataclasses import fields, replace

from knn_gui.cli.data_flags import reading_of, roles_of
from knn_gui.data.dataset import build_dataset
from knn_gui.data.matching import match_columns
from knn_gui.data.reader import read_table
from knn_gui.data.table import GUESS
from knn_gui.learning.settings import Protocol, Settings
from knn_gui.messages import Code, Refusal
from knn_gui.project import Project, is_project, load_project
from knn_gui.work import Work


def open_input(arguments: Namespace, work: Work) -> Project:
    """A project's own roles and settings are the defaults for it, and flags change them."""
    given = {field.name: getattr(arguments, field.name, None) for field in fields(Settings)}
    changes = {name: value for name, value in given.items() if value is not None}
    settings, protocol = Settings(**changes), _protocol(arguments, Protocol())
    if is_project(arguments.file):
        if flags := [f"--{name}" for name, value in vars(reading_of(arguments)).items() if value is not None]:
            raise Refusal(Code.PROJECT_IS_READ(flags=flags))
        saved = load_project(arguments.file, work)
        table, roles, second = (
            saved.dataset.table,
            roles_of(arguments, saved.dataset.table, saved.dataset.roles),
            saved.dataset.second,
        )
        project = replace(
            saved, settings=replace(saved.settings, **changes), protocol=_protocol(arguments, saved.protocol)
        )
    else:
        table = read_table(arguments.file, reading_of(arguments), work)
        roles, second, project = roles_of(arguments, table, None), None, None
    if getattr(arguments, "test", None):
        second = match_columns(table, roles, read_table(arguments.test, GUESS, work))
    dataset = build_dataset(table, roles, second, work)
    return replace(project, dataset=dataset) if project else Project(dataset, settings, protocol)


def _protocol(arguments: Namespace, protocol: Protocol) -> Protocol:
    flags = vars(arguments)
    if flags.get("seed") is not None:
        protocol = replace(protocol, seed=arguments.seed)
    if flags.get("first") and (flags["folds"] is not None or flags["loo"] or flags["test"]):
        raise Refusal(Code.FIRST_NEEDS_HOLDOUT())
    if flags.get("folds") is not None:
        return replace(protocol, kind="folds", folds=arguments.folds)
    if flags.get("holdout") is not None or flags.get("first"):
        share = protocol.share if arguments.holdout is None else arguments.holdout
        return replace(protocol, kind="first" if arguments.first else "holdout", share=share)
    if flags.get("loo") or flags.get("test"):
        return replace(protocol, kind="loo" if arguments.loo else "file")
    return protocol
