"""A person's answers on a second file, and making training rows of them."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from knn_gui.data.building import build_dataset
from knn_gui.data.edits.adopting import adopting
from knn_gui.data.guessing import guess_roles
from knn_gui.data.matching import match_columns
from knn_gui.messages import Code
from knn_gui.project import revising
from knn_gui.project.archive import load_project, save_project
from knn_gui.project.contents import Project
from knn_gui.project.handing_on import handed_on
from knn_gui.reading.reader import read_table
from knn_gui.work import UNWATCHED
from tests.tables import photo_folder, refusal_of, table_of, with_second


def answered(project, **names):
    """Each is like row0="a", for a row of the second file."""
    for key, name in names.items():
        row = len(project.dataset.table) + int(key.removeprefix("row"))
        project = revising.with_hand_answers(project, [row], name, project.dataset)
    return project


def adopted(project):
    return revising.with_answers_adopted(project, UNWATCHED)


def project_of(cells, new):
    lines = "".join(f"{cell};{at};{'ab'[at % 2]}\n" for at, cell in enumerate(cells))
    table = table_of(f"size;other;class\n{lines}")
    return Project(with_second(table, new, guess_roles(table).with_use([0, 1], True)))


@pytest.mark.parametrize(
    ("cells", "new", "value"),
    [
        (["1,5", "2,25", "3,5", "4,75"], "other,size\n7,1.234\n", 1.234),
        (["10 cm", "12 cm", "15 cm", "31 cm"], "other,size\n7,48 mm\n", 4.8),
        (["10%", "20%", "35%", "70%"], "other,size\n7,0.25\n", 25),
        (["0.1", "0.2", "0.35", "0.7"], "other,size\n7,25%\n", 0.25),
        (["1", "2", "5", "9"], "other,size\n7,unknown\n", np.nan),
    ],
)
def test_an_added_row_has_the_values_that_it_was_classified_by(cells, new, value):
    project = project_of(cells, new)
    before, dataset = project.dataset.values(np.arange(4)), adopted(answered(project, row0="b")).dataset
    assert np.allclose(dataset.values(np.arange(5)), [*before, [value, 7]], equal_nan=True)
    assert (dataset.actual_text(4), dataset.labelled.tolist()) == ("b", [0, 1, 2, 3, 4])


def test_a_date_that_would_be_misread_is_refused():
    project = project_of(
        ["01/13/2024", "02/20/2024", "03/04/2024", "04/28/2024"], "other,size\n7,25/03/2024\n8,05/03/2024\n"
    )
    assert refusal_of(adopted, answered(project, row1="a")).code is Code.NOT_ADDED


def test_a_row_is_added_once_and_follows_a_corrected_answer():
    project = adopted(answered(project_of("1259", "size,other\n3,1\n4,2\n"), row0="a"))
    assert adopting(project.dataset, project.by_hand) == ([], []) and project.by_hand == {5: "a"}
    dataset = adopted(answered(project, row0="b", row1="new class")).dataset
    assert [dataset.actual_text(row) for row in range(4, len(dataset.table))] == ["b", "new class"]


def test_answers_belong_to_their_column_and_their_file():
    project = answered(project_of("1259", "size,other\n3,1\n4,2\n"), row1="a")
    roles = project.dataset.roles
    other = replace(project, dataset=replace(project.dataset, roles=roles.with_label(1)))
    assert (project.by_hand, other.by_hand, answered(project, row1="").by_hand) == ({5: "a"}, {}, {})
    assert revising.with_second(project, None, False, project.dataset, UNWATCHED).hand_answers == ()


@pytest.mark.parametrize("as_array", [False, True])
def test_an_added_picture_trains_and_is_saved(tmp_path, as_array):
    first = photo_folder(tmp_path / "known")
    if as_array:
        stack = np.random.default_rng(0).integers(255, size=(12, 8, 8, 3), dtype=np.uint8)
        np.savez(first := tmp_path / "known.npz", x=stack, y=np.arange(12) % 2)
    (tmp_path / "new").mkdir()
    for name, color in (("private one", (0, 200, 0)), ("two", (90, 90, 0))):
        Image.new("RGB", (90, 70), color).save(tmp_path / "new" / f"{name}.png")
    table = read_table(first)
    roles = replace(guess_roles(table), picture_encoder="pixels")
    second = match_columns(table, roles, read_table(tmp_path / "new", first=table))
    project = adopted(answered(Project(build_dataset(table, roles, second)), row0="green"))
    save_project(project, tmp_path / "whole.knn")
    save_project(handed_on(project), tmp_path / "bare.knn")
    whole, bare = load_project(tmp_path / "whole.knn"), load_project(tmp_path / "bare.knn")
    for each in (project, whole, bare):
        assert np.abs(each.dataset.picture(12).mean(axis=(0, 1)) - (0, 200, 0)).max() < 3
        assert each.dataset.fingerprint == project.dataset.fingerprint
    assert whole.predict(np.array([13])).neighbors.rows[0, 0] == 12
    assert whole.by_hand == {13: "green"} and adopting(whole.dataset, whole.by_hand) == ([], [])
    assert "private" not in repr(bare.dataset.table.edits[0].cells)
