"""What a score and a ranking come to, in words. The window and the report say the same."""

from knn_gui.export.description import brief_words
from knn_gui.language import later, tr, tr_count
from knn_gui.learning.scoring.compare.ranking import Duel, Ranking
from knn_gui.learning.scoring.gain import Gain
from knn_gui.learning.scoring.loss import Loss
from knn_gui.learning.scoring.score import Score
from knn_gui.messages import Code
from knn_gui.session.results.outcome import Results
from knn_gui.ui.common.words import loss_phrase, loss_words, percent, shortened

_NOT_ABOUT_NEW_ROWS = (Code.ALL_TESTED_ON_TRAINING, Code.COPIES_VOTE, Code.NOT_GROUPED, Code.COUNTED_AS_CHOSEN)


def headline_loss(results: Results) -> float:
    """The one figure to quote, by the measure in force."""
    return results.score.cost if results.fair_loss is None else results.fair_loss


def fair_count(results: Results) -> str:
    """What stands in the place of the count of errors, beside Compare's estimate."""
    if results.score.loss is not Loss.WRONG:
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
        return [*lines, (tr("The median") if score.misses else tr("Guessing"), score.guessing_cost)]
    constant, cost = score.constant_answer
    always = tr("Always {name}", name=shortened(classes[constant], 14))
    if is_own:
        lines.append((tr("Ignoring costs"), score.majority_cost))
    return [*lines, (always, cost)]


def interval_sentence(results: Results) -> str:
    score = results.score
    if score.costs is not None or any(notice.code in _NOT_ABOUT_NEW_ROWS for notice in results.notices):
        return ""
    low, high = (loss_words(end, score.loss) for end in score.interval_around(headline_loss(results)))
    if score.misses:
        return tr("On new rows that average is likely {low} to {high}.", low=low, high=high)
    return tr("Likely {low} to {high} wrong on new rows.", low=low, high=high)


def coverage_sentence(score: Score) -> str:
    if score.misses is None or score.misses.coverage is None:
        return ""
    return tr("The ranges held {share} of the true numbers.", share=percent(score.misses.coverage, 0))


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
    constant, constant_loss = constant_answer(score)
    if score.cost >= constant_loss > 0:
        words = later("Always answering {name} does as well or better. Try another k, or Compare.")
        parts.append(tr(words, name=shortened(constant, 20)))
    if results.gain:
        parts.append(gain_sentence(results, results.gain))
    return " ".join(parts)


def constant_answer(score: Score) -> tuple[str, float]:
    """The best one that needs no model, and its loss per row."""
    target = score.dataset.target
    value, loss = (target.guess(score.dataset.labelled), score.guessing_cost) if score.misses else score.constant_answer
    return target.text(value), loss


def promise_sentence(score: Score) -> str:
    if score.costs is None:
        everything = tr("Answering every row: {share} wrong.", share=percent(score.cost))
    else:
        everything = tr("Answering every row costs {cost} per row.", cost=loss_words(score.cost, Loss.COST))
    if not score.answered_count:
        return everything
    parts = [tr("The promise is for new rows like the training rows."), everything]
    if score.costs is not None:
        cost = loss_words(float(score.losses[score.answered].mean()), Loss.COST)
        parts.insert(0, tr("They cost {cost} per row.", cost=cost))
    return " ".join(parts)


def gain_sentence(results: Results, gain: Gain) -> str:
    fixed, broken, metric = len(gain.fixed), len(gain.broken), results.score.settings.short_title()
    pinned = brief_words(results.baseline.settings) if results.baseline and results.project.pinned else None
    if results.score.misses:
        return _closer_sentence(results, gain, pinned)
    if pinned and not fixed + broken:
        return tr("This gets the same rows right as the pinned {pinned}.", pinned=pinned)
    if not fixed + broken:
        return tr("{metric} gets the same rows right as Euclidean.", metric=metric)
    verdict = _verdict(gain)
    if gain.by_cost:
        verdict = tr("by cost, {verdict}", verdict=verdict)
    words = later("{metric} fixed {fixed:,} and broke {broken:,}: {verdict}")
    if pinned:
        words = later("Against the pinned {pinned}, this fixed {fixed:,} and broke {broken:,}: {verdict}")
    return tr(words, metric=metric, pinned=pinned, fixed=fixed, broken=broken, verdict=verdict)


def _closer_sentence(results: Results, gain: Gain, pinned: str | None) -> str:
    other = tr("the pinned {pinned}", pinned=pinned) if pinned else tr("Euclidean")
    if not len(gain.fixed) + len(gain.broken):
        return tr("It gives the same numbers as {other}.", other=other)
    words = later("It is {amount} closer than {other}: {verdict}")
    if gain.net < 0:
        words = later("It is {amount} farther off than {other}: {verdict}")
    return tr(words, amount=Loss.MISS.figure(abs(gain.net) / results.score.count), other=other, verdict=_verdict(gain))


def _verdict(gain: Gain) -> str:
    if gain.is_clear:
        return tr("a clear gain.") if gain.net > 0 else tr("a clear loss.")
    return tr("no gain beyond luck.") if gain.net >= 0 else tr("no loss beyond luck.")


def measure_title(ranking: Ranking) -> str:
    return tr("Balanced error") if ranking.balanced else ranking.loss.title


def fair_sentence(ranking: Ranking) -> str:
    return tr(
        "Fair estimate for new rows: {fair} ({measure}).",
        measure=measure_title(ranking).lower(),
        fair=loss_words(ranking.fair_cost if ranking.by_cost else ranking.fair_error, ranking.loss),
    )


def plain_test_sentence() -> str:
    """Of the command, while the score is Compare's estimate."""
    return tr("It gives the plain test of these settings. The fair estimate comes from the command compare.")


def duel_line(duel: Duel) -> str:
    with_it, without = loss_phrase(duel.loss_with, duel.loss), loss_words(duel.loss_without, duel.loss)
    return f"{duel.headline()} " + tr(
        "{with_it} with it, and {without} with no learning.", with_it=with_it, without=without
    )
