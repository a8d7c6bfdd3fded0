"""Choosing a text's labels together: influenza, for one, never comes without fever."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from modeling.text.base import Examples


@dataclass(frozen=True)
class LabelSets:
    sets: np.ndarray
    """(sets, labels): every combination of labels, the empty one first."""
    penalty: np.ndarray
    """(sets,): the log of how much rarer each is than its labels alone suggest, if at all."""

    @classmethod
    def learn(cls, examples: Examples) -> "LabelSets":
        sets = np.array(list(product((0, 1), repeat=examples.targets.shape[1])))
        place_values = 2 ** np.arange(sets.shape[1])[::-1]
        observed = np.bincount(examples.targets @ place_values, examples.weights, len(sets))
        rates = np.average(examples.targets, axis=0, weights=examples.weights)
        expected = observed.sum() * np.where(sets, rates, 1 - rates).prod(axis=1)
        return cls(sets, np.log((observed + 1) / (expected + 1)).clip(max=0))

    def likeliest(self, log_odds: np.ndarray) -> np.ndarray:
        """(texts, labels) of 0 and 1. A lone label is given where its log-odds are above 0."""
        return self.sets[(log_odds @ self.sets.T + self.penalty).argmax(axis=1)]
