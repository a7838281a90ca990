"""The flags that say how to read a file and what its columns are for."""

import math
import re
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields, replace

from knn_gui.cli.model_flags import ALL
from knn_gui.data.dataset import Dataset
from knn_gui.data.guessing import guess_roles, using
from knn_gui.data.media.content import PICTURE_ENCODERS, TEXT_ENCODERS
from knn_gui.data.roles import Roles, Task
from knn_gui.data.table import Kind, Reading, Table
from knn_gui.learning.costs import find_class
from knn_gui.messages import Code, Refusal


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("how to read FILE (default: guess)").add_argument
    add("--header", action=BooleanOptionalAction, help="whether the first row holds names")
    add("--sheet", help="a workbook's sheet, by name or number")
    add("--delimiter", help="one character, or tab, space, aligned or none")
    add("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    add("--encoding", help="such as utf-8, utf-16, gbk or cp1252")
    add("--missing", metavar="CODE,CODE", help="marks for a missing value; write --missing=-999")
    add("--transpose", action="store_true", default=None, help="the cases stand in columns")
    add("--keep-totals", action="store_true", default=None, help="keep rows such as Total below the data")


def add_roles(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("columns (COL is a name, else a number from 1)").add_argument
    add("--label", metavar="COL", help="the column to predict (default: guess)")
    purpose = "what it holds (default: auto; for a project, as it was saved)"
    add("--task", type=str.lower, choices=["auto", str(Task.CLASSES), str(Task.NUMBER)], help=purpose)
    lists = {"ignore": "leave these out as well", "use": "use these, though they would be left out"}
    for name, purpose in (lists | {f"as-{kind}": f"read each of these as a {kind}" for kind in Kind}).items():
        add(f"--{name}", metavar="COL,COL", action="append", default=[], help=purpose)
    add("--keep-case", action="store_true", help="keep names apart that differ only in letter case")
    add("--keep-codes", action="store_true", help="keep a far-out -999 as a number, and NA as a class or category")
    add("--group", metavar="COL", help="test the rows that share its value together; or none (default: a subject)")
    add("--name", metavar="COL", help="the column that names the rows, or none; train -o keeps names only with this")
    add(
        "--only", metavar="CLASS,CLASS", action="append", default=[], help="use the rows of these classes alone; or all"
    )
    add("--cut", metavar="N,N", help="cut the numbers of that column into classes here")
    add("--merge", metavar="CLASS=NAME", action="append", default=[], help="count a class under another name")
    add = parser.add_argument_group("pictures and text").add_argument
    add("--picture", metavar="WxH", help="the number columns are the pixels of a picture of this size")
    encoders = [*PICTURE_ENCODERS, *TEXT_ENCODERS]
    add(
        "--encoder",
        type=str.lower,
        choices=encoders,
        action="append",
        default=[],
        help="(default: pixels or photos, and words)",
    )
    add("--straighten", action="store_true", help="straighten slanted handwriting, with the encoder pixels")


def reading_of(arguments: Namespace) -> Reading:
    return Reading(**{field.name: getattr(arguments, field.name) for field in fields(Reading)})


def roles_of(arguments: Namespace, table: Table, saved: Roles | None) -> Roles:
    def columns(lists: list[str]) -> list[int]:
        names = [name for text in lists for name in ([text] if text in table.names else text.split(","))]
        return [table.find(name) for name in names if name.strip()]

    label, ignored = None if arguments.label is None else table.find(arguments.label), columns(arguments.ignore)
    if label is None and saved is None and table.ends_in_blank_column:
        label = len(table.columns) - 1
    group, name = (_column_or_none(given, table) for given in (arguments.group, arguments.name))
    roles = saved or guess_roles(
        table, label, [*ignored, *(at for at in (group, name) if at is not None and not table.columns[at].pictures)]
    )
    roles = roles if label is None else roles.with_label(label)
    roles = using(table, roles, columns(arguments.use)).with_use(ignored, False)
    for kind in Kind:
        for column in columns(getattr(arguments, f"as_{kind}")):
            roles = roles.with_kind(column, kind)
            if kind in (Kind.TEXT, Kind.PICTURE):
                roles = roles.with_use([column], True)
    if arguments.picture is not None:
        if not (size := re.fullmatch(r"([1-9]\d*)\s*[x×*]\s*([1-9]\d*)", arguments.picture, re.IGNORECASE)):
            raise Refusal(Code.GRID_FORMAT())
        roles = replace(roles, grid=(int(size[1]), int(size[2])))
    for encoder in arguments.encoder:
        roles = replace(roles, **{"text_encoder" if encoder in TEXT_ENCODERS else "picture_encoder": encoder})
    if arguments.group is not None:
        roles = roles.with_group(group)
    if arguments.name is not None:
        roles = roles.with_name(name)
    roles = _with_task(arguments, table, roles)
    if arguments.cut is not None:
        roles = replace(roles, cuts=_cuts(arguments.cut), merges=())
    if arguments.merge:
        roles = replace(
            roles, merges=tuple((old, new) for old, _, new in (text.rpartition("=") for text in arguments.merge))
        )
    return replace(
        roles,
        keep_case=roles.keep_case or arguments.keep_case,
        keep_codes=roles.keep_codes or arguments.keep_codes,
        straighten=roles.straighten or arguments.straighten,
    )


def _with_task(arguments: Namespace, table: Table, roles: Roles) -> Roles:
    """A flag that is only for classes asks for classes, unless a number was asked for, or saved."""
    flags = vars(arguments)
    resetting: tuple[object, ...] = None, [], ["none"], ["all"], ALL
    for_classes = [f"--{name}" for name in ("cut", "merge", "only", "cost", "sure") if flags.get(name) not in resetting]
    if flags.get("balanced"):
        for_classes.append("--balanced")
    is_number = arguments.task == Task.NUMBER if arguments.task else roles.task is Task.NUMBER and not arguments.cut
    if is_number and for_classes:
        raise Refusal(Code.NEEDS_CLASSES(what=for_classes[0], column=table.names[roles.label]))
    if is_number:
        return roles.with_task(Task.NUMBER)
    if for_classes or arguments.task == Task.CLASSES:
        return replace(roles, task=Task.CLASSES)
    return replace(roles, task=None) if arguments.task else roles


def focus_of_flags(arguments: Namespace, dataset: Dataset) -> tuple[str, ...]:
    """The classes that --only names, as the dataset spells them."""
    names = [name for text in arguments.only for name in ([text] if text in dataset.classes else text.split(","))]
    if names == ["all"] and "all" not in dataset.classes:
        return ()
    labels = {find_class(dataset, name) for name in names}
    if len(labels.intersection(dataset.labels[: len(dataset.table)].tolist())) < 2:
        raise Refusal(Code.ONLY_ONE())
    return tuple(dataset.classes[label] for label in sorted(labels))


def _column_or_none(given: str | None, table: Table) -> int | None:
    return None if given is None or (given.lower() == "none" and given not in table.names) else table.find(given)


def _cuts(text: str) -> tuple[float, ...]:
    try:
        cuts = sorted(map(float, text.split(",")))
    except ValueError as fault:
        raise Refusal(Code.BAD_CUTS()) from fault
    if len(set(cuts)) < len(cuts) or not all(map(math.isfinite, cuts)):
        raise Refusal(Code.BAD_CUTS())
    return tuple(cuts)
