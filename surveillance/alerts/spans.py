"""Finds episodes in a series of levels, so that a wobble around a threshold is one episode."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

import numpy as np
import pandas as pd


@dataclass
class Span:
    last_raised: pd.Timestamp
    rises: list[tuple[pd.Timestamp, int]] = field(default_factory=list)  # each new worst level
    ended: pd.Timestamp | None = None
    fell_silent: bool = False  # it ended for want of data, not because things got better

    @property
    def started(self) -> pd.Timestamp:
        return self.rises[0][0]

    @property
    def worst_day(self) -> pd.Timestamp:
        return self.rises[-1][0]

    @property
    def level(self) -> int:
        return self.rises[-1][1]


def decisive(levels: pd.Series, calm_steps: int) -> pd.Series:
    """The raised dates, and those just after, which may end a span. Most dates are neither."""
    known = levels.dropna()
    raised = np.flatnonzero(known.to_numpy())
    positions = np.unique(raised[:, None] + np.arange(calm_steps + 1))
    return known.iloc[positions[positions < len(known)]]


def find_spans(
    levels: pd.Series,
    as_of: pd.Timestamp,
    *,
    calm_steps: int,
    silence: timedelta,
    closings: Sequence[pd.Timestamp] = (),
) -> list[Span]:
    """`closings` are days, in order, on which any span that is under way ends regardless."""
    spans: list[Span] = []
    ongoing, calm, heard = None, 0, as_of
    for day, level in [*decisive(levels, calm_steps).items(), (as_of, None)]:
        if ongoing and (at := bisect_right(closings, ongoing.started)) < bisect_right(
            closings, day
        ):
            ongoing.ended, ongoing = closings[at], None
        if ongoing and day - heard > silence:
            ongoing.ended, ongoing.fell_silent = heard + silence, True
            ongoing = None
        heard = day
        if level:
            if not ongoing:
                spans.append(ongoing := Span(day, [(day, int(level))]))
            elif level > ongoing.level:
                ongoing.rises.append((day, int(level)))
            ongoing.last_raised, calm = day, 0
        elif ongoing and level is not None and (calm := calm + 1) >= calm_steps:
            ongoing.ended, ongoing = day, None
    return spans
