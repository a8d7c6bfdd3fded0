"""Tell a news surge from an epidemic: searches that leave the range a model has seen."""

from dataclasses import dataclass

import numpy as np

from modeling.flu.series import mean, ratio, shift

USUAL_WEEKS = 4
"""A week is compared with the mean of this many before it."""
MARGIN = 2.0


@dataclass(frozen=True)
class SearchRange:
    """Limits for each (place, query); NaN where the query is too sparse to have any."""

    highest: np.ndarray
    steepest: np.ndarray
    floor: np.ndarray

    def tame(self, searches: np.ndarray) -> np.ndarray:
        """Bring the searches that are far beyond their limit back to it."""
        limits = MARGIN * np.fmin(self.highest, self.steepest * _before(searches, self.floor))
        return np.where(searches > limits, limits, searches)

    def unusual(self, searches: np.ndarray) -> np.ndarray:
        """(places,): whether any query is far beyond its limit in the last week."""
        recent = searches[-USUAL_WEEKS - 1 :]
        return (recent[-1] > self.tame(recent)[-1]).any(axis=1)


def fit_search_range(searches: np.ndarray) -> SearchRange:
    steady = mean(np.where(np.isnan(searches), np.nan, searches > 0)) > 0.9
    floor = np.where(steady, 0.1 * mean(searches), np.nan)
    rises = np.nan_to_num(ratio(searches, _before(searches, floor)), nan=1)
    steepest = np.quantile(rises, 0.98, axis=0).clip(min=1.5)
    return SearchRange(np.where(steady, np.fmax.reduce(searches), np.nan), steepest, floor)


def _before(searches: np.ndarray, floor: np.ndarray) -> np.ndarray:
    earlier = np.stack([shift(searches, weeks) for weeks in range(1, USUAL_WEEKS + 1)])
    return np.maximum(mean(earlier), floor)
