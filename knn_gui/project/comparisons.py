"""Compare's results in a project."""

from knn_gui.learning.scoring.compare.ranking import Duel, Entry, Ranking, Verdict
from knn_gui.learning.scoring.doubts import Doubt
from knn_gui.learning.scoring.loss import Loss
from knn_gui.project.choices import COSTS, SETTINGS
from knn_gui.project.contents import Comparison, Subject
from knn_gui.project.forms import FLAG, NUMBER, TEXT, WHOLE, list_of, maybe, one_of, pair, record

_LOSS = one_of({"error": Loss.WRONG, "cost": Loss.COST, "miss": Loss.MISS})
_ENTRY = record(
    Entry, {"settings": SETTINGS, "error": NUMBER, "cost": NUMBER, "interval": pair(NUMBER, NUMBER), "like_best": FLAG}
)
_DUEL = record(
    Duel,
    {
        "learner": TEXT,
        "verdict": one_of({"helped": Verdict.HELPED, "hurt": Verdict.HURT, "unclear": Verdict.UNCLEAR}),
        "loss_with": NUMBER,
        "loss_without": NUMBER,
        "p_value": NUMBER,
        "measure": _LOSS,
    },
    loss="measure",
)


_DOUBT = record(Doubt, {"row": WHOLE, "predicted": WHOLE, "share": NUMBER}, suggested="predicted")
_RANKING = record(
    Ranking,
    {
        "balanced": FLAG,
        "measure": _LOSS,
        "repeats": WHOLE,
        "dropped": WHOLE,
        "entries": list_of(_ENTRY, list),
        "recommended": _ENTRY,
        "fair_error": NUMBER,
        "fair_cost": NUMBER,
        "duels": list_of(_DUEL, list),
        "suspects": list_of(_DOUBT, list),
        "lopsided": FLAG,
    },
    doubts="suspects",
    loss="measure",
)
COMPARISON = record(
    Comparison,
    {
        "subject": record(
            Subject, {"fingerprint": TEXT, "costs": COSTS, "balanced": FLAG, "copies_together": maybe(FLAG)}
        ),
        "complete": FLAG,
        "ranking": _RANKING,
        "balanced": maybe(_RANKING),
    },
)
