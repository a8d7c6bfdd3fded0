"""The regression that the papers' models share: each place's √ILI on its √searches that week."""

from dataclasses import dataclass, replace

import numpy as np

from modeling.errors import CannotFit
from modeling.flu.panel import Panel
from modeling.flu.series import correlation, mean, ratio

LEAST_CORRELATION = 0.3
"""Zou et al.'s correlation filter."""
FEWEST_QUERIES = 10
FEWEST_WEEKS = 4
"""The reports with searches that a place needs to have a model."""
ENOUGH_WEEKS = 26
"""The reports that one place at least must have, and that a place needs to choose queries."""
FOLDS = 5


@dataclass(frozen=True)
class Scaling:
    """From searches to standard scores, and from ILI to a scale that all places share."""

    centre: np.ndarray
    width: np.ndarray
    level: np.ndarray
    """(places,): the typical √ILI."""
    swing: float

    def inputs(self, searches: np.ndarray) -> np.ndarray:
        """A query that is absent or never varied counts as average."""
        return np.nan_to_num(ratio(np.sqrt(searches) - self.centre, self.width))

    def target(self, ili: np.ndarray) -> np.ndarray:
        return (np.sqrt(ili) / self.level - 1) / self.swing

    def searches(self, inputs: np.ndarray) -> np.ndarray:
        return np.nan_to_num(self.centre + inputs * self.width) ** 2

    def ili(self, target: np.ndarray) -> np.ndarray:
        return ((1 + target * self.swing) * self.level) ** 2

    def relative_root(self, target: np.ndarray) -> np.ndarray:
        """√ILI as a multiple of the place's level, kept clear of zero."""
        return (1 + target * self.swing).clip(min=0.1)


@dataclass(frozen=True)
class Tasks:
    places: list[str]
    x: np.ndarray
    """(weeks, places, queries), as standard scores."""
    y: np.ndarray
    """(weeks, places), NaN where the report or the searches are missing."""
    scaling: Scaling
    prefiltered: bool

    @property
    def seen(self) -> np.ndarray:
        return ~np.isnan(self.y)

    @property
    def folds(self) -> np.ndarray:
        """(weeks,): unbroken stretches to hold out, since next week is no test of a model."""
        return np.arange(len(self.y)) * FOLDS // len(self.y)

    @property
    def validation(self) -> np.ndarray:
        """(weeks,): a fifth of the weeks, spread so that even one year's share has some flu."""
        length = int(np.clip(len(self.y) // 26, 2, 8))
        return np.arange(len(self.y))[::-1] // length % 5 == 0

    def alone(self, place: int) -> tuple["Tasks", float, float]:
        """One place, with y less its own mean and over its own deviation, and those two. It then
        owes nothing to the other places' reports.
        """
        y = self.y[:, [place]]
        centre, width = float(np.nanmean(y)), max(float(np.nanstd(y)), 1e-3)
        one = replace(
            self, places=[self.places[place]], x=self.x[:, [place]], y=(y - centre) / width
        )
        return one, centre, width

    def correlated_queries(self) -> np.ndarray:
        """The queries that pass the correlation filter in every place that has them. If those
        are few, the best by mean correlation make up the number.
        """
        reports = self.seen.sum(axis=0)
        voters = reports >= min(ENOUGH_WEEKS, reports.max())
        x = self.x[:, voters]
        r = np.where(x.any(axis=0), correlation(x, self.y[:, voters, None]), np.nan)
        usable = ~np.isnan(r).all(axis=0)
        if self.prefiltered:
            return np.flatnonzero(usable)
        passed = usable & ~(r < LEAST_CORRELATION).any(axis=0)
        best = np.argsort(-np.where(usable, np.nan_to_num(r).mean(axis=0), -2), kind="stable")
        return np.union1d(np.flatnonzero(passed), best[: min(FEWEST_QUERIES, usable.sum())])


def prepare(train: Panel, prefiltered: bool = False) -> Tasks:
    varies = np.fmax.reduce(train.searches, initial=0) > np.fmin.reduce(
        train.searches, initial=np.inf
    )
    searched = (varies & ~np.isnan(train.searches)).any(axis=2)
    ili = np.where(searched, train.ili, np.nan)
    weeks = (~np.isnan(ili)).sum(axis=0)
    if weeks.max() < ENOUGH_WEEKS:
        raise CannotFit(
            f"This model needs a place with {ENOUGH_WEEKS} weeks of both ILI reports and searches "
            f"that vary; the most before {train.weeks[-1]:%Y-%m-%d} is {weeks.max()}. "
            "Load more history, or use blend."
        )
    places = np.flatnonzero(weeks >= FEWEST_WEEKS)
    start = np.flatnonzero(~np.isnan(ili).all(axis=1))[0]
    searches, ili = train.searches[start:, places].astype(float), ili[start:, places]

    roots = np.sqrt(searches)
    centre = mean(roots)
    width = np.where(varies[places], np.sqrt(mean((roots - centre) ** 2)), 0)
    level = _levels(np.sqrt(ili))
    swing = max(float(np.nanstd(np.sqrt(ili) / level)), 0.01)
    scaling = Scaling(centre, width, level, swing)
    names = [train.places[place] for place in places]
    return Tasks(names, scaling.inputs(searches), scaling.target(ili), scaling, prefiltered)


def _levels(roots: np.ndarray) -> np.ndarray:
    """Each place's mean, corrected for which weeks it has: summer reports alone look too low."""
    level = mean(roots)
    for _ in range(5):
        curve = mean(roots / level, axis=1)[:, None]
        level = mean(roots) / mean(np.where(np.isnan(roots), np.nan, curve / mean(curve)))
    # A few weeks say little about a whole year, so they are drawn some way towards the others.
    towards = np.log(np.median(level) / level).clip(-0.4, 0.4)
    return level * np.exp(towards * np.exp(-(~np.isnan(roots)).sum(axis=0) / 13))
