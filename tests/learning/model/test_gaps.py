"""A row with many gaps is compared on what it has."""

import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.impute import KNNImputer

from knn_gui.learning.experiment import Experiment
from knn_gui.learning.inspection.case import Case, NewPoint
from knn_gui.learning.inspection.explanation import explain
from knn_gui.learning.model.index.exact import Index
from knn_gui.learning.scoring.gaps import retest_with_only
from knn_gui.learning.settings import Settings, Validation
from tests.tables import SHARED, as_csv, blobs, brute_neighbors, dataset_of, min_max, needs_shared, sample

POINTS, LABELS = blobs(150, 8)
EVERYONE = np.arange(150)


def blanked(values, columns):
    values = values.copy()
    values[:, columns] = np.nan
    return values


@pytest.mark.parametrize("p", [1, 1.5, 2, 30, math.inf])
@pytest.mark.parametrize("is_discrete", [False, True])
def test_the_index_leaves_gaps_out_as_brute_force_does(p, is_discrete):
    random = np.random.default_rng(0)
    points = random.integers(3, size=(1200, 6)).astype(float) if is_discrete else random.normal(size=(1200, 6))
    queries, own = points[:500].copy(), np.arange(500)
    queries[:250, 2:] = np.nan  # common enough for an index of its own
    queries[250:400, 1:][random.random((150, 5)) < 0.5] = np.nan
    found = Index(points, p).search(queries, 4, own)
    for row, query in enumerate(queries):
        known = ~np.isnan(query)
        expected = brute_neighbors(points[:, known], np.delete(np.arange(1200), row), query[known], 4, p)
        distances = np.linalg.norm(points[expected][:, known] - query[known], p, axis=1)
        np.testing.assert_allclose(found.distances[row], distances, rtol=1e-9)
        assert p == 30 or found.rows[row].tolist() == expected.tolist()  # At 30, rounding blurs brute force's ties.


@pytest.mark.parametrize(("gaps", "is_left_out"), [([0, 1], False), ([0, 1, 2], True), (range(8), False)])
def test_gaps_take_the_median_until_over_a_quarter_are_missing(gaps, is_left_out):
    gaps, new = list(gaps), blobs(20, 8, seed=1)[0]
    found = Experiment(dataset_of(as_csv(POINTS, LABELS))).predictor().predict(blanked(new, gaps)).neighbors.rows
    new[:, gaps] = np.median(POINTS[:, gaps], axis=0)
    scaled = min_max(np.vstack([POINTS, new]), EVERYONE)
    scaled = np.delete(scaled, gaps, axis=1) if is_left_out else scaled
    np.testing.assert_array_equal(found, [brute_neighbors(scaled, EVERYONE, point, 3) for point in scaled[150:]])


@pytest.mark.parametrize("metric", ["lmnn", "forest", "cosine"])
def test_other_metrics_fill_gaps_from_the_ten_nearest_rows_as_scikit_learn_does(metric):
    predictor = Experiment(dataset_of(as_csv(POINTS, LABELS)), Settings(metric=metric)).trained().predictor()
    new, low, span = blanked(blobs(20, 8, seed=1)[0], [1, 4, 5, 6]), POINTS.min(axis=0), np.ptp(POINTS, axis=0)
    filled = KNNImputer(n_neighbors=10).fit((POINTS - low) / span).transform((new - low) / span) * span + low
    ours, theirs = (predictor.predict(values).neighbors for values in (new, filled))
    np.testing.assert_array_equal(ours.rows, theirs.rows)
    np.testing.assert_allclose(ours.distances, theirs.distances, rtol=1e-6)


def test_a_category_of_many_values_still_counts_beside_gaps():
    header, *lines = as_csv(POINTS, LABELS).splitlines()
    dataset = dataset_of(f"town,{header}\n" + "".join(f"t{row % 75},{line}\n" for row, line in enumerate(lines)))
    predictor = Experiment(dataset, Settings(k=2)).predictor()
    found = predictor.predict(blanked(dataset.values(np.array([5])), range(1, 9))).neighbors
    assert predictor.search.encoder.coded.any() and found.rows.tolist() == [[5, 80]] and not found.distances.any()


@pytest.mark.parametrize("kind", ["loo", "folds"])
def test_the_error_with_only_some_columns_is_that_of_a_table_of_just_those(kind):
    whole, part = (
        Experiment(dataset_of(as_csv(each, LABELS)), validation=Validation(kind)) for each in (POINTS, POINTS[:, :2])
    )
    assert retest_with_only(whole, np.arange(8) < 2).error == part.score().cost > whole.score().cost
    assert retest_with_only(Experiment(whole.dataset, Settings(metric="lmnn")), np.arange(8) < 2) is None


@needs_shared
def test_five_measurements_of_a_malignant_tumor_are_enough(report, write, tmp_path):
    header, *lines = (path := SHARED / "kaggle_breast_cancer_data.csv").read_text().splitlines()
    report("train", path, "-o", tmp_path / "model.knn")
    new = write(f"{header}\n,,{','.join(lines[2].split(',')[2:7])}{',' * 25}\n")
    result = report("predict", tmp_path / "model.knn", new)
    assert [(row["predicted"], row["columns_used"]) for row in result["predictions"]] == [("M", 5)]
    assert "rests on 5 of the 30 columns. Tested with only those" in " ".join(result["notices"])


@pytest.mark.parametrize("metric", ["euclidean", "lmnn"])
def test_a_row_is_neither_far_nor_different_for_what_it_lacks(metric):
    dataset = sample("penguins")
    experiment = Experiment(dataset, Settings(metric=metric)).trained()
    lacking = [at for at, feature in enumerate(dataset.features) if feature.is_category or "flipper" in feature.name]
    values = blanked(dataset.values(np.array([0, 0])), lacking)
    values[1, 1] = 500
    predictor = replace(experiment.predictor(), far_test=experiment.far_test())
    assert predictor.predict(values).far.tolist() == [False, True]
    shares = explain(
        Case(dataset, experiment.predictor(), experiment.settings, NewPoint(values[0].tobytes()))
    ).feature_shares
    assert not shares[lacking].any() and shares.sum() == pytest.approx(1)
