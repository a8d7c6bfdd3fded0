import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.errors import CannotFit
from modeling.flu.studies.sporadic import burst, monthly, sporadic_reports, weekly

WEEKS = pd.date_range("2013-09-07", periods=52, freq="W-SAT")
CHOICES = {"locations": ["A"], "sampling": "burst", "rates": [0.1], "seasons": 1}


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.floats(0.1, 1), st.integers(0, 1000))
def test_each_sampler_keeps_its_share_in_its_own_way(rate, seed):
    rng = np.random.default_rng(seed)
    assert len(weekly(WEEKS, rate, rng)) == round(52 * rate)

    kept = monthly(WEEKS, rate, rng)
    assert kept.month.nunique() == round(12 * rate)
    assert kept.equals(WEEKS[WEEKS.month.isin(kept.month)])

    dropped = np.flatnonzero(~WEEKS.isin(burst(WEEKS, rate, rng)))
    assert len(dropped) == 52 - round(52 * rate)
    assert (np.diff(dropped) == 1).all()


def test_a_place_with_only_summer_reports_gains_from_the_others(country, backtests):
    found = sporadic_reports(country(), **CHOICES)
    for data, _, start in backtests:
        assert data.reports.location.value_counts().to_dict() == {"A": 5, "B": 52}
        assert data.reports.week_ending.max() < start
    mae = found.tables[0].rows.set_index("Model").MAE
    assert mae["mtgp"] < 0.65 * mae["gp"]
    assert "lowers MAE" in found.headline


def test_draws_differ_but_repeat_with_the_seed_and_full_reports_are_fitted_once(country, backtests):
    choices = CHOICES | {"sampling": "weekly", "rates": [0.5, 1], "draws": 2}
    first, again = (sporadic_reports(country(), **choices).tables[0].rows for _ in range(2))
    pd.testing.assert_frame_equal(first, again)
    samples = [tuple(data.reports.index) for data, given, _ in backtests if given.model == "gp"]
    assert (len(samples), len(set(samples))) == (6, 3)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"sampling": "daily"}, "Choose from weekly"),
        ({"rates": [0]}, "above 0"),
        ({"rates": []}, "at least one"),
        ({"draws": 0}, "at least 1 random draw"),
        ({"locations": ["Z"]}, "for Z"),
        ({"locations": ["A", "B"]}, "leave at least one"),
        ({"seasons": 5}, "fewer seasons"),
    ],
)
def test_bad_choices_are_explained(country, choice, message):
    with pytest.raises(CannotFit, match=message):
        sporadic_reports(country(), **CHOICES | choice)
