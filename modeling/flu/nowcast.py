"""Fit a model, and estimate the weeks that have no report yet."""

from dataclasses import dataclass
from pkgutil import resolve_name

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from modeling.errors import CannotFit
from modeling.flu.catalog import LONGEST_LAG, MODELS, Settings
from modeling.flu.data import FluData
from modeling.flu.estimates import Model, to_frame
from modeling.flu.panel import WEEK, YEAR, History, Panel
from modeling.flu.series import ages
from modeling.progress import Progress, silent

MOST_WEEKS = 8


@dataclass(frozen=True)
class Estimator:
    settings: Settings
    model: Model


def fit(
    data: FluData, settings: Settings, until: pd.Timestamp, progress: Progress = silent
) -> Estimator:
    """Train on the weeks up to `until`, in their newest release."""
    check(settings)
    with one_thread(settings.model):
        model = fit_model(History(data, until, until).revised(), settings, progress)
    progress(1, "Fitted")
    return Estimator(settings, model)


def nowcast(estimator: Estimator, data: FluData, week: pd.Timestamp) -> pd.DataFrame:
    """For each place, the weeks after its newest report up to `week`, or the latest 8 of them."""
    history = History(data, week - MOST_WEEKS * WEEK, week)
    known = history.known_at(week, estimator.settings.report_lag)
    if np.isnan(known.ili).all():
        raise CannotFit(f"No ILI report was out by {week:%Y-%m-%d}. Choose a later week.")
    unreported = ages(known.ili)[-1].clip(max=MOST_WEEKS).astype(int)
    weeks = known.weeks[-unreported.max() :]
    with one_thread(estimator.settings.model):
        weekly = [
            estimator.model.predict(known[: known.weeks.get_loc(day) + 1].without_last_reports())
            for day in weeks
        ]
    rows = to_frame(known.places, weeks, weekly)
    first = pd.Series(known.weeks[-unreported], known.places)
    return rows[rows.week_ending >= rows.location.map(first)].reset_index(drop=True)


def check(settings: Settings) -> None:
    if settings.model not in MODELS:
        raise CannotFit(f"There is no model {settings.model!r}. Choose from {', '.join(MODELS)}.")
    if not 1 <= settings.report_lag <= LONGEST_LAG:
        raise CannotFit(f"The report lag must be from 1 to {LONGEST_LAG} weeks.")
    if settings.train_years is not None and settings.train_years < 1:
        raise CannotFit("Train on at least 1 year, or leave the number of years empty.")


def fit_model(known: Panel, settings: Settings, progress: Progress) -> Model:
    """The one way to a fitted model, for the live path and the backtest alike."""
    reported = np.flatnonzero(~np.isnan(known.ili).all(axis=1))
    if not len(reported):
        raise CannotFit(
            "There is no ILI report above 0 to learn from before the weeks to be estimated. "
            "Load earlier reports, or choose later weeks."
        )
    start, end = reported[0], reported[-1] + 1
    if settings.train_years:
        start = max(start, end - YEAR * settings.train_years)
    return resolve_name(MODELS[settings.model].implementation)(known[start:end], settings, progress)


def one_thread(model: str) -> threadpool_limits:
    """These fits are small: more threads only spin, and crawl when the cores are busy."""
    resolve_name(MODELS[model].implementation)  # a limit reaches only the libraries loaded by now
    return threadpool_limits(1)
