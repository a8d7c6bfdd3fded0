"""A nowcast's whole distribution, drawn through the five quantiles that are kept.

Between them and beyond, the quantile function is straight on the logit scale. That gives logistic
tails, which are heavier than a normal's, as flu's errors are.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from modeling.flu.estimates import LEVELS

NAMES = sorted(LEVELS, key=LEVELS.__getitem__)
FINE_LEVELS = np.linspace(0.001, 0.999, 999)


def logit(shares: ArrayLike) -> np.ndarray:
    return np.log(shares) - np.log1p(np.negative(shares))


def quantiles(nowcast: Mapping[str, float], levels: ArrayLike) -> np.ndarray:
    known, values = logit([LEVELS[name] for name in NAMES]), np.array([nowcast[n] for n in NAMES])
    wanted = logit(levels)
    piece = np.searchsorted(known[1:-1], wanted, "right")
    slopes = np.diff(values) / np.diff(known)
    return (values[piece] + slopes[piece] * (wanted - known[piece])).clip(min=0)


def chance_above(nowcast: Mapping[str, float], value: float) -> float:
    """That the report will be. It is never 0 or 1."""
    return float(1 - np.interp(value, quantiles(nowcast, FINE_LEVELS), FINE_LEVELS))
