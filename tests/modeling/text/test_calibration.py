import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from modeling.text.calibration import Calibration

PRIOR = Calibration(slope=1.0, intercept=0.0)


def test_many_examples_give_the_logistic_regression():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 3, (20_000, 1))
    targets = rng.random(scores.shape) < expit(0.4 * scores - 2)
    fitted = PRIOR.refined(scores, targets, np.ones(len(scores)))
    reference = LogisticRegression(C=1e6).fit(scores, targets.ravel())
    assert fitted.slope == pytest.approx(reference.coef_[0, 0], abs=0.01)
    assert fitted.intercept == pytest.approx(reference.intercept_[0], abs=0.01)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.floats(-50, 50), st.booleans()), max_size=20))
def test_any_examples_leave_a_finite_rising_line(pairs):
    scores, targets = np.array(pairs, dtype=float).reshape(-1, 2, 1).transpose(1, 0, 2)
    fitted = PRIOR.refined(scores, targets, np.ones(len(pairs)))
    assert 0 < fitted.slope < 20
    assert abs(fitted.intercept) < 20
