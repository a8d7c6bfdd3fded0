"""Replay past inspections through a model, and score the result."""

import numpy as np
import pandas as pd

from modeling.progress import Progress, silent
from modeling.venues.catalog import Settings
from modeling.venues.data import ROUTINE, Questions, VenueData, day_number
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
    records, first = data.records, day_number(start)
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


def scores(risks: pd.DataFrame, data: VenueData) -> dict[str, float | None]:
    """How well the risks foretold the routine inspections with an outcome; None if undefined.

    Tied risks share their places equally, so no figure depends on the order of the rows.
    """
    rows = _ranked(risks, data)
    count, failures = len(rows), int(rows.failed.sum())
    figures: dict[str, float | None] = dict.fromkeys(
        ["auc", "lift_top_tenth", "days_sooner", "brier", "routine_auc", "routine_lift"]
    )
    if count:
        figures["brier"] = float(((rows.risk - rows.failed) ** 2).mean())
    if 0 < failures < count:
        sooner = rows.day @ rows.failed - np.sort(rows.day) @ rows.found
        figures["days_sooner"] = float(sooner / failures)
        figures["auc"], figures["lift_top_tenth"] = _separation(rows)
        figures["routine_auc"], figures["routine_lift"] = _separation(_sorted(rows, -rows.day))
    return {**figures, "rows": count}


def discoveries(risks: pd.DataFrame, data: VenueData) -> pd.DataFrame:
    """Failures found by each date: in the `routine` order, and had the same dates been `ranked`."""
    rows = _ranked(risks, data)
    found = {
        "routine": rows.failed.groupby(rows.day).sum(),
        "ranked": rows.found.groupby(np.sort(rows.day)).sum(),
    }
    by_day = pd.DataFrame(found).cumsum().round(1)
    return by_day.assign(date=pd.to_datetime(by_day.index, unit="D")).reset_index(drop=True)


def _ranked(risks: pd.DataFrame, data: VenueData) -> pd.DataFrame:
    visits = data.records.results
    rows = visits[visits.kind == ROUTINE].merge(risks[["inspection_id", "risk"]])
    return _sorted(rows, rows.risk)


def _sorted(rows: pd.DataFrame, risk: pd.Series) -> pd.DataFrame:
    """`found` is the chance that each place holds a failure, over all orders of the ties."""
    rows = rows.assign(risk=risk).sort_values("risk", ascending=False)
    return rows.assign(found=rows.groupby("risk").failed.transform("mean"))


def _separation(rows: pd.DataFrame) -> tuple[float, float | None]:
    """The AUC, and the lift of the top tenth."""
    count, failures = len(rows), rows.failed.sum()
    wins = rows.risk.rank() @ rows.failed - failures * (failures + 1) / 2
    lift = float(rows.found.head(count // 10).mean() * count / failures) if count >= 10 else None
    return float(wins / (failures * (count - failures))), lift
