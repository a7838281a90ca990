"""A number to predict, from the command line and from Python."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor

import knn_gui
from knn_gui import KNNRegressor
from knn_gui.cli import main
from tests.tables import priced, priced_csv


@pytest.fixture
def prices(write):
    return write(priced_csv(*priced(120)), "prices.csv")


@pytest.fixture
def new(write):
    return write("x0,x1,x2\n5,5,5\n2,8,1\n500,5,5\n", "new.csv")


def test_evaluate_reports_the_misses_of_its_own_predictions(report, prices):
    result = report("evaluate", prices, "-k", 4, "--importance")
    rows = result["predictions"]
    assert (result["task"], result["classes"], result["model"][:2]) == ("number", [], ["--task", "number"])
    assert result["mae"] == pytest.approx(np.mean([abs(row["predicted"] - row["actual"]) for row in rows]))
    assert result["coverage"] == pytest.approx(np.mean([row["low"] <= row["actual"] <= row["high"] for row in rows]))
    assert all(np.mean(row["adjusted"]) == pytest.approx(row["predicted"]) for row in rows)
    assert result["mae"] < result["rmse"] < result["baseline_mae"] / 10 and list(result["importance"]) == [
        "x0",
        "x1",
        "x2",
    ]
    assert not {"errors", "confusion", "auc"} & result.keys() and "vote_share" not in rows[0]


def test_the_words_are_in_the_columns_units(capsys, report, prices, new, tmp_path):
    mae = report("evaluate", prices)["mae"]
    for words in (
        ["evaluate", prices],
        ["train", prices, "-o", tmp_path / "m.knn"],
        ["predict", tmp_path / "m.knn", new],
    ):
        assert main(list(map(str, words))) == 0
    text = capsys.readouterr().out
    assert f"Off by {mae:.2f} on average, in 120 rows" in text and "9 times in 10" in text
    assert "class" not in text


@pytest.mark.parametrize("metric", ["euclidean", "lmnn", "forest"])
def test_predict_the_export_and_python_agree(report, prices, new, tmp_path, metric):
    project, output = tmp_path / "m.knn", tmp_path / "out.csv"
    report("train", prices, "--metric", metric, "-o", project)
    result = report("predict", project, new, "-o", output)
    rows, model = result["predictions"], knn_gui.load(project)
    assert not any("trained first" in notice for notice in result["notices"])
    assert [row["predicted"] for row in rows[:2]] == pytest.approx([100, 94], abs=3)
    assert [row["far"] for row in rows] == [False, False, True] == (~model.sure(new)).tolist()
    assert model.task == "number" and model.predict(new) == pytest.approx([row["predicted"] for row in rows])
    assert model.predict_range(new) == pytest.approx(np.array([[row["low"], row["high"]] for row in rows]))
    assert model.evaluate()["mae"] == pytest.approx(report("evaluate", project)["mae"])
    header, first, *_ = (line.split(",") for line in output.read_text("utf-8-sig").splitlines())
    assert header[3:] == ["predicted", "low", "high", "neighbor rows", "far from training data"]
    assert list(map(float, first[3:6])) == pytest.approx([rows[0][key] for key in header[3:6]], abs=0.05)
    with pytest.raises(knn_gui.Refusal, match="predict_proba is for classes"):
        model.predict_proba(new)


def test_a_test_file_checks_the_range_and_has_no_say_in_it(report, prices, write):
    points, true = priced(100, seed=5)
    fair, off = (
        report("evaluate", prices, "--test", write(priced_csv(points, true + by), "test.csv")) for by in (0, 50)
    )
    assert [row["low"] for row in fair["predictions"]] == [row["low"] for row in off["predictions"]]
    assert fair["coverage"] > 0.8 and off["coverage"] == 0


@pytest.mark.parametrize("flags", [["--cut", "100"], ["--cost", "balanced"], ["--sure", "0.9"], ["--task", "classes"]])
def test_a_flag_for_classes_asks_for_classes(report, refusal, prices, flags):
    assert report("evaluate", prices, *flags)["task"] == "classes"
    if flags[0] != "--task":
        assert f"{flags[0]} is for classes" in refusal("evaluate", prices, *flags, "--task", "number")


def test_a_project_keeps_its_task_until_a_flag_changes_it(report, prices, tmp_path):
    project = tmp_path / "m.knn"
    report("train", prices, "--task", "classes", "--sure", "0.9", "-o", project)
    assert report("evaluate", project)["task"] == "classes"
    assert [report("evaluate", project, "--task", task)["task"] for task in ("auto", "number")] == ["number"] * 2
    report("train", prices, "--no-adjust", "-o", project)
    assert report("evaluate", project)["mae"] > 2 * report("evaluate", project, "--adjust")["mae"]


def test_an_earlier_releases_project_keeps_a_measurements_classes(report):
    project = Path(__file__).parents[1] / "fixtures" / "version-2-rents.knn"
    result = report("evaluate", project)
    assert (result["task"], result["tested"]) == ("classes", 40) and "--task number" in " ".join(result["notices"])
    assert report("evaluate", project, "--task", "auto")["task"] == "number"


def test_a_subjects_rows_do_not_price_each_other(report, write):
    random = np.random.default_rng(0)
    places, prices = random.normal(size=(40, 3)), random.normal(100, 20, 40)
    lines = [
        ",".join(map(str, [f"P{at}", *(places[at] + random.normal(0, 0.1, 3)).round(3), round(prices[at] + visit, 2)]))
        for at in range(40)
        for visit in range(8)
    ]
    table = write("\n".join(["patient_id,a,b,c,cost", *lines]))
    fair, leaky = (report("evaluate", table, "--loo", *flags) for flags in ([], ["--group", "none"]))
    assert fair["mae"] > 0.9 * fair["baseline_mae"] > 3 * leaky["mae"]


def test_compares_flags_give_its_recommendation_even_for_grades(report, write):
    points, prices = priced(40)
    grades = write(priced_csv(points, (prices // 40).astype(int)))
    result = report("compare", grades, "--task", "number")
    assert result["measure"] == "mean absolute error" and result["recommended"][:2] == ["--task", "number"]
    scores = [report("evaluate", grades, *result["recommended"], "--seed", seed) for seed in range(result["repeats"])]
    assert np.mean([score["mae"] for score in scores]) == pytest.approx(result["recommended_error"])


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_the_regressor_is_scikit_learns_until_it_adjusts(weights):
    (points, prices), (queries, true) = priced(150), priced(50, seed=1)
    theirs = KNeighborsRegressor(4, weights=weights).fit(points, prices).predict(queries)
    plain, adjusted = (
        KNNRegressor(4, weights=weights, adjust=on).fit(points, prices).predict(queries) for on in (False, True)
    )
    assert plain == pytest.approx(theirs)
    assert np.abs(adjusted - true).mean() < np.abs(plain - true).mean() / 2
