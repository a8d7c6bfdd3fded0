"""Replay a past period as if it were live, and score the result."""

import pandas as pd

from modeling.air.catalog import Settings
from modeling.air.data import AirData
from modeling.air.predict import fit, predict
from modeling.progress import Progress, silent


def backtest(
    data: AirData,
    pollutant: str,
    settings: Settings,
    start: pd.Timestamp,
    end: pd.Timestamp,
    validate_from: pd.Timestamp | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Fit on the days before `start`, then predict each day from what was known on it."""
    until = start - pd.Timedelta(days=1)
    estimator = fit(data, pollutant, settings, until, validate_from, progress)
    return predict(estimator, data, start, end)


def scores(predictions: pd.DataFrame, data: AirData, pollutant: str) -> dict[str, float | None]:
    """Pooled over the days that have a reading and a threshold. None where undefined."""
    measured = data.medians(pollutant).to_dict()
    days = zip(predictions["location"], predictions["date"], strict=True)
    rows = predictions.assign(value=[measured.get(day, float("nan")) for day in days])
    rows = rows.dropna(subset=["value", "threshold"])
    was, said = rows["value"] > rows["threshold"], rows["elevated"] == 1
    hits = (was & said).sum()
    return {
        "f1": _ratio(2 * hits, was.sum() + said.sum()),
        "accuracy": _ratio((was == said).sum(), len(rows)),
        "precision": _ratio(hits, said.sum()),
        "recall": _ratio(hits, was.sum()),
        "brier": _ratio(((rows["probability"] - was) ** 2).sum(), len(rows)),
        "rows": len(rows),
        "elevated_days": int(was.sum()),
    }


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
