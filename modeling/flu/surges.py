"""Notice searches that leave the range a model has seen, as they do on a news story."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import shift
from modeling.flu.panel import Panel, pick
from modeling.flu.series import mean, ratio

USUAL_WEEKS = 4
"""A week's rise is measured from the mean of this many weeks before it."""
MARGIN = 2.0
"""A search is unusual at this multiple of the highest level or the steepest rise in training."""


@dataclass(frozen=True)
class SearchRange:
    """Arrays of (places, queries). They are NaN where a query is too sparse to have a range."""

    places: list[str]
    queries: list[str]
    highest: np.ndarray
    steepest: np.ndarray
    floor: np.ndarray

    def tame(self, searches: np.ndarray) -> np.ndarray:
        """Bring unusual searches back to the edge of the range."""
        limits = MARGIN * np.fmin(self.highest, self.steepest * _before(searches, self.floor))
        return np.where(searches > limits, limits, searches)

    def unusual(self, known: Panel) -> np.ndarray:
        """For each of the panel's places, whether any query is unusual in the last week."""
        recent = known[-USUAL_WEEKS - 1 :].searches_for(self.places, self.queries)
        beyond = (recent[-1] > self.tame(recent)[-1]).sum(axis=1, dtype=float)
        return pick(beyond, self.places, known.places) > 0


def fit_search_range(train: Panel) -> SearchRange:
    searches = train.searches
    steady = (searches > 0).sum(axis=0) > 0.9 * (searches >= 0).sum(axis=0)
    highest, steepest, floor = np.full((3, *steady.shape), np.nan, np.float32)
    series = searches[:, steady]
    highest[steady], floor[steady] = np.fmax.reduce(series), 0.1 * mean(series)
    rises = np.nan_to_num(ratio(series, _before(series, floor[steady])), nan=1)
    # Not the very steepest, or one past surge would hide all later ones.
    steepest[steady] = np.quantile(rises, 0.98, axis=0).clip(min=1.5)
    return SearchRange(train.places, train.queries, highest, steepest, floor)


def _before(searches: np.ndarray, floor: np.ndarray) -> np.ndarray:
    earlier = np.stack([shift(searches, weeks) for weeks in range(1, USUAL_WEEKS + 1)])
    return np.maximum(mean(earlier), floor)
