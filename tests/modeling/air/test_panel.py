import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.air.catalog import Settings
from modeling.air.panel import Scale, latest, lay_out
from modeling.arrays import shift

gappy = st.lists(st.floats(0, 99) | st.just(np.nan), min_size=1).map(np.array)


@settings(derandomize=True, deadline=None)
@given(gappy, st.integers(2, 9))
def test_lags_and_gap_filling_agree_with_pandas(values, days):
    np.testing.assert_array_equal(shift(values, days), pd.Series(values).shift(days))
    np.testing.assert_array_equal(latest(values, days), pd.Series(values).ffill(limit=days - 1))


def test_a_row_holds_yesterdays_median_and_the_searches_that_the_lead_allows(air):
    days = pd.date_range("2020-03-02", periods=1)
    panel = lay_out(air, "O3", Settings(search_lead=1), days, ["Upwind"], ["smoke"])
    middle = air.monitors.query("location == 'Upwind' and site == 'b'").set_index("date")
    assert panel.history[0, 0, 0] == middle.loc["2020-03-01", "value"]
    assert panel.searches.item() == air.searches.loc["2020-03-03", ("Upwind", "smoke")]


def test_a_place_with_few_values_or_none_borrows_the_others_scale():
    values = np.full((40, 2), np.nan)
    values[:, 0] = [8, 12] * 20
    values[0, 1] = 500
    assert Scale.of(values).standardise(np.full((1, 4), 14.0)).tolist() == [[2, 2, 2, 2]]
