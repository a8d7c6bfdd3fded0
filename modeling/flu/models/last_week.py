"""The baseline: this week is like the newest report."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import shift
from modeling.flu.catalog import Settings
from modeling.flu.estimates import SIDES, Estimates
from modeling.flu.intervals import Spread, fit_spread
from modeling.flu.panel import YEAR, Panel
from modeling.flu.series import ages, carry_forward, smooth
from modeling.progress import Progress

TYPICAL_CHANGE = 0.2
"""The size of a week's change in log ILI, until there are reports to learn it from."""
OLDEST = 16
"""A report this old is from another part of the season, and waiting makes it no worse."""
UNREPORTED = np.array([0, -0.6, 0.6, -2, 2])
"""Log offsets by LEVELS around other places' ILI, for a place that has never reported."""


@dataclass(frozen=True)
class LastWeek:
    spreads: list[Spread]
    """For a report that is 1, 2, ... OLDEST weeks old."""
    typical: float

    def predict(self, known: Panel) -> Estimates:
        newest, age = carry_forward(known.ili)[-1], ages(known.ili)[-1]
        reported = np.isfinite(age)
        signs = _signs(np.log(known.ili))[-1]
        offsets = np.stack([spread.offsets(signs) for spread in self.spreads])
        # An older report never gives a narrower interval.
        offsets = SIDES * np.maximum.accumulate(np.abs(offsets))
        own = offsets[age.clip(1, OLDEST).astype(int) - 1, np.arange(len(age))]
        quantiles = newest[:, None] * np.exp(own)
        others = np.median(newest[reported]) if reported.any() else self.typical
        quantiles[~reported] = others * np.exp(UNREPORTED)
        return Estimates.without_searches(quantiles)


def fit(train: Panel, settings: Settings, progress: Progress) -> LastWeek:
    recent = train[-5 * YEAR :]
    first = np.log(recent.first_ili)
    signs, spreads = _signs(first), []
    for age in range(1, OLDEST + 1):
        errors = np.log(recent.ili) - shift(first, age)
        seen = ~np.isnan(errors)
        spreads.append(fit_spread(errors[seen], shift(signs, age)[seen], TYPICAL_CHANGE * age**0.5))
    return LastWeek(spreads, float(np.nanmedian(train.ili)))


def _signs(log_ili: np.ndarray) -> np.ndarray:
    """(weeks, places, 1): how jumpy the place has lately been."""
    jumpiness = smooth(np.abs(log_ili - shift(log_ili, 1)), 8)
    return np.nan_to_num(np.log((jumpiness + 0.05) / (TYPICAL_CHANGE + 0.05)))[..., None]
