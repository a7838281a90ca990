"""A fitted k-NN model: values in, answers out."""

from dataclasses import dataclass, replace

from knn_gui import limits
from knn_gui.arrays import Floats, Ints
from knn_gui.learning.encoders.encoder import Contents
from knn_gui.learning.model.adjustment import Appraiser
from knn_gui.learning.model.far import FarTest
from knn_gui.learning.model.rule import Answers, Neighbors, Rule
from knn_gui.learning.model.search import Search
from knn_gui.work import UNWATCHED, Work


@dataclass(frozen=True, eq=False)
class Predictor:
    """It needs no dataset. `values` have shape (queries, features), in the data's own units."""

    search: Search
    rule: Rule
    far_test: FarTest | None = None  # Without it, `predict` takes no row to be far.
    appraiser: Appraiser | None = None  # for a number

    def answer(
        self, values: Floats, own: Ints | None = None, groups: Ints | None = None, work: Work = UNWATCHED
    ) -> Answers:
        """For rows that are tested, or altered. `own` and `groups` are those of `Search.neighbors`."""
        points = self.search.encoder.queries(values, work)
        return self.rule.decide(
            self.appraised(self.search.neighbors(points, self.rule.k, own, groups, work), values, own)
        )

    def appraised(self, found: Neighbors, values: Floats, own: Ints | None = None) -> Neighbors:
        """As the rule needs them."""
        return self.appraiser.appraise(found, values, own) if self.appraiser else found

    def predict(self, values: Floats, contents: Contents = (), work: Work = UNWATCHED, depth: int = 1) -> Answers:
        """For new rows, of which it also tells whether they are like any that it knows.

        `contents` holds each feature's texts or pictures, if the values number others than the training table's.
        `depth` neighbors are found if there are that many.
        """
        search = self.search
        points = search.encoder.for_contents(contents).queries(values, work)
        depth = max(self.rule.k, min(depth, len(search.rows), limits.CELLS // max(1, len(points))))
        answers = self.rule.decide(self.appraised(search.neighbors(points, depth, work=work), values))
        if self.far_test:
            far = self.far_test.are_far(values, answers.neighbors, None, contents, work.aside())
            answers = replace(answers, far=far)
        return replace(answers, directionless=search.without_direction(points))
