"""MTEN's grid search beside scikit-learn's ElasticNet: python -m benchmarks.flu_mten DATA

Both search the same grid on the same rows and queries of 10 regions × 5 years, on one thread, and
score it on the same validation weeks. ElasticNet goes task by task.
"""

import argparse
import time
import timeit
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import ElasticNet
from threadpoolctl import threadpool_limits

from benchmarks.flu_studies import REGIONS, read
from modeling.flu.models import mten
from modeling.flu.panel import YEAR, History
from modeling.flu.search_tasks import Tasks, prepare
from modeling.flu.studies.trials import only

UNTIL = pd.Timestamp("2015-08-29")


def ours(tasks: Tasks, queries: np.ndarray) -> float:
    held = tasks.validation
    fits = mten.solve(tasks, queries, ~held, mten.LASSO, mten.RIDGE)
    return min(np.abs(fit.predict(tasks.x[held]) - tasks.y[held]).mean() for fit in fits)


def task_by_task(tasks: Tasks, queries: np.ndarray) -> float:
    held, best = tasks.validation, []
    for x, y in zip(tasks.x[..., queries].swapaxes(0, 1), tasks.y.T, strict=True):
        nets = [
            ElasticNet(lasso + ridge, l1_ratio=lasso / (lasso + ridge)).fit(x[~held], y[~held])
            for lasso, ridge in zip(mten.LASSO, mten.RIDGE, strict=True)
        ]
        best.append(min(np.abs(net.predict(x[held]) - y[held]).mean() for net in nets))
    return float(np.mean(best))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds flu/us_regions")
    data = only(read(parser.parse_args().data / "flu/us_regions"), REGIONS)
    tasks = prepare(History(data, UNTIL, UNTIL).revised()[-5 * YEAR :])
    queries = tasks.correlated_queries()
    print(
        f"{len(tasks.places)} tasks, {len(queries)} queries, {len(mten.LASSO)} pairs of penalties"
    )
    # At its default limit ElasticNet gives up early on the weakest penalties, which flatters it.
    warnings.simplefilter("ignore", ConvergenceWarning)
    seconds = {}
    with threadpool_limits(1):
        for name, search in {"MTEN": ours, "ElasticNet": task_by_task}.items():
            timer = timeit.Timer(lambda run=search: run(tasks, queries), timer=time.process_time)
            seconds[name] = min(timer.repeat(repeat=5, number=1))
            error = search(tasks, queries)
            print(
                f"{name}: {seconds[name]:.3f} s of CPU, validation MAE {error:.3f} (standardised)"
            )
    print(f"MTEN is {seconds['ElasticNet'] / seconds['MTEN']:.1f}× faster")


if __name__ == "__main__":
    main()
