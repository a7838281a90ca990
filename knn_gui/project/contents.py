"""What a project holds."""

from dataclasses import dataclass, replace
from pathlib import Path

from knn_gui.arrays import Floats, Ints
from knn_gui.data.dataset import build_dataset
from knn_gui.data.matching import match_columns
from knn_gui.data.reloading import carry_over
from knn_gui.data.table import Table
from knn_gui.learning.compare.ranking import Ranking
from knn_gui.learning.experiment import Experiment
from knn_gui.messages import ModelCode
from knn_gui.project.sources import SourceFile
from knn_gui.work import UNWATCHED, Work


@dataclass(frozen=True, eq=False)
class Comparison:
    """Compare's results, and what they are about."""

    ranking: Ranking
    subject: str  # see `Project.subject`
    balanced: Ranking | None = None  # the same trials, ranked by balanced error
    complete: bool = True


@dataclass(frozen=True, eq=False)
class Encoded:
    """A pretrained model's vectors, so that the project opens without the model."""

    encoder: str
    digests: Ints  # of the texts or pictures
    vectors: Floats


@dataclass(frozen=True, eq=False)
class Project(Experiment):
    comparison: Comparison | None = None
    notes: str = ""  # the user's, for the report
    source: SourceFile | None = None  # of the table
    second_source: SourceFile | None = None

    @property
    def subject(self) -> str:
        """Whatever Compare's ranking depends on: the rows, their classes and the costs."""
        return repr((self.dataset.fingerprint, self.settings.costs, self.settings.balanced))

    @property
    def ranking(self) -> Ranking | None:
        """Compare's, if it is about the present rows and costs."""
        return self.comparison.ranking if self.comparison and self.comparison.subject == self.subject else None

    def on_table(self, table: Table, work: Work = UNWATCHED) -> "Project":
        """Next week's table under the same settings and columns, with the edits whose rows can be recognized."""
        old = self.dataset
        reloaded = carry_over(old.table, old.roles, table)
        table, roles = reloaded.table, reloaded.roles
        second = old.second and match_columns(table, roles, old.second.table)
        dataset = build_dataset(table, roles, second, work)
        if reloaded.lost_rows:
            lost = ModelCode.NOT_ALL_EDITS(rows=[row + 1 for row in reloaded.lost_rows])
            dataset = replace(dataset, notices=(lost, *dataset.notices))
        return replace(self, dataset=dataset, source=SourceFile.of(table.path))

    def input_paths(self) -> list[Path]:
        """The files that the data came from. Nothing may overwrite them."""
        remembered = [source.path for source in (self.source, self.second_source) if source]
        return [*remembered, *(table.path for table in self.dataset.inputs if table.path)]
