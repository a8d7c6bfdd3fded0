"""Is it rising, how sure are we, and did the model say so last year?"""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from django.template.loader import render_to_string

from modeling.models import Run
from surveillance.flu.hindsight import hindsight
from surveillance.flu.models import QUANTILES, Nowcast
from surveillance.flu.outlook import Outlook
from surveillance.flu.reports import Group
from surveillance.flu.summary import summarise
from surveillance.sources.models import Place

GROUP = Group("", "regions", [])


def outlook(reported, estimates, *, name="Region 4", epidemic=2.0):
    reported, estimate = np.array(reported, float), np.array(estimates, float)
    spread = {"lower_95": 0.7, "lower_50": 0.9, "estimate": 1, "upper_50": 1.1, "upper_95": 1.3}
    columns = {name: estimate * factor for name, factor in spread.items()} | {
        "reported": reported,
        "best": np.where(np.isnan(reported), estimate, reported),
        "replayed": np.ones(len(reported), bool),
    }
    saturdays = pd.date_range(end="2020-01-04", periods=len(reported), freq="7D")
    return Outlook(
        GROUP, Place(kind="region", name=name), saturdays, columns, {"epidemic": epidemic}
    )


def in_words(*outlooks):
    context = {"summary": summarise(list(outlooks)), "group": GROUP}
    parts = (render_to_string(f"flu/{part}.html", context) for part in ("headline", "tally"))
    return " ".join(" ".join(parts).split())


def test_the_chance_of_a_rise_is_read_from_the_interval():
    chances = outlook([2.0, 2.1, None], [2, 2, 2.2]).chances  # 2.2 is its median
    assert (chances["before"], chances["rising"]) == pytest.approx((2.0, 0.5))
    assert 0.025 < chances["falling"] < 0.25  # 1.8 lies between those two quantiles


def test_no_chance_is_given_from_a_week_that_is_itself_estimated():
    assert outlook([2.0, None, None, None], [2, 2, 2, 3]).chances == {}


def test_a_report_that_is_carried_forward_is_not_called_steady():
    carried = outlook([1.0, 3.0, None, None], [1, 1, 3, 3])
    assert (carried.trend, carried.chances) == ("", {})
    assert "rising" not in in_words(carried, carried)


def test_last_years_calls_are_set_against_the_reports():
    reported, estimates = [1.0] * 54 + [None], [1.0] * 55
    reported[2], estimates[2] = 2.0, 1.9  # a year ago: a rise that it called
    reported[20] = 2.0  # one that it missed
    estimates[30] = 1.2  # a false call
    found = hindsight(outlook(reported, estimates))
    assert (found.rises, found.called, found.false_calls) == (2, 1, 1)
    assert (found.weeks, found.inside_95, found.error) == (52, 51, pytest.approx(1.3 / 52))
    assert found.year_ago["week"] == date(2019, 1, 5)
    assert found.year_ago["trends"] == {"estimate": "rising", "reported": "rising"}


def test_a_quiet_week_is_said_of_all_places():
    assert in_words(
        outlook([1, 1, 1], [1] * 3), outlook([1, 1, 1.5], [1] * 3, name="Region 2")
    ) == (
        "Flu is below the epidemic threshold in all 2 reporting regions. "
        "Region 2 is highest, at 1.5%. One is rising."
    )


def test_places_with_no_threshold_are_not_said_to_be_below_it():
    unknown = outlook([9, 9, 9], [9] * 3, epidemic=np.nan)
    assert (
        in_words(unknown, unknown)
        == "Region 4 is at 9.0%, steady. None of the 2 regions is rising."
    )


def test_places_that_have_all_gone_quiet_are_not_headlined_by_a_guess():
    silent = outlook([1.0, *[None] * 8], [1] * 9)
    assert in_words(silent, silent) == (
        "None of the 2 regions has reported since the week ending 9 Nov 2019."
    )


def test_a_date_before_the_replay_has_no_nowcast_and_leads_to_the_first(load, browse):
    weeks = pd.date_range("2019-11-02", periods=6, freq="7D")
    load(pd.DataFrame({"location": "HHS4", "week_ending": weeks, "ili_percent": 2.0}))
    Nowcast.objects.create(
        run=Run.objects.get(job="flu"),
        replayed=True,
        place=(place := Place.objects.get()),
        week_ending=date(2019, 11, 30),
        searches_used=True,
        searches_unusual=False,
        **dict.fromkeys(QUANTILES, 5.0),
    )
    client = browse("epidemiologist")
    for page in ("/flu/", f"/flu/{place.pk}/"):
        on_friday = client.get(f"{page}?as_of=2019-11-29").text  # the replay read Saturday too
        assert "Region 4 is at 2.0%" in on_friday
        assert 'The next was made for <a href="?as_of=2019-11-30">' in on_friday
    assert "Region 4 is at about 5.0%" in client.get(f"{page}?as_of=2019-11-30").text
