"""A Jupyter notebook that works a project's score out again through the Python interface."""

import json

from knn_gui.language import tr, tr_count
from knn_gui.learning.experiment import Experiment
from knn_gui.learning.scoring.score import Score


def notebook(experiment: Experiment, score: Score, project_name: str) -> bytes:
    """The project lies beside it, under that name."""
    if score.misses:
        shown = tr("In the window, this test was {loss}.", loss=score.loss.words(score.cost))
        then, plotting, scoring = tr("Change k, and run the cell again."), _PLOTTING_NUMBERS, _SCORING_NUMBERS
    else:
        shown = tr_count(
            "In the window, this test got {errors} of {count} row wrong.",
            "In the window, this test got {errors} of {count} rows wrong.",
            score.count,
            errors=score.errors,
        )
        then, plotting, scoring = (
            tr("Change k, and run the cell again. The wrong rows are ringed."),
            _PLOTTING,
            _SCORING,
        )
    flags = " ".join(experiment.settings.changed(costs=()).flags())
    about = tr("This notebook repeats a test from knn-gui. Keep the project file beside it. The plots need matplotlib.")
    cells = [
        ("markdown", about),
        ("code", _OPENING.format(project=project_name, flags=flags)),
        ("markdown", tr("The rows, as on the Map:")),
        ("code", _PLACES + plotting),
        ("markdown", f"{shown} {then}"),
        ("code", f"k = {experiment.settings.k}\n\n{scoring}"),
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


_OPENING = """import matplotlib.pyplot as plt

import knn_gui

model = knn_gui.load({project!r})  # {flags}
model.label, model.task"""

_PLACES = """plt.rcParams["text.parse_math"] = False  # A name may have a $ in it.
places, (across, up) = model.plane()


"""

_PLOTTING = """def plot_rows():
    dots = [plt.scatter(*places[model.y == name].T, s=16) for name in model.classes_]
    plt.legend(dots, model.classes_, title=model.label, loc="upper left", bbox_to_anchor=(1, 1))
    plt.xlabel(across)
    plt.ylabel(up)


plot_rows()
plt.show()"""

_SCORING = """result = model.evaluate(k=k)
wrong = result["rows"][result["predicted"] != model.y[result["rows"]]]
print(len(wrong), "of", result["tested"], "rows wrong; cost per row", round(result["cost"], 3))

plot_rows()
plt.scatter(*places[wrong].T, s=90, facecolors="none", edgecolors="black")
plt.show()
result["confusion"]"""


_PLOTTING_NUMBERS = """plt.colorbar(plt.scatter(*places.T, c=model.y, s=16), label=model.label)
plt.xlabel(across)
plt.ylabel(up)
plt.show()"""

_SCORING_NUMBERS = """result = model.evaluate(k=k)
actual = model.y[result["rows"]]
print("off by", round(result["mae"], 3), "on average, in", result["tested"], "rows")

plt.scatter(actual, result["predicted"], s=16)
plt.axline((actual.min(), actual.min()), slope=1, color="gray")
plt.xlabel(f"actual {model.label}")
plt.ylabel("predicted")
plt.show()"""
