"""Fit a venue model, and rank venues with it."""

from pkgutil import resolve_name
from typing import Protocol

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from modeling.errors import CannotFit
from modeling.progress import Progress, silent
from modeling.venues.catalog import MODELS, Settings
from modeling.venues.data import Questions, Records, VenueData, day_number


class Estimator(Protocol):
    def risks(self, records: Records, asked: Questions) -> np.ndarray:
        """Each inspection's chance of failing, from the records dated before its day."""

    def explain(self, records: Records, asked: Questions) -> tuple[np.ndarray, list[list[str]]]:
        """Risks and their reasons, for questions about one day that follows all the records."""


def fit(
    data: VenueData, settings: Settings, until: pd.Timestamp, progress: Progress = silent
) -> Estimator:
    """Learn from everything dated up to and including `until`."""
    progress(0, "Learning from past inspections")
    estimator = train(data.records.before(day_number(until) + 1), settings)
    progress(1, "Learnt from past inspections")
    return estimator


def train(records: Records, settings: Settings) -> Estimator:
    if settings.model not in MODELS:
        raise CannotFit(f"There is no venue model “{settings.model}”. Use {', '.join(MODELS)}.")
    trainer = resolve_name(MODELS[settings.model].trainer)
    with threadpool_limits(1):
        return trainer(records)


def rank(estimator: Estimator, data: VenueData, as_of: pd.Timestamp) -> pd.DataFrame:
    """venue_id, risk and reasons for every listed venue: highest risk first, then by id.

    The risk is that of failing a routine inspection, given all up to and including `as_of`.
    """
    if data.venues.empty:
        return pd.DataFrame(columns=["venue_id", "risk", "reasons"])
    tomorrow, listed = day_number(as_of) + 1, data.venues.venue_id.nunique()
    records = data.records.before(tomorrow)
    with threadpool_limits(1):
        risks, reasons = estimator.explain(records, Questions.routine(listed, tomorrow))
    # Rounded, so that venues with the same evidence tie exactly.
    ranking = records.venues[["venue_id"]][:listed].assign(risk=risks.round(9), reasons=reasons)
    return ranking.sort_values(["risk", "venue_id"], ascending=[False, True], ignore_index=True)
