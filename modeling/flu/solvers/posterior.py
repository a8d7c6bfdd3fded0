"""A Gaussian process's posterior mean, once its kernel is known. Estimating needs no torch."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve
from scipy.linalg.lapack import dpotri

MOST_EXACT_ROWS = 4000


@dataclass(frozen=True)
class Kernel:
    clusters: list[np.ndarray]
    """The input columns of each squared-exponential term."""
    lengths: np.ndarray
    scales: np.ndarray
    tasks: np.ndarray
    noise: np.ndarray

    def between(
        self, x: np.ndarray, task: np.ndarray, other_x: np.ndarray, other_task: np.ndarray
    ) -> np.ndarray:
        total = np.zeros((len(x), len(other_x)))
        for columns, length, scale in zip(self.clusters, self.lengths, self.scales, strict=True):
            left, right = x[:, columns] / length, other_x[:, columns] / length
            term = left @ right.T
            term -= (left**2).sum(axis=1)[:, None] / 2 - np.log(scale)
            term -= (right**2).sum(axis=1) / 2
            total += np.exp(term, out=term)
        total *= self.tasks[task][:, other_task]
        return total


@dataclass(frozen=True)
class Posterior:
    kernel: Kernel
    x: np.ndarray
    task: np.ndarray
    weights: np.ndarray

    def mean(self, x: np.ndarray, task: np.ndarray) -> np.ndarray:
        return self.kernel.between(x, task, self.x, self.task) @ self.weights


def condition(
    kernel: Kernel,
    x: np.ndarray,
    y: np.ndarray,
    task: np.ndarray,
    week: np.ndarray,
    fold: np.ndarray,
) -> tuple[Posterior, np.ndarray]:
    """The posterior, and each row's estimate from the rows outside its fold.

    It is exact up to MOST_EXACT_ROWS. Beyond that the weeks are dealt into sets of that size and
    their exact posteriors averaged, which bounds both memory and time per row.
    """
    sets = -(-len(y) // MOST_EXACT_ROWS)
    weights, held_out = np.zeros((2, len(y)))
    for rows in np.array_split(np.lexsort((week, week % sets)), sets):
        covariance = kernel.between(x[rows], task[rows], x[rows], task[rows])
        covariance[np.diag_indices(len(rows))] += kernel.noise[task[rows]]
        factor = cho_factor(covariance.T, lower=True, overwrite_a=True, check_finite=False)
        solved = cho_solve(factor, y[rows], check_finite=False)
        weights[rows] = solved / sets
        # A fold's errors are (K⁻¹)_ff⁻¹ (K⁻¹y)_f, so no fold needs a refit.
        inverse, _ = dpotri(factor[0], lower=True, overwrite_c=True)
        for name in np.unique(fold[rows]):
            inside = np.flatnonzero(fold[rows] == name)
            block = inverse[np.ix_(inside, inside)]
            errors = solve(block, solved[inside], lower=True, assume_a="pos")
            held_out[rows[inside]] = y[rows[inside]] - errors
    return Posterior(kernel, x, task, weights), held_out
