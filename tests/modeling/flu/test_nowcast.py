import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from modeling.errors import CannotFit
from modeling.flu.catalog import Settings
from modeling.flu.data import FluData
from modeling.flu.nowcast import fit, nowcast

WEEK = pd.Timedelta(weeks=1)
NOW = pd.Timestamp("2015-06-06")
ROUTINE = ["blend", "last-week"]


@pytest.fixture(scope="module")
def data(epidemic):
    return epidemic()


@pytest.fixture(scope="module")
def fitted(data):
    return {model: fit(data, Settings(model), NOW - 30 * WEEK) for model in ROUTINE}


def until(data, **newest):
    """The data, with some places' reports ending so many weeks before now."""
    age = (NOW - data.reports.week_ending) / WEEK
    return FluData(data.reports[~(age < data.reports.location.map(newest))], data.searches)


def test_each_place_gets_the_weeks_since_its_newest_report_up_to_eight(data, fitted):
    rows = nowcast(fitted["blend"], until(data, B=3, C=20), NOW)
    assert rows.groupby("location").week_ending.agg(list).to_dict() == {
        place: list(pd.date_range(end=NOW, periods=count, freq="W-SAT"))
        for place, count in {"A": 1, "B": 3, "C": 8}.items()
    }


@pytest.mark.parametrize("model", ROUTINE)
def test_intervals_widen_with_the_age_of_the_newest_report(model, data, fitted):
    rows = nowcast(fitted[model], until(data, A=6), NOW).query("location == 'A'")
    widths = ((rows.upper_95 - rows.lower_95) / rows.estimate).tolist()
    assert widths[0] < widths[2] < widths[5]


@pytest.mark.parametrize("model", ROUTINE)
def test_a_place_that_is_new_since_the_fit_is_served(model, epidemic, fitted):
    more = epidemic(places="ABCD")
    row = nowcast(fitted[model], more, NOW).iloc[-1]
    truth = more.reports.query("location == 'D' and week_ending == @NOW").ili_percent.item()
    assert row.location == "D"
    assert row.estimate == pytest.approx(truth, rel=0.2)
    assert row.searches_used == (model == "blend")


def test_stale_searches_leave_the_blend_to_reports_alone(data, fitted):
    stale = nowcast(fitted["blend"], FluData(data.reports, data.searches[: NOW - WEEK]), NOW)
    bare = FluData(data.reports, pd.DataFrame())
    assert not stale.searches_used.any()
    assert_frame_equal(stale, nowcast(fitted["blend"], bare, NOW))
    assert_frame_equal(stale, nowcast(fit(bare, Settings(), NOW - 30 * WEEK), bare, NOW))


def test_a_silent_place_rises_with_the_places_that_report(data, fitted):
    bare = FluData(until(data, A=8).reports, pd.DataFrame())
    wave = np.where(bare.reports.week_ending > NOW - 6 * WEEK, 3, 1)
    rising = FluData(
        bare.reports.assign(ili_percent=bare.reports.ili_percent * wave), bare.searches
    )
    calm, alarmed = (nowcast(fitted["blend"], one, NOW).estimate[7] for one in (bare, rising))
    assert alarmed > 1.5 * calm


@pytest.mark.parametrize("model", ROUTINE)
@pytest.mark.parametrize("values", [[2.0], [3.0, 2.0], [2.0, 0.0]])
def test_a_report_or_two_are_enough(model, values, reported, assert_sound):
    data = reported(*[("A", NOW + n * WEEK, None, value) for n, value in enumerate(values)])
    week = NOW + len(values) * WEEK
    rows = nowcast(fit(data, Settings(model), week), data, week)
    assert_sound(rows)
    assert (rows.estimate == 2).all()
    assert (rows.lower_95 < 1.6).all()
    assert (rows.upper_95 > 2.5).all()


def test_a_fit_ignores_later_weeks_and_those_before_its_training_years(data):
    settings, cut = Settings(train_years=1), NOW - 30 * WEEK
    kept = data.reports.week_ending.between(cut - 51 * WEEK, cut)
    trimmed = FluData(data.reports[kept], data.searches[cut - 51 * WEEK : cut])
    assert_frame_equal(*(nowcast(fit(one, settings, cut), data, NOW) for one in (data, trimmed)))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (Settings("oracle"), "Choose from blend"),
        (Settings(report_lag=0), "from 1 to 26"),
        (Settings(train_years=0), "at least 1 year"),
    ],
)
def test_impossible_settings_are_refused(settings, message, data):
    with pytest.raises(CannotFit, match=message):
        fit(data, settings, NOW)


@pytest.mark.parametrize("rows", [[], [("A", NOW, None, 0)]])
def test_no_report_at_all_is_refused(rows, reported, fitted):
    with pytest.raises(CannotFit, match="no ILI report above 0"):
        fit(reported(*rows), Settings(), NOW)
    with pytest.raises(CannotFit, match="No ILI report was out"):
        nowcast(fitted["blend"], reported(*rows), NOW + WEEK)
