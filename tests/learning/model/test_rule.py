from collections import Counter
from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from knn_gui.learning.model.rule import Neighbors, Rule, equal_votes, votes_by_distance


def neighbors(labels, distances):
    return Neighbors(np.zeros_like(labels), np.array(distances, float), np.array(labels))


def by_hand(labels, distances, weighting, costs):
    """In exact fractions: the winner, and whether it is tied."""
    stakes = Counter()
    for label, distance in zip(labels, distances, strict=True):
        vote = 1 if weighting is equal_votes else Fraction(1, distance) if distances[0] else int(distance == 0)
        stakes[label] += vote * costs[label]
    leaders = [label for label in labels if stakes[label] == max(stakes.values())]
    return leaders[0], len(set(leaders)) > 1


@given(
    seed=st.integers(0, 999),
    weighting=st.sampled_from([equal_votes, votes_by_distance]),
    costs=st.sampled_from([None, (1, 2, 3, 1)]),
)
def test_one_k_and_every_k_at_once_equal_a_count_by_hand(seed, weighting, costs):
    random = np.random.default_rng(seed)
    labels, distances = random.integers(4, size=(30, 9)), np.sort(random.integers(0, 5, (30, 9)))
    found, stakes = neighbors(labels, distances), costs and np.array(costs, float)
    for k, predicted in enumerate(Rule(1, 4, weighting, stakes).decide_every_k(found), 1):
        answers = Rule(k, 4, weighting, stakes).decide(found)
        lines = zip(labels[:, :k].tolist(), distances[:, :k].tolist(), strict=True)
        expected = [by_hand(*line, weighting, costs or [1] * 4) for line in lines]
        assert list(zip(answers.predicted, answers.tied, strict=True)) == expected
        assert predicted.tolist() == answers.predicted.tolist()


def test_level_shares_are_untied_for_the_predicted_class_and_others_stay_exact():
    found = neighbors([[2, 0], [1, 1], [0, 1]], [[1, 2]] * 3)
    answers = Rule(2, 3, costs=np.array([1, 5, 1])).decide(found)
    assert answers.predicted.tolist() == answers.untied_shares().argmax(axis=1).tolist() == [2, 1, 1]
    assert answers.untied_shares()[1].tolist() == [0, 1, 0]
