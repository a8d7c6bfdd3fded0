"""What every model answers with."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

from modeling.flu.panel import Panel

LEVELS = {"estimate": 0.5, "lower_50": 0.25, "upper_50": 0.75, "lower_95": 0.025, "upper_95": 0.975}
SIDES = np.sign(np.array(list(LEVELS.values())) - 0.5)
"""−1 for a lower bound, 1 for an upper one and 0 for the estimate."""
COLUMNS = ["location", "week_ending", *LEVELS, "searches_used", "searches_unusual"]


@dataclass
class Estimates:
    """One week's estimates, with a row for each of the panel's places."""

    quantiles: np.ndarray
    """(places, LEVELS)"""
    searches_used: np.ndarray
    searches_unusual: np.ndarray

    @classmethod
    def without_searches(cls, quantiles: np.ndarray) -> "Estimates":
        return cls(quantiles, np.zeros(len(quantiles), bool), np.zeros(len(quantiles), bool))


class Model(Protocol):
    def predict(self, known: Panel) -> Estimates:
        """Estimate the panel's last week, whose own reports it never holds."""


def to_frame(places: list[str], weeks: pd.DatetimeIndex, weekly: list[Estimates]) -> pd.DataFrame:
    frame = pd.DataFrame(
        np.concatenate([week.quantiles for week in weekly]).clip(min=0), columns=list(LEVELS)
    ).assign(
        location=places * len(weeks),
        week_ending=weeks.repeat(len(places)),
        searches_used=np.concatenate([week.searches_used for week in weekly]),
        searches_unusual=np.concatenate([week.searches_unusual for week in weekly]),
    )
    return frame[COLUMNS].sort_values(["location", "week_ending"], ignore_index=True)
