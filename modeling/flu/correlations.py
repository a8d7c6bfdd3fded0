"""How alike places are, as the multi-task Gaussian process learns it."""

import numpy as np
import pandas as pd

from modeling.errors import CannotFit
from modeling.flu.data import FluData
from modeling.flu.nowcast import one_thread
from modeling.flu.panel import YEAR, History
from modeling.flu.series import mean
from modeling.flu.solvers.gaussian_process import learn_kernel
from modeling.progress import Progress, silent

YEARS = 3
FEWEST_WEEKS = 8


def task_correlations(
    data: FluData, until: pd.Timestamp, progress: Progress = silent
) -> pd.DataFrame:
    """The task covariance as correlations, between places with reports in the last three years."""
    progress(0, "Learning how places move together")
    recent = History(data, until, until).revised()[-YEARS * YEAR :]
    roots = np.sqrt(recent.ili)
    spread = np.sqrt(mean((roots - mean(roots)) ** 2))
    kept = ((~np.isnan(roots)).sum(axis=0) >= FEWEST_WEEKS) & (spread > 1e-9)
    if not kept.any():
        raise CannotFit(f"Comparing places takes {FEWEST_WEEKS} weeks of ILI reports that vary.")
    y = (roots - mean(roots))[:, kept] / spread[kept]
    week, place = np.nonzero(~np.isnan(y))
    with one_thread("mtgp"):
        covariance = learn_kernel(week[:, None] / 2, y[week, place], place, week).tasks
    deviation = np.sqrt(np.diag(covariance))
    names = [name for name, keep in zip(recent.places, kept, strict=True) if keep]
    progress(1, "Compared places")
    return pd.DataFrame(covariance / np.outer(deviation, deviation), names, names)
