"""What the blend knows about a week, given a report that is so many weeks old.

ILI is on a square-root scale, in units of the place's own typical level, so that one model
serves places whose rates differ a hundredfold.
"""

from dataclasses import dataclass

import numpy as np

from modeling.flu.panel import YEAR, Panel
from modeling.flu.series import (
    carry_forward,
    correlation,
    days_apart,
    days_from_new_year,
    mean,
    ratio,
    shift,
    smooth,
    weighted_mean,
)

TOP = (5, 15, 50)


@dataclass(frozen=True)
class Baskets:
    queries: list[str]
    weights: np.ndarray

    def indices(self, panel: Panel) -> np.ndarray:
        searches = panel.searches_for(panel.places, self.queries)
        index = weighted_mean(searches, self.weights)
        return np.log(index + 0.05 * smooth(index, YEAR) + 1e-9)


def fit_baskets(train: Panel) -> Baskets:
    size = mean(mean(train.searches))
    pooled = np.log(mean(ratio(train.searches, size), axis=1) + 0.05)
    ili = mean(np.sqrt(train.ili / mean(train.ili)), axis=1)[:, None]
    r = correlation((pooled - shift(pooled, 1)) * shift(ili, 1), ili - shift(ili, 1))
    best = [q for q in np.argsort(-r, kind="stable")[: TOP[-1]] if r[q] > 0]
    weights = (np.arange(len(best))[:, None] < np.array(TOP)) / size[best][:, None]
    return Baskets([train.queries[q] for q in best], weights)


@dataclass(frozen=True)
class Inputs:
    unit: np.ndarray
    anchor: np.ndarray
    reports: np.ndarray
    searches: np.ndarray
    signs: np.ndarray


def inputs(panel: Panel, indices: np.ndarray, age: int) -> Inputs:
    unit = shift(np.sqrt(smooth(panel.ili, YEAR)), age)
    root = carry_forward(np.sqrt(panel.ili))
    anchor = shift(np.sqrt(panel.first_ili), age) / unit
    past = [anchor, *(shift(root, age + back) / unit for back in (1, 2, 3))]
    changes = [past[back] - past[back + 1] for back in range(3)]

    def everywhere(values: np.ndarray) -> np.ndarray:
        return np.broadcast_to(mean(values, axis=1)[:, None], values.shape)

    days = days_from_new_year(panel.weeks)
    calendar = [
        np.maximum(1 - days_apart(days, day) / 7, 0)[:, None] * anchor
        - np.maximum(1 - days_apart(days - 7 * age, day) / 7, 0)[:, None] * anchor
        for day in (-35, -12, -5, 2, 9)
    ]
    angle = 2 * np.pi * days[:, None] / 365.25
    reports = [anchor - 1, *changes, *map(everywhere, changes), anchor - everywhere(anchor)]
    reports += [*calendar, np.sin(angle) * anchor, np.cos(angle) * anchor]
    searches = []
    for index in np.moveaxis(indices, 2, 0):
        for change in (index - shift(index, age), shift(index, age) - shift(index, age + 1)):
            searches += [change * anchor, everywhere(change) * anchor]
    jumpiness = shift(smooth(np.abs(root - shift(root, 1)), 8), age) / unit
    signs = [np.log(anchor), np.log((jumpiness + 0.01) / 0.1)]
    return Inputs(
        unit,
        anchor,
        np.nan_to_num(np.stack(reports, -1)),
        np.stack(searches, -1),
        np.nan_to_num(np.stack(signs, -1)),
    )
