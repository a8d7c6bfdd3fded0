"""What the blend knows about a week, when the newest report is so many weeks older.

ILI is on a square-root scale, in units of the place's own typical level, so that one model
serves places whose rates differ a hundredfold. The newest report is called the anchor.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from modeling.flu.panel import YEAR, Panel
from modeling.flu.series import (
    DAYS_A_YEAR,
    carry_forward,
    days_apart,
    days_from_new_year,
    in_earlier_years,
    mean,
    ratio,
    shift,
    smooth,
)

HOLIDAYS = (-35, -12, -5, 2, 9)
"""Days from New Year around which routine visits stop, and ILI's share of visits jumps."""
OPT = {}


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
        self.unit = np.sqrt(smooth(panel.ili, YEAR))
        self.first = np.sqrt(panel.first_ili)
        root = np.sqrt(panel.ili)
        self.root = carry_forward(root)
        self.trend = smooth(root, 2)
        self.revision = np.nan_to_num(
            shift(smooth(np.log(root / self.first), OPT.get("rhl", 6)), OPT.get("rs", 2))
        )
        self.first = self.first * np.exp(self.revision * OPT.get("rw", 0.7))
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
        self.ili_per_search = ratio(
            smooth(np.where(both, root[..., None], np.nan), 4),
            smooth(np.where(both, np.sqrt(indices), np.nan), 4),
        )
        relative = np.log(ratio(indices, self.index_level) + 0.3)
        self.index_noise = smooth(np.abs(relative - shift(relative, 1)), 26)

    def clues(self, weeks: np.ndarray, ages: np.ndarray | int) -> Clues:
        """For the panel's rows `weeks`, from reports `ages` weeks older."""
        then = weeks - ages
        unit = self.unit[then]
        anchor = self.first[then] / unit
        noise = np.nan_to_num(self.noise[then], nan=0.1)
        recent = np.nan_to_num(self.recent_noise[then], nan=0.1)
        holiday = np.abs(self.holidays[weeks] - self.holidays[then]).max(axis=1, keepdims=True)
        unrest = [np.log(size + 0.02) - np.log(0.1) for size in (noise, recent, _overall(recent))]
        return Clues(
            unit=unit,
            anchor=anchor,
            noise=noise,
            reports=np.nan_to_num(self._from_reports(weeks, then, anchor, noise)),
            searches=self._from_searches(weeks, then, anchor),
            unrest=np.nan_to_num(_columns([np.log(anchor), *unrest, holiday])),
        )

    def _from_reports(
        self, weeks: np.ndarray, then: np.ndarray, anchor: np.ndarray, noise: np.ndarray
    ) -> np.ndarray:
        unit = self.unit[then]
        past = [anchor, *(self.root[_before(then, back)] / unit for back in (1, 2, 3))]
        steps = [newer - older for newer, older in pairwise(past)]
        overall = [_overall(step) for step in steps]
        blip = anchor - self.trend[_before(then, 1)] / unit
        # A noisy place's last step tends to reverse, where a steady one's carries on.
        noisy = noise / (noise + 0.1) - 0.5
        usual = (self.usual_path[weeks] - self.usual_path[then]) * anchor
        holidays = (self.holidays[weeks] - self.holidays[then]).T[..., None] * anchor
        return _columns(
            [
                np.ones_like(anchor),
                anchor - 1,
                anchor - _overall(anchor),
                *steps,
                *overall,
                *(noisy * clue for clue in (0.3, steps[0], overall[0], blip)),
                usual,
                _overall(usual),
                self.usual_level[weeks] * OPT.get("ul", 1),
                *holidays,
                np.sin(self.angle[weeks]) * anchor,
                np.cos(self.angle[weeks]) * anchor,
            ]
        )

    def _from_searches(self, weeks: np.ndarray, then: np.ndarray, anchor: np.ndarray) -> np.ndarray:
        anchor = anchor[..., None]
        level = self.index_level[then]
        now = ratio(self.index[weeks], level)
        before = ratio(self.past_index[then], level)
        earlier = ratio(self.past_index[_before(then, 1)], level)
        rise = np.log((now + 0.3) / (before + 0.3)) * anchor / 2
        last_rise = np.nan_to_num(np.log((before + 0.3) / (earlier + 0.3)) * anchor / 2)
        implied = np.sqrt(self.index[weeks]) * self.ili_per_search[then] / self.unit[then, :, None]
        local = [rise, last_rise, np.sqrt(now) - np.sqrt(before), np.nan_to_num(implied - anchor)]
        trust = np.nan_to_num(self.index_noise[then] + 0.05, nan=1) ** -OPT.get("tr", 2)
        overall = [_overall(clue, trust) for clue in local]
        by_level = [rise * np.log(anchor), overall[0] * np.log(anchor)]
        clues = np.concatenate([*local, *overall, *by_level], axis=2)
        # The bigger a jump in searches, the more of it is news and not illness.
        bend = 0.1 * anchor
        return np.arcsinh(clues / bend) * bend


def _before(rows: np.ndarray, weeks: int) -> np.ndarray:
    return (rows - weeks).clip(min=0)


def _overall(values: np.ndarray, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """The mean over places, for each place."""
    total = mean(values * weights, axis=1) / mean(values * 0 + weights, axis=1)
    return np.broadcast_to(total[:, None], values.shape)


def _columns(clues: list[np.ndarray]) -> np.ndarray:
    return np.stack(np.broadcast_arrays(*clues), axis=-1)
