"""What a score is measured in."""

from enum import Enum

from knn_gui.data.dataset import Dataset
from knn_gui.language import later, tr
from knn_gui.learning.settings import Settings

Z_95 = 1.959963984540054


class Loss(Enum):
    """Per tested row. The values are the command line's words."""

    WRONG = "error"
    COST = "cost per row"
    MISS = "mean absolute error"

    @staticmethod
    def of(dataset: Dataset, settings: Settings) -> "Loss":
        return Loss.COST if settings.has_costs else Loss.plain(dataset)

    @staticmethod
    def plain(dataset: Dataset) -> "Loss":
        """With no regard to costs."""
        return Loss.MISS if dataset.number else Loss.WRONG

    @property
    def title(self) -> str:
        return tr(_WORDS[self][0])

    def figure(self, loss: float) -> str:
        if self is not Loss.MISS:
            return f"{loss:.1%}" if self is Loss.WRONG else f"{loss:.3f}"
        if 100 <= abs(loss) < 1e13:
            return f"{loss:,.0f}"
        return f"{loss:#.3g}".removesuffix(".") if loss else "0"

    def phrase(self, figure: str) -> str:
        return tr(_WORDS[self][1], figure=figure)

    def words(self, loss: float) -> str:
        return self.phrase(self.figure(loss))


_WORDS = {
    Loss.WRONG: (later("Error"), later("{figure} wrong")),
    Loss.COST: (later("Cost per row"), later("{figure} cost per row")),
    Loss.MISS: (later("Average miss"), later("off by {figure} on average")),
}
