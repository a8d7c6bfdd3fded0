"""One regression of the blend: the change since a report of one age, with searches or without."""

from dataclasses import dataclass

import numpy as np

from modeling.flu.clues import TYPICAL_NOISE, Clues
from modeling.flu.intervals import Spread, fit_spread
from modeling.flu.series import ratio
from modeling.flu.solvers.robust import Waves, draw_waves, huber_ridge

FEWEST_WEEKS = 16
FOLDS = 4
TYPICAL_ERROR = 0.06


@dataclass(frozen=True)
class Stage:
    age: int
    searches: bool
    weeks: int
    """How many weeks it learnt from."""
    bounds: np.ndarray
    """Clues are held to their training range, so a surge moves the estimate only so far."""
    high_anchor: float
    """The range grows in step with a report above this: a record season takes record steps."""
    slopes: np.ndarray
    curve: tuple[Waves, np.ndarray] | None
    spread: Spread
    shared: float
    """How much of the other places' mean error a place shares."""

    def roots(self, clues: Clues, age: int) -> np.ndarray:
        """(weeks, places, LEVELS): √ILI in each place's unit, NaN where a clue is missing."""
        low, high = self.bounds
        room = np.maximum(clues.anchor / self.high_anchor, 1)[..., None]
        x = _design(clues, self.searches).clip(np.fmin(low, low * room), np.fmax(high, high * room))
        change = x @ self.slopes
        if self.curve:
            waves, heights = self.curve
            change += waves(x) @ heights
        middle = (clues.anchor + change).clip(min=0.3 * clues.anchor.clip(max=1))
        widen = (age / self.age) ** 0.25
        return middle[..., None] + widen * self.spread.offsets(_signs(clues, change))


def fit_stage(
    clues: Clues, ili: np.ndarray, age: int, plain: Stage | None, curved: bool, seed: int
) -> Stage | None:
    """Given the `plain` stage, which reads reports alone, fit the one that reads searches too.

    None if the weeks to learn from are too few.
    """
    searches = plain is not None
    design = _design(clues, searches)
    change = np.sqrt(ili) / clues.unit - clues.anchor
    rows = ~np.isnan(change + design.sum(axis=2))
    if (weeks := int(rows.any(axis=1).sum())) < FEWEST_WEEKS:
        return None
    bounds = np.quantile(design[rows], [0.002, 0.998], axis=0)
    x, y = design[rows].clip(*bounds), change[rows]
    weights = 2 * TYPICAL_NOISE / (TYPICAL_NOISE + clues.noise[rows])
    # Places share each week's luck, so many rows from few weeks need a firmer penalty.
    penalty = 0.3 + 20 * len(y) / weeks**2
    # Reports often go back further than searches: lean towards what all of them taught.
    start = np.zeros(x.shape[1])
    if plain:
        start[: len(plain.slopes)] = plain.slopes / 2
    rest = y - x @ start

    def regress(keep: np.ndarray | slice, steps: int) -> np.ndarray:
        bend = TYPICAL_ERROR / 2 * age**0.5
        return start + huber_ridge(x[keep], rest[keep], weights[keep], penalty, bend, steps)

    slopes, curve = regress(slice(None), steps=5), None
    if curved:
        waves = draw_waves(x, seed)
        curve = waves, huber_ridge(waves(x), y - x @ slopes, weights, 1.5, bend=0.05, steps=2)

    # Intervals come from the errors on stretches of weeks that the fit did not see.
    fold = np.unique(np.nonzero(rows)[0], return_inverse=True)[1] * FOLDS // weeks
    guesses = np.column_stack([x @ regress(fold != held, steps=2) for held in range(FOLDS)])
    guess = np.full(change.shape, np.nan)
    guess[rows] = guesses[np.arange(len(y)), fold]
    errors = change - guess
    spread = fit_spread(errors[rows], _signs(clues, guess)[rows], TYPICAL_ERROR * age**0.5)
    high_anchor = float(np.quantile(clues.anchor[rows], 0.98))
    return Stage(age, searches, weeks, bounds, high_anchor, slopes, curve, spread, _shared(errors))


def _design(clues: Clues, searches: bool) -> np.ndarray:
    return np.concatenate([clues.reports, clues.searches], axis=2) if searches else clues.reports


def _signs(clues: Clues, change: np.ndarray) -> np.ndarray:
    moves = np.log1p(np.stack([change, -change], axis=2).clip(min=0) / TYPICAL_NOISE)
    return np.concatenate([clues.unrest, moves], axis=2)


def _shared(errors: np.ndarray) -> float:
    present, errors = ~np.isnan(errors), np.nan_to_num(errors)
    total, count = errors.sum(axis=1, keepdims=True), present.sum(axis=1, keepdims=True)
    others = np.nan_to_num(ratio(total - errors, count - 1)) * present
    return float(np.clip((errors * others).sum() / ((others**2).sum() + 1e-9), 0, 1))
