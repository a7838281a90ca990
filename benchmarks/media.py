"""Pictures and text: each encoder's error, and Fashion-MNIST from Debian's dataset-fashion-mnist."""

import io
import json
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

from benchmarks.harness import heading, in_fresh_process, line, peak_megabytes
from benchmarks.tables import FASHION, FOLDER
from knn_gui.cli import main

TRAIN, TEST = (str(FASHION / f"{part}-images-idx3-ubyte.gz") for part in ("train", "t10k"))
BANK = [str(FOLDER / "bank-questions.csv"), "--loo"]
GROCERIES = [str(FOLDER / "groceries-train.zip"), "--test", str(FOLDER / "groceries-test.zip")]
CASES = {
    "Bank questions, words": BANK,
    "Bank questions, meaning": [*BANK, "--encoder", "meaning"],
    "Groceries, pixels": [*GROCERIES, "--encoder", "pixels"],
    "Groceries, photos": [*GROCERIES, "--encoder", "photos"],
}
FASHION_CASES = {
    "Fashion-MNIST, Euclidean": [],
    "Fashion-MNIST, LMNN from 5,000 rows": ["--metric", "lmnn", "--sample", "5000"],
    "Fashion-MNIST, NCA": ["--metric", "nca"],
    "Fashion-MNIST, forest from 5,000 rows": ["--metric", "forest", "--sample", "5000"],
}


def evaluate(words: list[str]) -> list[str]:
    began = time.perf_counter()
    with redirect_stdout(io.StringIO()) as output:
        main(["evaluate", *words, "--json"])
    report = json.loads(output.getvalue())
    return [
        f"{report['errors'] / report['tested']:.1%}",
        f"{time.perf_counter() - began:.0f}",
        f"{peak_megabytes():.0f}",
    ]


def browse() -> float:
    """All 70,000 in the window: the second file as the test, a selected row, and the Table."""
    from knn_gui.ui.shell.launch import prepare
    from tests.ui.driver import Driver

    with prepare(), tempfile.TemporaryDirectory() as folder:
        app = Driver(Path(folder), Path(TRAIN))
        app.trigger(app.actions.classify, TEST)
        app.click("as_test")
        app.click("confirm")
        app.click_cell("rows", 3)
        app.show("explore")
        app.close()
    return peak_megabytes()


def run() -> None:
    heading("3-NN", "Error", "Seconds", "Peak MB")
    fashion = (
        {name: [TRAIN, "--test", TEST, *flags] for name, flags in FASHION_CASES.items()} if FASHION.exists() else {}
    )
    for name, words in (CASES | fashion).items():
        line([name, *in_fresh_process(evaluate, words)])
    print(
        f"\nBrowsing Fashion-MNIST peaks at {in_fresh_process(browse):.0f} MB."
        if fashion
        else "\nFashion-MNIST is not installed."
    )
