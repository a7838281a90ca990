"""The columns that an export adds to a table, and how they are known again when it is read back."""

from collections.abc import Iterable

from knn_gui.language import later, tr

ANSWER_TITLES = {
    "predicted": later("predicted"),
    "low": later("low"),
    "high": later("high"),
    "sure_answer": later("answer if sure"),
    "sure": later("sure"),
    "answered_by": later("answered by"),
    "vote_share": later("vote share"),
    "neighbors": later("neighbor rows"),
    "distances": later("distances"),
    "tie": later("tie"),
    "far": later("far from training data"),
    "row": later("row"),
    "columns_used": later("columns used"),
    "neighbor_names": later("neighbor names"),
}
SHARE_TITLE = later("share for {name}")
BESIDE_OWN = " (k-NN)"  # after a title that the table has already


def is_answer(name: str, names: Iterable[str]) -> bool:
    """Only beside the neighbors' rows, which no table but an export has."""
    ending = BESIDE_OWN if name.endswith(BESIDE_OWN) else ""
    bare, titles = name.removesuffix(ending), [title for source, title in ANSWER_TITLES.items() if source != "row"]
    shares = SHARE_TITLE.format(name=""), tr(SHARE_TITLE, name="")
    if not (bare in titles or bare in map(tr, titles) or bare.startswith(shares) or bare.endswith(shares)):
        return False
    return not {ANSWER_TITLES["neighbors"] + ending, tr(ANSWER_TITLES["neighbors"]) + ending}.isdisjoint(names)
