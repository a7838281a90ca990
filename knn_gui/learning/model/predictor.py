"""A fitted k-NN model: values in, answers out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from knn_gui.arrays import Floats, Ints
from knn_gui.data.media.content import Content
from knn_gui.learning.model.rule import Answers, Rule
from knn_gui.learning.model.search import Search
from knn_gui.work import UNWATCHED, Work


@dataclass(frozen=True, eq=False)
class Predictor:
    """It needs no dataset. `values` have shape (queries, features), in the data's own units."""

    search: Search
    rule: Rule

    def answer(
        self, values: Floats, own: Ints | None = None, groups: Ints | None = None, work: Work = UNWATCHED
    ) -> Answers:
        """For rows that are tested, or places on a map. `own` and `groups` are those of `Search.neighbors`."""
        points = self.search.encoder.queries(values, work)
        return self.rule.decide(self.search.neighbors(points, self.rule.k, own, groups, work))

    def predict(self, values: Floats, contents: Sequence[Content | None] = (), work: Work = UNWATCHED) -> Answers:
        """For new rows, of which it also tells whether they are like any that it knows.

        `contents` holds each feature's texts or pictures, if the values number others than the training table's.
        """
        search = self.search
        points = search.encoder.for_contents(contents).queries(values, work)
        answers = self.rule.decide(search.neighbors(points, self.rule.k, work=work))
        far = search.are_far(values, points, answers.neighbors, work)
        return replace(answers, far=far, directionless=search.without_direction(points))
