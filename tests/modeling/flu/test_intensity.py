import numpy as np
import pandas as pd
import pytest

from modeling.flu.intensity import epidemic_periods, levels, season_starts, thresholds


def seasons(peaks, peak_day=20, seed=0):
    weeks = pd.date_range("2010-07-03", periods=round(52.18 * len(peaks)), freq="7D")
    from_peak = ((weeks.day_of_year - peak_day + 182) % 365 - 182).to_numpy()
    height = np.array(peaks)[np.minimum(np.arange(len(weeks)) // 52, len(peaks) - 1)]
    noise = np.random.default_rng(seed).uniform(0.95, 1.05, len(weeks))
    return pd.DataFrame({"here": (1 + height * np.exp(-((from_peak / 28) ** 2))) * noise}, weeks)


def test_the_epidemic_is_the_shortest_stretch_that_holds_the_wave():
    season = np.r_[np.ones(10), [5, 9, 12, 9, 5], np.ones(18)]
    start, end = epidemic_periods(season[None, :, None])
    assert (start.item(), end.item()) == (10, 15)


def test_thresholds_rise_from_above_the_quiet_weeks_to_above_the_usual_peak():
    limits = thresholds(seasons([4, 5, 3, 6, 4, 5])).loc["here"]
    assert limits.is_monotonic_increasing
    assert 1.2 < limits.epidemic < 3
    assert 6 < limits.very_high < 9


def test_thresholds_scale_with_the_indicator():
    ili = seasons([4, 5, 3, 6])
    np.testing.assert_allclose(thresholds(ili / 100), thresholds(ili) / 100)


@pytest.mark.parametrize(("peak_day", "month"), [(20, 9), (200, 3)])
def test_the_season_is_found_in_either_hemisphere(peak_day, month):
    assert abs(season_starts(seasons([4, 5, 3, 6], peak_day))[1].month - month) <= 1


def test_too_little_history_gives_no_level():
    ili = seasons([4]).assign(empty=np.nan)
    assert levels(ili, thresholds(ili)).isna().all(axis=None)
