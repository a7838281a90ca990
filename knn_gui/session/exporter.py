"""Writes rows, learned matrices, images, reports and notebooks to files, each in its turn."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from knn_gui.export.columns import ExportColumn, Offer
from knn_gui.export.description import model_facts
from knn_gui.export.folders import Sorted, check_sortable, empty_folder, sort_pictures
from knn_gui.export.notebook import notebook
from knn_gui.export.results import answer_sheet
from knn_gui.export.sheets import Sheet, cleaned_sheet, write_sheet
from knn_gui.files import check_not_input, replacing
from knn_gui.language import tr
from knn_gui.learning.experiment import Experiment, Keeping
from knn_gui.learning.labelling.guesses import for_guessing, guessed_parts
from knn_gui.learning.scoring.row_answers import RowAnswers
from knn_gui.project.archive import SUFFIX, save_project
from knn_gui.project.contents import Project
from knn_gui.project.handing_on import handed_on
from knn_gui.session.document.document import Document
from knn_gui.session.jobs.lanes import Job, Lane, Lanes
from knn_gui.session.results.outcome import Results
from knn_gui.work import Work


class Exporter(QObject):
    written = Signal(object)  # the Path

    copied = Signal(object)  # what was Sorted

    def __init__(self, lanes: Lanes, document: Document) -> None:
        super().__init__(lanes)
        self.lane = Lane(lanes)
        self._document = document

    def rows(self, path: Path, offer: Offer, columns: Sequence[ExportColumn]) -> None:
        """With their answers. The settings must be trained."""
        project = self._document.project

        def sheet(work: Work) -> Sheet:
            return answer_sheet(_answers(project, work), offer, columns, model_facts(_as_used(project)))

        self._sheet(path, sheet)

    def pictures(self, folder: Path) -> None:
        """Into a folder for each class. If the chosen one holds anything, those go into a new one within it."""
        project = self._document.project
        source = project.second_source if project.dataset.second else project.source
        title = tr("{name} sorted", name=Path(project.dataset.inputs[-1].name).stem)

        def copy(job: Job) -> Sorted:
            path = source.path if source else None
            check_sortable(project.dataset, path, folder)
            answers = _answers(project, job.work.between(0, 0.2))
            return sort_pictures(answers, path, empty_folder(folder, title), job.work.between(0.2, 1))

        self.lane.enqueue(copy, self.copied.emit)

    def cleaned_table(self, path: Path) -> None:
        table = self._document.dataset.table
        self._sheet(path, lambda _: cleaned_sheet(table))

    def learned(self, path: Path, sheet: Callable[[Experiment, Work], Sheet]) -> None:
        project = self._document.project
        self._sheet(path, partial(sheet, project))

    def content(self, path: Path, content: Callable[[Work], bytes]) -> None:
        inputs = self._inputs()
        self.lane.enqueue(lambda job: _write(path, content(job.work), inputs), self.written.emit)

    def notebook(self, path: Path, results: Results) -> None:
        """With a project beside it, which it opens by its name alone."""
        inputs, beside = self._inputs(), project_beside(path)
        project = results.project.as_far_as_trained(for_test=True)

        def write(job: Job) -> Path:
            check_not_input(beside, inputs)
            save_project(handed_on(project, job.work), beside, job.work)
            return _write(path, notebook(project, results.score, beside.name), inputs)

        self.lane.enqueue(write, self.written.emit)

    def _sheet(self, path: Path, sheet: Callable[[Work], Sheet]) -> None:
        inputs = self._inputs()

        def write(job: Job) -> Path:
            write_sheet(path, sheet(job.work.between(0, 0.3)), inputs, job.work.between(0.3, 1))
            return path

        self.lane.enqueue(write, self.written.emit)

    def _inputs(self) -> list[Path]:
        return [*filter(None, [self._document.path]), *self._document.project.input_paths()]


def _as_used(project: Project) -> Experiment:
    return for_guessing(project) if project.dataset.is_being_labelled else project


def _answers(project: Project, work: Work) -> RowAnswers:
    cache, untrained = Keeping(), project.untrained_rows()
    if project.dataset.is_being_labelled:
        return RowAnswers.of(project.dataset, *guessed_parts(project, work, cache), by_hand=project.by_hand)
    score = project.score(work, cache, with_far=True)
    new = [(untrained, project.predict(untrained, work, cache))] if len(untrained) else []
    return RowAnswers.of(project.dataset, *new, (score.rows, score.answers), by_hand=project.by_hand)


def project_beside(notebook_path: Path) -> Path:
    return notebook_path.with_name(f"{notebook_path.stem}-data{SUFFIX}")


def _write(path: Path, content: bytes, inputs: list[Path]) -> Path:
    with replacing(path, inputs) as draft:
        draft.write_bytes(content)
    return path
