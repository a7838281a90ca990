import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import check_estimator

import knn_gui
from knn_gui import LMNN, NCA, KNNClassifier
from knn_gui.reading.samples import sample_path

WINE = pd.read_csv(sample_path("wine"))
X, Y = WINE.iloc[:, :-1].to_numpy(), WINE["cultivar"].to_numpy()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [LMNN(), NCA(), KNNClassifier()], ids=repr)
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
