"""A Gaussian process's posterior mean, once its kernel is known. Estimating needs no torch."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve, get_lapack_funcs

MOST_EXACT_ROWS = 4000


@dataclass(frozen=True)
class Points:
    x: np.ndarray
    """The arithmetic is done in its precision."""
    task: np.ndarray
    era: np.ndarray
    """The function may drift from one era to the next."""

    def __getitem__(self, rows: np.ndarray) -> "Points":
        return Points(self.x[rows], self.task[rows], self.era[rows])


@dataclass(frozen=True)
class Kernel:
    """tasks[t, t′] × exp(−|era − era′| / memory) × Σ scale × exp(−‖x − x′‖² / 2 length²)"""

    clusters: list[np.ndarray]
    """The input columns of each squared-exponential term."""
    lengths: np.ndarray
    scales: np.ndarray
    tasks: np.ndarray
    memory: float
    noise: np.ndarray
    """Each task's noise variance."""

    def between(self, first: Points, second: Points) -> np.ndarray:
        precision = first.x.dtype
        total = np.zeros((len(first.x), len(second.x)), precision)
        for columns, length, scale in zip(self.clusters, self.lengths, self.scales, strict=True):
            left, right = (side.x[:, columns] / float(length) for side in (first, second))
            term = left @ right.T
            term -= (left**2).sum(axis=1)[:, None] / 2 - math.log(scale)
            term -= (right**2).sum(axis=1) / 2
            total += np.exp(term, out=term)
        eras = np.arange(first.era.max() + 1)[:, None]
        total *= np.exp(-np.abs(eras - second.era) / self.memory).astype(precision)[first.era]
        total *= self.tasks.astype(precision)[:, second.task][first.task]
        return total


@dataclass(frozen=True)
class Posterior:
    kernel: Kernel
    points: Points
    weights: np.ndarray

    def mean(self, points: Points) -> np.ndarray:
        return self.kernel.between(points, self.points) @ self.weights


def condition(
    kernel: Kernel, points: Points, y: np.ndarray, week: np.ndarray, fold: np.ndarray
) -> tuple[Posterior, np.ndarray]:
    """The posterior, and each row's estimate from the rows outside its fold.

    It is exact up to MOST_EXACT_ROWS. Beyond that the weeks are dealt into sets of that size and
    their exact posteriors averaged, which bounds both memory and time per row.
    """
    sets = -(-len(y) // MOST_EXACT_ROWS)
    weights, held_out = np.zeros((2, len(y)))
    for rows in np.array_split(deal(week, sets), sets):
        covariance = kernel.between(points[rows], points[rows])
        covariance[np.diag_indices(len(rows))] += kernel.noise[points.task[rows]]
        factor = cho_factor(covariance.T, lower=True, overwrite_a=True, check_finite=False)
        solved = cho_solve(factor, y[rows].astype(covariance.dtype), check_finite=False)
        weights[rows] = solved / sets
        # A fold's errors are (K⁻¹)_ff⁻¹ (K⁻¹y)_f, so no fold needs a refit.
        inverse, _ = get_lapack_funcs("potri", [covariance])(
            factor[0], lower=True, overwrite_c=True
        )
        for name in np.unique(fold[rows]):
            inside = np.flatnonzero(fold[rows] == name)
            block = inverse[np.ix_(inside, inside)]
            errors = cho_solve(cho_factor(block, lower=True), solved[inside])
            held_out[rows[inside]] = y[rows[inside]] - errors
    return Posterior(kernel, points, weights), held_out


def deal(week: np.ndarray, hands: int) -> np.ndarray:
    """Row numbers, in an order whose equal parts each hold every so-manieth week."""
    return np.lexsort((week, week % hands))
