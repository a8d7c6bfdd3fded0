"""From a model's raw score to a probability, and from a probability to a yes or no."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from modeling.air.model import Forecast
from modeling.air.panel import Array


def best_cutoff(probabilities: Array) -> float:
    """The cut-off with the highest expected F1, if these probabilities are calibrated.

    That is half of the best F1. Expected hits move smoothly with the cut-off, so this is steadier
    than picking the peak of the F1 observed on a few hundred elevated days.
    """
    hits = np.sort(probabilities)[::-1].cumsum()
    return float((hits / (np.arange(1, len(hits) + 1) + hits[-1])).max())


@dataclass(frozen=True)
class Decision:
    """Platt scaling of a score, with its cut-off."""

    slope: float
    intercept: float
    cutoff: float

    @classmethod
    def learn(cls, scores: Array, elevated: Array) -> "Decision":
        # Platt's softened labels keep the fit finite when the days are separable or all alike.
        yes, no = elevated.sum(), (~elevated).sum()
        labels = np.where(elevated, (yes + 1) / (yes + 2), 1 / (no + 2))

        def log_loss(line: Array) -> float:
            odds = line[0] * scores + line[1]
            return float(np.mean(np.logaddexp(0, odds) - labels * odds))

        slope, intercept = minimize(log_loss, [1, 0], bounds=[(0, None), (None, None)]).x
        return cls(float(slope), float(intercept), best_cutoff(expit(slope * scores + intercept)))

    def forecast(self, scores: Array) -> Forecast:
        probability = expit(self.slope * scores + self.intercept)
        return Forecast(probability, probability > self.cutoff)

    def f1(self, scores: Array, elevated: Array) -> float:
        said = self.forecast(scores).elevated
        return float(2 * (said & elevated).sum() / max(said.sum() + elevated.sum(), 1))
