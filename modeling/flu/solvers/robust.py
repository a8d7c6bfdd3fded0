"""Regression that a few wild weeks can't drag around."""

from dataclasses import dataclass

import numpy as np

WAVES = 300


def huber_ridge(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, penalty: float, bend: float, steps: int
) -> np.ndarray:
    """Minimise Σ weightᵢ huber(yᵢ − xᵢ·w) + penalty ‖w‖² by reweighted least squares.

    huber(e) is e² up to |e| = bend, and goes on in a straight line from there.
    """
    coefficients = np.zeros(x.shape[1], x.dtype)
    ridge = penalty * np.eye(x.shape[1])
    for _ in range(steps):
        root = np.sqrt(weights * bend / np.maximum(np.abs(y - x @ coefficients), bend))
        weighted = x * root[:, None].astype(x.dtype)
        moments = (root * y).astype(x.dtype) @ weighted
        coefficients = np.linalg.solve(weighted.T @ weighted + ridge, moments).astype(x.dtype)
    return coefficients


@dataclass(frozen=True)
class Waves:
    """Random Fourier features (Rahimi and Recht 2007): a linear fit to them is a smooth curve."""

    centre: np.ndarray
    width: np.ndarray
    directions: np.ndarray
    phases: np.ndarray

    def __call__(self, x: np.ndarray) -> np.ndarray:
        scores = np.arcsinh((x - self.centre) / self.width).astype(np.float32)
        return np.cos(scores @ self.directions + self.phases) * (2 / WAVES) ** 0.5


def draw_waves(x: np.ndarray, seed: int) -> Waves:
    random = np.random.default_rng(seed)
    directions = random.normal(scale=0.8 / np.sqrt(x.shape[1]), size=(x.shape[1], WAVES))
    phases = random.uniform(0, 2 * np.pi, WAVES)
    width = x.std(axis=0) + 1e-3
    return Waves(x.mean(axis=0), width, directions.astype(np.float32), phases.astype(np.float32))
