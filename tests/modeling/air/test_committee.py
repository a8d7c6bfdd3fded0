import numpy as np

from modeling.air.committee import Committee
from modeling.progress import silent


def test_a_days_held_out_estimate_never_saw_that_day():
    inputs = np.random.default_rng(0).normal(size=(300, 2, 3)).astype(np.float32)
    target, folds = np.abs(inputs[..., 0]), np.arange(300) % 2
    spoiled = np.where(folds[:, None] == 0, 9, target)

    honest, misled = (
        Committee.train(inputs, values, folds, 0, silent).predict(inputs, folds)
        for values in (target, spoiled)
    )

    np.testing.assert_array_equal(honest[folds == 0], misled[folds == 0])
    assert misled[folds == 1].mean() > honest[folds == 1].mean() + 1
