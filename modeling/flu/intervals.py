"""Intervals from past errors: learn how their size varies, then take quantiles of the rest."""

from dataclasses import dataclass

import numpy as np

from modeling.flu.estimates import LEVELS, SIDES

PRIOR_ERRORS = 20
"""How many errors the first guess is worth. It decides the interval while real ones are few."""


@dataclass(frozen=True)
class Spread:
    """error = exp(signs · slopes) × a draw from one distribution, whose quantiles are kept."""

    slopes: np.ndarray
    quantiles: np.ndarray

    def offsets(self, signs: np.ndarray) -> np.ndarray:
        """(..., LEVELS): what to add to each estimate."""
        return _size(signs, self.slopes)[..., None] * self.quantiles


def fit_spread(errors: np.ndarray, signs: np.ndarray, guess: float) -> Spread:
    """`errors` are truth less estimate, `signs` (rows, k) may foretell their size and are 0 when
    typical, and `guess` is a likely mean size.
    """
    design = np.column_stack([np.ones(len(errors)), signs])
    sizes = np.abs(errors) / guess
    # Fisher scoring for a gamma regression with a log link, whose Hessian is constant.
    inverse = np.linalg.inv(design.T @ design + PRIOR_ERRORS * np.eye(design.shape[1]))
    slopes = np.zeros(design.shape[1])
    for _ in range(15):
        surprise = np.minimum(sizes / np.exp(design @ slopes), 6) - 1
        slopes += inverse @ (design.T @ surprise - PRIOR_ERRORS * slopes)

    shares = np.linspace(-1, 1, PRIOR_ERRORS + 2)[1:-1]
    laplace = -np.sign(shares) * np.log(1 - np.abs(shares)) * guess * np.exp(slopes[0])
    draws = np.concatenate([errors / _size(signs, slopes[1:]), laplace])
    quantiles = np.quantile(draws, list(LEVELS.values()), method="weibull")
    # However biased the past errors are, an interval holds its own estimate.
    return Spread(slopes[1:], SIDES * np.maximum(SIDES * quantiles, 0))


def _size(signs: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    return np.exp((signs @ slopes).clip(-3, 3))
