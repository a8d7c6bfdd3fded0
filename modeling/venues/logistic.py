"""Logistic regression with a prior and a floor for each weight, which scikit-learn's lacks."""

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit


def fit_logistic(
    inputs: np.ndarray,
    outcome: np.ndarray,
    importance: np.ndarray,
    *,
    prior: np.ndarray,
    precision: np.ndarray,
    floor: np.ndarray,
) -> tuple[float, np.ndarray]:
    """The intercept and the weights ≥ floor that minimise

    Σ importance · log loss + ½ Σ precision · (weight − prior)²
    """
    centre = inputs.mean(axis=0)
    design = np.column_stack([np.ones(len(inputs)), inputs - centre])
    prior, precision, floor = np.r_[0, prior], np.r_[0, precision], np.r_[-np.inf, floor]
    # The search runs in units in which every weight has about the same curvature.
    unit = 1 / np.sqrt(importance @ design**2 / 4 + precision)

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = scaled * unit
        log_odds, pull = design @ weights, precision * (weights - prior)
        misfit = importance @ (np.logaddexp(0, log_odds) - outcome * log_odds)
        slope = (importance * (expit(log_odds) - outcome)) @ design
        return misfit + pull @ (weights - prior) / 2, (slope + pull) * unit

    best = minimize(loss, prior / unit, jac=True, method="L-BFGS-B", bounds=Bounds(floor / unit))
    weights = best.x * unit
    return float(weights[0] - centre @ weights[1:]), weights[1:]
