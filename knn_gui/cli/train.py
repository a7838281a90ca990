"""knn-gui train"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from knn_gui.cli.inputs import add_input, open_input
from knn_gui.cli.model_flags import add_model, idle_flags
from knn_gui.cli.outputs import add_output, replaceable_project
from knn_gui.cli.reports import Report, overview, overview_lines, warn_if_slow, with_notices
from knn_gui.learning.caveats.score import promise_notices
from knn_gui.learning.encoders.encoder import fit_encoder
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.learners.metric import LinearMap
from knn_gui.learning.metrics import LEARNERS
from knn_gui.messages import Code, Refusal
from knn_gui.project.archive import Maker, ProjectFile, is_project, open_project, save_project
from knn_gui.project.handing_on import handed_on
from knn_gui.project.sources import SourceFile
from knn_gui.work import Work


def add_arguments(parser: ArgumentParser) -> None:
    add_input(parser)
    add_model(parser)
    add_output(parser, "X.knn", "save a project")


def run(arguments: Namespace, work: Work) -> Report:
    if arguments.output and not is_project(arguments.output):
        same = arguments.output.resolve() == arguments.file.resolve()
        raise Refusal((Code.OVERWRITES_INPUT if same else Code.PROJECT_TYPE)(file=arguments.output.name))
    stored = open_project(arguments.file, work.aside()) if is_project(arguments.file) else None
    source = SourceFile.of(arguments.file) if arguments.output and not stored else None
    project = open_input(arguments, work.between(0, 0.1), stored.project if stored else None)
    project = replace(project, source=project.source or source)
    # A project that is trained in place keeps all that it holds, and stays its maker's.
    own = stored if arguments.output and arguments.output.resolve() == arguments.file.resolve() else None
    over = None
    if arguments.output and not arguments.overwrite:  # Refuse before the training, rather than after it.
        over = own.digest if own else replaceable_project(arguments.output, project, work.aside())
    notices = idle_flags(arguments, project)
    if not project.can_predict:
        notices += warn_if_slow(project)
    project = project.trained(work.between(0.1, 1))
    if project.promise:
        notices += promise_notices(project.promised(work.aside()))
    report = overview(project, [*project.notices(None, work.aside()), *notices])
    if project.metric and project.metric.linear:
        report[project.settings.metric] = _linear_details(project, project.metric.linear)
    if arguments.output:
        if stored is None or _is_bare_model(stored) or (arguments.data and not own):
            asks_for_names = arguments.name is not None or (stored is not None and _is_bare_model(stored))
            project = handed_on(project, work.aside(), project.dataset.roles.name if asks_for_names else None)
        elif not own:
            report["notices"].append(str(Code.WHOLE_COPY(file=arguments.output.name, original=arguments.file.name)))
        save_project(project, arguments.output, work, made_by=own.made_by if own else Maker.TRAIN, over=over)
        report["output"] = str(arguments.output)
        report["withheld"] = [column.name for column in project.dataset.table.columns if column.withheld]
    return report


def _is_bare_model(stored: ProjectFile) -> bool:
    """Whether train made it from a table, so that what is trained from it is to be handed on as well."""
    project = stored.project
    is_bare = bool(project.source and project.source.private) and not (project.notes or project.comparison)
    return stored.made_by is Maker.TRAIN and is_bare


def describe(report: Report) -> str:
    lines = overview_lines(report)
    for learner in LEARNERS.values():
        if learner.has_bound and (proof := report.get(learner.name)):
            figures = f"objective {proof['objective']:.6g}, proven lower bound {proof['lower_bound']:.6g}"
            lines.append(f"{learner.title}: {figures}, within {proof['gap']:.3%} of the optimum.")
    lines.append(f"Saved {report['output']}." if "output" in report else "Nothing was saved: add -o NAME.knn for that.")
    if withheld := report.get("withheld"):
        lines.append(str(Code.LEFT_OUT_WITHHELD(columns=withheld)))
    return with_notices(lines, report)


def _linear_details(experiment: Experiment, metric: LinearMap) -> Report:
    dataset, settings, last = experiment.dataset, experiment.settings, metric.last
    proof = {"lower_bound": last.bound * settings.squared_unit, "gap": last.gap, "impostors": last.impostors}
    return {
        "objective": last.objective * settings.squared_unit,
        **(proof if settings.learner.has_bound else {}),
        "coordinates": fit_encoder(dataset, dataset.labelled, settings.scaling).names(dataset),
        "transform": (metric.mapping() * settings.unit).tolist(),
        "mapping": (metric.mapping(settings.strength, settings.dims) * settings.unit).tolist(),
    }
