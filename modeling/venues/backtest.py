"""Replay past inspections through a model, and score the result."""

import numpy as np
import pandas as pd

from modeling.progress import Progress, silent
from modeling.venues.catalog import Settings
from modeling.venues.data import ROUTINE, Questions, Records, VenueData, day_number
from modeling.venues.ranking import train

REFIT_DAYS = 31


def backtest(
    data: VenueData,
    settings: Settings,
    start: pd.Timestamp,
    end: pd.Timestamp,
    progress: Progress = silent,
) -> pd.DataFrame:
    """inspection_id and risk for each inspection from `start` to `end`, both included.

    The model is refitted each month. Its inputs are those known before each inspection's day.
    """
    records, first = Records.of(data), day_number(start)
    window = records.visits[records.visits.day.between(first, day_number(end))]
    answers = window[["inspection_id"]].assign(risk=np.nan)
    months = window.groupby(window.day - (window.day - first) % REFIT_DAYS)
    for done, (refit_day, visits) in enumerate(months):
        progress(done / len(months), f"Replaying month {done + 1} of {len(months)}")
        estimator = train(records.before(refit_day), settings)
        answers.loc[visits.index, "risk"] = estimator.risks(records, Questions.about(visits))
    progress(1, "Replayed all inspections")
    # The records' order within a day follows the outcome, and must not show in the answers.
    return answers.sort_values("inspection_id", ignore_index=True)


def scores(risks: pd.DataFrame, inspections: pd.DataFrame) -> dict[str, float | None]:
    """How well the risks foretold the routine inspections with an outcome; None if undefined.

    Tied risks share their places equally, so no figure depends on the order of the rows.
    """
    known = pd.DataFrame()
    visits = Records.of(VenueData(known, inspections, known)).results
    rows = visits[visits.kind == ROUTINE].merge(risks[["inspection_id", "risk"]])
    count, failures = len(rows), int(rows.failed.sum())
    figures: dict[str, float | None] = dict.fromkeys(
        ["auc", "lift_top_tenth", "days_sooner", "brier"]
    )
    if count:
        figures["brier"] = float(((rows.risk - rows.failed) ** 2).mean())
    if 0 < failures < count:
        rows = rows.sort_values("risk", ascending=False)
        # The chance that each place in the ranking holds a failure, over all orders of the ties.
        found = rows.groupby("risk").failed.transform("mean").to_numpy()
        wins = rows.risk.rank() @ rows.failed - failures * (failures + 1) / 2
        figures["auc"] = float(wins / (failures * (count - failures)))
        figures["days_sooner"] = float(
            (rows.day @ rows.failed - np.sort(rows.day) @ found) / failures
        )
        if tenth := count // 10:
            figures["lift_top_tenth"] = float(found[:tenth].mean() * count / failures)
    return {**figures, "rows": count}
