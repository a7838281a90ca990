"""The report as one page: the advice, the user's note, what could make it wrong, the results, and the method last."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from html import escape

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from knn_gui.arrays import Floats
from knn_gui.data.dataset import Dataset
from knn_gui.export.description import model_facts, settings_words
from knn_gui.language import tr
from knn_gui.learning.caveats.score import CAVEATS, OVERRULED, QUIET_LINES
from knn_gui.learning.scoring.compare.ranking import Ranking
from knn_gui.learning.scoring.curves import Curve, Trade, class_curve, trade_of
from knn_gui.learning.scoring.importance import Importance, feature_importance
from knn_gui.learning.scoring.score import Score
from knn_gui.messages import Code, Message
from knn_gui.project.contents import Handover
from knn_gui.session.results.outcome import Results
from knn_gui.session.results.selection import Group, rows_of
from knn_gui.ui.charts.confusion import ConfusionChart
from knn_gui.ui.charts.curves import KChart, TradeChart
from knn_gui.ui.charts.figure import Figure
from knn_gui.ui.charts.files import Page, as_image
from knn_gui.ui.charts.importance import ImportanceChart
from knn_gui.ui.charts.predicted import PredictedChart
from knn_gui.ui.charts.ranking import BestChart, ranking_line, ranking_titles
from knn_gui.ui.charts.steps import CostChart
from knn_gui.ui.charts.sureness import SurenessChart
from knn_gui.ui.common.sentences import (
    fair_sentence,
    plain_test_sentence,
)
from knn_gui.ui.common.theme import on_white_paper
from knn_gui.ui.common.thumbnails import thumbnail_html
from knn_gui.ui.common.words import cell_text, percent, reading_words, row_count, row_number
from knn_gui.ui.report.advice import Advice
from knn_gui.ui.report.number_advice import NumberAdvice
from knn_gui.work import Work

MOST_RANKED, MOST_DOUBTFUL, MOST_VALUES = 15, 40, 8
MOST_SHUFFLED = 3e10  # features² × rows × tested rows; past it, importance is left to the Evaluate page
CHART_WIDTH = 680


@dataclass(frozen=True, eq=False)
class Findings:
    """What takes a worker thread to find."""

    results: Results
    importance: Importance | None
    curve: Curve | None
    trade: Trade | None  # Neither is there for a number.
    training_cost_by_k: Floats

    @staticmethod
    def of(results: Results, importance: Importance | None, work: Work) -> "Findings":
        score, dataset, experiment = results.score, results.dataset, results.experiment
        effort = len(dataset.features) ** 2 * len(dataset.labelled) * min(score.count, 8000)
        if importance is None and len(dataset.features) > 1 and effort < MOST_SHUFFLED:
            importance = feature_importance(experiment, work)
        by_k = score.training_cost_by_k(experiment.test_metrics, work.aside())
        if score.misses:
            return Findings(results, importance, None, None, by_k)
        return Findings(results, importance, class_curve(score, score.rarest_class), trade_of(score), by_k)


class Chart:
    """It is drawn apart from being made, so that the window can turn to other things between two charts."""

    def __init__(self, figure: Figure, height: int) -> None:
        self.name, self.image = figure.title, QImage()
        self._figure, self._size = figure, QSize(CHART_WIDTH, height) * 2

    def draw(self) -> None:
        with on_white_paper():
            self.image = as_image(self._figure, Page(self._size, self._figure.caption(), zoom=2))


Block = str | Chart  # a text is HTML


@dataclass(frozen=True)
class Draft:
    title: str
    blocks: tuple[Block, ...]

    def body(self, address_of: Callable[[QImage], str], width: int) -> str:
        """As HTML, with charts of that width."""

        def html(block: Block) -> str:
            if isinstance(block, str):
                return block
            return f'<p><img src="{address_of(block.image)}" width="{width}" alt="{escape(block.name)}"></p>'

        return "\n".join(map(html, self.blocks))


class Report:
    """Its `charts` are to be drawn once, so that a draft for each key that the user types costs little."""

    def __init__(self, findings: Findings, ranking: Ranking | None, command: str | None) -> None:
        self._results = results = findings.results
        self._main_features = _main_features(findings)
        with on_white_paper():
            self._outcome = _outcome(findings)
            self._method = [*_method(findings), *_comparison(ranking, results), *_command(command, results)]

        self.charts = [block for block in (*self._outcome, *self._method) if isinstance(block, Chart)]

    def draft(self, handover: Handover, notes: str, with_rows: bool) -> Draft:
        results, title = self._results, handover.title or usual_title(self._results.dataset)
        notices = *results.notices, *results.dataset.notices
        caveats = [str(notice) for notice in notices if notice.code in CAVEATS | OVERRULED]
        number = results.dataset.number
        advice = NumberAdvice(results, number) if number else Advice(results, handover.cost_unit)
        first, *others = advice.sentences(is_in_doubt=bool(caveats))
        blocks: list[Block] = [
            f"<h1>{escape(title)}</h1>",
            f"<div class='date'>{date.today().isoformat()}</div>",
            f"<p><b>{escape(first)}</b> {escape(' '.join(others))}</p>",
        ]
        if notes.strip():
            blocks.append(f"<div class='notes'>{escape(notes)}</div>")
        blocks += [
            _heading(tr("What could make it wrong")),
            _list([*caveats, *_standing_risks(results, bool(caveats))]),
            _heading(tr("How well it does")),
            _list([*advice.evidence(), *self._main_features]),
        ]
        rows = (_largest_misses(results) if number else _doubtful(results)) if with_rows else []
        return Draft(title, (*blocks, *self._outcome, *rows, *self._method))


def usual_title(dataset: Dataset) -> str:
    return tr("Predicting {column} from {file}", column=dataset.label_name, file=dataset.table.name)


def _standing_risks(results: Results, has_caveats: bool) -> list[str]:
    """Those that no check of the table can rule out."""
    dataset, score = results.dataset, results.score
    risks = [
        tr(
            "It knows only the {rows:,} rows of {file}. Rows from another time, place or source may be answered worse.",
            rows=len(dataset.labelled),
            file=dataset.table.name,
        ),
        tr("It repeats the {column} of those rows, with any mistakes and bias in them.", column=dataset.label_name),
        tr(
            "The test had {count:,} rows, so the figures for new rows will differ somewhat by chance.",
            count=score.count,
        ),
    ]
    return risks if has_caveats else [*risks, tr("Nothing was found that puts this score in doubt.")]


def _main_features(findings: Findings) -> list[str]:
    importance, features = findings.importance, findings.results.dataset.features
    clear = [at for at in np.argsort(-importance.loss)[:3] if importance.is_clear[at]] if importance else []
    return (
        [tr("What matters most: {features}.", features=", ".join(features[at].name for at in clear))] if clear else []
    )


def _outcome(findings: Findings) -> list[Block]:
    results, importance = findings.results, findings.importance
    blocks: list[Block] = []
    if results.fair_loss is not None:
        blocks.append(
            _line(
                tr(
                    "These details come from the rows on which the settings were picked,"
                    " so they may look a little better."
                )
            )
        )
    if findings.trade:
        blocks += _class_outcome(results.score, findings.trade)
    else:
        predicted = PredictedChart()
        predicted.show_score(results.score)
        blocks.append(Chart(predicted, 440))
    if importance:
        features = ImportanceChart()
        features.show_importance(results.experiment, importance)
        blocks.append(Chart(features, 340))
    return blocks


def _class_outcome(score: Score, trade: Trade) -> list[Block]:
    dataset, in_use = score.dataset, score.dataset.classes_in_use
    confusion, sureness = ConfusionChart(), SurenessChart()
    confusion.show_score(score)
    sureness.show_trade(score, trade)
    shares = zip(dataset.classes, score.confusion.sum(axis=1), score.recall, score.precision, score.f1, strict=True)
    classes = _table(
        [tr("Class"), tr("Rows"), tr("Found (recall)"), tr("Right when given (precision)"), "F1"],
        ([name, rows, *map(percent, rest)] for label, (name, rows, *rest) in enumerate(shares) if label in in_use),
    )
    matrix = Chart(confusion, 260 + 10 * min(40, len(in_use)))
    return [matrix, classes, Chart(sureness, 300)]


def _doubtful(results: Results) -> list[Block]:
    dataset, doubts = results.dataset, results.doubts[:MOST_DOUBTFUL]
    blocks: list[Block] = [_heading(tr("Rows whose class looks doubtful: {count:,}", count=len(results.doubts)))]
    if len(doubts) < len(results.doubts):
        blocks.append(_line(tr("These are the {count:,} clearest.", count=len(doubts))))
    return [*blocks, _rows(dataset, tr("Class"), {doubt.row: dataset.classes[doubt.suggested] for doubt in doubts})]


def _largest_misses(results: Results) -> list[Block]:
    answers = {row: results.answers.text(row) for row in rows_of(Group.MISSES, results)[:MOST_DOUBTFUL].tolist()}
    return [_heading(tr("The largest misses")), _rows(results.dataset, results.dataset.label_name, answers)]


def _rows(dataset: Dataset, actual_title: str, answers: Mapping[int, str]) -> str:
    """A row's values share one cell, so that the table fits a sheet of paper."""
    features = [feature for feature in dataset.features if not (feature.content and dataset.has_pictures)][:MOST_VALUES]
    lines = [_cells("th", [tr("Row"), actual_title, tr("Its neighbors say"), ""])]
    for row, answer in answers.items():
        # A report is handed on, so it holds names only if the user has chosen their column.
        name, number = "" if dataset.roles.name_guessed else dataset.name(row), row_number(dataset, row)
        cells = [f"{number} · {name}" if name else number, dataset.actual_text(row), answer]
        values = " · ".join(f"{each.name}: {cell_text(dataset.cell(row, each.column))[:300]}" for each in features)
        lines.append(f"{_cells('td', cells)}<td>{thumbnail_html(dataset, row, 56)}{escape(values)}</td>")
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _method(findings: Findings) -> list[Block]:
    results, dataset, score = findings.results, findings.results.dataset, findings.results.score
    facts = [
        (table.name, " · ".join(filter(None, [row_count(len(table)), reading_words(table)])))
        for table in dataset.inputs
    ]
    facts += model_facts(replace(results.experiment, promise=results.project.promise))
    unsaid = CAVEATS | OVERRULED | {Code.GUESSED_CLASS, Code.FAIR_ESTIMATE, Code.CONFLICT}
    notices = [
        str(notice)
        for notice in (*results.notices, *dataset.notices)
        if notice.code not in unsaid and (notice.code in QUIET_LINES or not _quotes_unused_column(notice, dataset))
    ]
    trade, against_k = TradeChart(), KChart()
    trade.show_curve(score, findings.curve)
    against_k.show_results(results, findings.training_cost_by_k)
    charts = [Chart(chart, 340) for chart in ((against_k,) if score.misses else (trade, against_k))]
    if (metric := results.experiment.metric) and metric.linear:
        steps = CostChart()
        steps.show_steps(metric.linear, score.settings, None)
        charts.append(Chart(steps, 340))
    method = tr(
        "The model predicts {column} from the most similar of {rows:,} known rows.",
        column=dataset.label_name,
        rows=len(dataset.labelled),
    )
    return [_heading(tr("Method")), _line(method), _table((), facts), _list(notices), *charts]


def _comparison(ranking: Ranking | None, results: Results) -> list[Block]:
    if ranking is None:
        return []
    chart = BestChart()
    chart.show_ranking(ranking)
    entries = dict.fromkeys([*ranking.entries[:MOST_RANKED], ranking.recommended])
    table = _table(ranking_titles(ranking), (ranking_line(ranking, entry) for entry in entries))
    key = _line(
        tr("★: recommended. ≈: the data cannot tell it from the best.") + f" {ranking.why_not_first()}".rstrip()
    )
    recommended = tr("Compare recommends: {settings}.", settings=settings_words(ranking.recommended.settings))
    if results.fair_loss is None:
        recommended += f" {fair_sentence(ranking)}"
    verdicts = _list([recommended, *(duel.headline().rstrip(":：") for duel in ranking.duels)])
    flattered = _line(tr("The best of many tries looks better than it is, so do not quote the figures of this table."))
    return [_heading(tr("Compare"), 3), verdicts, flattered, table, key, Chart(chart, 280)]


def _command(command: str | None, results: Results) -> list[Block]:
    blocks: list[Block] = [_heading(tr("The command that reproduces the score"), 3)]
    if not command:
        return [*blocks, _line(tr("Save the project to get a command."))]
    blocks += [f"<pre>{escape(command)}</pre>", _line(tr("Run it in a folder that holds the files that it names."))]
    return blocks if results.fair_loss is None else [*blocks, _line(plain_test_sentence())]


def _quotes_unused_column(notice: Message, dataset: Dataset) -> bool:
    """A reader of the report is not to see its cells."""
    used = [table.names[at] for table in (dataset.table, dataset.table.as_read) for at in dataset.roles.needed]
    if notice.code is Code.IN_FILE and isinstance(inner := notice.values["notice"], Message):
        return _quotes_unused_column(inner, dataset)
    return "column" in notice.values and notice.values["column"] not in used and len(notice.values) > 1


def _heading(text: str, level: int = 2) -> str:
    return f"<h{level}>{escape(text)}</h{level}>"


def _line(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _list(items: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{escape(item)}</li>" for item in items) + "</ul>"


def _cells(tag: str, cells: Iterable[object]) -> str:
    return "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells)


def _table(titles: Sequence[str], lines: Iterable[Iterable[object]]) -> str:
    rows = [_cells("th", titles), *(_cells("td", line) for line in lines)]
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows if row) + "</table>"
