"""The flags of the model and of its test. A learner's own come from the table of learners."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import replace
from pathlib import Path

from knn_gui.learning.experiment import Experiment
from knn_gui.learning.metrics import LEARNERS, METRICS, all_options
from knn_gui.learning.settings import ALL_WEIGHTS, SCALINGS, Settings, Validation, flag_name
from knn_gui.messages import Code, Message, Refusal

ALL = sys.maxsize  # stands for "all" or "none" until the flags are applied, since None means "not given"
OWN_SECOND_FILE = Path()
_COMMON = ("k", "metric", "p", "weights", "scaling", "strength", "dims", "sample")


def add_model(parser: ArgumentParser, about_k: str = "how many neighbors vote (default: 3)") -> None:
    add = parser.add_argument_group("model").add_argument
    add("-k", type=int, help=about_k)
    add("--metric", type=str.lower, choices=METRICS, help="(default: euclidean)")
    add("-p", type=float, help="the order of the Minkowski metric, 1 or more (default: 2); it implies that metric")
    add("--weights", type=str.lower, choices=ALL_WEIGHTS, help="(default: uniform)")
    add("--scaling", type=str.lower, choices=SCALINGS, help="(default: minmax)")
    purpose = "for a number: correct each neighbor's for how it differs from the row (default: yes)"
    add("--adjust", action=BooleanOptionalAction, help=purpose)
    add_costs(parser)
    add_promise(parser)
    add = parser.add_argument_group("learned metrics").add_argument
    for name, option in all_options().items():
        owners = ", ".join(learner.name for learner in LEARNERS.values() if option in learner.options)
        purpose = f"{owners}: {option.tip} (default: {option.default:g})".replace("%", "%%")
        add(flag_name(name), dest=name, type=int if option.whole else float, help=purpose)
    add("--strength", type=float, help="from 0, Euclidean, to 1, as learned (default: 1)")
    add("--dims", type=count, help="keep only this many directions of the learned space (default: all)")
    add("--sample", type=count, metavar="ROWS", help="learn from at most this many rows (default: all)")


def add_costs(parser: ArgumentParser) -> None:
    purpose = "what missing a row of a class costs (default: 1); or balanced, by rarity; or none"
    parser.add_argument("--cost", metavar="CLASS=N", action="append", help=purpose)


def add_promise(parser: ArgumentParser) -> None:
    purpose = "answer only where at least this share will be right, such as 0.95; or none"
    parser.add_argument("--sure", type=share, metavar="SHARE", help=purpose)


def add_test(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("test")
    add = group.add_mutually_exclusive_group().add_argument
    add("--folds", type=int, help="stratified cross-validation (default: 5)")
    add("--holdout", type=float, metavar="SHARE", help="test on this share of the rows")
    add("--loo", action="store_true", help="leave one row out at a time")
    purpose = "test on a second file; with no name, on the project's own"
    add("--test", type=Path, nargs="?", const=OWN_SECOND_FILE, metavar="FILE", help=purpose)
    group.add_argument("--first", action="store_true", help="hold out the first rows, not random ones")
    add_dealing(parser)


def add_dealing(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, help="for the folds or the hold-out (default: 0)")
    purpose = "test a row together with its copies and near copies (default: if chance does not explain them)"
    parser.add_argument("--copies-together", action=BooleanOptionalAction, help=purpose)


def count(text: str) -> int:
    return ALL if text.lower() == "all" else int(text)


def share(text: str) -> float:
    if text.lower() == "none":
        return ALL
    return round(float(text[:-1]) / 100, 12) if text.endswith("%") else float(text)


def promise_of(arguments: Namespace, saved: float | None) -> float | None:
    given = getattr(arguments, "sure", None)
    return saved if given is None else None if given == ALL else float(given)


def settings_of(arguments: Namespace, settings: Settings) -> Settings:
    """`settings` with whatever the flags change."""
    changes = {name: None if value == ALL else value for name, value in _given(arguments).items()}
    if getattr(arguments, "adjust", None) is not None:
        changes["adjust"] = arguments.adjust
    if "p" in changes:
        changes.setdefault("metric", "minkowski")
    if texts := getattr(arguments, "cost", None):
        changes["costs"] = tuple(dict(_cost(text) for text in texts if text not in ("balanced", "none")).items())
        changes["balanced"] = "balanced" in texts
    return settings.changed(**changes)


def idle_flags(arguments: Namespace, experiment: Experiment) -> list[Message]:
    """A notice for each flag that does nothing under the chosen metric or task."""
    notices, settings = [], experiment.settings
    if arguments.adjust is not None and not experiment.dataset.number:
        notices.append(Code.NOT_FOR_CLASSES(flag="--adjust" if arguments.adjust else "--no-adjust"))
    for name in _given(arguments):
        if name not in settings.applicable():
            needed = next(metric for metric in METRICS if name in Settings(metric=metric).applicable())
            notices.append(Code.NO_EFFECT(flag=flag_name(name), metric=settings.metric, needed=needed))
    return notices


def validation_of(arguments: Namespace, validation: Validation) -> Validation:
    flags = vars(arguments)
    given = {name: flags[name] for name in ("seed", "copies_together") if flags.get(name) is not None}
    validation = replace(validation, **given)
    if flags.get("first") and (flags["folds"] is not None or flags["loo"] or flags["test"]):
        raise Refusal(Code.FIRST_NEEDS_HOLDOUT())
    if flags.get("folds") is not None:
        return replace(validation, kind="folds", folds=arguments.folds)
    if flags.get("holdout") is not None or flags.get("first"):
        share = validation.share if arguments.holdout is None else arguments.holdout
        return replace(validation, kind="first" if arguments.first else "holdout", share=share)
    if flags.get("loo") or flags.get("test"):
        return replace(validation, kind="loo" if arguments.loo else "file")
    return validation


def _given(arguments: Namespace) -> dict[str, object]:
    values = {name: getattr(arguments, name, None) for name in (*_COMMON, *all_options())}
    return {name: value for name, value in values.items() if value is not None}


def _cost(text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    try:
        if name.strip():
            return name.strip(), float(number)
    except ValueError:
        pass
    raise Refusal(Code.BAD_COST(text=text))
