"""A Jupyter notebook that works a project's score out again through the Python interface."""

import json

from knn_gui.language import tr, tr_count
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.scoring.score import Score


def notebook(experiment: Experiment, score: Score, project_name: str) -> bytes:
    """The project lies beside it, under that name."""
    shown = tr_count(
        "In the window, this test got {errors} of {count} row wrong.",
        "In the window, this test got {errors} of {count} rows wrong.",
        score.count,
        errors=score.errors,
    )
    cells = [
        ("markdown", tr("This notebook repeats a test from knn-gui. Keep the project file beside it.")),
        ("code", f"import knn_gui\n\nmodel = knn_gui.load({project_name!r})\nmodel.label, model.classes_"),
        ("markdown", tr("The same folds as in the window:")),
        ("code", "folds = model.folds()\n[(len(train), len(test)) for train, test in folds[:10]]"),
        ("markdown", shown),
        ("code", f"# {' '.join(experiment.settings.changed(costs=()).flags())}\n" + _SCORING),
    ]
    content = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "cells": [
            {"cell_type": kind, "id": f"cell-{number}", "metadata": {}, "source": text}
            | ({"execution_count": None, "outputs": []} if kind == "code" else {})
            for number, (kind, text) in enumerate(cells)
        ],
    }
    return json.dumps(content, indent=1).encode()


_SCORING = """result = model.evaluate()
wrong = result["predicted"] != model.y[result["rows"]]
print(wrong.sum(), "of", len(wrong), "rows wrong; cost per row", round(result["cost"], 3))
result["confusion"]"""
