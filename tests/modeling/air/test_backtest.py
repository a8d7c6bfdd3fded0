from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from modeling.air.backtest import backtest, scores
from modeling.air.catalog import MODELS, Settings
from modeling.air.data import AirData

START, CUT, END = pd.to_datetime(["2021-01-01", "2021-02-01", "2021-05-14"])


def spliced(air, other, cut):
    """`air` as it was known on the day `cut`, and `other` for all the rest."""
    return AirData(
        pd.concat([air.monitors.query("date < @cut"), other.monitors.query("date >= @cut")]),
        pd.concat([air.weather.query("date <= @cut"), other.weather.query("date > @cut")]),
        pd.concat([air.searches.loc[:cut], other.searches[other.searches.index > cut]]),
    )


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.usefixtures("quick_models")
def test_changing_everything_after_a_date_moves_no_earlier_prediction(air, simulate_air, model):
    other = simulate_air(seed=1)
    other.searches["Upwind", "a term loaded later"] = 50.0
    before, after = (
        backtest(data, "O3", Settings(model), START, END)
        for data in (air, spliced(air, other, CUT))
    )
    earlier = before["date"] <= CUT
    assert_frame_equal(before[earlier], after[earlier], check_exact=True)
    assert not before[~earlier].equals(after[~earlier])


@pytest.mark.usefixtures("quick_models")
def test_a_yearly_refit_keeps_the_thresholds_and_reads_nothing_ahead(air, simulate_air):
    start, refit = pd.to_datetime(["2020-05-10", "2021-05-11"])
    before, after = (
        backtest(data, "O3", Settings(), start, END)
        for data in (air, spliced(air, simulate_air(seed=1), refit))
    )
    assert len(before) == len(before.drop_duplicates(["location", "date"])) == 3 * 370
    assert before["threshold"].nunique() == 2
    assert_frame_equal(before[before["date"] <= refit], after[after["date"] <= refit])


@pytest.mark.usefixtures("quick_models")
def test_without_history_no_reading_from_the_window_counts(air):
    start, settings = pd.Timestamp("2020-05-10"), Settings(inputs=("weather", "search"))
    withheld = replace(air, monitors=air.monitors[air.monitors["date"] < start])
    assert_frame_equal(*(backtest(data, "O3", settings, start, END) for data in (air, withheld)))


def test_yesterday_repeats_the_day_before_and_counts_a_gap_as_no(air):
    gappy = replace(air, monitors=air.monitors[air.monitors["date"].dt.day % 5 != 0])
    rows = backtest(gappy, "O3", Settings("yesterday"), START, END).query("location == 'Upwind'")
    before = gappy.medians("O3")["Upwind"].shift(freq="D").reindex(rows["date"]).to_numpy()
    np.testing.assert_array_equal(rows["elevated"], before > rows["threshold"])
    np.testing.assert_array_equal(rows["used_history"], ~np.isnan(before))


@pytest.mark.parametrize("model", [name for name in MODELS if name != "yesterday"])
@pytest.mark.usefixtures("quick_models")
def test_every_model_beats_yesterday(air, model):
    ours, baseline = (
        scores(backtest(air, "O3", Settings(name), START, END), air, "O3")
        for name in (model, "yesterday")
    )
    assert ours["brier"] < baseline["brier"]
    assert ours["f1"] > baseline["f1"]


def test_scores_match_a_case_worked_by_hand(air):
    dates = pd.date_range(START, periods=6)
    days = pd.DataFrame({"location": "A", "date": dates})
    readings = days.assign(pollutant="O3", site="a", value=[9, 9, 9, 1, 1, np.nan])
    data = replace(air, monitors=readings)
    said = days.assign(threshold=5, elevated=[1, 0, 0, 1, 0, 1], probability=0.5)
    assert scores(said, data, "O3") == pytest.approx(
        {"f1": 0.4, "accuracy": 0.4, "precision": 0.5, "recall": 1 / 3, "brier": 0.25}
        | {"rows": 5, "elevated_days": 3}
    )
    assert scores(said[4:], data, "O3")["f1"] is None
    assert scores(said, data, "NO2")["accuracy"] is None
