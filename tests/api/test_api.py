import pickle
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.sparse import csr_array
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import check_estimator

import knn_gui
from knn_gui import LMNN, NCA, KNNClassifier, KNNRegressor
from knn_gui.reading.samples import sample_path

WINE = pd.read_csv(sample_path("wine"))
X, Y = WINE.iloc[:, :-1].to_numpy(), WINE["cultivar"].to_numpy()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [LMNN(), NCA(), KNNClassifier(), KNNRegressor()], ids=repr)
def test_scikit_learns_checks(estimator):
    assert len(check_estimator(estimator)) > 30


@pytest.mark.parametrize(
    ("learners", "votes", "flags"),
    [([], "distance", []), ([LMNN()], "uniform", ["--metric", "lmnn"]), ([NCA()], "soft", ["--metric", "nca"])],
)
def test_a_pipeline_gives_the_command_lines_answers(report, tmp_path, learners, votes, flags):
    flags = [*flags, "-k", 4, "--weights", votes]
    report("train", sample_path("wine"), *flags, "-o", tmp_path / "wine.knn")
    model, rows = knn_gui.load(tmp_path / "wine.knn"), report("evaluate", sample_path("wine"), *flags)["predictions"]
    pipeline = make_pipeline(MinMaxScaler(), *learners, KNNClassifier(4, weights=votes))
    shares = cross_val_predict(pipeline, X, Y, cv=model.folds(), method="predict_proba")
    assert shares == pytest.approx(np.array([row["shares"] for row in rows]), abs=0.02)
    assert model.classes_[shares.argmax(axis=1)].tolist() == [row["predicted"] for row in rows]
    assert all(rows[row]["fold"] == number for number, (_, test) in enumerate(model.folds(), 1) for row in test)


def test_a_grid_search_and_the_bound():
    search = GridSearchCV(make_pipeline(MinMaxScaler(), LMNN(), KNNClassifier()), {"lmnn__push": [0.5, 2]}, cv=2).fit(
        X, Y
    )
    lmnn = search.best_estimator_["lmnn"]
    assert 0.999 * lmnn.objective_ <= lmnn.lower_bound_ <= lmnn.objective_ and lmnn.components_.shape == (13, 13)


def test_a_ties_winner_has_the_largest_share():
    classifier = KNNClassifier(2).fit([[0.0], [1.0]], ["z", "a"])
    assert classifier.predict([[0.4]]) == ["z"] and classifier.predict_proba([[0.4]]).argmax() == 1


def test_a_saved_model_classifies_a_file_and_a_data_frame_alike(report, tmp_path):
    report("train", sample_path("penguins"), "-o", tmp_path / "model.knn")
    model, frame = knn_gui.load(tmp_path / "model.knn"), pd.read_csv(sample_path("penguins"), keep_default_na=False)
    expected = [
        row["predicted"] for row in report("predict", tmp_path / "model.knn", sample_path("penguins"))["predictions"]
    ]
    assert model.predict(sample_path("penguins")).tolist() == model.predict(frame.iloc[:, :0:-1]).tolist() == expected
    with pytest.raises(knn_gui.Refusal, match="island"):
        model.predict(frame.drop(columns="island"))


def test_a_saved_models_largest_share_is_its_prediction_on_ties_too(report, tmp_path):
    report("train", sample_path("iris"), "-k", 2, "-o", tmp_path / "iris.knn")
    model = knn_gui.load(tmp_path / "iris.knn")
    shares = model.predict_proba(sample_path("iris"))
    assert model.classes_[shares.argmax(axis=1)].tolist() == model.predict(sample_path("iris")).tolist()
    assert np.count_nonzero(np.isclose(shares.max(axis=1), 0.5)) > 3


def test_a_saved_model_builds_its_search_once_and_can_still_be_pickled(report, tmp_path):
    report("train", sample_path("wine"), "--metric", "forest", "--trees", 5, "-o", tmp_path / "wine.knn")
    model = knn_gui.load(tmp_path / "wine.knn")
    everyone = model.predict(WINE)
    with patch("knn_gui.learning.predictors.fit_encoder", side_effect=AssertionError):
        assert model.predict(WINE[100:101]) == everyone[100]
    assert pickle.loads(pickle.dumps(model)).predict(WINE).tolist() == everyone.tolist()


def _photo(path, side, shade):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.linear_gradient("L").rotate(shade).resize((side, side)).save(path)


def _texts(folder):
    lines = [
        f"please {verb} my {thing} number {at} today,{at % 4},{thing}"
        for at, (verb, thing) in enumerate([("find", "card"), ("send", "parcel"), ("stop", "card")] * 6)
    ]
    (folder / "train.csv").write_text("\n".join(["message,hour,class", *lines]))
    (folder / "new.csv").write_text("hour,message\n1,where is my parcel\n2,\n3,bonjour\n0,stop the card\n")
    return [folder / "train.csv", "--as-text", "message"], folder / "new.csv"


def _pictures(folder):
    for at in range(12):
        _photo(folder / "train" / "ab"[at > 5] / f"{at}.png", 10, 25 * at)
    for at in range(3):
        _photo(folder / "new" / f"{at}.png", 17, 100 * at)
    return [folder / "train"], folder / "new"


def _pixels(folder):
    digits = pd.read_csv(sample_path("digits"))
    digits[:200].to_csv(folder / "train.csv", index=False)
    (digits[200:210].iloc[:, :-1] // 2).to_csv(folder / "new.csv", index=False)
    return [folder / "train.csv", "--picture", "8x8"], folder / "new.csv"


def _spellings(folder):
    lines = [f"{at}%,2024-01-{at + 1:02},{'red' if at % 3 else 'blue'},{at % 2},{'ab'[at > 9]}" for at in range(20)]
    (folder / "train.csv").write_text("\n".join(["rate,day,color,flag,class", *lines]))
    (folder / "new.csv").write_text("rate,day,color,flag\n0.05,2024-01-09,RED,1\n-9,,green,0\n0.15,2024-02-01,,\n")
    return [folder / "train.csv", "--use", "rate,day", "--missing=-9"], folder / "new.csv"


@pytest.mark.parametrize("make", [_texts, _pictures, _pixels, _spellings])
def test_a_saved_model_finds_the_command_lines_neighbors_for_every_kind_of_column(report, tmp_path, make):
    training, new = make(tmp_path)
    report("train", *training, "-o", tmp_path / "model.knn")
    model, rows = knn_gui.load(tmp_path / "model.knn"), report("predict", tmp_path / "model.knn", new)["predictions"]
    for given in (new, pd.read_csv(new)) if new.is_file() else (new,):
        distances, neighbors = model.kneighbors(given)
        assert (neighbors + 1).tolist() == [row["neighbors"] for row in rows]
        np.testing.assert_allclose(distances, [row["distances"] for row in rows])


WRONG = [None, 3.5, "three", [1], {"a": 1}, b"a", object()]


@pytest.mark.parametrize(
    "rows", [*WRONG, X, X.tolist(), pd.DataFrame(X), WINE.iloc[0]], ids=lambda rows: type(rows).__name__
)
def test_a_saved_model_refuses_what_has_no_names(report, tmp_path, rows):
    report("train", sample_path("wine"), "-o", tmp_path / "wine.knn")
    with pytest.raises(knn_gui.Refusal, match=r"alcohol|Cannot read"):
        knn_gui.load(tmp_path / "wine.knn").predict(rows)
    with pytest.raises(knn_gui.Refusal):
        knn_gui.load(rows)


@pytest.mark.parametrize("estimator", [LMNN, NCA, KNNClassifier])
def test_a_wrong_argument_is_a_value_error(estimator):
    for name in estimator().get_params():
        for value in WRONG[1 if name == "n_components" else 0 :]:
            with pytest.raises(ValueError, match=name):
                estimator(**{name: -value if value == 3.5 else value}).fit(X[::9], Y[::9])
    for value in [*WRONG, np.array([[{}, {}]] * len(Y)), csr_array(X)]:
        for arguments in ((value, Y), (X, value)):
            with pytest.raises(ValueError):
                estimator().fit(*arguments)


@pytest.mark.parametrize("k", [0, -1, 2.5, "3"])
def test_a_wrong_number_of_neighbors_after_fitting(k):
    fitted = KNNClassifier().fit(X, Y)
    with pytest.raises(ValueError, match="must be"):
        fitted.kneighbors(X, k)
    with pytest.raises(ValueError, match="must be"):
        fitted.set_params(n_neighbors=k).predict(X)
