"""What each subcommand does. Each returns its report as JSON-ready values."""

import json
import sys
from argparse import Namespace
from dataclasses import replace

from knn_gui.cli import text
from knn_gui.cli.data_flags import reading_of
from knn_gui.cli.inputs import open_input
from knn_gui.cli.meter import Meter
from knn_gui.cli.reports import Report, lmnn_details, overview, prediction_rows
from knn_gui.data.dataset import build_dataset
from knn_gui.data.export import write_sheet
from knn_gui.data.matching import match_columns
from knn_gui.data.reader import read_table
from knn_gui.learning.compare.ranking import rank
from knn_gui.learning.compare.trials import Plan
from knn_gui.learning.evaluation import run_test
from knn_gui.learning.lmnn.store import Key
from knn_gui.learning.lmnn.training import finish, learn_folds, learn_rows, suggested_sample, training_notices
from knn_gui.learning.model import Model, check_k
from knn_gui.learning.prediction import predict, prediction_sheet
from knn_gui.learning.splits import make_splits
from knn_gui.messages import Code, Message, Refusal
from knn_gui.pool import pooled, use_one_blas_thread
from knn_gui.project import Project, is_project, load_project, save_project
from knn_gui.work import Work


def run(arguments: Namespace) -> None:
    command, describe = {
        "evaluate": (evaluate, text.evaluation),
        "train": (train, text.training),
        "predict": (classify, text.predictions),
        "compare": (compare, text.comparison),
    }[arguments.command]
    use_one_blas_thread()
    meter = Meter()
    with pooled(meter.show) as work:
        try:
            report = command(arguments, work)
        finally:
            meter.end()
    print(json.dumps(report) if arguments.json else describe(report))


def evaluate(arguments: Namespace, work: Work) -> Report:
    project = open_input(arguments, work.between(0, 0.1))
    dataset, settings, protocol = project.dataset, project.settings, project.protocol
    splits = make_splits(dataset, protocol)
    check_k(settings.k, min(split.voters for split in splits), 1)
    notices: list[Message] = []
    metrics = None
    if settings.learned:
        metrics = project.store.for_test(dataset.roles, settings, protocol)
        if metrics is None:
            notices += _warn_if_slow(project)
            metrics = tuple(learn_folds(dataset, splits, settings, work.between(0.1, 0.9)))
        notices += training_notices(dataset, settings, list(metrics))
    tested = run_test(dataset, settings, protocol, metrics, work=work.between(0.9 if metrics else 0.1, 1))
    score = tested.score(settings)
    report = overview(project, [*notices, *tested.notices], work) | {
        "test": protocol.title(),
        "tested": score.count,
        "errors": score.errors,
        "interval": score.interval,
        "interval_is_approximate": protocol.kind in ("folds", "loo"),
        "largest_class_errors": tested.largest_class_errors,
        "confusion": score.confusion.tolist(),
    }
    if settings.learned:
        baseline = run_test(dataset, settings.euclidean(), protocol, work=work.aside())
        report["euclidean_errors"] = baseline.score(settings).errors
    if arguments.json:
        report["predictions"] = prediction_rows(dataset, tested.rows, tested.neighbors, score.votes, settings.unit)
    return report


def train(arguments: Namespace, work: Work) -> Report:
    if arguments.output and not is_project(arguments.output):
        same = arguments.output.resolve() == arguments.file.resolve()
        raise Refusal((Code.OVERWRITES_INPUT if same else Code.PROJECT_TYPE)(file=arguments.output.name))
    project = open_input(arguments, work.between(0, 0.1))
    dataset, settings = project.dataset, project.settings
    check_k(settings.k, len(dataset.labelled), 1)
    notices: list[Message] = []
    details = {}
    if settings.learned:
        learned = project.store.for_all_rows(dataset.roles, settings)
        if learned is None or not learned.finished:
            notices += _warn_if_slow(project)
            learned = finish(learn_rows(dataset, dataset.labelled, settings, work.between(0.1, 1), measure_before=True))
            project = replace(project, store=project.store.adding(Key.of(dataset.roles, settings), (learned,)))
        notices += training_notices(dataset, settings, [learned])
        details["lmnn"] = lmnn_details(project, learned)
    report = overview(project, notices, work) | details
    if arguments.output:
        save_project(project, arguments.output, work)
        report["output"] = str(arguments.output)
    return report


def classify(arguments: Namespace, work: Work) -> Report:
    project = load_project(arguments.project, work.aside())
    first, roles, settings = project.dataset.table, project.dataset.roles, project.settings
    table = read_table(arguments.file, reading_of(arguments), work.between(0, 0.2))
    dataset = build_dataset(first, roles, match_columns(first, roles, table), work.aside())
    learned = project.store.for_all_rows(roles, settings) if settings.learned else None
    prediction = predict(
        Model(dataset, dataset.labelled, settings, learned, work), dataset.new_rows, settings, work.between(0.2, 0.8)
    )
    notices = [notice for notice in dataset.notices if notice.code in (Code.IN_FILE, Code.BY_POSITION)]
    if learned and not learned.finished:
        notices.append(Code.OPEN_GAP(gap=learned.last.gap))
    notices += prediction.notices()
    report: Report = {"notices": list(map(str, notices)), "classified": len(table)}
    if arguments.output:
        write_sheet(
            arguments.output, prediction_sheet(prediction), [arguments.file, arguments.project], work.between(0.8, 1)
        )
        report["output"] = str(arguments.output)
    if arguments.json or not arguments.output:
        rows = prediction_rows(dataset, prediction.rows, prediction.neighbors, prediction.votes, settings.unit)
        report["predictions"] = [row | {"far": far} for row, far in zip(rows, prediction.far.tolist(), strict=True)]
    return report


def compare(arguments: Namespace, work: Work) -> Report:
    project = open_input(arguments, work.aside())
    plan = Plan(project.dataset, project.protocol.seed)
    ranking = rank(plan, [trial for batch in plan.trials(work) for trial in batch], arguments.balanced)
    notices = [Code.LOPSIDED()] if ranking.lopsided and not ranking.balanced else []
    if ranking.duel is None:
        notices.append(Code.NO_TARGETS())
    report = overview(project, notices, work)
    del report["model"]
    return report | {
        "measure": "balanced error" if ranking.balanced else "error",
        "repeats": ranking.repeats,
        "lmnn_verdict": ranking.duel.verdict if ranking.duel else "unclear",
        "verdict": ranking.duel.sentence() if ranking.duel else "",
        "recommended": ranking.recommended.settings.flags(),
        "recommended_error": ranking.recommended.error,
        "fair_error": ranking.fair_error,
        "ranking": [
            {
                "flags": entry.settings.flags(),
                "error": entry.error,
                "interval": entry.interval,
                "like_best": entry.like_best,
            }
            for entry in ranking.entries
        ],
        "suspect_rows": [suspect.row + 1 for suspect in ranking.suspects],
    }


def _warn_if_slow(project: Project) -> list[Message]:
    sample = suggested_sample(project.dataset, project.settings)
    if sample is None:
        return []
    notice = Code.SLOW_TRAINING(rows=len(project.dataset.labelled), sample=sample)
    print(f"\r{notice} Use --sample {sample}.", file=sys.stderr)
    return [notice]
