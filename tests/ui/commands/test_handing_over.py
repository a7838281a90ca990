"""From Classify to a finished export, and the report."""

import base64
import re

import pandas
import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from knn_gui.session.results.listing import REMARKS
from knn_gui.ui.common.theme import theme
from tests.tables import SHARED, as_csv, blobs, corners, needs_shared
from tests.ui.clipping import clipping
from tests.ui.driver import SIZE, Answer, answering

POINTS, LABELS = corners(440, 2)


def classified(start, write, **looks):
    app = start(write(as_csv(POINTS[:400], LABELS[:400])), **looks)
    lines = (f"Person {at},{at + 900},{x},{y}\n" for at, (x, y) in enumerate(POINTS[400:].tolist()))
    app.click("promise_on")
    app.trigger(app.actions.classify, write("".join(["name,ticket_id,x0,x1\n", *lines]), "new.csv"))
    app.click("confirm")
    return app


@pytest.fixture
def sorting(start, write):
    return classified(start, write)


def test_the_unsure_rows_are_answered_by_keys_added_in_one_step_and_exported(sorting, start, tmp_path):
    app = sorting
    unsure = app.session.scorer.results.left_to_person.tolist()
    guesses = [line[2] for line in app.cells("rows")]
    assert 4 < len(unsure) < 35 and f"{len(unsure)} are not sure" in app.text("new_rows")
    app.click("review_unsure")
    assert app.session.selection.row == unsure[0] and len(app.find("vote_neighbors").rows) == 3
    assert app.text("class_keys") == "(1) a (2) b (3) c"
    for key in ("A", "3", "K", "1"):
        app.press(key)
    with answering(typed="spam"):
        app.actions.relabel_menu.aboutToShow.emit()
        app.actions.relabel_menu.actions()[-2].trigger()
    app.press("Esc")
    given = {unsure[0]: guesses[unsure[0] - 400], unsure[1]: "c", unsure[3]: "a", unsure[4]: "spam"}
    assert app.state.by_hand == given and "You answered 4." in app.text("new_rows")

    app.export(tmp_path / "out.csv")
    out = pandas.read_csv(tmp_path / "out.csv", keep_default_na=False)
    assert out["predicted"].tolist() == [given.get(400 + at, guess) for at, guess in enumerate(guesses)]
    by = ["person" if row in given else "" if row in unsure else "model" for row in range(400, 440)]
    assert out["answered by"].tolist() == by and out["sure"].eq("yes").tolist() == list(map(bool, by))

    app.click("adopt")
    dataset = app.state.dataset
    assert [dataset.actual_text(row) for row in range(400, len(dataset.table))] == list(given.values())
    assert dataset.values(dataset.labelled[400:]).tolist() == POINTS[list(given)].tolist()
    assert not app.actions.adopt.isEnabled() and "You answered 4." in app.text("new_rows")
    app.trigger(app.actions.save, tmp_path / "work.knn")
    app.press("Ctrl+Z")
    assert len(app.state.dataset.table) == 400 and app.state.by_hand == given
    again = start(tmp_path / "work.knn")
    assert list(again.state.by_hand.values()) == list(given.values()) and again.state.promise == 0.95


def test_keys_that_come_faster_than_the_score_each_answer_their_own_row(sorting):
    unsure = sorting.session.scorer.results.left_to_person.tolist()
    sorting.click("review_unsure")
    sorting.press("K")
    for key in "123":
        QTest.keySequence(sorting.window, key)
    sorting.settle()
    assert sorting.state.by_hand == dict(zip(unsure[1:4], "abc", strict=True))


def test_an_answer_can_be_typed_and_another_file_does_not_drop_it_unasked(sorting, write):
    app = sorting
    app.type_in_cell(2, 1, "b")
    app.settle()
    assert app.state.by_hand == {402: "b"} and "answered by you" in app.cells("rows")[2][REMARKS]
    app.trigger(app.actions.classify, write("x0,x1\n1,2\n3,4\n", "next.csv"), Answer.No)
    app.trigger(app.actions.drop_second, button=Answer.No)
    assert app.state.by_hand == {402: "b"} and QApplication.activeModalWidget() is None
    app.trigger(app.actions.drop_second, button=Answer.Yes)
    app.press("Ctrl+Z")
    assert app.state.by_hand == {402: "b"}


def test_the_export_is_as_its_preview_and_the_project_remembers_its_shape(sorting, report, tmp_path):
    app = sorting
    app.click("export_new_rows")
    app.click("id_and_answer")
    assert [cell.text for cell in app.find("export_preview").top] == ["ticket_id", "class"]
    assert "are left blank" in app.text("export_status")
    app.click_cell("export_columns", 2, tick=True)
    for _ in range(2):
        app.click("column_up")
    app.click("column_rename")
    [editor] = filter(QLineEdit.isVisible, app.find("export_columns").findChildren(QLineEdit))
    QTest.keyClicks(editor, "class")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    app.settle()
    assert "twice" in app.text("export_status") and not app.find("confirm").isEnabled()
    app.click("column_rename")
    [editor] = filter(QLineEdit.isVisible, app.find("export_columns").findChildren(QLineEdit))
    QTest.keyClicks(editor, "=who")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    app.settle()
    preview = app.cells("export_preview")
    app.confirm(tmp_path / "out.csv")
    out = pandas.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)
    assert (400 + out.index[out["class"] == ""]).tolist() == app.session.scorer.results.left_to_person.tolist()
    assert list(out) == ["'=who", "ticket_id", "class"] and out.values.tolist()[:20] == preview and len(out) == 40

    app.trigger(app.actions.save, tmp_path / "work.knn")
    app.export(tmp_path / "again.csv")
    report("predict", tmp_path / "work.knn", tmp_path / "new.csv", "-o", tmp_path / "command.csv")
    assert len({(tmp_path / name).read_bytes() for name in ("out.csv", "again.csv", "command.csv")}) == 1


@pytest.mark.parametrize(("language", "text"), [("en", "normal"), ("en", "large"), ("zh_CN", "large")])
def test_nothing_is_clipped_on_the_way(start, write, language, text):
    app = classified(start, write, language=language, text=text)

    def check():
        top = QApplication.activeModalWidget() or app.window
        assert app.window.size().toTuple() == SIZE and clipping(top, app.state.dataset) == []
        assert top.width() <= SIZE[0] and top.height() <= SIZE[1]

    for step in (app.actions.review_unsure, app.actions.accept, app.actions.deselect):
        app.trigger(step)
        check()
    app.show("evaluate")
    for name in ("show_roc", "show_sureness", "show_classes"):
        app.click(name)
        check()
    for action in (app.actions.export, app.actions.report):
        app.trigger(action)
        check()
        app.click("close_dialog")


def test_the_export_menu_is_short(app):
    assert len([action for action in app.actions.export_menu.actions() if action.isVisible() and action.text()]) == 5


def report_of(app, path):
    """Its first paragraph, and all its text."""
    app.confirm(path)
    html = path.read_text("utf-8")
    first = re.search("<p>.*?</p>", html)[0]
    return [QTextDocumentFragment.fromHtml(part).toPlainText() for part in (first, html)]


@needs_shared
def test_the_credit_report_opens_with_the_rule_its_worth_and_its_limits(start, report, tmp_path):
    app, expected = (
        start(SHARED / "credit-g.arff"),
        report("evaluate", SHARED / "credit-g.arff", "--loo", "-k", 15, "--cost", "bad=5"),
    )
    app.type("k", 15)
    app.show("evaluate")
    app.type("cost_0", 5)
    app.trigger(app.actions.report)
    for name, words in (("report_title", "Loans <2027>"), ("cost_unit", "kEUR"), ("report_notes", "For the board")):
        QTest.keyClicks(app.find(name), words)
    app.wait_until(lambda: "kEUR" in app.find("report_preview").toPlainText())
    first, text = report_of(app, tmp_path / "report.html")
    assert first.startswith("Treat the class of a new row as “bad” when at least 3 of the 15 most similar")
    assert f"cost about {round(1000 * expected['cost'])} kEUR, against 700 kEUR" in first
    assert f"saves {1 - expected['cost'] / 0.7:.0%}" in first and " wrong " not in first
    (caught, _), (wronged, _) = expected["confusion"]
    assert f"catches about {caught / 300:.0%} of the “bad” rows, and wrongly marks about {wronged / 700:.0%}" in first
    assert f"A missed “bad” costs 5 kEUR. In the test it missed {300 - caught} of 300." in text
    assert "Do not trust it for rows unlike those in credit-g.arff" in first and "5 kEUR for a missed “bad”" in first
    places = [
        text.index(part) for part in ("Loans <2027>", first, "For the board", "What could make it wrong", "Method")
    ]
    assert places == sorted(places) and "radio/tv" not in text

    app.trigger(app.actions.report)
    assert app.find("report_title").text() == "Loans <2027>" and not app.find("report_rows").isChecked()
    app.click("report_rows")
    app.choose("report_format", "PDF")
    app.confirm(tmp_path / "report.pdf")
    printed = " ".join(
        word for page in PdfReader(tmp_path / "report.pdf").pages for word in page.extract_text().split()
    )
    assert printed.startswith("Loans <2027>") and "700 kEUR" in printed and "radio/tv" in printed


def test_a_report_under_a_promise_says_how_much_is_left_to_a_person(sorting, tmp_path):
    score = sorting.score
    sorting.trigger(sorting.actions.report)
    first, _ = report_of(sorting, tmp_path / "report.html")
    assert first.startswith("Let the model give the class of the new rows that it is sure of")
    assert (
        f"takes over about {round(score.answered_count / 4)}," in first
        and f"its {score.answered_count} answers" in first
    )


def test_a_report_holds_nothing_of_the_table_that_was_open_before(start, write, tmp_path):
    table, pages = write(as_csv(POINTS, LABELS)), []
    for first in (table, "wine"):
        app = start(first)
        app.show("table")
        app.open(table)
        app.trigger(app.actions.report)
        app.confirm(tmp_path / "report.html")
        pages.append((tmp_path / "report.html").read_bytes())
    assert pages[0] == pages[1]


def test_the_window_says_when_one_answer_for_all_rows_is_cheaper(start, write):
    app = start(write(as_csv(*blobs(200, 2, 2, spread=0.3))))
    app.show("evaluate")
    app.type("cost_0", 50)
    assert app.score.cost > 0.5 and "Always answering a does as well or better" in app.text("score_sentence")


def test_a_class_made_up_in_a_review_has_a_key_for_the_next_rows(sorting):
    app, unsure = sorting, sorting.session.scorer.results.left_to_person.tolist()
    app.click("review_unsure")
    menu = app.actions.relabel_menu
    for place, typed in ((-2, "spam"), (-1, "")):  # a new class, and no class
        with answering(typed=typed):
            menu.aboutToShow.emit()
            menu.actions()[place].trigger()
        app.settle()
    assert app.text("class_keys").endswith("(4) spam") and "spam" in [action.text() for action in menu.actions()]
    app.press("4")
    app.click("end_review")
    assert app.state.by_hand == {unsure[0]: "spam", unsure[2]: "spam"} and app.find("adopt").isVisible()


def test_a_long_class_leaves_the_key_of_the_review_in_sight(start, write):
    app = start(write(as_csv(POINTS[:400], LABELS[:400]).replace("\n", "_WITH_A_VERY_MUCH_LONGER_NAME\n")))
    app.trigger(app.actions.classify, write("x0,x1\n90,90\n", "new.csv"))
    app.click("confirm")
    app.click("review_unsure")
    accept = app.find("accept")
    assert accept.text().endswith("NAME (A)") and accept.fontMetrics().horizontalAdvance(accept.text()) < accept.width()


def test_a_report_on_noise_advises_against_the_model(start, write, tmp_path):
    app = start(write(as_csv(*blobs(200, 3, 2, spread=0))))
    app.trigger(app.actions.report)
    assert report_of(app, tmp_path / "report.html")[0].startswith("Do not ")


def test_a_report_from_a_dark_window_has_its_charts_on_white(start, tmp_path):
    app = start(theme="dark")
    app.trigger(app.actions.report)
    app.confirm(tmp_path / "report.html")
    first = re.search('src="data:image/png;base64,(.*?)"', (tmp_path / "report.html").read_text("utf-8"))[1]
    assert QImage.fromData(base64.b64decode(first)).pixelColor(0, 0).name() == "#ffffff" and theme().dark


def test_a_remark_far_down_the_table_has_room(start, write):
    app = start(write(as_csv(POINTS[:400], LABELS[:400])))
    app.trigger(app.actions.classify, write("x0,x1\n" + "-1,-1\n" * 20 + "90,90\n-1,-1\n", "new.csv"))
    app.click("confirm")
    grid, remark = app.find("rows"), app.cells("rows")[20][REMARKS]
    assert remark == "unlike any known row" and grid.columnWidth(REMARKS) > grid.fontMetrics().horizontalAdvance(remark)
