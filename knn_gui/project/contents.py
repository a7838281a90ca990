"""What a project holds."""

from dataclasses import dataclass
from pathlib import Path

from knn_gui.learning.compare.ranking import Ranking
from knn_gui.learning.experiment import Experiment
from knn_gui.project.sources import SourceFile


@dataclass(frozen=True, eq=False)
class Comparison:
    """Compare's results, and what they are about."""

    ranking: Ranking
    subject: str  # see `Project.subject`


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

    def input_paths(self) -> list[Path]:
        """The files that the data came from. Nothing may overwrite them."""
        remembered = [source.path for source in (self.source, self.second_source) if source]
        return [*remembered, *(table.path for table in self.dataset.inputs if table.path)]
