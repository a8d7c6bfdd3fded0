"""Logistic regression with a prior and a floor for each weight, which scikit-learn's lacks."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit


def fit_logistic(
    blocks: Sequence[np.ndarray],
    outcome: np.ndarray,
    importance: np.ndarray,
    *,
    prior: np.ndarray,
    precision: np.ndarray,
    floor: np.ndarray,
) -> tuple[float, np.ndarray]:
    """The intercept and the weights ≥ floor that minimise

    Σ importance · log loss + ½ Σ precision · (weight − prior)²

    The (row, input) `blocks` stand side by side. They are large, so are never joined or copied.
    """
    centre = np.concatenate([block.mean(axis=0) for block in blocks])
    edges = np.cumsum([block.shape[1] for block in blocks])[:-1]
    prior, precision, floor = np.r_[0, prior], np.r_[0, precision], np.r_[-np.inf, floor]
    # The search is over centred inputs, in units in which every weight has about one curvature.
    spreads = [importance @ (block - block.mean(axis=0)) ** 2 for block in blocks]
    unit = 1 / np.sqrt(np.hstack([importance.sum(), *spreads]) / 4 + precision)

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = scaled * unit
        pushes = map(np.matmul, blocks, np.split(weights[1:], edges))
        log_odds = sum(pushes, start=weights[0] - centre @ weights[1:])
        misfit = importance @ (np.logaddexp(0, log_odds) - outcome * log_odds)
        errors = importance * (expit(log_odds) - outcome)
        slopes = np.concatenate([errors @ block for block in blocks]) - errors.sum() * centre
        pull = precision * (weights - prior)
        return misfit + pull @ (weights - prior) / 2, (np.r_[errors.sum(), slopes] + pull) * unit

    best = minimize(loss, prior / unit, jac=True, method="L-BFGS-B", bounds=Bounds(floor / unit))
    weights = best.x * unit
    return float(weights[0] - centre @ weights[1:]), weights[1:]
