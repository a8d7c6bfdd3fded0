import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from modeling.arrays import shift
from modeling.flu import series
from modeling.flu.intervals import fit_spread

GAPPY = arrays(
    float, st.tuples(st.integers(1, 30), st.just(2)), elements=st.integers(0, 50) | st.just(np.nan)
)
quick = settings(derandomize=True, max_examples=30, deadline=None)


@quick
@given(GAPPY)
def test_the_helpers_agree_with_pandas(values):
    frame = pd.DataFrame(values)
    np.testing.assert_allclose(shift(values, 3), frame.shift(3))
    np.testing.assert_allclose(series.carry_forward(values), frame.ffill())
    np.testing.assert_allclose(series.mean(values), frame.mean())
    np.testing.assert_allclose(series.smooth(values, 4), frame.ewm(halflife=4).mean())
    r = frame.corr().fillna(0).iloc[0, 1]
    assert series.correlation(values[:, :1], values[:, 1:]) == pytest.approx([r], abs=1e-9)


def test_ages_count_from_the_newest_value():
    assert series.ages(np.array([np.nan, 1, np.nan, np.nan, 2])).tolist() == [np.inf, 0, 1, 2, 0]


def test_earlier_years_recall_the_same_date_and_nothing_else():
    values = np.zeros((110, 1))
    values[10] = 1
    assert np.flatnonzero(series.in_earlier_years(values, days=7)).tolist() == [62, 63]


def test_intervals_hold_their_level_in_calm_and_wild_weeks_alike():
    rng = np.random.default_rng(0)
    signs = rng.normal(size=(8000, 1))
    errors = rng.standard_t(5, 8000) * np.exp(signs[:, 0])
    offsets = fit_spread(errors[:4000], signs[:4000], guess=0.1).offsets(signs[4000:])
    for rows in (signs[4000:, 0] < 0, signs[4000:, 0] > 0):
        below = (errors[4000:, None] < offsets)[rows].mean(axis=0)
        np.testing.assert_allclose(below, [0.5, 0.25, 0.75, 0.025, 0.975], atol=0.03)
