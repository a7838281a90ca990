"""Importance by shortlists must equal importance by searching anew."""

import numpy as np
import pytest

from knn_gui.learning.experiment import Experiment
from knn_gui.learning.model.shortlist import Shortlist
from knn_gui.learning.scoring.importance import feature_importance
from knn_gui.learning.settings import Settings, Validation
from tests.tables import dataset_of


def wide_table(whole=False, gaps=0.0, number=False):
    random = np.random.default_rng(0)
    labels = random.integers(3, size=150)
    values = random.normal(size=(3, 40))[labels] * 0.3 + random.normal(size=(150, 40))
    cells = (values.round().astype(int) if whole else values.round(4)).astype(str)
    cells[random.random(cells.shape) < 2 * gaps * random.random((150, 1))] = ""
    colors = random.choice(["red", "green", "blue"], 150)
    answers = values[:, :3].sum(axis=1).round(3).astype(str) if number else np.array([*"abc"])[labels]
    header = [*(f"x{at}" for at in range(40)), "color", "price" if number else "class"]
    return dataset_of("\n".join(map(",".join, [header, *np.column_stack([cells, colors, answers])])))


@pytest.mark.parametrize(
    ("table", "settings", "kind"),
    [
        ({}, Settings(), "holdout"),
        ({"whole": True}, Settings(scaling="none"), "holdout"),
        ({"whole": True}, Settings(metric="manhattan", weights="distance"), "loo"),
        ({"gaps": 0.2}, Settings(metric="minkowski", p=3, scaling="quartiles"), "holdout"),
        ({}, Settings(metric="nca", k=9, weights="soft"), "holdout"),
        ({"number": True}, Settings(k=5), "holdout"),
    ],
    ids=["plain", "ties", "itself left out", "gaps and ramps", "a learned map", "a number"],
)
def test_a_shortlist_changes_nothing_but_the_time(monkeypatch, table, settings, kind):
    experiment = Experiment(wide_table(**table), settings, Validation(kind)).trained_for_test()
    monkeypatch.setattr("knn_gui.learning.scoring.importance.MOST_SHUFFLES", 2)
    proofs, neighbors = [], Shortlist.neighbors

    def noting(*arguments):
        found, is_proven = neighbors(*arguments)
        proofs.append(is_proven.mean())
        # Every third row is to be searched anew, and would be far off if it were not.
        is_kept = np.arange(len(found)) % 3 > 0
        found.labels[~is_kept], found.rows[~is_kept] = found.labels[0], found.rows[0]
        return found, is_proven & is_kept

    monkeypatch.setattr(Shortlist, "neighbors", noting)
    monkeypatch.setattr("knn_gui.learning.model.shortlist.SPARE_ROWS", 12)
    quick = feature_importance(experiment)
    monkeypatch.setattr(Shortlist, "of", lambda *_: None)
    plain = feature_importance(experiment)
    assert np.mean(proofs) > 0.2 and plain.loss.any()
    np.testing.assert_allclose(quick.loss, plain.loss, atol=1e-12)
    np.testing.assert_allclose(quick.margin, plain.margin, atol=1e-12)
