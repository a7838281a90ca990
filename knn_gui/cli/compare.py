"""knn-gui compare"""

from argparse import ArgumentParser, Namespace

from knn_gui.cli.inputs import add_input, open_input
from knn_gui.cli.model_flags import add_costs, add_dealing
from knn_gui.cli.reports import Report, overview, overview_lines, table_lines, with_notices
from knn_gui.data.roles import Task
from knn_gui.learning.caveats.copies import copy_notices
from knn_gui.learning.experiment import model_flags
from knn_gui.learning.metrics import LEARNERS
from knn_gui.learning.scoring.compare.ranking import rank
from knn_gui.learning.scoring.loss import Loss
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
    plan = project.plan(work)
    ranking = rank(plan, [trial for batch in plan.trials(work) for trial in batch], arguments.balanced)
    notices = project.notices(None, work.aside())
    notices += copy_notices(project.dataset, project.validation.copies_together, work)
    if ranking.lopsided and not ranking.balanced:
        notices.append(Code.LOPSIDED())
    learners = {duel.learner: {"verdict": duel.verdict, "sentence": duel.sentence()} for duel in ranking.duels}
    notices += [Code.TOO_FEW_TO_LEARN(learner=each.title) for name, each in LEARNERS.items() if name not in learners]
    lmnn = learners.get("lmnn", {"verdict": "unclear", "sentence": ""})
    report = overview(project, notices)
    del report["model"]
    return report | {
        "measure": "balanced error" if ranking.balanced else ranking.loss.value,
        "repeats": ranking.repeats,
        "lmnn_verdict": lmnn["verdict"],
        "verdict": lmnn["sentence"],
        "learners": learners,
        "recommended": model_flags(project.dataset, ranking.recommended.settings),
        "why_not_first": ranking.why_not_first(),
        "recommended_error": ranking.recommended.error,
        "recommended_cost": ranking.recommended.cost,
        "fair_error": ranking.fair_error,
        "fair_cost": ranking.fair_cost,
        "dropped": ranking.dropped,
        "ranking": [
            {
                "flags": model_flags(project.dataset, entry.settings),
                "error": entry.error,
                "cost": entry.cost,
                "interval": entry.interval,
                "like_best": entry.like_best,
            }
            for entry in ranking.entries
        ],
        "suspect_rows": [doubt.row + 1 for doubt in ranking.doubts],
    }


def describe(report: Report) -> str:
    measure, by_cost = report["measure"], report["measure"] == Loss.COST.value
    plain = Loss.MISS if report["task"] == Task.NUMBER else Loss.WRONG
    fair = Loss.COST.figure(report["fair_cost"]) if by_cost else plain.figure(report["fair_error"])
    table = [["settings", *([measure, "error"] if by_cost else [measure]), "95% interval", "like the best"]]
    for entry in report["ranking"][:MOST_RANKED]:
        losses = [*([Loss.COST.figure(entry["cost"])] if by_cost else []), plain.figure(entry["error"])]
        interval = " to ".join(map(plain.figure, entry["interval"]))
        table.append([" ".join(entry["flags"]), *losses, interval, "yes" if entry["like_best"] else ""])
    lines = [
        *overview_lines(report),
        "",
        f"Recommended: {' '.join(report['recommended'])}",
        f"Fair estimate for new rows, from nested folds: {fair} {measure}. This is the figure to quote.",
        *filter(None, [report["why_not_first"]]),
        "",
        *(learner["sentence"] for learner in report["learners"].values()),
        "",
        f"The best of {len(report['ranking']) + report['dropped']} settings, by {report['repeats']} x 5 folds:",
        *table_lines(table),
    ]
    if suspects := report["suspect_rows"]:
        more = " ..." if len(suspects) > 20 else ""
        lines.append(f"Possibly mislabelled rows: {', '.join(map(str, suspects[:20]))}{more}")
    return with_notices(lines, report)
