import pytest
from scipy.stats import logistic

from modeling.flu.distribution import chance_above, quantiles
from modeling.flu.estimates import LEVELS

SKEWED = {"lower_95": 0.1, "lower_50": 0.9, "estimate": 1.0, "upper_50": 1.3, "upper_95": 3.0}


def test_a_logistic_distribution_is_recovered_from_its_five_quantiles():
    truth = logistic(3, 0.2)
    nowcast = {name: truth.ppf(level) for name, level in LEVELS.items()}
    assert quantiles(nowcast, [0.01, 0.4, 0.9]) == pytest.approx(truth.ppf([0.01, 0.4, 0.9]))
    assert chance_above(nowcast, 3.3) == pytest.approx(truth.sf(3.3), abs=1e-3)


def test_the_kept_quantiles_stay_as_they_are_and_no_tail_is_negative():
    assert quantiles(SKEWED, list(LEVELS.values())) == pytest.approx([SKEWED[n] for n in LEVELS])
    assert quantiles(SKEWED, [0.01]) == [0]


def test_a_chance_is_never_a_certainty():
    assert 0 < chance_above(SKEWED, 99) < chance_above(SKEWED, -1) < 1
