"""A new row's answer depends on that row and the model alone, whichever way it is asked for."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import knn_gui
from knn_gui.cli import main
from knn_gui.learning.settings import Settings
from knn_gui.project.archive import save_project
from knn_gui.project.contents import Project
from tests.tables import as_csv, blobs, dataset_of, photo_folder

HEADER = "length;weight;age;color;seen"
ODD = ["", "?", "NA", "unknown", "-999"]
ROW = st.tuples(
    st.sampled_from([*ODD, "3,5 cm", "41 mm", "0,07 m", ">6 cm"]),
    st.sampled_from([*ODD, "1,250", "2,5", "<0,5", "1.250,5"]),
    st.sampled_from([*ODD, "7", "12 years", "030"]),
    st.sampled_from(["red", "RED", "blue.", "blue"]),
    st.sampled_from(["", "never", "03.04.2024", "25.04.2024"]),
).map(";".join)


@pytest.fixture(scope="module", params=["euclidean", "manhattan", "lmnn"])
def model(request, tmp_path_factory):
    folder, (points, labels) = tmp_path_factory.mktemp("model"), blobs(60, 3)
    lines = (
        f"{x + 5:.2f} cm;{y + 4:.2f};{round(3 * z + 20)};{('red', 'blue')[row % 2]};".replace(".", ",")
        + f"{row % 28 + 1:02}.04.2024;{'abc'[label]}"
        for row, ((x, y, z), label) in enumerate(zip(points, labels, strict=True))
    )
    (folder / "t.csv").write_text("\n".join([f"{HEADER};class", *lines]))
    assert (
        main(["train", str(folder / "t.csv"), "--use", "seen", "--metric", request.param, "-o", str(folder / "m.knn")])
        == 0
    )
    return folder / "m.knn"


@given(st.lists(ROW, min_size=2, max_size=6))
def test_a_row_gets_the_same_answer_alone_as_among_others(model, report, write, rows):
    def answers(lines):
        return report("predict", model, write("\n".join([HEADER, *lines]) + "\n", "new.csv"))["predictions"]

    together = answers(rows)
    assert list(knn_gui.load(model).predict(write("\n".join([HEADER, *rows])))) == [
        row["predicted"] for row in together
    ]
    for line, among in zip(rows, together, strict=True):
        [alone] = answers([line])
        assert (alone["predicted"], alone["neighbors"]) == (among["predicted"], among["neighbors"])
        assert alone["distances"] == pytest.approx(among["distances"])


def test_a_date_that_could_be_two_is_read_as_the_training_table_writes_them(report, write, tmp_path):
    lines = (f"{day:02}/{month:02}/2024,{name}\n" for month, name in ((3, "march"), (4, "april")) for day in (3, 4, 20))
    report("train", write("day,class\n" + "".join(lines)), "--use", "day", "-k", 1, "-o", tmp_path / "m.knn")
    [row] = report("predict", tmp_path / "m.knn", write("day\n03/04/2024\n", "new.csv"))["predictions"]
    assert (row["predicted"], row["distances"]) == ("april", [0])


def test_a_stopped_training_is_finished_before_it_predicts(report, write, tmp_path):
    points, labels = blobs(160, 12, spread=0.4)
    project = Project(dataset_of(as_csv(points[:80], labels[:80])), Settings(metric="lmnn"))
    [first_step] = islice(project.train_steps(), 1)
    stopped = project.keeping(project.key(), (first_step,))
    save_project(stopped, path := tmp_path / "stopped.knn")
    result = report("predict", path, new := write(as_csv(points[80:], labels[80:])))
    finished, unfinished = (
        each.predictor().predict(points[80:]).neighbors.rows for each in (project.trained(), stopped)
    )
    assert [row["neighbors"] for row in result["predictions"]] == (finished + 1).tolist() != (unfinished + 1).tolist()
    np.testing.assert_array_equal(knn_gui.load(path).kneighbors(new)[1], finished)
    assert stopped.as_far_as_trained().settings.metric == "euclidean"


def test_photographs_take_the_photo_model_if_it_is_here_and_are_otherwise_asked_about(hub, report, refusal, tmp_path):
    folder = photo_folder(tmp_path / "photos")
    for command in ("evaluate", "train", "compare"):
        assert "--encoder photos to download it, or --encoder pixels" in refusal(command, folder) and not hub.requests
    by_pixels = report("evaluate", folder, "--encoder", "pixels")
    by_model = report("evaluate", folder, "--encoder", "photos")
    hub.requests.clear()
    assert report("evaluate", folder) == by_model != by_pixels and not hub.requests
    assert "by their pixels" in " ".join(by_pixels["notices"])


def test_meaning_refuses_another_language_before_any_download(hub, refusal, write):
    path = write("note,class\n" + "".join(f"我的卡第{at}次丢了请帮忙,{'ab'[at % 2]}\n" for at in range(12)))
    assert (
        "--encoder words" in refusal("evaluate", path, "--as-text", "note", "--encoder", "meaning") and not hub.requests
    )
