"""How high is high here? The moving epidemic method of Vega et al. (2013, 2015)."""

import warnings
from statistics import NormalDist

import numpy as np
import pandas as pd

THRESHOLDS = ("epidemic", "medium", "high", "very_high")
SEASON_WEEKS = 33  # as long as the usual surveillance period, weeks 40 to 20
MOST_SEASONS, FEWEST_SEASONS = 10, 2
LEAST_GAIN = 0.028  # an epidemic ends where one more week adds less of the season's total
VALUES_POOLED = 30
EPIDEMIC_LIMIT, INTENSITY_LIMITS = 0.95, (0.40, 0.90, 0.975)


def season_starts(ili: pd.DataFrame) -> pd.DatetimeIndex:
    """The first Saturday of each year's busiest 33 weeks, in either hemisphere."""
    week_of_year = np.minimum((ili.index.day_of_year - 1) // 7, 51)
    usual = (ili / ili.mean()).mean(axis="columns").groupby(week_of_year).mean()
    year = usual.reindex(range(52)).fillna(0).to_numpy()
    totals = np.convolve(np.r_[year, year[: SEASON_WEEKS - 1]], np.ones(SEASON_WEEKS), "valid")
    new_years = pd.to_datetime([f"{year}-01-01" for year in ili.index.year.unique()])
    return new_years + pd.Timedelta(weeks=totals.argmax(), days=-1) + pd.offsets.Week(weekday=5)


def last_review(week: pd.Timestamp) -> pd.Timestamp:
    """Thresholds are set each 1 January and 1 July, so that they don't drift from week to week."""
    return pd.Timestamp(week.year, 1 if week.month < 7 else 7, 1)


def thresholds(ili: pd.DataFrame) -> pd.DataFrame:
    """Places × THRESHOLDS, from the finished seasons in Saturdays × places. NaN with under two."""
    unknown = pd.DataFrame(np.nan, ili.columns, list(THRESHOLDS))
    ili = ili.where(ili > 0)  # the limits are on a log scale
    if ili.dropna(how="all").empty:
        return unknown
    starts = season_starts(ili)
    finished = starts[starts + pd.Timedelta(weeks=SEASON_WEEKS - 1) <= ili.index.max()]
    if len(finished) < FEWEST_SEASONS:
        return unknown
    weeks = [pd.date_range(start, periods=SEASON_WEEKS, freq="7D") for start in finished]
    seasons = np.stack([ili.reindex(days).to_numpy() for days in weeks[-MOST_SEASONS:]])
    usable = np.isfinite(seasons).mean(axis=1) >= 0.75
    seasons = np.where(usable[:, None], seasons, np.nan)  # seasons × weeks × places
    start, end = epidemic_periods(np.nan_to_num(seasons))
    week = np.arange(SEASON_WEEKS)[:, None]
    count = usable.sum(axis=0)
    per_season = np.round(VALUES_POOLED / np.maximum(count, 1))

    def highest(chosen: np.ndarray) -> np.ndarray:
        ranked = -np.sort(-np.where(chosen, seasons, np.nan), axis=1)
        return np.where(week < per_season, ranked, np.nan)

    before = highest(week < start[:, None])
    during = np.log(highest((week >= start[:, None]) & (week < end[:, None])))
    limits = [upper_limit(before, EPIDEMIC_LIMIT)]
    limits += [np.exp(upper_limit(during, share)) for share in INTENSITY_LIMITS]
    rising = np.maximum.accumulate(np.stack(limits, axis=1), axis=1)
    return unknown.mask(np.broadcast_to((count >= FEWEST_SEASONS)[:, None], rising.shape), rising)


def epidemic_periods(seasons: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each season and place, the first week of its epidemic and the week after the last."""
    totals = np.pad(seasons.cumsum(axis=1), ((0, 0), (1, 0), (0, 0)))
    windows = [totals[:, length:] - totals[:, :-length] for length in range(1, SEASON_WEEKS + 1)]
    most = np.stack([window.max(axis=1) for window in windows])
    where = np.stack([window.argmax(axis=1) for window in windows])
    levelled_off = np.diff(most, axis=0, append=most[-1:]) < LEAST_GAIN * totals[:, -1]
    length = levelled_off.argmax(axis=0)
    start = np.take_along_axis(where, length[None], axis=0)[0]
    return start, start + length + 1


def upper_limit(values: np.ndarray, share: float) -> np.ndarray:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # places with no values
        mean, deviation = np.nanmean(values, axis=(0, 1)), np.nanstd(values, axis=(0, 1), ddof=1)
    return mean + NormalDist().inv_cdf(share) * deviation


def levels(ili: pd.DataFrame, limits: pd.DataFrame) -> pd.DataFrame:
    """How many of its place's thresholds each value is above; NaN where either is unknown."""
    above = sum(ili.gt(limits[name], axis="columns").astype(int) for name in THRESHOLDS)
    return pd.DataFrame(above).where(ili.notna() & limits["epidemic"].notna())
