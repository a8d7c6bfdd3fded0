import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.air.aqi import CATEGORIES, aqi, category, lowest_concentration
from modeling.air.catalog import POLLUTANTS


@pytest.mark.parametrize(
    ("pollutant", "concentrations", "expected"),
    [
        ("O3", [0, 54, 55, 70, 71, 75, 85, 86, 200], [0, 50, 51, 100, 101, 115, 150, 151, 300]),
        ("NO2", [53.9, 54, 100, 101, 360, 1250, 2049], [50, 51, 100, 101, 150, 301, 500]),
        ("PM2.5", [9.09, 9.1, 11.0, 130.0, 325.4, 400.0], [50, 51, 55, 205, 500, 649]),
    ],
)
def test_the_index_follows_epas_table(pollutant, concentrations, expected):
    assert aqi(pollutant, concentrations).tolist() == expected


def test_rounding_noise_is_not_truncated_away():
    assert aqi("O3", np.nextafter(71, 0)) == 101
    assert aqi("PM2.5", np.float32(35.6)) == aqi("PM2.5", 35.6)


def test_a_negative_reading_counts_as_zero_and_a_missing_one_stays_missing():
    np.testing.assert_array_equal(aqi("PM2.5", [-1.2, np.nan]), [0, np.nan])


def test_ozone_beyond_the_eight_hour_table_is_hazardous():
    assert category(aqi("O3", 201)).slug == "hazardous"


def test_a_category_starts_at_its_lowest_index():
    assert [category(each.lowest) for each in CATEGORIES] == list(CATEGORIES)
    assert category(100).name == "Moderate"
    with pytest.raises(ValueError, match="not an AQI"):
        category(float("nan"))


def test_the_air_turns_unhealthy_at_epas_breakpoints():
    assert [lowest_concentration(name, 101) for name in POLLUTANTS] == [71, 101, 35.5]


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(POLLUTANTS), st.integers(1, 900))
def test_nothing_below_the_lowest_concentration_reaches_the_index(pollutant, index):
    lowest = lowest_concentration(pollutant, index)
    assert aqi(pollutant, lowest - 0.01) < index <= aqi(pollutant, lowest)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(POLLUTANTS), st.lists(st.floats(-10, 3000), min_size=2))
def test_dirtier_air_never_has_a_lower_index(pollutant, concentrations):
    assert (np.diff(aqi(pollutant, sorted(concentrations))) >= 0).all()
