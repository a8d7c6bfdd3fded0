import numpy as np
import pytest
from sklearn.linear_model import Ridge

from modeling.air.ridges import PlaceRidges


@pytest.mark.parametrize("fold", [0, 2, -1])
def test_each_fit_equals_scikit_learns_without_that_fold(fold):
    rng = np.random.default_rng(0)
    design = rng.normal(size=(150, 4))
    values = design @ [1, -2, 0, 3] + rng.normal(size=150)
    target = np.column_stack([values, np.full(150, np.nan)])
    folds = np.arange(150) % 3

    ridges = PlaceRidges.train(lambda _: design, target, folds)
    estimates = ridges.predict(lambda _: design, fold, otherwise=np.full((150, 2), 7))

    kept = folds != fold
    reference = Ridge(alpha=1, fit_intercept=False).fit(design[kept], values[kept])
    np.testing.assert_allclose(estimates[:, 0], reference.predict(design), atol=1e-5)
    assert (estimates[:, 1] == 7).all()
