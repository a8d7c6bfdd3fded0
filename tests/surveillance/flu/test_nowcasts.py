import io
from datetime import date

import numpy as np
import pandas as pd
import pytest
from django.utils import timezone

from surveillance.alerts.models import Episode
from surveillance.flu import reports
from surveillance.flu.models import Nowcast
from surveillance.flu.outlook import outlooks
from surveillance.flu.scorecard import gain, scorecards
from surveillance.sources import actions
from surveillance.sources.models import Place


def weekly(*values, location="HHS4", start="2019-11-02"):
    weeks = pd.date_range(start, periods=len(values), freq="7D")
    return pd.DataFrame({"location": location, "week_ending": weeks, "ili_percent": values})


def outlook(as_of=None):
    return outlooks(reports.groups()["regions"], as_of or reports.present(), weeks=10)[0]


def test_new_reports_lead_to_a_baseline_nowcast_without_anyone_asking(load, work, browse):
    load(weekly(2.0, 2.4, 3.0, 9.9))  # as of its last day, the last report isn't out yet
    work()
    now = outlook().now
    assert (now["week"], now["estimated"]) == (date(2019, 11, 23), True)
    assert now["value"] == pytest.approx(3.0)
    page = browse("epidemiologist").get("/flu/").text
    assert "Region 4 is at about 3.0%, rising." in page
    assert "simple baseline, last-week" in page


def test_estimates_are_kept_as_issued(load, work, api):
    load(weekly(2.0, 2.4, 3.0, 3.5))
    work()
    load(weekly(2.0, 2.4, 2.8, 3.5))
    work()
    client = api("epidemiologist")
    everything = client.get("/api/v1/flu/nowcasts/?superseded=true").json()["results"]
    assert [(round(row["estimate"], 1), row["current"]) for row in everything] == [
        (2.8, True),
        (3.0, False),
    ]
    assert client.get("/api/v1/flu/nowcasts/").json()["count"] == 1


def test_an_earlier_date_shows_what_was_estimated_then(load, work):
    load(weekly(2.0, 2.4, 3.0))
    work()
    load(weekly(2.0, 2.4, 3.0, 5.0, 7.0))
    work()
    then = outlook(date(2019, 11, 16))
    assert (then.now["value"], then.last_report["value"]) == (pytest.approx(2.4), 2.4)


def test_a_missing_report_and_a_zero_are_gaps_in_the_chart(load, work, browse):
    load(weekly(2.4, "X", 3.0, 0, 3.1, 3.2))
    work()
    page = browse("admin").get(f"/flu/{Place.objects.get().pk}/")
    (reported,) = [trace for trace in page.context["chart"]["data"] if trace["name"] == "Reported"]
    assert reported["y"][-6:] == [2.4, None, 3.0, None, 3.1, None]
    assert "NaN" not in page.text


def test_a_place_whose_data_ended_long_ago_is_not_estimated_for_now(load, work):
    load(weekly(1.0, 1.1, location="TX", start="2015-01-03"))
    load(weekly(2.0, 2.4, 3.0))
    work()
    texas = Nowcast.objects.filter(place__code="TX").order_by("week_ending")
    assert texas.last().week_ending == date(2015, 3, 7)


def test_the_api_gives_reports_as_known_on_a_day(load, api):
    load(weekly(2.0, 2.4, 3.0))
    reply = api("admin").get("/api/v1/flu/reports/?location=region 4&as_of=2019-11-15&page_size=1")
    assert reply.json()["count"] == 2
    assert reply.json()["results"] == [
        {"location": "HHS4", "week_ending": "2019-11-09", "ili_percent": 2.4}
    ]


def test_another_indicator_gets_the_same_pages_in_its_own_unit(load, work, browse, exported):
    name = "RSV per 100,000"
    load(weekly(2.0, 2.4, 3.0, 3.5))
    rsv = weekly(110, 150, 240, 300).rename(columns={"ili_percent": "value"}).assign(indicator=name)
    load(rsv)
    work()
    client, group = browse("epidemiologist"), reports.groups()[f"regions:{name}"]
    assert "Region 4 is at about 3.0%" in client.get("/flu/").text
    assert "Region 4 is at about 240.0, rising" in client.get(group.url_of(group.places[0])).text
    assert exported("indicators").value.tolist() == rsv.value.tolist()
    assert exported("ili").ili_percent.max() == 3.5


def test_the_hubverse_export_has_the_latest_round_as_rising_quantiles(load, work, browse):
    load(pd.concat(weekly(2.0, 2.4, 3.0, location=state) for state in ("AL", "DC", "WY")))
    work()
    content = b"".join(browse("admin").get("/export/hubverse.csv"))
    rows = pd.read_csv(io.BytesIO(content), dtype={"location": str})
    assert rows.iloc[11].to_dict() == {
        "reference_date": "2019-11-16",
        "target": "ili perc",
        "horizon": 0,
        "target_end_date": "2019-11-16",
        "location": "01",
        "output_type": "quantile",
        "output_type_id": 0.5,
        "value": pytest.approx(2.4),
    }
    assert rows.output_type_id[:23].tolist() == [
        0.01,
        0.025,
        *np.arange(5, 100, 5) / 100,
        0.975,
        0.99,
    ]
    assert rows.groupby("location").value.is_monotonic_increasing.to_dict() == dict.fromkeys(
        ["01", "11", "56"], True
    )


def test_the_scorecard_sets_issued_nowcasts_against_later_reports(load, work):
    for weeks in (3, 4, 5):
        load(weekly(*[2.0, 2.4, 3.0, 4.0, 9.0][:weeks]))
        work()
    (card,) = scorecards(reports.groups()["regions"], reports.present())
    overall = card.rows.iloc[0]
    assert (card.replayed, overall.weeks) == (False, 2)
    assert overall.estimate == overall.last_week == pytest.approx((0.6 + 1.0) / 2)
    assert card.gains == {"last_week": None, "without_searches": None}


@pytest.mark.parametrize(("ratio", "verdict"), [(0.7, "better"), (1, "unclear"), (1.4, "worse")])
def test_a_gain_is_claimed_only_when_its_interval_leaves_out_zero(ratio, verdict):
    ours, theirs = pd.DataFrame(np.random.default_rng(1).exponential(size=(2, 1000))).to_numpy()
    found = gain(pd.Series(ours * ratio), pd.Series(theirs), pd.Series(np.arange(1000) // 40))
    assert (found.verdict, found.share) == (verdict, pytest.approx(1 - ratio, abs=0.1))


def three_seasons_then(*values, location="HHS4"):
    """Quiet weeks at 1.0, a wave each January, and then these figures."""
    weeks = pd.date_range(end="2019-11-02", periods=180, freq="7D")
    wave = 4 * np.exp(-((((weeks.day_of_year + 160) % 365 - 182).to_numpy() / 28) ** 2))
    return weekly(*(1 + wave).round(2), *values, location=location, start=weeks[0])


def test_one_quiet_report_and_its_nowcast_are_no_all_clear(load, work, browse):
    load(three_seasons_then(3.5, 3.5, 1.0, 3.5))  # the last isn't out yet
    work()
    assert Episode.objects.filter(started_on__gt="2019-11-02").get().ended_on is None
    client = browse("epidemiologist")
    for typed in ("region 4", "HHS4"):
        assert (
            "Flu in Region 4" in client.get("/alerts/", {"location": typed, "state": "open"}).text
        )


def test_a_place_that_stopped_reporting_is_neither_the_headline_nor_an_alert(load, work, browse):
    load(three_seasons_then(9.0, location="HHS2"))
    load(three_seasons_then(*[1.0] * 40, location="HHS1"))
    work()
    page = browse("admin").get("/flu/").text
    assert "Region 1 is at about 1.0%" in page
    assert "No recent report" in page
    assert not Episode.objects.open().exists()


def test_a_history_issued_long_after_its_last_week_is_shown(load, work):
    load(weekly(2.0, 2.4, 3.0).assign(issued="2021-06-01"))
    work()
    assert outlook().last_report["value"] == 3.0


def test_current_data_that_goes_stale_does_not_turn_the_clock_back(load):
    batch = load(weekly(2.0, 2.4))
    assert reports.present() == date(2019, 11, 9)
    batch.published_at = batch.published_at.replace(year=2019, month=11, day=16)
    batch.save()
    assert reports.present() == timezone.localdate()


def test_undoing_the_data_takes_its_estimates_out_of_use(load, work, people):
    batch = load(weekly(2.0, 2.4))
    work()
    actions.undo(batch, by=people["admin"])
    work()
    assert list(Nowcast.objects.values_list("current", flat=True)) == [False]


def test_undoing_a_typo_takes_the_nowcast_made_from_it_out_of_use(load, work, people):
    last = reports.SATURDAY.rollback(pd.Timestamp(timezone.localdate()))
    load(weekly(2.0, 2.3, start=last - pd.Timedelta(weeks=2)))
    typo = load(weekly(23.0, start=last))
    work()
    actions.undo(typo, by=people["admin"])
    work()
    assert Nowcast.objects.get(current=True).estimate == pytest.approx(2.3)


def test_zero_is_a_true_report_of_another_indicator(load, work):
    rsv = weekly(5, 3, 2, 1, *[0] * 10).rename(columns={"ili_percent": "value"})
    load(rsv.assign(indicator="RSV"))
    work()
    (found,) = outlooks(reports.groups()["regions:RSV"], reports.present(), weeks=10)
    assert (found.last_report["value"], found.is_stale) == (0, False)
    assert found.now["value"] < 0.5
