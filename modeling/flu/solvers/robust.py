"""Linear regression that a few wild weeks can't drag around."""

import numpy as np


def huber_ridge(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, penalty: float, bend: float, steps: int = 8
) -> np.ndarray:
    """Minimise Σ weightᵢ huber(yᵢ − xᵢ·w) + penalty ‖w‖² by reweighted least squares.

    huber(e) is e² up to |e| = bend, and goes on in a straight line from there.
    """
    coefficients = np.zeros(x.shape[1])
    ridge = penalty * np.eye(x.shape[1])
    for _ in range(steps):
        weighted = x.T * (weights * bend / np.maximum(np.abs(y - x @ coefficients), bend))
        coefficients = np.linalg.solve(weighted @ x + ridge, weighted @ y)
    return coefficients
