"""What the blend knows about a week, when the newest report is so many weeks older.

ILI is on a square-root scale, in units of the place's own typical level, so that one model
serves places whose rates differ a hundredfold. The newest report is called the anchor.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from modeling.arrays import shift
from modeling.flu.panel import YEAR, Panel
from modeling.flu.series import (
    DAYS_A_YEAR,
    carry_forward,
    days_apart,
    days_from_new_year,
    in_earlier_years,
    mean,
    ratio,
    smooth,
)

HOLIDAYS = (-35, -12, -5, 2, 9)
"""Days from New Year around which routine visits stop, and ILI's share of visits jumps."""
SETTLED_WEEKS = 3
"""Most of a report's revision has happened after this long."""
TYPICAL_NOISE = 0.1
SEARCH_FLOOR = 0.3
"""Added to a search index before taking logs, as a share of its level: summer's is mostly noise."""


@dataclass(frozen=True)
class Clues:
    """Arrays of (weeks, places), the last three with a column for each clue."""

    unit: np.ndarray
    anchor: np.ndarray
    noise: np.ndarray
    reports: np.ndarray
    searches: np.ndarray
    """NaN where the week has no searches."""
    unrest: np.ndarray
    """Signs that the error may be large."""


class Record:
    """A panel's running summaries. Each week's row is made from that week and earlier ones."""

    def __init__(self, panel: Panel, indices: np.ndarray) -> None:
        root, first = np.sqrt(panel.ili), np.sqrt(panel.first_ili)
        self.unit = np.sqrt(smooth(panel.ili, YEAR))
        # The anchor is always a first release, and some places' are revised the same way each week.
        revision = shift(smooth(np.log(root / first), 6), SETTLED_WEEKS)
        self.anchor = first * np.exp(np.nan_to_num(revision)) / self.unit
        self.root = carry_forward(root)
        self.trends = [smooth(root, memory) for memory in (2, 8)]
        step = (root - shift(root, 1)) / self.unit
        jolt = np.abs(step - 0.3 * shift(step, 1))
        self.noise, self.recent_noise = smooth(jolt, 26), smooth(jolt, 3)

        level = np.log(panel.ili / self.unit**2 + 0.2)
        usual_step = in_earlier_years((level - shift(level, 1)).clip(-0.5, 0.5), days=9)
        self.usual_path = usual_step.cumsum(axis=0) / 2
        self.usual_level = in_earlier_years(root / self.unit - 1, days=18)

        days = days_from_new_year(panel.weeks)[:, None]
        thanksgiving = (panel.weeks.month == 11) & (panel.weeks.day >= 24)
        near = np.maximum(1 - days_apart(days, np.array(HOLIDAYS)) / 7, 0)
        self.holidays = np.column_stack([near, thanksgiving])
        self.angle = 2 * np.pi * days / DAYS_A_YEAR

        self.index = indices
        self.past_index = carry_forward(indices)
        self.index_level = smooth(indices, YEAR)
        both = ~np.isnan(root[..., None] + indices)
        ili, searches = (np.where(both, side, np.nan) for side in (root[..., None], indices**0.5))
        self.ili_per_search = [
            ratio(smooth(ili, memory), smooth(searches, memory)) for memory in (4, 26)
        ]

    def clues(self, weeks: np.ndarray, age: int) -> Clues:
        """For the panel's rows `weeks`, from the reports `age` weeks older."""
        then = weeks - age
        noises = self.noise[then], self.recent_noise[then], _overall(self.recent_noise[then])
        holiday = np.abs(self.holidays[weeks] - self.holidays[then]).max(axis=1, keepdims=True)
        unrest = [np.log(self.anchor[then]), holiday]
        unrest += [np.log(noise / TYPICAL_NOISE + 0.2) for noise in noises]
        return Clues(
            unit=self.unit[then],
            anchor=self.anchor[then],
            noise=np.nan_to_num(self.noise[then], nan=TYPICAL_NOISE),
            reports=np.nan_to_num(self._from_reports(weeks, then)),
            searches=self._from_searches(weeks, age),
            unrest=np.nan_to_num(_columns(unrest)),
        )

    def _from_reports(self, weeks: np.ndarray, then: np.ndarray) -> np.ndarray:
        unit, anchor, noise = self.unit[then], self.anchor[then], self.noise[then]
        past = [anchor, *(self.root[_before(then, back)] / unit for back in (1, 2, 3))]
        steps = [newer - older for newer, older in pairwise(past)]
        overall = [_overall(step) for step in steps]
        blip, excess = (anchor - trend[_before(then, 1)] / unit for trend in self.trends)
        spike = anchor - np.median(past[:3], axis=0)
        # A noisy place's last step tends to reverse, where a steady one's carries on.
        noisy = noise / (noise + TYPICAL_NOISE) - 0.5
        usual = (self.usual_path[weeks] - self.usual_path[then]) * anchor
        holidays = (self.holidays[weeks] - self.holidays[then]).T[..., None] * anchor
        return _columns(
            [
                np.ones_like(anchor),
                anchor - 1,
                anchor - _overall(anchor),
                *steps,
                *overall,
                *(noisy * clue for clue in (0.3, steps[0], overall[0], blip, excess, spike)),
                spike,
                excess,
                _overall(excess),
                usual,
                _overall(usual),
                self.usual_level[weeks],
                *holidays,
                np.sin(self.angle[weeks]) * anchor,
                np.cos(self.angle[weeks]) * anchor,
            ]
        )

    def _from_searches(self, weeks: np.ndarray, age: int) -> np.ndarray:
        then = weeks - age
        anchor, level = self.anchor[then, :, None], self.index_level[then]
        now = ratio(self.index[weeks], level)
        before, earlier = (ratio(self.past_index[_before(then, back)], level) for back in (0, 1))
        rise, last_rise = (
            np.log((newer + SEARCH_FLOOR) / (older + SEARCH_FLOOR)) * anchor / 2
            for newer, older in pairwise([now, before, earlier])
        )
        # How far the anchor is from the ILI that such searches have lately gone with.
        searches = np.sqrt(self.index[weeks]) / self.unit[then, :, None]
        gaps = [searches * rate[then] - anchor for rate in self.ili_per_search]
        local = [rise, np.sqrt(now) - np.sqrt(before), last_rise, *gaps]
        overall = [_overall(clue) for clue in local]
        by_level = [rise * np.log(anchor), overall[0] * np.log(anchor)]
        # The bigger a jump in searches, the more of it is news and not illness.
        bend = 0.15 * age * anchor
        clues = np.arcsinh(np.concatenate([*local, *overall, *by_level], axis=2) / bend) * bend
        return np.where(np.isnan(rise).any(axis=2, keepdims=True), np.nan, np.nan_to_num(clues))


def _before(rows: np.ndarray, weeks: int) -> np.ndarray:
    return (rows - weeks).clip(min=0)


def _overall(values: np.ndarray) -> np.ndarray:
    """The mean over places, for each place."""
    return np.broadcast_to(mean(values, axis=1)[:, None], values.shape)


def _columns(clues: list[np.ndarray]) -> np.ndarray:
    return np.stack(np.broadcast_arrays(*clues), axis=-1)
