"""What turns a regression on searches into a model: intervals, surges and missing searches."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from modeling.flu.catalog import Settings
from modeling.flu.estimates import Estimates
from modeling.flu.intervals import Spread, fit_spread
from modeling.flu.panel import YEAR, Panel, pick
from modeling.flu.search_tasks import Scaling, Tasks, prepare
from modeling.flu.series import days_apart, days_from_new_year, mean
from modeling.flu.surges import USUAL_WEEKS, SearchRange, fit_search_range
from modeling.progress import Progress

TYPICAL_ERROR = 0.1
"""In √ILI, as a share of the place's level."""


class Regression(Protocol):
    def predict(self, x: np.ndarray) -> np.ndarray:
        """From (weeks, places, queries) to (weeks, places), on the scales of `Tasks`."""


Fitted = tuple[Regression, np.ndarray]
"""A regression, and its (weeks, places) estimates of training weeks that it had not seen."""


@dataclass(frozen=True)
class PlaceByPlace:
    regressions: list[Regression]
    centres: np.ndarray
    widths: np.ndarray

    def predict(self, x: np.ndarray) -> np.ndarray:
        scores = [one.predict(x[:, [place]]) for place, one in enumerate(self.regressions)]
        return self.centres + self.widths * np.hstack(scores)


def place_by_place(regress: Callable[[Tasks], Fitted], tasks: Tasks, progress: Progress) -> Fitted:
    """A single-task model: the same regression, fitted to each place alone."""
    regressions, held_out = [], np.empty(tasks.y.shape)
    centres, widths = np.empty((2, len(tasks.places)))
    for place, name in enumerate(tasks.places):
        progress(place / len(tasks.places), f"Fitting {name}")
        task, centres[place], widths[place] = tasks.alone(place)
        regression, held_out[:, [place]] = regress(task)
        regressions.append(regression)
    return PlaceByPlace(regressions, centres, widths), centres + widths * held_out


@dataclass(frozen=True)
class UsualSeason:
    """The answer without searches, for models that must not read the season's reports."""

    places: list[str]
    days: np.ndarray
    ili: np.ndarray

    def quantiles(self, known: Panel) -> np.ndarray:
        distance = days_apart(self.days, days_from_new_year(known.weeks[-1:]))
        nearest = np.argsort(distance, kind="stable")
        ili = pick(self.ili, self.places, known.places, axis=1)[nearest]
        rows = []
        for own in ili.T:
            # A place with no history of its own borrows everybody's.
            past = self.ili[nearest].ravel() if np.isnan(own).all() else own
            past = np.log(past[~np.isnan(past)])
            past = past[: max(len(past) // 10, 8)]
            centre = np.median(past)
            spread = fit_spread(past - centre, np.empty((len(past), 0)), guess=0.4)
            rows.append(np.exp(centre + spread.quantiles))
        return np.array(rows)


@dataclass(frozen=True)
class SearchModel:
    places: list[str]
    scaling: Scaling
    regression: Regression
    range: SearchRange
    spread: Spread
    place_errors: np.ndarray
    """Each place's error as a multiple of the typical one, more where it has few reports."""
    usual: UsualSeason

    def relative_roots(self, known: Panel, weeks: int) -> np.ndarray:
        """(last weeks, own places): √ILI over its level, NaN where most searches are missing."""
        searches = known[-weeks - USUAL_WEEKS :].searches_for(self.range.places, self.range.queries)
        searches = pick(self.range.tame(searches)[-weeks:], self.range.places, self.places, axis=1)
        varied = self.scaling.width > 0
        present = (varied & ~np.isnan(searches)).sum(axis=2) > varied.sum(axis=1) / 2
        x = self.scaling.inputs(searches)
        return np.where(present, self.scaling.relative_root(self.regression.predict(x)), np.nan)

    def predict(self, known: Panel) -> Estimates:
        [root] = self.relative_roots(known, weeks=1)
        roots = root[:, None] + self.spread.offsets(_signs(root, self.place_errors))
        ili = (roots.clip(min=0) * self.scaling.level[:, None]) ** 2
        quantiles = pick(ili, self.places, known.places)
        used = ~np.isnan(quantiles[:, 0])
        if not used.all():
            quantiles[~used] = self.usual.quantiles(known)[~used]
        return Estimates(quantiles, used, used & self.range.unusual(known))


def fit_search_model(
    train: Panel, settings: Settings, regress: Callable[[Tasks], Fitted]
) -> SearchModel:
    tasks = prepare(train, settings.prefiltered)
    return calibrate(train, tasks, *regress(tasks))


def calibrate(
    train: Panel, tasks: Tasks, regression: Regression, held_out: np.ndarray
) -> SearchModel:
    roots = tasks.scaling.relative_root(held_out)
    errors = tasks.scaling.relative_root(tasks.y) - roots
    seen = ~np.isnan(errors)
    sizes, weeks = np.nan_to_num(mean(np.abs(errors))), seen.sum(axis=0)
    typical = np.abs(errors[seen]).mean() + 1e-6
    place_errors = (sizes * weeks + typical * 13) / (weeks + 13) / typical
    # Errors within one season understate those in the next, unless there are several to compare.
    errors *= 1 + 0.4 * (YEAR / len(errors)) ** 2
    spread = fit_spread(errors[seen], _signs(roots, place_errors)[seen], TYPICAL_ERROR)
    return SearchModel(
        places=tasks.places,
        scaling=tasks.scaling,
        regression=regression,
        range=fit_search_range(train),
        spread=spread,
        place_errors=place_errors * (1 + 3 / weeks),
        usual=UsualSeason(train.places, days_from_new_year(train.weeks), train.ili),
    )


def _signs(roots: np.ndarray, place_errors: np.ndarray) -> np.ndarray:
    return np.log(np.stack(np.broadcast_arrays(roots, place_errors), axis=-1))
