"""The multi-task Gaussian process (Zou et al. 2018, eq. 11), on the queries that MTEN keeps."""

from dataclasses import dataclass

import numpy as np

from modeling.flu.catalog import Settings
from modeling.flu.models.mten import choose_queries
from modeling.flu.panel import Panel
from modeling.flu.search_model import Fitted, SearchModel, fit_search_model
from modeling.flu.search_tasks import Tasks
from modeling.flu.solvers.gaussian_process import learn_kernel
from modeling.flu.solvers.posterior import Points, Posterior, condition
from modeling.progress import Progress

ERA_WEEKS = 26
"""Habits of searching change, so eras count for less as they recede. The newest is era 0."""
STEPS = 8
PULL = 15.0
"""Firm, because weeks are not independent: left alone, the likelihood fits each past season's
quirks and does worse on the next."""


@dataclass(frozen=True)
class Process:
    queries: np.ndarray
    posterior: Posterior

    def predict(self, x: np.ndarray) -> np.ndarray:
        week, place = np.indices(x.shape[:2]).reshape(2, -1)
        points = Points(inputs(x, self.queries)[week, place], place, era=np.zeros_like(week))
        return self.posterior.mean(points).reshape(x.shape[:2])


def fit(train: Panel, settings: Settings, progress: Progress) -> SearchModel:
    progress(0, "Fitting the Gaussian process")
    return fit_search_model(train, settings, regress)


def regress(tasks: Tasks) -> Fitted:
    return regress_on(tasks, choose_queries(tasks))


def regress_on(
    tasks: Tasks, queries: np.ndarray, clusters: list[np.ndarray] | None = None
) -> Fitted:
    week, place = np.nonzero(tasks.seen)
    points = Points(inputs(tasks.x, queries)[week, place], place, (week.max() - week) // ERA_WEEKS)
    y = tasks.y[week, place]
    kernel = learn_kernel(points, y, week, STEPS, PULL, clusters)
    held_out = np.full(tasks.y.shape, np.nan)
    posterior, held_out[week, place] = condition(kernel, points, y, week, tasks.folds[week])
    return Process(queries, posterior), held_out


def inputs(x: np.ndarray, queries: np.ndarray) -> np.ndarray:
    """Scaled so that a length scale means the same whatever the number of queries."""
    return (x[..., queries] / np.sqrt(len(queries))).astype(np.float32)
