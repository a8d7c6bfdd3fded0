"""Platt scaling: from a model's raw scores to log-odds that mean what they say."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit


@dataclass(frozen=True)
class Calibration:
    slope: float
    intercept: float

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return self.slope * scores + self.intercept

    def refined(
        self, scores: np.ndarray, targets: np.ndarray, weights: np.ndarray
    ) -> "Calibration":
        """Fitted to the scores of examples that the model had not seen.

        All labels share one line, as a rare label has too few examples for its own. This
        calibration is the centre of a unit normal prior, so a handful of examples moves it
        only a little and perfectly separated ones can't send the slope to infinity.
        """
        prior = np.array([self.slope, self.intercept])

        def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
            log_odds = line[0] * scores + line[1]
            misfit = weights[:, None] * (np.logaddexp(0, log_odds) - targets * log_odds)
            residual = weights[:, None] * (expit(log_odds) - targets)
            gradient = np.array([(residual * scores).sum(), residual.sum()])
            return misfit.sum() + ((line - prior) ** 2).sum() / 2, gradient + line - prior

        best = minimize(loss, prior, jac=True, bounds=[(self.slope / 10, None), (None, None)])
        return Calibration(*map(float, best.x))
