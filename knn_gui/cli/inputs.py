"""From flags to a project."""

from argparse import Namespace
from dataclasses import fields, replace

from knn_gui.data.dataset import build_dataset
from knn_gui.data.matching import match_columns
from knn_gui.data.reader import read_table
from knn_gui.data.roles import Roles, guess_roles
from knn_gui.data.table import GUESS, Kind, Reading, Table
from knn_gui.learning.settings import Protocol, Settings
from knn_gui.messages import Code, Refusal
from knn_gui.project import Project, is_project, load_project
from knn_gui.work import Work


def reading_of(arguments: Namespace) -> Reading:
    return Reading(**{field.name: getattr(arguments, field.name) for field in fields(Reading)})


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
            _roles(arguments, saved.dataset.table, saved.dataset.roles),
            saved.dataset.second,
        )
        project = replace(
            saved, settings=replace(saved.settings, **changes), protocol=_protocol(arguments, saved.protocol)
        )
    else:
        table = read_table(arguments.file, reading_of(arguments), work)
        roles, second, project = _roles(arguments, table, None), None, None
    if getattr(arguments, "test", None):
        second = match_columns(table, roles, read_table(arguments.test, GUESS, work))
    dataset = build_dataset(table, roles, second, work)
    return replace(project, dataset=dataset) if project else Project(dataset, settings, protocol)


def _roles(arguments: Namespace, table: Table, saved: Roles | None) -> Roles:
    def columns(lists: list[str]) -> list[int]:
        names = [name for text in lists for name in ([text] if text in table.names else text.split(","))]
        return [table.find(name) for name in names if name.strip()]

    label, ignored = None if arguments.label is None else table.find(arguments.label), columns(arguments.ignore)
    roles = saved or guess_roles(table, label, ignored)
    roles = roles if label is None else roles.with_label(label)
    roles = roles.with_use(columns(arguments.use), True).with_use(ignored, False)
    for kind in Kind:
        for column in columns(getattr(arguments, f"as_{kind}")):
            roles = roles.with_kind(column, kind)
    return replace(roles, keep_case=roles.keep_case or arguments.keep_case)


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
