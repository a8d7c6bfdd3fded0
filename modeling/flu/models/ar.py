"""A seasonal autoregression of each place's √ILI on its own past (Lampos et al. 2015)."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import shift
from modeling.errors import CannotFit
from modeling.flu.catalog import Settings
from modeling.flu.estimates import Estimates
from modeling.flu.intervals import Spread, fit_spread
from modeling.flu.models import last_week
from modeling.flu.panel import YEAR, Panel, pick
from modeling.flu.series import ages, mean
from modeling.flu.solvers.arma import Arma, fit_arma
from modeling.progress import Progress

FEWEST_WEEKS = 26
MEMORY = 3 * YEAR
"""An estimate runs the model over this many weeks; what came before has died away."""
PENALTY = 0.05
TYPICAL_ERROR = 0.08


@dataclass(frozen=True)
class Autoregression:
    places: list[str]
    level: np.ndarray
    arma: Arma
    error_sizes: np.ndarray
    """(age of the newest report − 1, places)"""
    spread: Spread

    def quantiles(self, known: Panel, regressors: np.ndarray) -> np.ndarray:
        """For the panel's places, NaN for any that is new. Regressors cover the last weeks."""
        ili = pick(known.ili, known.places, self.places, axis=1)[-len(regressors) :]
        root = _root(self.arma.run(np.sqrt(ili) / self.level - 1, regressors)[-1])
        age = ages(ili)[-1].clip(1, YEAR).astype(int)
        size = self.error_sizes[age - 1, np.arange(len(age)), None]
        roots = root[:, None] + size * self.spread.offsets(np.log(root)[:, None])
        return pick((roots.clip(min=0) * self.level[:, None]) ** 2, self.places, known.places)


@dataclass(frozen=True)
class Ar:
    autoregression: Autoregression
    baseline: last_week.LastWeek
    """Serves the places with too few reports to have a model."""

    def predict(self, known: Panel) -> Estimates:
        shape = (min(len(known.weeks), MEMORY), len(self.autoregression.places), 0)
        quantiles = self.autoregression.quantiles(known, np.empty(shape))
        fallback = self.baseline.predict(known).quantiles
        return Estimates.without_searches(np.where(np.isnan(quantiles), fallback, quantiles))


def fit(train: Panel, settings: Settings, progress: Progress) -> Ar:
    kept = (~np.isnan(train.ili)).sum(axis=0) >= FEWEST_WEEKS
    if not kept.any():
        raise CannotFit(
            f"This model needs a place with {FEWEST_WEEKS} weeks of ILI reports. "
            "Load more history, or use blend."
        )
    places = [place for place, keep in zip(train.places, kept, strict=True) if keep]
    regressors = np.empty((len(train.weeks), len(places), 0))
    autoregression = fit_autoregression(train, places, regressors, settings.report_lag)
    return Ar(autoregression, last_week.fit(train, settings, progress))


def fit_autoregression(
    train: Panel, places: list[str], regressors: np.ndarray, lag: int
) -> Autoregression:
    """On the newest three reports that a lag allows, and on the same weeks a year before."""
    roots = np.sqrt(pick(train.ili, train.places, places, axis=1))
    level = mean(roots)
    y = roots / level - 1
    ar_lags, ma_lags = np.array([lag, lag + 1, lag + 2, YEAR, YEAR + lag]), np.array([lag, YEAR])
    arma = fit_arma(y, regressors, ar_lags, ma_lags, PENALTY)
    forecasts = _root(arma.run(y, regressors))
    errors = y + 1 - forecasts
    # The error after a gap counts as one of the usual size, grown by the length of the gap.
    growth = arma.error_growth(YEAR)
    age = np.nan_to_num(shift(ages(y), lag), nan=YEAR).clip(max=YEAR - lag).astype(int) + lag
    errors /= np.take_along_axis(growth, age - 1, axis=0)
    seen = ~np.isnan(errors)
    weeks, terms = seen.sum(axis=0), arma.weights.shape[1]
    size = (np.nansum(np.abs(errors), axis=0) + 4 * TYPICAL_ERROR) / (weeks + 4)
    # Errors on the training weeks flatter a fit, by Akaike's factor.
    flattery = np.sqrt((weeks + terms) / (weeks - terms).clip(min=10))
    spread = fit_spread((errors / size)[seen], np.log(forecasts[seen])[:, None], guess=1)
    sizes = size * flattery.clip(min=1) * growth
    return Autoregression(places, level, arma, sizes, spread)


def _root(forecasts: np.ndarray) -> np.ndarray:
    return (1 + forecasts).clip(min=0.1)
