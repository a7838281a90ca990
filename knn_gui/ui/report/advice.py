"""The report's words on the score: what to do, what that is worth, when not to trust it, and the evidence."""

import math

import numpy as np

from knn_gui.language import later, tr, tr_count
from knn_gui.learning.scoring.loss import Z_95
from knn_gui.learning.scoring.promise import promise_words
from knn_gui.learning.scoring.score import Score
from knn_gui.session.results.outcome import Results
from knn_gui.ui.common.sentences import baselines, gain_sentence, headline_loss, interval_sentence
from knn_gui.ui.common.words import error_count, loss_words, percent

MOST_NAMED = 3  # classes, with their costs


class Advice:
    def __init__(self, results: Results, cost_unit: str) -> None:
        self._results, self._score = results, results.score
        self._unit = cost_unit if self._has_prices else ""
        self._column, self._classes = results.dataset.label_name, results.dataset.classes
        self._loss = headline_loss(results)
        constant, self._constant_loss = self._score.constant_answer
        self._constant = self._classes[constant]
        self._margin = margin_of_saving(self._score, constant)
        self._per = 1000 if self._score.count >= 1000 else 100

    def sentences(self, is_in_doubt: bool) -> list[str]:
        """The first says what to do."""
        score, saving = self._score, self._constant_loss - self._loss
        if score.promise:
            sentences = self._on_promise()
            is_for_use = score.answered_count > 0
        else:
            is_for_use = saving > self._margin
            sentences = [self._rule() if is_for_use else warning(saving, self._column, self._constant), *self._worth()]
            sentences += self._who_is_marked() if is_for_use else []
        if is_for_use:
            sentences.append(self._limits())
        if is_in_doubt and (is_for_use or not score.promise):
            sentences.append(tr("These figures are themselves in doubt, for the reasons below."))
        return sentences

    def evidence(self) -> list[str]:
        """The test's figures, each a point of a list."""
        results, score = self._results, self._score
        wrong = {"count": error_count(score), "share": percent(score.errors / score.count)}
        if score.promise:
            counts = {"answered": score.answered_count, "count": score.count, "errors": score.answered_errors}
            return [
                tr(
                    "In a test it answered {answered:,} of {count:,} rows, and got {errors:,} of those wrong.", **counts
                ),
                tr("Its best guess was wrong for {count} ({share}).", **wrong),
            ]
        points = []
        if score.costs is not None:
            words = later("It makes cheap mistakes to avoid costly ones. Together they cost {cost} per row.")
            points += [tr(words, cost=self._per_row(self._loss)), *map(self._on_missing, self._costliest)]
        if results.fair_loss is None:
            points.append(tr("In a test it got {count} wrong ({share}).", **wrong))
        else:
            words = later("The estimate for new rows, {loss}, comes from rows that had no say in the settings.")
            points.append(tr(words, loss=self._per_row(self._loss)))
        points += filter(
            None, [interval_sentence(results), gain_sentence(results, results.gain) if results.gain else ""]
        )
        others = ", ".join(f"{name} ({self._per_row(loss)})" for name, loss in baselines(results)[1:])
        words = (
            later("Other rules, with their share of wrong answers: {rules}.")
            if score.costs is None
            else later("Other rules, with their cost per row: {rules}.")
        )
        return [*points, tr(words, rules=others)]

    @property
    def _costliest(self) -> list[int]:
        costs = self._score.costs
        assert costs is not None
        return sorted(self._results.dataset.classes_in_use, key=costs.__getitem__, reverse=True)[:MOST_NAMED]

    @property
    def _has_prices(self) -> bool:
        """Costs that only weigh classes by their rarity are in no unit of the user's."""
        return bool(self._score.settings.costs)

    def _rule(self) -> str:
        score, labels = self._score, self._results.dataset.classes_in_use
        k, column = score.settings.k, self._column
        if score.costs is None or k == 1:
            return tr_count(
                "Give each new row the {column} of the most similar known row.",
                "Give each new row the {column} that wins the vote of the {count:,} most similar known rows.",
                k,
                column=column,
            )
        if len(labels) > 2:
            words = later(
                "Give each new row the {column} that would cost most to miss, going by the {k:,} nearest known rows."
            )
            return tr(words, column=column, k=k)
        cheap, dear = sorted(labels, key=score.costs.__getitem__)
        share = float(score.costs[cheap] / (score.costs[cheap] + score.costs[dear]))
        is_countable = score.settings.weights == "uniform" and not math.isclose(k * share, round(k * share))
        return tr(
            "Treat the {column} of a new row as “{dear}” when {enough} the {k:,} most similar known rows say so,"
            " and otherwise as “{cheap}”.",
            column=column,
            dear=self._classes[dear],
            cheap=self._classes[cheap],
            k=k,
            enough=tr("at least {count:,} of", count=math.ceil(k * share))
            if is_countable
            else tr("over {share} of the votes of", share=percent(share, 0)),
        )

    def _worth(self) -> list[str]:
        loss, constant_loss, per = self._loss, self._constant_loss, self._per
        if not self._has_prices:
            words = (
                later("Expect {right} of its answers to be right, against {constant} for always answering “{name}”.")
                if self._score.costs is None
                else later(
                    "Expect it to find {right} of a class's rows on average,"
                    " against {constant} for always answering “{name}”."
                )
            )
            return [tr(words, right=percent(1 - loss), constant=percent(1 - constant_loss), name=self._constant)]
        sentences = [
            tr(
                "For every {rows:,} rows its mistakes cost about {cost}, against {constant} for always answering"
                " “{name}”, the cheapest rule that needs no model.",
                rows=per,
                cost=self._amount(per * loss),
                constant=self._amount(per * constant_loss),
                name=self._constant,
            )
        ]
        if (saving := constant_loss - loss) > self._margin:
            low, high = (min(1.0, (saving + side * self._margin) / constant_loss) for side in (-1, 1))
            shares = {"share": percent(saving / constant_loss, 0), "low": percent(low, 0), "high": percent(high, 0)}
            sentences.append(tr("That saves {share} of the cost (likely {low} to {high}).", **shares))
        return sentences

    def _who_is_marked(self) -> list[str]:
        """A rule that saves by caution turns many away, which whoever adopts it must know."""
        score = self._score
        if score.costs is None or len(self._results.dataset.classes_in_use) != 2:
            return []
        dear, cheap = self._costliest
        marked, sizes = score.confusion[:, dear], score.confusion.sum(axis=1).clip(min=1)
        return [
            tr(
                "It catches about {caught} of the “{dear}” rows,"
                " and wrongly marks about {wronged} of the “{cheap}” ones.",
                caught=percent(marked[dear] / sizes[dear], 0),
                wronged=percent(marked[cheap] / sizes[cheap], 0),
                dear=self._classes[dear],
                cheap=self._classes[cheap],
            )
        ]

    def _on_missing(self, label: int) -> str:
        costs, got = self._score.costs, self._score.confusion[label]
        assert costs is not None
        return tr(
            "A missed “{name}” costs {cost}. In the test it missed {missed:,} of {count:,}.",
            name=self._classes[label],
            cost=self._amount(costs[label], 6 if self._has_prices else 3),
            missed=int(got.sum() - got[label]),
            count=int(got.sum()),
        )

    def _on_promise(self) -> list[str]:
        score, per = self._score, self._per
        assert score.promise is not None
        answered, promised = score.answered_count, promise_words(score.promise.share)
        everything = tr(
            "If it answered every row, {share} of its answers would be right.",
            share=percent(1 - score.errors / score.count),
        )
        if not answered:
            words = later("Leave {column} to a person: the model cannot promise that {share} of its answers are right.")
            return [tr(words, column=self._column, share=promised), everything]
        right, taken = 1 - score.answered_errors / answered, round(per * answered / score.count)
        sentences = [
            tr(
                "Let the model give the {column} of the new rows that it is sure of, and hand the others to a person.",
                column=self._column,
            )
            if right >= score.promise.share
            else tr(
                "Do not rely on the promise that {share} of the model's answers for {column} are right:"
                " it was missed in the test.",
                column=self._column,
                share=promised,
            ),
            tr(
                "Of every {rows:,} rows it takes over about {taken:,}, and leaves {left:,}.",
                rows=per,
                taken=taken,
                left=per - taken,
            ),
            tr(
                "In the test, {right} of its {count:,} answers were right, where at least {share} is promised.",
                right=percent(right),
                count=answered,
                share=promised,
            ),
        ]
        if self._has_prices:
            cost = self._amount(per * float(score.losses[score.answered].sum()) / score.count)
            sentences.append(tr("Its wrong answers cost about {cost} for every {rows:,} rows.", cost=cost, rows=per))
        return [*sentences, everything]

    def _limits(self) -> str:
        file, costs = self._results.dataset.table.name, self._score.costs
        if costs is None or not self._has_prices:
            return tr("Do not trust it for rows unlike those in {file}.", file=file)
        prices = (
            tr("{cost} for a missed “{name}”", cost=self._amount(costs[at], 6), name=self._classes[at])
            for at in self._costliest
        )
        words = later("Do not trust it for rows unlike those in {file}, or if mistakes no longer cost {prices}.")
        return tr(words, file=file, prices=tr(" and ").join(prices))

    def _per_row(self, loss: float) -> str:
        return f"{loss_words(loss, self._score.loss)} {self._unit}".strip()

    def _amount(self, cost: float, digits: int = 3) -> str:
        rounded = float(f"{cost:.{digits}g}")
        return f"{rounded:,.12g} {self._unit}".strip()


def warning(saving: float, column: str, constant: str) -> str:
    """For a model that does not clearly beat that one answer."""
    names = {"column": column, "name": constant}
    if saving <= 0:
        return tr(
            "Do not use this model to decide {column}: always answering “{name}” does as well or better.", **names
        )
    return tr(
        "Do not rely on this model to decide {column} yet: its lead over always answering “{name}” may be luck.",
        **names,
    )


def margin_of_saving(score: Score, constant: float) -> float:
    """Half the 95% interval of what the model saves per row against that one answer. A group's rows count as one."""
    savings = score.answers.rule.losses(np.full(score.count, constant), score.actual) - score.losses
    spread, groups = savings - savings.mean(), score.held_out.groups
    return Z_95 * float(np.linalg.norm(spread if groups is None else np.bincount(groups, spread))) / score.count
