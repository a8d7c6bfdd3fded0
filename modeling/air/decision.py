"""From a model's raw score to a probability, and from a probability to a yes or no."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from modeling.air.model import Forecast, Task
from modeling.air.panel import Array, for_places

OFFSET_PENALTY = 10


def best_cutoff(probabilities: Array) -> float:
    """The cut-off with the highest expected F1, if these probabilities are calibrated.

    That is half of the best F1. Expected hits move smoothly with the cut-off, so this is steadier
    than picking the peak of the F1 observed on a few hundred elevated days.
    """
    hits = np.sort(probabilities)[::-1].cumsum()
    return float((hits / (np.arange(1, len(hits) + 1) + hits[-1])).max())


@dataclass(frozen=True)
class Decision:
    """Platt scaling of a score, an offset for each place's drift since training, and a cut-off."""

    slope: float
    intercepts: Array
    cutoff: float
    validation_f1: float

    @classmethod
    def learn(cls, scores: Array, task: Task) -> "Decision":
        """From a score for each of the task's validation rows."""
        elevated = task.elevated[task.validation]
        _, place = np.nonzero(task.validation)
        slope, intercept = _platt(scores, elevated)

        # One Newton step on each place's offset. The extra, last one serves unknown places.
        places = task.panel.shape[1] + 1
        pooled = expit(slope * scores + intercept)
        gradient = np.bincount(place, elevated - pooled, places)
        curvature = np.bincount(place, pooled * (1 - pooled), places)
        intercepts = intercept + gradient / (curvature + OFFSET_PENALTY)

        probability = expit(slope * scores + intercepts[place])
        cutoff = best_cutoff(probability)
        said = probability > cutoff
        f1 = 2 * (said & elevated).sum() / max(said.sum() + elevated.sum(), 1)
        return cls(slope, intercepts, cutoff, float(f1))

    def forecast(self, scores: Array) -> Forecast:
        """From scores by day and place."""
        probability = expit(self.slope * scores + for_places(self.intercepts, scores.shape[1]))
        return Forecast(probability, probability > self.cutoff)


def _platt(scores: Array, elevated: Array) -> tuple[float, float]:
    # Platt's softened labels keep the fit finite when the days are separable or all alike.
    yes, no = elevated.sum(), (~elevated).sum()
    labels = np.where(elevated, (yes + 1) / (yes + 2), 1 / (no + 2))

    def log_loss(line: Array) -> float:
        odds = line[0] * scores + line[1]
        return float(np.mean(np.logaddexp(0, odds) - labels * odds))

    slope, intercept = minimize(log_loss, [1, 0], bounds=[(0, None), (None, None)]).x
    return float(slope), float(intercept)
