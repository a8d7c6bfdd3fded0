"""The multi-task elastic net (Zou et al. 2018): places weigh queries apart but choose together."""

from dataclasses import dataclass

import numpy as np

from modeling.flu.catalog import Settings
from modeling.flu.panel import Panel
from modeling.flu.search_model import SearchModel, fit_search_model
from modeling.flu.search_tasks import FOLDS, Tasks
from modeling.flu.series import mean
from modeling.flu.solvers.group_net import group_net
from modeling.progress import Progress

LASSO, RIDGE = (axis.ravel() for axis in np.meshgrid([0.1, 0.03, 0.01, 0.003], [3.0, 1.0, 0.3]))
"""The grid, for one task's half mean squared error on standard scores."""


@dataclass(frozen=True)
class Linear:
    queries: np.ndarray
    weights: np.ndarray
    """(places, queries)"""
    intercepts: np.ndarray

    def predict(self, x: np.ndarray) -> np.ndarray:
        return (x[..., self.queries] * self.weights).sum(axis=2) + self.intercepts

    @property
    def chosen(self) -> np.ndarray:
        """The queries with a weight, or all of them if none has."""
        weighted = self.weights.any(axis=0)
        return self.queries[weighted] if weighted.any() else self.queries


def fit(train: Panel, settings: Settings, progress: Progress) -> SearchModel:
    progress(0, "Fitting the elastic net")
    return fit_search_model(train, settings, regress)


def regress(tasks: Tasks) -> tuple[Linear, np.ndarray]:
    queries, penalties = search_grid(tasks)
    held_out = np.full(tasks.y.shape, np.nan)
    for fold in range(FOLDS):
        inside = tasks.folds == fold
        [linear] = solve(tasks, queries, ~inside, *penalties)
        held_out[inside] = linear.predict(tasks.x[inside])
    return solve(tasks, queries, tasks.folds >= 0, *penalties)[0], held_out


def choose_queries(tasks: Tasks) -> np.ndarray:
    """The queries that the paper hands on to its Gaussian processes."""
    if tasks.prefiltered:
        return tasks.correlated_queries()
    queries, penalties = search_grid(tasks)
    return solve(tasks, queries, tasks.folds >= 0, *penalties)[0].chosen


def search_grid(tasks: Tasks) -> tuple[np.ndarray, tuple[np.ndarray, np.ndarray]]:
    """The filtered queries, and the penalties that do best on the validation weeks."""
    queries, later = tasks.correlated_queries(), tasks.validation
    fits = solve(tasks, queries, ~later, LASSO, RIDGE)
    x, y = tasks.x[later], tasks.y[later]
    best = [np.argmin([np.nansum(np.abs(linear.predict(x) - y)) for linear in fits])]
    return queries, (LASSO[best], RIDGE[best])


def solve(
    tasks: Tasks, queries: np.ndarray, weeks: np.ndarray, lasso: np.ndarray, ridge: np.ndarray
) -> list[Linear]:
    """One fit on some of the weeks for each pair of penalties."""
    y = tasks.y[weeks]
    x = np.where(np.isnan(y)[..., None], np.nan, tasks.x[..., queries][weeks])
    x_mean, y_mean = np.nan_to_num(mean(x)), np.nan_to_num(mean(y))
    x, y = np.nan_to_num(x - x_mean).transpose(1, 2, 0), np.nan_to_num(y - y_mean).T
    # Each task's error is a mean, or the penalty would flatten any place with few reports.
    rows = tasks.seen[weeks].sum(axis=0).clip(min=1)[:, None]
    moments = (x @ y[..., None])[..., 0] / rows
    # A query's weights have a norm that grows with the root of the number of tasks.
    grid = group_net(x @ x.mT / rows[..., None], moments, lasso * np.sqrt(len(y)), ridge)
    return [
        Linear(queries, weights, y_mean - (x_mean * weights).sum(axis=1))
        for weights in np.moveaxis(grid, 2, 0)
    ]
