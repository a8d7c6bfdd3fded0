"""Seasonal ARMA with regressors, for a batch of series with gaps.

y[t] = Σᵢ φᵢ y[t−i] + Σⱼ θⱼ ε[t−j] + w·h[t] + ε[t]
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.signal import lfilter

from modeling.arrays import shift


@dataclass(frozen=True)
class Arma:
    ar_lags: np.ndarray
    ma_lags: np.ndarray
    weights: np.ndarray
    """A row for each series: φ, then θ, then w."""

    def run(self, y: np.ndarray, regressors: np.ndarray) -> np.ndarray:
        """Each week's forecast from the weeks before it, in which a forecast stands in for a gap.

        `y` is (weeks, series) with mean 0, and `regressors` is (weeks, series, k).
        """
        ar, ma, outside = self._parts()
        forecasts = (regressors * outside.T).sum(axis=2)
        values, shocks = np.zeros((2, self._depth() + len(y), y.shape[1]))
        for week, missing in enumerate(np.isnan(y)):
            now = week - len(y)
            forecasts[week] += (ar * values[now - self.ar_lags]).sum(axis=0)
            forecasts[week] += (ma * shocks[now - self.ma_lags]).sum(axis=0)
            values[now] = np.where(missing, forecasts[week], y[week])
            shocks[now] = values[now] - forecasts[week]
        return forecasts

    def error_growth(self, weeks: int) -> np.ndarray:
        """(weeks, series): the error's size 1, 2, ... weeks ahead, as a multiple of the first."""
        impulse = np.eye(1, weeks)[0]
        responses = np.array([lfilter(ma, ar, impulse) for ar, ma in self._polynomials()])
        return np.sqrt((responses**2).cumsum(axis=1)).T

    def stable(self) -> "Arma":
        """The same, with any series damped whose forecasts or errors would grow without bound."""
        growth = [
            max(1, *np.abs(np.roots(ar)), *np.abs(np.roots(ma))) for ar, ma in self._polynomials()
        ]
        lags = np.concatenate([self.ar_lags, self.ma_lags, np.zeros(len(self._parts()[2]))])
        return replace(self, weights=self.weights / np.array(growth)[:, None] ** lags)

    def _parts(self) -> list[np.ndarray]:
        return np.split(self.weights.T, np.cumsum([len(self.ar_lags), len(self.ma_lags)]))

    def _depth(self) -> int:
        return int(max(*self.ar_lags, *self.ma_lags))

    def _polynomials(self) -> np.ndarray:
        """(series, AR and MA, lags)"""
        ar, ma, _ = self._parts()
        polynomials = np.zeros((len(self.weights), 2, self._depth() + 1))
        polynomials[..., 0] = 1
        polynomials[:, 0, self.ar_lags], polynomials[:, 1, self.ma_lags] = -ar.T, ma.T
        return polynomials


def fit_arma(
    y: np.ndarray,
    regressors: np.ndarray,
    ar_lags: np.ndarray,
    ma_lags: np.ndarray,
    penalty: float,
    rounds: int = 6,
) -> Arma:
    """Extended least squares: regress on lagged values and the last round's errors, and repeat."""
    seen = ~np.isnan(y)
    values, shocks = np.nan_to_num(y), np.zeros(y.shape)
    for _ in range(rounds):
        lagged = [shift(values, lag) for lag in ar_lags] + [shift(shocks, lag) for lag in ma_lags]
        design = np.concatenate([np.nan_to_num(np.stack(lagged, axis=2)), regressors], axis=2)
        x = (design * seen[..., None]).transpose(1, 2, 0)
        gram = x @ x.mT + penalty * np.eye(x.shape[1])
        weights = np.linalg.solve(gram, x @ values.T[..., None])[..., 0]
        model = Arma(ar_lags, ma_lags, weights).stable()
        forecasts = model.run(y, regressors)
        values = np.where(seen, y, forecasts)
        shocks = values - forecasts
    return model
