"""Array helpers for weekly series with gaps. Weeks run down the first axis; none looks ahead."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

DAYS_A_YEAR = 365.25


def ages(values: np.ndarray) -> np.ndarray:
    """Weeks since the newest value: 0 where there is one, infinite before the first."""
    rows = np.arange(len(values), dtype=float).reshape(-1, *[1] * (values.ndim - 1))
    return rows - np.maximum.accumulate(np.where(np.isnan(values), -np.inf, rows))


def carry_forward(values: np.ndarray) -> np.ndarray:
    rows = np.arange(len(values)).reshape(-1, *[1] * (values.ndim - 1))
    return np.take_along_axis(values, np.maximum.accumulate(rows * ~np.isnan(values)), axis=0)


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """NaN, and no warning, where the bottom is not positive."""
    return top / np.where(bottom > 0, bottom, np.nan)


def mean(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """The mean of the values that are present."""
    present = ~np.isnan(values)
    return ratio(np.where(present, values, 0).sum(axis), present.sum(axis))


def weighted_mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`values @ weights`, with each column of weights rescaled to the values that are present."""
    present = ~np.isnan(values)
    return ratio(np.where(present, values, 0) @ weights, present.astype(weights.dtype) @ weights)


def smooth(values: np.ndarray, half_life: float) -> np.ndarray:
    """The exponentially weighted mean of the values so far."""
    present = ~np.isnan(values)
    both = np.stack([np.where(present, values, 0), present])
    total, weight = lfilter([1.0], [1.0, -(0.5 ** (1 / half_life))], both, axis=1)
    return ratio(total, weight)


def correlation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Pearson's r over the weeks that both have, broadcast. It is 0 for a constant series."""
    absent = np.isnan(first + second)
    first, second = np.where(absent, np.nan, first), np.where(absent, np.nan, second)
    first, second = first - mean(first), second - mean(second)
    spread = np.sqrt(mean(first**2) * mean(second**2))
    return np.nan_to_num(ratio(mean(first * second), np.where(spread > 1e-12, spread, 0)))


def days_from_new_year(weeks: pd.DatetimeIndex) -> np.ndarray:
    """Negative from July to December, so that a northern flu season is one unbroken stretch."""
    days = weeks.to_numpy("datetime64[D]").astype(float)
    return (days + DAYS_A_YEAR / 2) % DAYS_A_YEAR - DAYS_A_YEAR / 2


def days_apart(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The distance between times of year, the short way round."""
    return np.abs((first - second + DAYS_A_YEAR / 2) % DAYS_A_YEAR - DAYS_A_YEAR / 2)


def in_earlier_years(values: np.ndarray, days: float) -> np.ndarray:
    """The mean of earlier years' values within some days of the same date, drawn towards 0."""
    lags = np.arange(26, len(values))
    weights = 1 - days_apart(7.0 * lags, np.zeros(1)) / days
    present = ~np.isnan(values)
    both = np.stack([np.where(present, values, 0), present], axis=1)
    sums = np.zeros(both.shape)
    for lag, weight in zip(lags[weights > 0], weights[weights > 0], strict=True):
        sums[lag:] += weight * both[:-lag]
    return sums[:, 0] / (sums[:, 1] + 1)
