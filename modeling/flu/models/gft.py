"""Google Flu Trends (Ginsberg et al. 2009): logit ILI on the logit of the best queries' share."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from modeling.errors import CannotFit
from modeling.flu.catalog import Settings
from modeling.flu.panel import Panel
from modeling.flu.search_model import Fitted, SearchModel, fit_search_model
from modeling.flu.search_tasks import FOLDS, Scaling, Tasks
from modeling.flu.series import correlation, mean, ratio
from modeling.progress import Progress

MOST_QUERIES = 100
SHARE = 1e-4
"""Feeds give searches on scales of their own, so their mean is taken as this share of all
searches. The logit of a small share is its log, so the choice moves only the intercept."""


@dataclass(frozen=True)
class LogitLine:
    scaling: Scaling
    queries: np.ndarray
    usual: np.ndarray
    """(places,): the mean of the queries' sum."""
    intercept: np.ndarray
    slope: np.ndarray

    def predict(self, x: np.ndarray) -> np.ndarray:
        total = self.scaling.searches(x)[..., self.queries].sum(axis=2)
        logits = self.intercept + self.slope * _logit_share(total, self.usual)
        return self.scaling.target(100 * expit(logits))


def fit(train: Panel, settings: Settings, progress: Progress) -> SearchModel:
    if np.nanmax(train.ili) >= 100:
        raise CannotFit("gft takes a percentage, and some reports are 100 or more. Use blend.")
    progress(0, "Ranking queries")
    return fit_search_model(train, settings, regress)


def regress(tasks: Tasks) -> Fitted:
    """Rank queries one by one, then add them in turn and keep the best number."""
    searches = tasks.scaling.searches(tasks.x)
    y = logit(tasks.scaling.ili(tasks.y) / 100)[..., None]
    alone = correlation(_logit_share(searches, mean(searches)), y).mean(axis=0)
    ranked = np.argsort(-alone, kind="stable")[:MOST_QUERIES]
    totals = searches[..., ranked].cumsum(axis=2)
    usual = mean(totals)
    x = _logit_share(totals, usual)

    held_out = np.empty(x.shape)
    for fold in range(FOLDS):
        inside = tasks.folds == fold
        intercept, slope = line(x[~inside], y[~inside])
        held_out[inside] = intercept + slope * x[inside]
    best = int(np.argmax(correlation(held_out, y).mean(axis=0)))
    intercept, slope = line(x[..., best], y[..., 0])
    regression = LogitLine(tasks.scaling, ranked[: best + 1], usual[:, best], intercept, slope)
    return regression, tasks.scaling.target(100 * expit(held_out[..., best]))


def line(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Least squares down the weeks in which y is known: the intercept and the slope."""
    x = np.where(np.isnan(y), np.nan, x)
    across = x - mean(x)
    slope = np.nan_to_num(ratio(mean(across * (y - mean(y))), mean(across**2) + 1e-12))
    return mean(y) - slope * mean(x), slope


def _logit_share(searches: np.ndarray, usual: np.ndarray) -> np.ndarray:
    # A feed gives 0 for a rare query, which has no logit, so a twentieth of its mean is added.
    return logit((SHARE * (np.nan_to_num(ratio(searches, usual)) + 0.05)).clip(max=0.5))
