"""The report: one HTML page that needs no other file."""

from collections.abc import Iterable, Sequence
from html import escape

from PySide6.QtGui import QImage

from knn_gui import __version__
from knn_gui.language import current_language, tr
from knn_gui.learning.compare.ranking import Ranking
from knn_gui.learning.evaluation import Score
from knn_gui.session import Session
from knn_gui.session.scorer import Scored
from knn_gui.ui.common.plot import Plot
from knn_gui.ui.common.symbols import png_address
from knn_gui.ui.common.words import baseline_words, error_count, percent, reading_words, settings_words
from knn_gui.ui.results.compare.ranking import IntervalPlot, findings, ranking_line, ranking_titles
from knn_gui.ui.results.learning.steps import ObjectivePlot
from knn_gui.ui.results.summary import ErrorCurve

MOST_RANKED, MOST_LISTED, WIDEST_CONFUSION = 15, 60, 40
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em; color: #1b1e23;
       background: #fff; overflow-wrap: anywhere }
table { border-collapse: collapse; margin: 1em 0; display: block; overflow-x: auto; overflow-wrap: normal }
th, td { border-bottom: 1px solid #dcdfe4; padding: 2px 10px; text-align: left }
img { max-width: 100% } pre { background: #f1f2f4; padding: 1em; white-space: pre-wrap }
"""


def report_html(session: Session, scored: Scored, scatter: QImage, command: str | None) -> str:
    title = tr("k-NN report: {file}", file=scored.state.dataset.table.name)
    body = [f"<h1>{escape(title)}</h1>", *_data(scored), _image(scatter, tr("The rows"))]
    body += _score(scored, session.comparer.flatters(scored))
    if scored.score.settings.learned and (metric := session.trainer.metric):
        plot = ObjectivePlot()
        plot.show_steps(metric, scored.state.settings.margin, len(metric.history) - 1)
        body += ["<h2>LMNN</h2>", _plot(plot, 260)]
    body.append(f"<h2>{tr('Compare')}</h2>")
    body += _comparison(ranking) if (ranking := session.comparer.ranking) else [_line(tr("Compare has not been run."))]
    body.append(f"<h2>{tr('The command that reproduces the score')}</h2>")
    body.append(f"<pre>{escape(command)}</pre>" if command else _line(tr("Save the project to get a command.")))
    body.append(_line(f"knn-gui {__version__}"))
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{STYLE}</style>'
    language = current_language().replace("_", "-")
    return (
        f'<!doctype html>\n<html lang="{language}"><head>{head}</head><body>\n' + "\n".join(body) + "\n</body></html>\n"
    )


def _data(scored: Scored) -> list[str]:
    dataset = scored.state.dataset
    facts = [
        (table.name, f"{tr('{rows:,} rows', rows=len(table))} · {reading_words(table.reading)}")
        for table in dataset.inputs
    ]
    facts += [
        (tr("Class column"), dataset.label_name),
        (tr("Features"), ", ".join(each.name for each in dataset.features)),
    ]
    notices = "".join(f"<li>{escape(str(notice))}</li>" for notice in (*scored.notices, *dataset.notices))
    return [f"<h2>{tr('Data')}</h2>", _table((), facts), f"<ul>{notices}</ul>"]


def _score(scored: Scored, flattered: bool) -> list[str]:
    score, curve = scored.score, ErrorCurve(clickable=False)
    curve.show_scored(scored)
    settings = settings_words(score.settings)
    if score.settings.learned:
        chosen = {name: getattr(score.settings, name) for name in ("margin", "push", "targets")}
        settings += ", " + tr("margin {margin:g}, push weight {push:g}, targets: {targets}", **chosen)
    headline = tr("{share} error", share=percent(score.errors / score.count))
    return [
        f"<h2>{tr('Score')}</h2>",
        _line(f"{settings} · {scored.state.protocol.title()}"),
        f"<p><b>{escape(headline)}</b> · {escape(error_count(score))}</p>",
        _line(" ".join(baseline_words(scored, flattered))),
        *_classes(score),
        _plot(curve, 280),
    ]


def _classes(score: Score) -> list[str]:
    classes = score.tested.dataset.classes
    counted = classes if len(classes) <= WIDEST_CONFUSION else ()
    lines = [
        [name, *counts[: len(counted)], percent(precision), percent(recall)]
        for name, counts, precision, recall in zip(classes, score.confusion, score.precision, score.recall, strict=True)
    ]
    caption = [_line(tr("Actual (rows) against predicted (columns)"))] * bool(counted)
    return [*caption, _table(["", *counted, tr("Precision"), tr("Recall")], lines)]


def _comparison(ranking: Ranking) -> list[str]:
    plot = IntervalPlot()
    plot.show_ranking(ranking)
    entries = [*dict.fromkeys([*ranking.entries[:MOST_RANKED], ranking.recommended])]
    verdict = ranking.duel.sentence() if ranking.duel else tr("LMNN was not tried.")
    parts = [f"<p><b>{escape(verdict)}</b></p>", *map(_line, findings(ranking))]
    parts.append(_table(ranking_titles(ranking), (ranking_line(ranking, entry) for entry in entries)))
    parts += [_line(tr("≈: the data cannot tell it from the best. ★: recommended.")), _plot(plot, 440)]
    if rows := [str(suspect.row + 1) for suspect in ranking.suspects]:
        listed = ", ".join(rows[:MOST_LISTED]) + " …" * (len(rows) > MOST_LISTED)
        parts.append(_line(tr("Possible labelling mistakes, by row number: {rows}", rows=listed)))
    return parts


def _line(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _table(titles: Sequence[str], lines: Iterable[Iterable[object]]) -> str:
    head = "".join(f"<th>{escape(title)}</th>" for title in titles)
    rows = ("".join(f"<td>{escape(str(cell))}</td>" for cell in line) for line in lines)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in (head, *rows) if row) + "</table>"


def _image(image: QImage, name: str) -> str:
    width = round(image.deviceIndependentSize().width())
    return f'<p><img src="{png_address(image)}" width="{width}" alt="{escape(name)}"></p>'


def _plot(plot: Plot, height: int) -> str:
    plot.resize(680, height)
    html = _image(plot.picture(), plot.accessibleName())
    plot.deleteLater()
    return html
