"""No row is tested by its copy, its subject or a metric that knows it; and honest repeats still vote."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from knn_gui.data.building import build_dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.data.matching import match_columns
from knn_gui.learning.caveats.picks import Picked
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.scoring.compare.trials import Plan
from knn_gui.learning.scoring.gain import Gain
from knn_gui.learning.scoring.score import wilson_interval
from knn_gui.learning.scoring.splits import _deck, deal, make_splits
from knn_gui.learning.scoring.subjects import build_with_subject
from knn_gui.learning.settings import Settings, Validation
from knn_gui.messages import Code
from tests.tables import (
    SHARED,
    as_csv,
    blobs,
    brute_neighbors,
    codes,
    dataset_of,
    min_max,
    needs_shared,
    patients,
    patients_joined_by_a_second_file,
    table_of,
)

TESTS = [Validation(), Validation("loo"), Validation("holdout", share=0.5)]


def noise(rows, features=5, seed=0):
    random = np.random.default_rng(seed)
    return random.normal(size=(rows, features)), random.permutation(np.arange(rows) % 2)


def flags(rows, seed=0):
    """Three yes/no columns, whose majority is the class."""
    points = np.random.default_rng(seed).integers(2, size=(rows, 3)).astype(float)
    return points, (points.sum(axis=1) > 1).astype(int)


def scored(dataset, validation, **settings):
    experiment = Experiment(dataset, Settings(**settings), validation).trained_for_test()
    score = experiment.score()
    return score, codes([*dataset.notices, *experiment.notices(score)])


def with_test_file(train, test):
    table = table_of(train)
    roles = guess_roles(table)
    return build_dataset(table, roles, match_columns(table, roles, table_of(test)))


def grouped(text):
    table = table_of(text)
    return build_with_subject(table, guess_roles(table))


@pytest.mark.parametrize("validation", TESTS, ids=lambda each: each.kind)
@pytest.mark.parametrize("jitter", [0, 0.003])
def test_no_copy_votes_for_its_original(validation, jitter):
    points, labels = noise(100)
    copies = np.tile(points, (3, 1)) + np.random.default_rng(1).normal(0, jitter, (300, 5))
    score, notices = scored(dataset_of(as_csv(copies, np.tile(labels, 3))), validation)
    assert not (score.answers.neighbors.rows % 100 == score.rows[:, None] % 100).any()
    assert score.cost > 0.35 and notices == [Code.GUESSED_CLASS, Code.COPIES_TOGETHER]


def test_near_copies_are_found_in_a_table_that_is_only_probed():
    points, labels = noise(3000, 8)
    points[-60:] = points[:60] + 1e-4
    score, notices = scored(dataset_of(as_csv(points, labels)), Validation("loo"), k=1)
    assert Code.COPIES_TOGETHER in notices and (score.answers.neighbors.distances > 1e-3).all()


def test_a_small_oversampled_class_is_not_caught_by_its_copies():
    points, _ = noise(2020)
    rows = np.r_[np.arange(2000), np.tile(np.arange(2000, 2020), 6)]
    dataset = dataset_of(as_csv(points[rows], (rows >= 2000).astype(int)))
    assert scored(dataset, Validation())[0].confusion[1, 1] < 20
    score, notices = scored(dataset, Validation(copies_together=False))
    assert score.confusion[1, 1] > 110 and Code.COPIES_VOTE in notices


def test_honest_repeats_vote_in_the_score_and_in_compare_unless_overruled():
    points, labels = flags(300, seed=2)
    dataset = dataset_of(as_csv(points, labels))
    score, notices = scored(dataset, Validation())
    assert score.errors == 0 and notices[-1] is Code.HONEST_REPEATS
    assert scored(dataset, Validation(copies_together=True))[0].errors > 50
    same = (points == points[0]).all(axis=1)
    assert (
        len(set(Plan(dataset).folds[0][same])) == 5
        and len(set(Plan(dataset, copies_together=True).folds[0][same])) == 1
    )


@pytest.mark.parametrize("rows", [[*range(24), *range(6)], [0, 1, 2, 3] * 6], ids=["few copies", "few different rows"])
def test_where_it_cannot_act_it_warns(rows):
    dataset = dataset_of(as_csv(noise(24, 12)[0][rows], np.array(rows) % 2))
    assert Code.PERHAPS_COPIES in scored(dataset, Validation())[1]


@pytest.mark.parametrize(("words", "together"), [(6, True), (3, False)])
def test_only_a_long_text_cannot_repeat_by_chance(words, together):
    random = np.random.default_rng(0)
    texts = [" ".join("".join(random.choice(list("abcdefg"), 4)) for _ in range(words)) for _ in range(80)]
    lines = (f"{texts[at]},{'ab'[at % 2]}\n" for at in [*range(80), 0, 1, 2])
    assert (Code.COPIES_TOGETHER in scored(dataset_of("note,class\n" + "".join(lines)), Validation())[1]) is together


@needs_shared
@pytest.mark.parametrize(
    ("words", "least", "most"),
    [
        ("winequality-red.csv", 740, 790),
        ("diagnosis.data --label 7 --ignore 8", 0, 0),
        ("zoo.tab", 3, 3),
        ("datingTestSet2.txt --holdout 0.2 --first", 16, 16),
        ("sonar.csv --loo --metric lmnn", 25, 45),
    ],
)
def test_public_tables_get_their_honest_scores(report, words, least, most):
    name, *rest = words.split()
    assert least <= report("evaluate", SHARED / name, *rest)["errors"] <= most


def test_training_rows_in_a_test_file_are_classified_but_not_counted(report, write, tmp_path):
    points, labels = noise(100)
    command = (
        "evaluate",
        write(as_csv(points[:60], labels[:60])),
        "--test",
        write(as_csv(points[30:], labels[30:]), "new.csv"),
    )
    result = report(*command, "-k", 1, "-o", tmp_path / "out.csv")
    scaled = min_max(points, np.arange(60))
    nearest = [brute_neighbors(scaled, np.arange(60), scaled[row], 1)[0] for row in range(30, 100)]
    assert [row["neighbors"] for row in result["predictions"]] == [[row + 1] for row in nearest]
    assert [row["counted"] for row in result["predictions"]] == [False] * 30 + [True] * 40
    assert (result["tested"], result["errors"]) == (40, np.count_nonzero(labels[nearest[30:]] != labels[60:]))
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 71
    assert report(*command, "--no-copies-together")["tested"] == 70


@pytest.mark.parametrize("rows", [noise(40), flags(40)], ids=["measured", "discrete"])
def test_a_test_on_the_training_file_says_so(rows):
    score, notices = scored(with_test_file(as_csv(*rows), as_csv(*rows)), Validation("file"))
    assert score.count == 40 and Code.ALL_TESTED_ON_TRAINING in notices


@pytest.mark.parametrize("kind", ["loo", "folds", "holdout"])
def test_a_second_file_does_not_move_the_folds_that_metrics_were_learned_for(kind):
    alone, joined = patients_joined_by_a_second_file()
    assert alone.fingerprint == joined.fingerprint
    before, after = (
        make_splits(each, Validation(kind, copies_together=True), learned=True) for each in (alone, joined)
    )
    assert [split.test.tolist() for split in before] == [split.test.tolist() for split in after]
    [tested] = make_splits(joined, Validation("file", copies_together=True))
    assert tested.groups[tested.test[0]] == tested.groups[0]


def test_a_test_file_that_repeats_training_rows_by_chance_counts_whole():
    score, notices = scored(with_test_file(as_csv(*flags(200)), as_csv(*flags(80, seed=1))), Validation("file"))
    assert score.count == 80 and notices == [Code.GUESSED_CLASS]


@pytest.mark.parametrize("name", ["patient_id", "subject"])
def test_a_repeated_subject_becomes_the_group_and_no_feature(report, write, name):
    path = write(patients(name=name))
    result = report("evaluate", path)
    assert all(
        (row["row"] - 1) // 10 != (other - 1) // 10 for row in result["predictions"] for other in row["neighbors"]
    )
    assert result["errors"] > 140 and name not in result["features"] and "--group none" in " ".join(result["notices"])
    assert report("evaluate", path, "--group", "none")["errors"] < 40


def test_compare_keeps_a_subject_in_one_fold():
    assert all(np.ptp(fold.reshape(40, 10), axis=1).max() == 0 for fold in Plan(grouped(patients())).folds)


@pytest.mark.parametrize("times", [1, 3])
def test_an_ordinary_column_named_like_a_subject_stays_a_feature(times):
    header, *lines = as_csv(*noise(240)).splitlines()
    text = f"device,{header}\n" + "".join(f"d{row % 12},{line}\n" for row, line in enumerate(lines)) * times
    dataset = grouped(text)
    assert dataset.roles.group is None and Code.PERHAPS_SUBJECTS not in scored(dataset, Validation())[1]


def test_a_subject_with_too_few_values_keeps_its_warning():
    dataset = grouped(patients(count=8))
    assert dataset.roles.group is None and Code.PERHAPS_SUBJECTS in scored(dataset, Validation())[1]


def test_groups_of_every_size_are_searched_past():
    sizes = [1] * 150 + [2] * 20 + [9] * 5 + [40] * 2 + [130]
    groups = np.repeat(np.arange(len(sizes)), sizes)
    points, labels = noise(len(groups), 3)
    header, *lines = as_csv(points, labels).splitlines()
    table = table_of(
        f"bed,{header}\n" + "".join(f"b{group},{line}\n" for group, line in zip(groups, lines, strict=True))
    )
    score, _ = scored(build_dataset(table, guess_roles(table).with_group(0)), Validation("loo"))
    scaled = min_max(points, np.arange(len(points)))
    expected = [
        brute_neighbors(scaled, np.flatnonzero(groups != own), point, 3)
        for own, point in zip(groups, scaled, strict=True)
    ]
    np.testing.assert_array_equal(score.answers.neighbors.rows, expected)


def test_under_leave_one_out_a_row_hears_from_all_others_by_a_metric_that_never_saw_it():
    points, labels = blobs(60, 4)
    experiment = Experiment(
        dataset_of(as_csv(points, labels)), Settings(metric="lmnn"), Validation("loo")
    ).trained_for_test()
    found, everyone = experiment.score().answers.neighbors.rows, np.arange(60)
    for row in everyone:
        [metric] = [metric for metric in experiment.test_metrics if row not in metric.rows]
        mapped = min_max(points, metric.rows) @ metric.last.transform.T
        np.testing.assert_array_equal(found[row], brute_neighbors(mapped, np.delete(everyone, row), mapped[row], 3))
    # The same five metrics serve five folds.
    assert not Experiment(experiment.dataset, experiment.settings, Validation(), experiment.store).awaits_training


@pytest.mark.parametrize("metric", ["lmnn", "nca", "forest"])
def test_no_learner_finds_classes_in_noise_under_leave_one_out(metric):
    assert scored(dataset_of(as_csv(*noise(60, 25))), Validation("loo"), metric=metric)[0].errors >= 18


def test_near_copies_are_found_beside_a_category():
    points, labels = noise(100, 3)
    copies = np.tile(points, (2, 1)) + np.random.default_rng(1).normal(0, 0.003, (200, 3))
    header, *lines = as_csv(copies, np.tile(labels, 2)).splitlines()
    text = f"color,{header}\n" + "".join(f"c{row % 4},{line}\n" for row, line in enumerate(lines))
    score, _ = scored(dataset_of(text), Validation("loo"))
    assert not (score.answers.neighbors.rows % 100 == score.rows[:, None] % 100).any()


@pytest.mark.parametrize("folds", [2, 5, 11])
def test_groups_are_dealt_as_if_one_at_a_time(folds):
    """Saved metrics rest on these very folds."""
    random = np.random.default_rng(folds)
    sizes = random.choice([1, 1, 1, 1, 2, 2, 3, 30], 300)
    classes, held, totals = random.integers(3, size=300), np.zeros((3, folds), int), np.zeros(folds, int)
    dealt = deal(np.repeat(classes, sizes), folds, 7, np.repeat(np.arange(300), sizes))[np.cumsum(sizes) - 1]
    for group in sorted(_deck(classes, 7), key=lambda group: -sizes[group]):
        chosen = min(range(folds), key=lambda fold: (held[classes[group], fold], totals[fold]))
        held[classes[group], chosen] += sizes[group]
        totals[chosen] += sizes[group]
        assert dealt[group] == chosen


@pytest.mark.parametrize("name", ["Pat_No", "MRN", "pid", "case"])
def test_a_subject_that_is_a_number_is_found_too(name):
    assert grouped(patients(name=name).replace("\nP", "\n")).roles.group == 0


def test_training_rows_that_were_rounded_are_not_counted_either():
    points, labels = noise(150)
    dataset = with_test_file(as_csv(points[:100], labels[:100]), as_csv(points[50:].round(2), labels[50:]))
    assert scored(dataset, Validation("file"))[0].rows.tolist() == list(range(150, 200))


def test_the_interval_and_the_gain_count_patients_rather_than_visits():
    covered = clear = 0
    for seed in range(20):
        dataset = grouped(patients(seed=seed))
        score, baseline = (scored(dataset, Validation(), metric=name, k=25)[0] for name in ("chebyshev", "euclidean"))
        covered += score.interval[0] <= 0.5 <= score.interval[1]
        clear += Gain.of(score, baseline).is_clear
    peer = binomtest(20, 40).proportion_ci(method="wilson")
    assert wilson_interval(0.5, score.held_out.effective_count) == pytest.approx((peer.low, peer.high))
    assert covered >= 17 and clear <= 3


def test_a_small_change_of_compares_pick_is_still_warned_of():
    picked = Experiment(dataset_of(as_csv(*noise(60))), Settings(k=25, metric="chebyshev")).picking(Picked.SETTINGS)
    for changes, stands in (
        ({"k": 24}, True),
        ({"costs": (("a", 1.01),)}, True),
        ({"k": 3}, False),
        ({"metric": "cosine"}, False),
    ):
        assert replace(picked, settings=picked.settings.changed(**changes)).stands(picked.picks[0]) is stands
