"""The report: one HTML page that opens with a conclusion, and needs no other file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from html import escape

import numpy as np
from PySide6.QtCore import QSize

from knn_gui.arrays import Floats
from knn_gui.data.dataset import Dataset
from knn_gui.export.description import model_facts, settings_words
from knn_gui.language import current_language, tr
from knn_gui.learning.caveats.score import CAVEATS, OVERRULED, QUIET_LINES
from knn_gui.learning.scoring.compare.ranking import Ranking
from knn_gui.learning.scoring.curves import Curve, class_curve, sureness
from knn_gui.learning.scoring.importance import Importance, feature_importance
from knn_gui.messages import Code, Message
from knn_gui.session import Session
from knn_gui.session.results.scorer import Results
from knn_gui.ui.charts.confusion import ConfusionChart
from knn_gui.ui.charts.curves import KChart, TradeChart
from knn_gui.ui.charts.figure import Drawable, Figure
from knn_gui.ui.charts.files import Page, as_image
from knn_gui.ui.charts.importance import ImportanceChart
from knn_gui.ui.charts.ranking import BestChart, ranking_line, ranking_titles
from knn_gui.ui.charts.steps import CostChart
from knn_gui.ui.common.sentences import (
    band_titles,
    baselines,
    cost_sentences,
    fair_sentence,
    headline_loss,
    plain_test_sentence,
    score_sentence,
)
from knn_gui.ui.common.symbols import png_address
from knn_gui.ui.common.thumbnails import thumbnail_html
from knn_gui.ui.common.words import cell_text, error_count, loss_words, percent, reading_words, row_count
from knn_gui.ui.scatter.canvas import Canvas
from knn_gui.work import Work

MOST_RANKED, MOST_DOUBTFUL, MOST_VALUES = 15, 40, 8
MOST_SHUFFLED = 3e10  # features² × rows × tested rows; past it, importance is left to the Evaluate page
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em; color: #1b1e23;
       background: #fff; overflow-wrap: anywhere }
table { border-collapse: collapse; margin: 1em 0; display: block; overflow-x: auto; overflow-wrap: normal }
th, td { border-bottom: 1px solid #dcdfe4; padding: 2px 10px; text-align: left }
img { max-width: 100% } pre, .notes { background: #f1f2f4; padding: 1em; white-space: pre-wrap }
"""


@dataclass(frozen=True, eq=False)
class ReportContents:
    """What takes a worker thread to find."""

    results: Results
    importance: Importance | None
    curve: Curve | None
    training_cost_by_k: Floats

    @staticmethod
    def of(results: Results, importance: Importance | None, work: Work) -> "ReportContents":
        score, dataset = results.score, results.dataset
        experiment = results.experiment
        effort = len(dataset.features) ** 2 * len(dataset.labelled) * min(score.count, 8000)
        if importance is None and len(dataset.features) > 1 and effort < MOST_SHUFFLED:
            importance = feature_importance(experiment, work)
        curve = class_curve(score, score.rarest_class)
        return ReportContents(
            results, importance, curve, score.training_cost_by_k(experiment.test_metrics, work.aside())
        )


def report_html(session: Session, contents: ReportContents, scatter: Canvas, command: str | None) -> str:
    results, ranking = contents.results, session.comparer.ranking
    title = tr("k-NN report: {file}", file=results.dataset.table.name)
    body = [f"<h1>{escape(title)}</h1>", *_conclusion(contents, ranking)]
    if notes := session.document.project.notes:
        body.append(f"<div class='notes'>{escape(notes)}</div>")
    body += [*_score(contents), *_doubtful(results), *_comparison(ranking), *_data(results)]
    if not session.viewer.stale:
        with scatter.without_names():
            body.append(_image(scatter, tr("The rows"), 520))
    body.append(_heading(tr("The command that reproduces the score")))
    if command:
        body += [f"<pre>{escape(command)}</pre>", _line(tr("Run it in a folder that holds the files that it names."))]
        if results.fair_loss is not None:
            body.append(_line(plain_test_sentence()))
    else:
        body.append(_line(tr("Save the project to get a command.")))
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{STYLE}</style>'
    language = current_language().replace("_", "-")
    return (
        f'<!doctype html>\n<html lang="{language}"><head>{head}</head><body>\n' + "\n".join(body) + "\n</body></html>\n"
    )


def _conclusion(contents: ReportContents, ranking: Ranking | None) -> list[str]:
    results, importance = contents.results, contents.importance
    score, dataset, by_cost = results.score, results.dataset, results.score.costs is not None
    points = [
        tr(
            "The model predicts {column} from the most similar of {rows:,} known rows.",
            column=dataset.label_name,
            rows=len(dataset.labelled),
        )
    ]
    loss, is_fair = loss_words(headline_loss(results), by_cost), results.fair_loss is not None
    if not is_fair:
        outcome = tr(
            "In a test it got {count} wrong ({share}).",
            count=error_count(score),
            share=percent(score.errors / score.count),
        )
        points[0] += f" {outcome}"
    elif not by_cost:
        points[0] += " " + tr("Expect it to get {share} of new rows wrong.", share=loss)
    if by_cost:
        points.append(tr("It makes cheap mistakes to avoid dear ones, and they cost {cost} per row.", cost=loss))
        points += [] if is_fair else cost_sentences(score)
    others = "; ".join(f"{name}: {loss_words(loss, by_cost)}" for name, loss in baselines(results)[1:])
    against, sentence = tr("To hold that against: {baselines}.", baselines=others), score_sentence(results)
    points += filter(None, [sentence, against] if is_fair else [against, sentence])
    if importance and len(clear := [at for at in np.argsort(-importance.loss)[:3] if importance.is_clear[at]]):
        points.append(
            tr("What matters most: {features}.", features=", ".join(dataset.features[at].name for at in clear))
        )
    if ranking:
        recommended = tr("Compare recommends: {settings}.", settings=settings_words(ranking.recommended.settings))
        points.append(recommended if is_fair else f"{recommended} {fair_sentence(ranking)}")
    notices = *results.notices, *dataset.notices
    points += [str(notice) for notice in notices if notice.code in QUIET_LINES - OVERRULED]
    caveats = [str(notice) for notice in notices if notice.code in CAVEATS | OVERRULED]
    beware = [_line(tr("Nothing was found that puts this score in doubt."))]
    if caveats:
        beware = [f"<p><b>{tr('Beware')}</b></p>", _list(caveats)]
    return [_heading(tr("Conclusion, {date}", date=date.today().isoformat())), _list(points), *beware]


def _score(contents: ReportContents) -> list[str]:
    results, score = contents.results, contents.results.score
    confusion, trade, against_k = ConfusionChart(), TradeChart(), KChart()
    confusion.show_score(score)
    trade.show_curve(score, contents.curve)
    against_k.show_results(results, contents.training_cost_by_k)
    charts: list[Figure] = [trade, against_k]
    if contents.importance:
        charts.append(importance := ImportanceChart())
        importance.show_importance(results.experiment, contents.importance)
    if (metric := results.experiment.metric) and metric.linear:
        charts.append(steps := CostChart())
        steps.show_steps(metric.linear, score.settings, None)
    in_use = results.dataset.classes_in_use
    shares = zip(
        results.dataset.classes, score.confusion.sum(axis=1), score.precision, score.recall, score.f1, strict=True
    )
    classes = _table(
        [tr("Class"), tr("Rows"), tr("Precision"), tr("Recall"), "F1"],
        ([name, rows, *map(percent, rest)] for label, (name, rows, *rest) in enumerate(shares) if label in in_use),
    )
    bands = zip(band_titles(), sureness(score), strict=True)
    sure = _table(
        [tr("Vote"), tr("Rows"), tr("right")],
        ([name, band.rows, percent(band.right / band.rows)] for name, band in bands if band.rows),
    )
    pictures = [_image(chart, chart.title, 340) for chart in charts]
    matrix = _image(confusion, confusion.title, 260 + 10 * min(40, len(in_use)))
    aside = tr("These details come from the rows on which the settings were picked, so they may look a little better.")
    return [
        _heading(tr("Score")),
        *([] if results.fair_loss is None else [_line(aside)]),
        matrix,
        classes,
        sure,
        *pictures,
    ]


def _doubtful(results: Results) -> list[str]:
    dataset = results.dataset
    features = [feature for feature in dataset.features if not (feature.content and dataset.has_pictures)][:MOST_VALUES]
    titles = [tr("Row"), tr("Class"), tr("Its neighbors say"), *(feature.name for feature in features)]
    lines = []
    for row, suggested, _ in results.doubts[:MOST_DOUBTFUL]:
        # A report is handed on, so it holds names only if the user has chosen their column.
        name = "" if dataset.roles.name_guessed else dataset.name(row)
        cells = [
            f"{row + 1} · {name}" if name else row + 1,
            dataset.classes[dataset.labels[row]],
            dataset.classes[suggested],
        ]
        cells += [cell_text(dataset.cell(row, feature.column))[:300] for feature in features]
        lines.append(_cells("td", cells) + f"<td>{thumbnail_html(dataset, row, 56)}</td>")
    table = "<table>" + "".join(f"<tr>{line}</tr>" for line in (_cells("th", titles), *lines)) + "</table>"
    heading = _heading(tr("Rows whose class looks doubtful: {count:,}", count=len(results.doubts)))
    return [heading, table] if lines else []


def _comparison(ranking: Ranking | None) -> list[str]:
    if ranking is None:
        return []
    chart = BestChart()
    chart.show_ranking(ranking)
    entries = dict.fromkeys([*ranking.entries[:MOST_RANKED], ranking.recommended])
    table = _table(ranking_titles(ranking), (ranking_line(ranking, entry) for entry in entries))
    key = _line(
        tr("★: recommended. ≈: the data cannot tell it from the best.") + f" {ranking.why_not_first()}".rstrip()
    )
    verdicts = _list(duel.sentence() for duel in ranking.duels)
    return [_heading(tr("Compare")), verdicts, table, key, _image(chart, chart.title, 280)]


def _data(results: Results) -> list[str]:
    dataset = results.dataset
    facts = [
        (table.name, " · ".join(filter(None, [row_count(len(table)), reading_words(table)])))
        for table in dataset.inputs
    ]
    facts += model_facts(results.experiment)
    notices = [
        notice
        for notice in (*results.notices, *dataset.notices)
        if notice.code not in (*CAVEATS, *QUIET_LINES, Code.GUESSED_CLASS, Code.FAIR_ESTIMATE)
        and not _quotes_unused_column(notice, dataset)
    ]
    return [_heading(tr("Data")), _table((), facts), _list(map(str, notices))]


def _quotes_unused_column(notice: Message, dataset: Dataset) -> bool:
    """A reader of the report is not to see its cells."""
    used = [table.names[at] for table in (dataset.table, dataset.table.as_read) for at in dataset.roles.needed]
    if notice.code is Code.IN_FILE and isinstance(inner := notice.values["notice"], Message):
        return _quotes_unused_column(inner, dataset)
    return "column" in notice.values and notice.values["column"] not in used and len(notice.values) > 1


def _heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def _line(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _list(items: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{escape(item)}</li>" for item in items) + "</ul>"


def _cells(tag: str, cells: Iterable[object]) -> str:
    return "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells)


def _table(titles: Sequence[str], lines: Iterable[Iterable[object]]) -> str:
    rows = [_cells("th", titles), *(_cells("td", line) for line in lines)]
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows if row) + "</table>"


def _image(drawing: Drawable, name: str, height: int) -> str:
    address = png_address(as_image(drawing, Page(QSize(680, height) * 2, drawing.caption(), zoom=2)))
    return f'<p><img src="{address}" width="680" alt="{escape(name)}"></p>'
