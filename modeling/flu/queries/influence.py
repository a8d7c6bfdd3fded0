"""What queries do to a fitted model's estimate, found by changing one query at a time."""

from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.flu.catalog import MODELS
from modeling.flu.data import FluData
from modeling.flu.estimates import Estimates
from modeling.flu.models.blend import Blend
from modeling.flu.nowcast import Estimator, one_thread
from modeling.flu.panel import WEEK, History, Panel
from modeling.flu.queries.evidence import Evidence
from modeling.flu.series import mean
from modeling.progress import Progress, silent

RECENT_WEEKS = 13
DRIVERS_PER_PLACE = 5
NEGLIGIBLE = 1e-6
"""An effect under this share of the estimate is rounding."""


def query_correlations(data: FluData, until: pd.Timestamp) -> pd.DataFrame:
    """Pearson's r with ILI, queries by locations. It is NaN for a constant series."""
    return Evidence(data, until).correlations()


def weights(
    estimator: Estimator, data: FluData, week: pd.Timestamp, progress: Progress = silent
) -> pd.Series:
    """By query: the percent by which the week's mean estimate moves when the query rises
    everywhere by a typical weekly change (their root mean square over the last 13 weeks).

    The standard deviation of the level would not do: in summer it is a jump of many times the
    query's volume, which the models rightly discount as a news story.
    """
    known = _known(estimator, data, week)
    step = np.sqrt(mean(np.diff(known.searches[-RECENT_WEEKS - 1 :], axis=0) ** 2))
    estimate, moves = _moves(estimator, known, known.searches[-1] + step, progress)
    percent = 100 * moves.sum(axis=1) / estimate.sum() if estimate.any() else 0.0
    return pd.Series(percent, pd.Index(known.queries, name="query"), name="weight")


def drivers(estimator: Estimator, data: FluData, week: pd.Timestamp) -> pd.DataFrame:
    """Location, query and effect, largest first: the week's estimate, less what it would be had
    that query stayed everywhere at its level of the week before.
    """
    known = _known(estimator, data, week)
    estimate, moves = _moves(estimator, known, known.searches[-2], silent)
    query, place = np.nonzero(np.abs(moves) > NEGLIGIBLE * estimate)
    rows = pd.DataFrame(
        {
            "location": pd.Index(known.places, dtype=str)[place],
            "query": pd.Index(known.queries, dtype=str)[query],
            "effect": -moves[query, place],
        }
    )
    largest = rows.sort_values("effect", key=abs, ascending=False, kind="stable")
    largest = largest.groupby("location").head(DRIVERS_PER_PLACE)
    return largest.sort_values("location", kind="stable", ignore_index=True)


def _known(estimator: Estimator, data: FluData, week: pd.Timestamp) -> Panel:
    return History(data, week - WEEK, week).known_at(week, estimator.settings.report_lag)


def _moves(
    estimator: Estimator, known: Panel, other: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The last week's estimates, and (queries, places) how they move when one query at a time
    takes its values from `other`.
    """
    actual = known.searches[-1]
    other = np.where(np.isnan(other + actual), actual, other)
    changed = (np.abs(other - actual) > 0).any(axis=0)
    changed &= MODELS[estimator.settings.model].uses_searches
    model, trial = estimator.model, replace(known, searches=known.searches.copy())
    moves = np.zeros((len(known.queries), len(known.places)))
    with one_thread(estimator.settings.model):
        predict = model.given_past(known) if isinstance(model, Blend) else model.predict
        estimate = _medians(predict(known))
        for query in np.flatnonzero(changed):
            progress(query / len(changed), "Weighing the queries")
            trial.searches[-1] = actual
            trial.searches[-1, :, query] = other[:, query]
            moves[query] = _medians(predict(trial)) - estimate
    return estimate, moves


def _medians(estimates: Estimates) -> np.ndarray:
    return estimates.quantiles[:, 0].clip(min=0)
