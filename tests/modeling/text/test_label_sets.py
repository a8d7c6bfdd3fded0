import numpy as np

from modeling.text.base import Examples
from modeling.text.label_sets import LabelSets


def examples_of(targets):
    return Examples(np.full(len(targets), ""), np.array(targets), np.ones(len(targets)))


def test_a_label_brings_the_one_that_always_comes_with_it():
    sets = LabelSets.learn(examples_of([[1, 1]] * 50 + [[0, 1]] * 50 + [[0, 0]] * 100))
    log_odds = np.array([[3.0, -1.0], [-3.0, 1.0], [-3.0, -1.0]])
    assert sets.likeliest(log_odds).tolist() == [[1, 1], [0, 1], [0, 0]]


def test_strong_evidence_can_give_a_set_never_seen():
    sets = LabelSets.learn(examples_of([[1, 0]] * 50 + [[0, 1]] * 50))
    assert sets.likeliest(np.array([[6.0, 6.0]])).tolist() == [[1, 1]]


def test_folds_share_out_a_rare_label():
    examples = examples_of([[1]] * 5 + [[0]] * 95)
    assert sorted(examples.folds(5, seed=1)[examples.positive]) == [0, 1, 2, 3, 4]
