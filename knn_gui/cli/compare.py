"""knn-gui compare"""

from argparse import ArgumentParser, Namespace

from knn_gui.cli.inputs import add_input, open_input
from knn_gui.cli.model_flags import add_costs, add_dealing
from knn_gui.cli.reports import Report, overview
from knn_gui.cli.text import overview_lines, table_lines, with_notices
from knn_gui.learning.compare.ranking import rank
from knn_gui.learning.compare.trials import Plan
from knn_gui.messages import Code
from knn_gui.work import Work

MOST_RANKED = 10


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    add_costs(parser)
    parser.add_argument("--balanced", action="store_true", help="rank by the mean of the classes' errors")
    add_dealing(parser)


def run(arguments: Namespace, work: Work) -> Report:
    project = open_input(arguments, work.aside())
    plan = Plan(project.dataset, project.protocol.seed)
    ranking = rank(plan, [trial for batch in plan.trials(work) for trial in batch], arguments.balanced)
    notices = [Code.LOPSIDED()] if ranking.lopsided and not ranking.balanced else []
    if ranking.duel is None:
        notices.append(Code.NO_TARGETS())
    report = overview(project, [*project.notices(None, work.aside()), *notices])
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


def describe(report: Report) -> str:
    rows = [
        [
            " ".join(entry["flags"]),
            f"{entry['error']:.1%}",
            "{:.1%} to {:.1%}".format(*entry["interval"]),
            "yes" * entry["like_best"],
        ]
        for entry in report["ranking"][:MOST_RANKED]
    ]
    lines = [
        *overview_lines(report),
        f"The best of {len(report['ranking'])} settings, by {report['repeats']} x 5-fold cross-validation:",
        "",
        *table_lines([["settings", report["measure"], "95% interval", "like the best"], *rows]),
        "",
        report["verdict"],
        f"Recommended: {' '.join(report['recommended'])}",
        f"Its score here, {report['recommended_error']:.1%}, was picked as one of the best and may flatter it.",
        f"Fair estimate for new rows, from nested folds: {report['fair_error']:.1%}.",
    ]
    if suspects := report["suspect_rows"]:
        lines.append(f"Possibly mislabelled rows: {', '.join(map(str, suspects[:20]))}{' ...' * (len(suspects) > 20)}")
    return with_notices(lines, report)
