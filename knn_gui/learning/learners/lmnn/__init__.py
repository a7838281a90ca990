"""Large-margin nearest neighbor metric learning, solved to a proven optimum."""

from collections.abc import Iterator

from knn_gui.language import later
from knn_gui.learning.learners.interface import PASSES, Effort, Examples, Learner, Option, Options
from knn_gui.learning.learners.lmnn.fit import fit_lmnn, lmnn_seconds
from knn_gui.learning.learners.metric import TOLERANCE, LinearMap
from knn_gui.work import Work

ROUGH_TOLERANCE = 0.03


def _fit(examples: Examples, options: Options, work: Work, effort: Effort) -> Iterator[LinearMap]:
    tolerance = ROUGH_TOLERANCE if effort is Effort.ROUGH else TOLERANCE
    push, targets, passes = options["push"], int(options["targets"]), int(options["passes"])
    return fit_lmnn(examples.points, examples.labels, push, targets, passes, work, tolerance, effort is Effort.WATCHED)


LMNN = Learner(
    "lmnn",
    "LMNN",
    later("LMNN pulls each row's nearest classmates in, and pushes the other classes out past a margin."),
    (
        Option(
            "margin",
            later("Margin"),
            later("The gap to keep around each row, in squared distance. It sets the unit, and changes no class."),
            1.0,
            (1e-9, 1e9),
            slide=(0.1, 10),
            sets_unit=True,
        ),
        Option(
            "push",
            later("Push"),
            later("How much pushing impostors out counts against pulling targets in."),
            1.0,
            (1e-6, 1e6),
            slide=(0.1, 10),
        ),
        Option(
            "targets",
            later("Targets"),
            later("How many rows of its own class each row is pulled toward. It is separate from k."),
            3,
            (1, 50),
            slide=(1, 20),
            whole=True,
        ),
        PASSES,
    ),
    _fit,
    LinearMap,
    has_targets=True,
    has_bound=True,
    trials=tuple({"passes": passes, "strength": strength} for passes in (1, 3, 6) for strength in (0.25, 0.5, 1.0)),
    seconds=lambda rows, width, options: lmnn_seconds(rows, width) * options["passes"],
)
