"""The autoregression, with the Gaussian process's estimate from searches as its regressor."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import shift
from modeling.flu.catalog import Settings
from modeling.flu.estimates import Estimates
from modeling.flu.models import ar, mtgp
from modeling.flu.panel import YEAR, Panel
from modeling.flu.search_model import SearchModel, calibrate
from modeling.flu.search_tasks import prepare
from modeling.flu.series import carry_forward
from modeling.progress import Progress


@dataclass(frozen=True)
class Armax:
    searches: SearchModel
    autoregression: ar.Autoregression
    lag: int
    plain: ar.Ar
    """Serves the places and weeks that have no searches."""

    def predict(self, known: Panel) -> Estimates:
        # Just enough weeks to reach the seasonal lags, since each costs a search estimate.
        roots = self.searches.relative_roots(known, YEAR + 2 * self.lag + 8)
        quantiles = self.autoregression.quantiles(known, _regressors(roots, self.lag))
        current = ~np.isnan(roots[-1])
        used = np.isin(known.places, np.array(self.searches.places)[current])
        if not used.all():
            quantiles[~used] = self.plain.predict(known).quantiles[~used]
        return Estimates(quantiles, used, used & self.searches.range.unusual(known))


def fit(train: Panel, settings: Settings, progress: Progress) -> Armax:
    progress(0, "Fitting the Gaussian process")
    tasks, lag = prepare(train, settings.prefiltered), settings.report_lag
    regression, held_out = mtgp.regress(tasks)
    progress(0.7, "Fitting the autoregression")
    # Held-out estimates, or the autoregression would trust the searches more than they deserve.
    regressors = _regressors(tasks.scaling.relative_root(held_out), lag)
    autoregression = ar.fit_autoregression(train[-len(held_out) :], tasks.places, regressors, lag)
    searches = calibrate(train, tasks, regression, held_out)
    return Armax(searches, autoregression, lag, ar.fit(train, settings, progress))


def _regressors(roots: np.ndarray, lag: int) -> np.ndarray:
    """The search estimates of this week and the newest report's, to follow their change."""
    centred = carry_forward(roots) - 1
    return np.nan_to_num(np.stack([centred, shift(centred, lag)], axis=2))
