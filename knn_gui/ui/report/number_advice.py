"""As `advice.py`, where a number is predicted."""

import numpy as np

from knn_gui.data.target import NumberTarget
from knn_gui.language import later, tr, tr_count
from knn_gui.learning.scoring.loss import Loss
from knn_gui.session.results.outcome import Results
from knn_gui.ui.common.sentences import baselines, coverage_sentence, gain_sentence, headline_loss, interval_sentence
from knn_gui.ui.report.advice import margin_of_saving, warning


class NumberAdvice:
    def __init__(self, results: Results, number: NumberTarget) -> None:
        self._results, self._score, self._number = results, results.score, number
        self._column, self._loss = results.dataset.label_name, headline_loss(results)
        self._median = number.guess(results.dataset.labelled)

    def sentences(self, is_in_doubt: bool) -> list[str]:
        """The first says what to do."""
        score, median = self._score, self._number.with_unit(self._number.text(self._median))
        saving = score.guessing_cost - self._loss
        is_for_use = saving > margin_of_saving(score, self._median)
        sentences = [
            self._rule() if is_for_use else warning(saving, self._column, median),
            tr(
                "Expect it to be off by {miss} on average, against {other} for always answering the median, {median}.",
                miss=self._amount(self._loss),
                other=self._amount(score.guessing_cost),
                median=median,
            ),
        ]
        if is_for_use and score.answers.ends is not None:
            width = self._amount(float(np.median(np.diff(score.answers.ends))))
            words = later(
                "Quote each answer with its range, which is made to hold 9 times in 10 and is typically {width} wide."
            )
            sentences.append(tr(words, width=width))
        if is_for_use:
            sentences.append(
                tr("Do not trust it for rows unlike those in {file}.", file=self._results.dataset.table.name)
            )
        if is_in_doubt:
            sentences.append(tr("These figures are themselves in doubt, for the reasons below."))
        return sentences

    def evidence(self) -> list[str]:
        """The test's figures, each a point of a list."""
        results, score = self._results, self._score
        if results.fair_loss is None:
            first = tr(
                "In a test of {count:,} rows it was off by {miss} on average. Half of the misses were at most {half}.",
                count=score.count,
                miss=self._amount(score.cost),
                half=self._amount(float(np.median(score.losses))),
            )
        else:
            words = later("The estimate for new rows, {loss}, comes from rows that had no say in the settings.")
            first = tr(words, loss=self._amount(self._loss))
        gain = gain_sentence(results, results.gain) if results.gain and results.fair_loss is None else ""
        others = ", ".join(f"{name} ({self._amount(loss)})" for name, loss in baselines(results)[1:])
        last = tr("Other rules, with their average miss: {rules}.", rules=others)
        return list(filter(None, [first, interval_sentence(results), coverage_sentence(score), gain, last]))

    def _rule(self) -> str:
        settings = self._score.settings
        rule = tr_count(
            "Estimate the {column} of each new row from the most similar known row.",
            "Estimate the {column} of each new row from the {count:,} most similar known rows.",
            settings.k,
            column=self._column,
        )
        is_adjusted = settings.adjust and self._results.dataset.can_adjust
        return f"{rule} {tr('Adjust each for how it differs from the new row.')}" if is_adjusted else rule

    def _amount(self, loss: float) -> str:
        return self._number.with_unit(Loss.MISS.figure(loss))
