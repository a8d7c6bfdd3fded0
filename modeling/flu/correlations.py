"""How alike places' flu curves are, as the multi-task Gaussian process learns it.

Its input here is the week. On its own searches a place's timing is already explained, and every
pair of places comes out close to 1.
"""

import numpy as np
import pandas as pd

from modeling.errors import CannotFit
from modeling.flu.data import FluData
from modeling.flu.nowcast import one_thread
from modeling.flu.panel import YEAR, History
from modeling.flu.series import mean
from modeling.flu.solvers.gaussian_process import learn_kernel
from modeling.flu.solvers.posterior import Points
from modeling.progress import Progress, silent

YEARS = 3
FEWEST_WEEKS = 8
MOST_PLACES = 100
"""Time grows with their cube, and a larger heatmap can't be read."""
STEPS = 40
PULL = 0.02
SCALE = 3.0
"""The standard deviation that the kernel starts from."""
RUN_WEEKS = 4
"""Neighbouring weeks stay in one block, which is how a place's noise is told from its curve."""


def task_correlations(
    data: FluData, until: pd.Timestamp, progress: Progress = silent
) -> pd.DataFrame:
    """The task covariance as correlations, between the places best reported in three years."""
    progress(0, "Learning how places move together")
    recent = History(data, until, until).revised()[-YEARS * YEAR :]
    roots = np.sqrt(recent.ili)
    spread = np.sqrt(mean((roots - mean(roots)) ** 2))
    weeks = (~np.isnan(roots)).sum(axis=0) * (spread > 1e-9)
    kept = weeks >= FEWEST_WEEKS
    kept[np.argsort(-weeks, kind="stable")[MOST_PLACES:]] = False
    if not kept.any():
        raise CannotFit(f"Comparing places takes {FEWEST_WEEKS} weeks of ILI reports that vary.")
    y = (roots - mean(roots))[:, kept] / spread[kept]
    week, place = np.nonzero(~np.isnan(y))
    points = Points(week[:, None] * 1.0, place, era=np.zeros_like(week))
    with one_thread("mtgp"):
        covariance = learn_kernel(
            points, SCALE * y[week, place], week // RUN_WEEKS, STEPS, PULL
        ).tasks
    deviation = np.sqrt(np.diag(covariance))
    names = [name for name, keep in zip(recent.places, kept, strict=True) if keep]
    progress(1, "Compared places")
    return pd.DataFrame(covariance / np.outer(deviation, deviation), names, names)
