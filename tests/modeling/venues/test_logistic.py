import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from modeling.venues.logistic import fit_logistic


@pytest.fixture
def sample():
    rng = np.random.default_rng(0)
    inputs = rng.normal(1, [1, 5, 0.2], (800, 3))
    outcome = rng.random(800) < expit(inputs @ [1, -0.3, 2] - 3)
    return inputs, outcome.astype(float), rng.uniform(0.2, 2, 800)


def test_without_floors_it_is_scikit_learns_ridge(sample):
    inputs, *rest = sample
    intercept, weights = fit_logistic(
        [inputs[:, :1], inputs[:, 1:]],
        *rest,
        prior=np.zeros(3),
        precision=np.full(3, 5),
        floor=np.full(3, -np.inf),
    )
    reference = LogisticRegression(C=1 / 5, tol=1e-8).fit(*sample)
    assert np.abs(weights).min() > 0.1
    assert [intercept, *weights] == pytest.approx(
        [*reference.intercept_, *reference.coef_[0]], abs=1e-3
    )


def test_a_weight_stops_at_its_floor_and_an_unseen_input_keeps_its_prior(sample):
    inputs, outcome, importance = sample
    _, weights = fit_logistic(
        [inputs * [1, 1, 0]],
        outcome,
        importance,
        prior=np.array([0, 0, 0.7]),
        precision=np.ones(3),
        floor=np.zeros(3),
    )
    assert weights[0] > 0.3
    assert weights[1:] == pytest.approx([0, 0.7])
