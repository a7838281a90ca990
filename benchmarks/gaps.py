"""The longest gaps in the window's event loop. Each line of figures has a fresh process, so every first use counts."""

import statistics
import zipfile
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from benchmarks.harness import QUICK, heading, in_fresh_process, line, peak_megabytes
from benchmarks.stopwatch import VIEWS, Stopwatch, opened
from benchmarks.tables import FASHION, FILES, FOLDER, blobs
from knn_gui.data.media.pictures import is_picture_name

ALLOWED_MS = 50
WATCHED_SECONDS = 5  # of work that goes on for longer
Figures = dict[str, float]  # the idle repaint, and the longest gap in each kind of work


def longest_in(watch: Stopwatch, jobs: dict[str, Callable[[], object]]) -> Figures:
    """Each is watched until its score is there. Whatever it has left running is stopped before the next."""
    session, figures = watch.app.session, {}
    for name, begin in jobs.items():
        figures[name] = watch.longest_gap(begin, WATCHED_SECONDS, lambda: session.scorer.lane.busy)
        for dialog in watch.app.window.findChildren(QDialog):
            dialog.close()
        session.trainer.stop()
        session.comparer.lane.stop()
    return figures


def with_idle(watch: Stopwatch, figures: Figures) -> Figures:
    watch.app.session.lanes.close()
    return figures | {"Idle": watch.idle_repaint()}


def loading(watch: Stopwatch, path: str) -> Figures:
    session = watch.app.session

    def is_loading() -> bool:
        return bool(session.document.loading.busy or session.scorer.lane.busy)

    return {"Loading": watch.longest_gap(lambda: watch.app.window.open(Path(path)), WATCHED_SECONDS, is_loading)}


def scoring(view: str, path: str) -> Figures:
    with opened(view) as watch:
        session, figures = watch.app.session, loading(watch, path)
        document = session.document
        jobs: dict[str, Callable[[], object]] = {
            "Scoring": partial(document.change_settings, scaling="standard"),
            "A promise": partial(session.promise, 0.95),
            "Saving": partial(session.saver.save, watch.folder / "a.knn"),
            "The report": watch.app.actions.report.trigger,
            "Comparing": session.comparer.start,
            "Training": session.trainer.start,
        }
        if document.dataset.number:
            del jobs["A promise"]
        shown = {"Showing": watch.first_showing} if watch.first_showing else {}
        return with_idle(watch, figures | longest_in(watch, jobs) | shown)


def labelling(view: str, path: str) -> Figures:
    """Two rounds of questions, with made-up answers."""
    with opened(view) as watch:
        questions, figures = watch.app.session.questions, loading(watch, path)
        if watch.app.state.dataset.has_pictures:
            figures["Encoding"] = watch.longest_gap(watch.app.workspace.remedies.use_photo_model)
        else:
            watch.app.choose("label", "Nothing: find similar rows")
        watch.app.window.display.change(page="table" if view == "Table" else "explore")
        figures["Asking"] = watch.longest_gap(questions.start)
        answers = (partial(questions.answer, name) for name in "abcabcdabc")
        figures["Answering"] = max(map(watch.longest_gap, answers))
        assert len(watch.app.state.dataset.labelled) == 10, watch.app.message
        return with_idle(watch, figures)


def browsing() -> tuple[Figures, float, float, float]:
    """All of Fashion-MNIST in the gallery. Then the usual frame of a scroll, the longest, and the peak."""
    from knn_gui.ui.pages.gallery.view import ShelfView

    train, test = (FASHION / f"{part}-images-idx3-ubyte.gz" for part in ("train", "t10k"))
    with opened("Table", train) as watch:
        app = watch.app
        app.trigger(app.actions.classify, test)
        app.click("as_test")
        app.click("confirm")
        app.choose("filter", app.find("filter").itemText(0))
        figures = {"Showing": watch.longest_gap(app.find("show_gallery").click)}
        grouping, view = app.find("grouping"), app.window.findChild(ShelfView)
        figures["Regrouping"] = watch.longest_gap(lambda: QTest.keyClick(grouping, Qt.Key.Key_End))
        assert [len(shelf.rows) for shelf in view.shelves] == [70_000]
        figures["Arrow keys"] = max(watch.longest_gap(partial(QTest.keyClick, view, Qt.Key.Key_Down)) for _ in range(3))
        bar = view.verticalScrollBar()
        # A page at a time, so that every picture of every frame is new.
        frames = [watch.frame(partial(bar.setValue, top)) for top in range(0, bar.maximum(), bar.pageStep())]
        return with_idle(watch, figures), statistics.median(frames), max(frames), peak_megabytes()


def write_numbers(path: Path, rows: int, columns: int, has_price: bool) -> str:
    points = blobs(rows, columns)[0]
    names = [f"x{at}" for at in range(columns)]
    if has_price:
        points, names = np.column_stack([points, 100 + points @ np.arange(columns)]), [*names, "price"]
    np.savetxt(path, points, "%.5f", ",", header=",".join(names), comments="")
    return str(path)


def report_gaps(folder: Path, large: Path) -> None:
    excesses: list[float] = []

    def table(rows: list[tuple[str, str, Figures]]) -> None:
        works = [work for work in dict.fromkeys(chain.from_iterable(row[2] for row in rows)) if work != "Idle"]
        heading("Table", "Page", "Idle repaint (ms)", *works)
        for name, view, figures in rows:
            over = {work: figures[work] - figures["Idle"] for work in works if work in figures}
            excesses.extend(over.values())
            cells = (f"{over[work]:+.0f}" if work in over else "–" for work in works)
            line([name, view, f"{figures['Idle']:.0f}", *cells])

    def measured(job: Callable[[str, str], Figures], paths: dict[str, str], views: tuple[str, ...]) -> None:
        cases = [(name, view) for name in paths for view in views][: 2 if QUICK else None]
        table([(name, view, in_fresh_process(job, view, paths[name])) for name, view in cases])

    prices = write_numbers(folder / "prices.csv", 20_000, 10, has_price=True)
    measured(scoring, {"letter": str(FOLDER / FILES["letter"]), "100,000 × 10": str(large), "A number": prices}, VIEWS)
    bare = write_numbers(folder / "bare.csv", 20_000, 50, has_price=False)
    measured(labelling, {"20,000 × 50": bare, "groceries": str(flat_groceries(folder))}, ("3D", "Map", "Table"))
    if FASHION.exists() and not QUICK:
        figures, usual, longest, peak = in_fresh_process(browsing)
        table([("Fashion-MNIST", "Gallery", figures)])
        print(f"\nScrolling through it all: {usual:.0f} ms a page, {longest:.0f} at the most. Peak {peak:,.0f} MB.")
    print(f"\n{sum(each > ALLOWED_MS for each in excesses)} of {len(excesses)} gaps are over {ALLOWED_MS} ms.")


def flat_groceries(folder: Path) -> Path:
    """In one folder, and so with no classes."""
    (flat := folder / "groceries").mkdir()
    with zipfile.ZipFile(FOLDER / "groceries-train.zip") as packed:
        for number, name in enumerate(filter(is_picture_name, packed.namelist())):
            (flat / f"{number}{Path(name).suffix}").write_bytes(packed.read(name))
    return flat
