"""Where a table comes from, and how it is first set up."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from knn_gui.data.guessing import first_guess, guess_roles
from knn_gui.data.roles import Roles
from knn_gui.data.table import GUESS, Reading, Table
from knn_gui.files import read_bytes
from knn_gui.language import tr
from knn_gui.learning.costs import suited
from knn_gui.learning.labelling.guesses import starting_k
from knn_gui.learning.scoring.subjects import build_with_subject
from knn_gui.learning.settings import Settings, Validation
from knn_gui.messages import Refusal
from knn_gui.project.archive import is_project, open_project
from knn_gui.project.contents import Project
from knn_gui.project.sources import SourceFile
from knn_gui.reading.formats.workbook import sheet_names
from knn_gui.reading.reader import parse_table, read_table
from knn_gui.reading.samples import GRIDS, SAMPLES, is_sample, sample_path
from knn_gui.reading.shapes import SHAPES, Shape
from knn_gui.session.jobs.lanes import Job
from knn_gui.work import Work

LEAVE_ONE_OUT = Validation("loo")  # The first test, so that any other row can be the selected row's neighbor.


@dataclass(frozen=True, eq=False)
class Opened:
    project: Project
    file: SourceFile | None = None  # where it is saved
    unsaved: bool = False  # It holds work that is nowhere else.


@dataclass(frozen=True)
class Origin:
    """A file or folder, pasted text, or a made-up shape."""

    name: str
    source: Path | bytes | Shape
    recovered: bool = field(default=False, compare=False)

    @staticmethod
    def of(path: Path) -> "Origin":
        return Origin(path.name, path)

    @staticmethod
    def of_sample(name: str) -> "Origin":
        return Origin(name, Shape(name) if name in SHAPES else sample_path(name))

    @property
    def path(self) -> Path | None:
        return self.source.absolute() if isinstance(self.source, Path) else None

    @property
    def project_path(self) -> Path | None:
        return self.path if self.path and is_project(self.path) else None

    @property
    def is_folder(self) -> bool:
        return self.path is not None and self.path.is_dir()

    @property
    def is_sample(self) -> bool:
        return isinstance(self.source, Shape) or (isinstance(self.source, Path) and is_sample(self.source))

    @property
    def title(self) -> str:
        return tr((SAMPLES | SHAPES)[Path(self.name).stem]) if self.is_sample else self.name

    def source_file(self) -> SourceFile | None:
        """Take it before reading, so that a change in between is noticed later."""
        return None if self.is_sample else SourceFile.of(self.path)

    def open(self, job: Job) -> Opened:
        if path := self.project_path:
            stored = open_project(path, job.work)
            if self.recovered:
                return Opened(stored.project, stored.stands_in_for, unsaved=True)
            return Opened(stored.project, SourceFile(path, stored.digest))
        source, table = self.source_file(), self.read(GUESS, job.work.between(0, 0.8))
        # The two axes of a drawing have one unit, and a scaling would change with every stroke past its edge.
        settings = Settings(scaling="none") if table.drawn else Settings()
        project = new_project(*self.first_roles(table), settings, source, job.work.between(0.8, 1))
        return Opened(project, unsaved=isinstance(self.source, bytes))

    def sheets(self) -> tuple[str, ...]:
        return sheet_names(read_bytes(self.source)) if isinstance(self.source, Path) and self.source.is_file() else ()

    def read(self, reading: Reading, work: Work, first: Table | None = None) -> Table:
        if isinstance(self.source, Path) and self.is_sample and not reading.encoding:
            # Loading what detects an encoding would be an eighth of the start.
            table = read_table(self.source, replace(reading, encoding="utf-8"), work, first)
            return replace(table, overruled=table.overruled - {"encoding"})
        if isinstance(self.source, Path):
            return read_table(self.source, reading, work, first)
        if isinstance(self.source, Shape):
            return self.source.table()
        return parse_table(self.name, self.source, reading, work, first)

    def first_roles(self, table: Table) -> tuple[Table, Roles]:
        """The table may have gained a blank class column."""
        if table.drawn:
            kinds = tuple(column.kind for column in table.columns)
            return table, Roles(len(kinds) - 1, frozenset({0, 1}), kinds, keep_codes=True, group_guessed=False)
        if self.is_sample:
            return table, replace(guess_roles(table), label_guessed=False, grid=GRIDS.get(Path(self.name).stem))
        return first_guess(table)


def new_project(table: Table, roles: Roles, settings: Settings, source: SourceFile | None, work: Work) -> Project:
    """Even a tiny table gets a score."""
    dataset = build_with_subject(table, roles, None, work)
    if not len(dataset.unlabelled) and (reason := dataset.lack_of_classes):  # One class, and no row left to label.
        raise Refusal(reason)
    if dataset.is_mostly_unlabelled:
        settings = replace(settings, k=starting_k(dataset))
    elif not table.drawn:
        settings = replace(settings, k=max(1, min(settings.k, len(dataset.labelled) - 1)))
    return Project(dataset, suited(settings, dataset), LEAVE_ONE_OUT, source=source)
