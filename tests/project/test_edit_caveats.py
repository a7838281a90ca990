"""Edits that raise the score by themselves are named beside it."""

import pytest

from knn_gui.data.edits.edit import Action, Edit
from knn_gui.learning.caveats.score import score_notices
from knn_gui.messages import Code
from knn_gui.project import revising
from knn_gui.project.contents import Project
from knn_gui.work import UNWATCHED
from tests.tables import dataset_of


@pytest.mark.parametrize(
    ("column", "cells", "new", "changed"),
    [
        ("class", ["a"] * 10 + ["b"] * 10, "b", Code.RELABELLED(changed=1, count=0, rows=18, share=0.0)),
        ("price", [100.5 + 7 * at for at in range(20)], "300", Code.RENUMBERED(count=1, column="price")),
    ],
)
def test_only_rows_that_had_a_value_count_as_left_out(column, cells, new, changed):
    sizes = [*(at / 7 for at in range(10)), *(50 + at / 7 for at in range(11))]
    lines = "".join(f"{size:.3f},{cell}\n" for size, cell in zip(sizes, [*cells, ""], strict=True))
    project = Project(dataset_of(f"size,{column}\n{lines}"))
    for edit in (Edit.fill([0], 1, new), Edit.mark(Action.LEAVE_OUT, [5, 15, 20])):
        project = revising.with_edit(project, edit, project.dataset, UNWATCHED)
    notices = list(map(str, score_notices(project.score())))
    assert str(changed) in notices and str(Code.LEFT_OUT_ROWS(count=2)) in notices
