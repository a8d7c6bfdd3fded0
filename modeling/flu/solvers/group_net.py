"""The multi-task elastic net of Zou et al. (2018, eq. 2), solved for a whole grid at once."""

import numpy as np

TOLERANCE = 1e-3
MOST_STEPS = 2000


def group_net(
    grams: np.ndarray,
    moments: np.ndarray,
    lasso: np.ndarray,
    ridge: np.ndarray,
    tolerance: float = TOLERANCE,
) -> np.ndarray:
    """Minimise Σₜ (½ wₜᵀ Gₜ wₜ − mₜᵀ wₜ) + lasso ‖W‖₂,₁ + ½ ridge ‖W‖²_F by FISTA with restarts.

    With Gₜ = XₜᵀXₜ and mₜ = Xₜᵀyₜ the sum is half the squared error, so each task has its own
    design matrix and number of rows. `grams` is (tasks, features, features), `moments` is
    (tasks, features), the penalties are (grid,) and the answer is (tasks, features, grid).
    """
    step = 1 / (np.abs(grams).sum(axis=2).max() + ridge)
    weights = np.zeros((*moments.shape, len(lasso)))
    ahead, speed = weights, np.ones(len(lasso))
    enough = tolerance * np.abs(moments).max() * step
    for _ in range(MOST_STEPS):
        moved = ahead - step * (grams @ ahead + ridge * ahead - moments[..., None])
        size = np.sqrt((moved**2).sum(axis=0))
        moved *= 1 - step * lasso / np.maximum(size, step * lasso)
        if (np.abs(moved - ahead).max(axis=(0, 1)) <= enough).all():
            break
        overshot = ((ahead - moved) * (moved - weights)).sum(axis=(0, 1)) > 0
        speed = np.where(overshot, 1, speed + 1)
        ahead, weights = moved + (speed - 1) / (speed + 2) * (moved - weights), moved
    return moved
