"""What a score and a ranking come to, in words. The window and the report say the same."""

from knn_gui.export.description import brief_words
from knn_gui.language import later, tr, tr_count
from knn_gui.learning.scoring.compare.ranking import Duel, Ranking
from knn_gui.learning.scoring.gain import Gain
from knn_gui.learning.scoring.score import Score, wilson_interval
from knn_gui.messages import Code
from knn_gui.session.results.scorer import Results
from knn_gui.ui.common.words import loss_words, percent, shortened

_NOT_ABOUT_NEW_ROWS = (Code.ALL_TESTED_ON_TRAINING, Code.COPIES_VOTE, Code.NOT_GROUPED, Code.COUNTED_AS_CHOSEN)


def headline_loss(results: Results) -> float:
    """The one figure to quote, by the measure in force."""
    return results.score.cost if results.fair_loss is None else results.fair_loss


def fair_count(results: Results) -> str:
    """What stands in the place of the count of errors, beside Compare's estimate."""
    if results.score.costs is not None:
        return tr("Compare's fair estimate")
    count = results.score.count
    return tr("about {errors} of {count}", errors=round(headline_loss(results) * count), count=count)


def baseline_title(results: Results) -> str:
    return tr("Pinned") if results.project.pinned else tr("Euclidean")


def baselines(results: Results) -> list[tuple[str, float]]:
    """The score first, each by the measure in force."""
    score, classes = results.score, results.dataset.classes
    lines = [(score.settings.short_title(), headline_loss(results))]
    is_own = results.fair_loss is None  # The other two that take the picked k are as flattered as the test is.
    if results.baseline and is_own:
        lines.append((baseline_title(results), results.baseline.cost))
    if score.costs is None:
        return [*lines, (tr("Guessing"), score.held_out.largest_class_errors / score.count)]
    constant, cost = score.constant_answer
    always = tr("Always {name}", name=shortened(classes[constant], 14))
    if is_own:
        lines.append((tr("Ignoring costs"), score.majority_cost))
    return [*lines, (always, cost)]


def interval_sentence(results: Results) -> str:
    score = results.score
    low, high = map(percent, wilson_interval(headline_loss(results), score.held_out.effective_count))
    is_about_new_rows = score.costs is None and not any(
        notice.code in _NOT_ABOUT_NEW_ROWS for notice in results.notices
    )
    return tr("Likely {low} to {high} wrong on new rows.", low=low, high=high) if is_about_new_rows else ""


def score_sentence(results: Results) -> str:
    score, parts = results.score, list(filter(None, [interval_sentence(results)]))
    if results.fair_loss is not None:
        # The test's own counts, and its gain over Euclidean, are flattered by the choice.
        fair = tr(
            "This is Compare's fair estimate, from rows that had no say in the settings, so Evaluate's counts differ."
        )
        return " ".join([fair, *parts])
    if score.costs is not None:
        label = int((score.costs * (score.confusion.sum(axis=1) > 0)).argmax())
        caught, count = int(score.confusion[label, label]), int(score.confusion[label].sum())
        name = shortened(results.dataset.classes[label], 20)
        parts = [
            tr_count(
                "Catches {caught:,} of {count:,} row of {name}.",
                "Catches {caught:,} of {count:,} rows of {name}.",
                count,
                caught=caught,
                name=name,
            )
        ]
    constant, constant_loss = score.constant_answer
    if score.cost >= constant_loss > 0:
        words = later("Always answering {name} does as well or better. Try another k, or Compare.")
        parts.append(tr(words, name=shortened(results.dataset.classes[constant], 20)))
    if results.gain:
        parts.append(gain_sentence(results, results.gain))
    return " ".join(parts)


def promise_sentence(score: Score) -> str:
    if score.costs is None:
        everything = tr("Answering every row: {share} wrong.", share=percent(score.cost))
    else:
        everything = tr("Answering every row costs {cost} per row.", cost=loss_words(score.cost, True))
    if not score.answered_count:
        return everything
    parts = [tr("The promise is for new rows like the training rows."), everything]
    if score.costs is not None:
        cost = loss_words(float(score.losses[score.answered].mean()), True)
        parts.insert(0, tr("They cost {cost} per row.", cost=cost))
    return " ".join(parts)


def gain_sentence(results: Results, gain: Gain) -> str:
    fixed, broken, metric = len(gain.fixed), len(gain.broken), results.score.settings.short_title()
    pinned = brief_words(results.baseline.settings) if results.baseline and results.project.pinned else None
    if pinned and not fixed + broken:
        return tr("This gets the same rows right as the pinned {pinned}.", pinned=pinned)
    if not fixed + broken:
        return tr("{metric} gets the same rows right as Euclidean.", metric=metric)
    if gain.is_clear:
        verdict = tr("a clear gain.") if gain.net > 0 else tr("a clear loss.")
    else:
        verdict = tr("no gain beyond luck.") if gain.net >= 0 else tr("no loss beyond luck.")
    if gain.by_cost:
        verdict = tr("by cost, {verdict}", verdict=verdict)
    words = later("{metric} fixed {fixed:,} and broke {broken:,}: {verdict}")
    if pinned:
        words = later("Against the pinned {pinned}, this fixed {fixed:,} and broke {broken:,}: {verdict}")
    return tr(words, metric=metric, pinned=pinned, fixed=fixed, broken=broken, verdict=verdict)


def measure_title(ranking: Ranking) -> str:
    return tr("Balanced error") if ranking.balanced else tr("Cost per row") if ranking.by_cost else tr("Error")


def fair_sentence(ranking: Ranking) -> str:
    return tr(
        "Fair estimate for new rows: {fair} ({measure}).",
        measure=measure_title(ranking).lower(),
        fair=loss_words(ranking.fair_cost if ranking.by_cost else ranking.fair_error, ranking.by_cost),
    )


def plain_test_sentence() -> str:
    """Of the command, while the score is Compare's estimate."""
    return tr("It gives the plain test of these settings. The fair estimate comes from the command compare.")


def duel_line(duel: Duel) -> str:
    with_it, without = (loss_words(loss, duel.by_cost) for loss in (duel.loss_with, duel.loss_without))
    measure = tr("cost per row") if duel.by_cost else tr("wrong")
    words = later("{with_it} {measure} with it, and {without} with no learning.")
    return f"{duel.headline()} {tr(words, with_it=with_it, without=without, measure=measure)}"
