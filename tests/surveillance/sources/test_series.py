from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from surveillance.air.measurements import MONITORS
from surveillance.flu.reports import SATURDAY, STORE
from surveillance.searches.stores import WEEKLY
from surveillance.sources import actions
from surveillance.sources.models import Place
from surveillance.sources.series.stretch import Stretch

ILI = """
    location,week_ending,ili_percent
    HHS4,2019-11-02,2.4
    HHS4,2019-11-09,X
    HHS4,2019-11-16,3.0
"""


def counts(batch):
    return tuple(batch.report[name] for name in ("new", "changed", "unchanged", "rejected"))


def values(**selection):
    return STORE.rows(**selection).value.tolist()


def searches(scale, location="US", weeks=range(8)):
    days = [pd.Timestamp("2019-11-02") + pd.Timedelta(weeks=week) for week in weeks]
    frequency = [scale * (10 + week) for week in weeks]
    return pd.DataFrame(
        {"location": location, "week_ending": days, "query": "strep", "frequency": frequency}
    )


def test_a_missing_week_is_a_gap_and_not_zero(load):
    load(ILI)
    assert STORE.table().iloc[:, 0].fillna(-1).tolist() == [2.4, -1, 3.0]


def test_loading_a_file_again_changes_nothing(load):
    assert counts(load(ILI)) == (2, 0, 0, 0)
    assert counts(load(ILI)) == (0, 0, 2, 0)
    assert STORE.releases().count() == 1


def test_spellings_of_a_region_are_one_place(load):
    load(ILI)
    assert counts(load(ILI.replace("HHS4", "Region 4"))) == (0, 0, 2, 0)
    assert [(place.code, place.name) for place in STORE.places()] == [("HHS4", "Region 4")]


def test_new_york_the_city_is_not_the_state(load):
    load(ILI.replace("HHS4", "New York"))
    load("location,date,pollutant,value,unit\nNew York,2019-11-02,O3,40,ppb")
    assert set(Place.objects.values_list("kind", "code")) == {("state", "NY"), ("city", "New York")}


def test_a_past_day_sees_only_the_release_issued_by_then(load):
    load("""
        location,week_ending,issued,ili_percent
        US,2025-11-08,2025-11-28,2.9
        US,2025-11-08,2025-11-14,2.1
    """)
    assert values(as_of=date(2025, 11, 13)) == []
    assert values(as_of=date(2025, 11, 17)) == [2.1]
    assert values(as_of=date(2025, 11, 28)) == values() == [2.9]


def test_undated_history_is_known_after_the_usual_lag(load):
    load(ILI)
    assert values(as_of=date(2019, 11, 21)) == [2.4]
    assert values(as_of=date(2019, 11, 22)) == [2.4, 3.0]


def test_a_report_that_comes_early_is_known_once_it_is_loaded(load):
    today = timezone.localdate()
    load(f"location,week_ending,ili_percent\nUS,{SATURDAY.rollback(today):%Y-%m-%d},1.5")
    assert values(as_of=today) == [1.5]


def test_revising_a_current_figure_keeps_what_was_known_yesterday(load):
    today = timezone.localdate()
    row = (
        f"location,week_ending,ili_percent\nUS,{SATURDAY.rollback(today - timedelta(14)):%Y-%m-%d},"
    )
    load(row + "2.1")
    assert counts(load(row + "2.9")) == (0, 1, 0, 0)
    assert values(as_of=today - timedelta(1)) == [2.1]
    assert values(as_of=today) == [2.9]


def test_correcting_old_history_shows_in_that_past_and_can_be_undone(load, people):
    load(ILI)
    correction = load(ILI.replace("2.4", "2.5"))
    assert values(as_of=date(2019, 11, 10)) == [2.5]
    actions.undo(correction, by=people["admin"])
    assert values() == [2.4, 3.0]


def test_searches_on_another_scale_are_another_series_not_a_revision(load, exported):
    load(searches(1), "national.csv")
    assert counts(load(searches(40), "regions.csv")) == (8, 0, 0, 0)
    assert counts(load(searches(40), "renamed.csv")) == (0, 0, 8, 0)
    assert WEEKLY.sources() == ["national-weekly", "regions-weekly"]
    assert exported("queries", "regions-weekly").frequency[0] == 400


def test_later_weeks_and_a_corrected_typo_stay_in_their_source(load):
    mistyped = searches(1)
    mistyped.loc[3, "frequency"] = 13000
    load(mistyped)
    assert counts(load(searches(1, weeks=range(12)))) == (4, 1, 7, 0)
    assert len(WEEKLY.sources()) == 1


def test_each_monitor_keeps_its_own_values(load):
    load("""
        location,date,pollutant,site,value,unit
        Reno,2020-07-01,O3,north,0.075,ppm
        Reno,2020-07-01,O3,south,40,ppb
    """)
    assert MONITORS.rows()[["site", "value"]].to_numpy().tolist() == [["north", 75], ["south", 40]]


@pytest.mark.parametrize(
    ("file", "export"),
    [
        ("ili", "ili"),
        ("flu-queries", "queries"),
        ("air-queries", "queries"),
        *((name, name) for name in ("monitors", "weather", "venues", "inspections", "complaints")),
    ],
)
def test_what_export_writes_load_reads_back_unchanged(load, simulated, browse, file, export):
    stored = load(simulated[file]).report["new"]
    written = b"".join(browse("admin").get(f"/export/{export}.csv").streaming_content)
    assert stored > 0
    assert counts(load(written.decode())) == (0, 0, stored, 0)


layers = st.lists(
    st.dictionaries(st.integers(0, 30), st.floats(allow_nan=False), min_size=1), min_size=1
)


@given(layers)
@settings(derandomize=True, max_examples=60, deadline=None)
def test_stored_stretches_overlay_like_dictionaries(layers):
    stretches = [
        Stretch.of(7 * np.array(list(layer)), np.array(list(layer.values())), 7) for layer in layers
    ]
    decoded = [
        Stretch.decode(date(1970, 1, 1) + timedelta(s.first), 7, s.encode()) for s in stretches
    ]
    merged = {week: value for layer in layers for week, value in layer.items()}
    window = Stretch(7 * 5, 7, np.zeros(20))
    expected = [merged.get(week, np.nan) for week in range(5, 25)]
    np.testing.assert_array_equal(window.beneath(decoded), expected)


def test_on_a_live_site_the_last_correction_wins_however_old_or_dated_the_figure(load):
    this_week, old = (SATURDAY.rollback(timezone.localdate() - timedelta(ago)) for ago in (14, 300))
    dated = f"location,week_ending,issued,ili_percent\nUS,{old:%F},{this_week:%F},2.0"
    load(f"{dated}\nUS,{this_week:%F},{this_week:%F},1.0")
    for corrected in (25, 2.5):
        assert counts(load(f"location,week_ending,ili_percent\nUS,{old:%F},{corrected}"))[1] == 1
        assert values() == [corrected, 1.0]
