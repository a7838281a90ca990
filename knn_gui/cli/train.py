"""knn-gui train"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from knn_gui.cli.inputs import add_input, open_input
from knn_gui.cli.model_flags import add_model, idle_flags
from knn_gui.cli.reports import Report, overview, warn_if_slow
from knn_gui.cli.text import overview_lines, with_notices
from knn_gui.learning.encoding import fit_encoder
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.lmnn.learned import Learned
from knn_gui.messages import Code, Refusal
from knn_gui.project import is_project, save_project
from knn_gui.work import Work


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    add_model(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="X.knn", help="save a project")


def run(arguments: Namespace, work: Work) -> Report:
    if arguments.output and not is_project(arguments.output):
        same = arguments.output.resolve() == arguments.file.resolve()
        raise Refusal((Code.OVERWRITES_INPUT if same else Code.PROJECT_TYPE)(file=arguments.output.name))
    project = open_input(arguments, work.between(0, 0.1))
    notices = idle_flags(arguments, project.settings)
    if project.settings.learned and not (project.metric and project.metric.finished):
        notices += warn_if_slow(project)
    project = project.trained(work.between(0.1, 1))
    report = overview(project, [*project.notices(None, work.aside()), *notices])
    if isinstance(metric := project.metric, Learned):
        report[project.settings.metric] = _linear_details(project, metric)
    if arguments.output:
        save_project(project, arguments.output, work)
        report["output"] = str(arguments.output)
    return report


def describe(report: Report) -> str:
    lines = overview_lines(report)
    if lmnn := report.get("lmnn"):
        figures = f"objective {lmnn['objective']:.6g}, proven lower bound {lmnn['lower_bound']:.6g}"
        lines.append(f"LMNN: {figures}, within {lmnn['gap']:.3%} of the optimum.")
    lines.append(f"Saved {report['output']}." if "output" in report else "Nothing was saved: add -o NAME.knn for that.")
    return with_notices(lines, report)


def _linear_details(experiment: Experiment, metric: Learned) -> Report:
    dataset, settings, last = experiment.dataset, experiment.settings, metric.last
    margin = settings.options().get("margin", 1.0)
    proof = {"lower_bound": last.bound * margin, "gap": last.gap, "impostors": last.impostors}
    return {
        "objective": last.objective * margin,
        **(proof if settings.learner.proven else {}),
        "coordinates": fit_encoder(dataset, dataset.labelled, settings.scaling).names(dataset),
        "transform": (metric.mapping() * settings.unit).tolist(),
        "mapping": (metric.mapping(settings.strength, settings.dims) * settings.unit).tolist(),
    }
