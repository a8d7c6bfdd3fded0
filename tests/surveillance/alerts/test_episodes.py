"""The alert machinery, through the rule for unhealthy air."""

from datetime import date, timedelta

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from surveillance.air.alerts import UNHEALTHY_AIR
from surveillance.alerts import episodes
from surveillance.alerts.changes import note_latest
from surveillance.alerts.models import Episode, Event
from surveillance.alerts.rules import Watch
from surveillance.alerts.spans import find_spans
from surveillance.sources import actions


def kinds():
    return list(Event.objects.values_list("kind", flat=True))


def subjects(outbox, to="epidemiologist@example.org"):
    return [message.subject for message in outbox if message.to == [to]]


def test_a_wobble_is_one_alert_with_one_escalation(measure):
    measure(103, 99, 104, 98, 105, 160)
    assert kinds() == ["opened", "escalated"]
    assert Episode.objects.get().level_name == "Unhealthy"


def test_subscribers_hear_of_each_change_once(measure, mailoutbox):
    measure(110, ago=3)
    measure(110, 160, ago=2)
    episodes.review(UNHEALTHY_AIR)
    measure(40, 40, ago=0)
    assert subjects(mailoutbox) == [
        "Alert: Ozone in Reno",
        "Worse: Ozone in Reno",
        "All clear: Ozone in Reno",
    ]
    assert subjects(mailoutbox, "inspector@example.org") == []


def test_history_is_listed_but_nobody_is_emailed(measure, mailoutbox):
    measure(120, 40, 40, 40, 130, 40, 40, 170, 170, ago=3000)
    assert (Episode.objects.count(), mailoutbox) == (3, [])


def test_a_monitor_that_falls_silent_gives_no_all_clear(measure):
    measure(120, ago=20)
    assert kinds() == ["opened", "lapsed"]


def test_a_correction_withdraws_an_alert_that_people_heard_of(measure, mailoutbox):
    measure(40, 160)
    measure(40, 60)
    assert subjects(mailoutbox) == ["Alert: Ozone in Reno", "Withdrawn: Ozone in Reno"]
    assert not Episode.objects.open().exists()


def test_undoing_an_import_removes_the_episodes_that_nobody_heard_of(measure, people):
    actions.undo(measure(120, 40, 40, ago=3000), by=people["admin"])
    episodes.review(UNHEALTHY_AIR)
    assert not Episode.objects.exists()


def test_an_earlier_day_arriving_late_raises_no_second_alert(measure, mailoutbox):
    measure(120)
    measure(120, 120, 120)
    assert (Episode.objects.count(), len(subjects(mailoutbox))) == (1, 1)


def test_an_escalation_needs_acknowledging_again(measure, api):
    measure(120, ago=2)
    reply = api("epidemiologist").post(f"/api/v1/alerts/{Episode.objects.get().pk}/acknowledge/")
    assert reply.json()["acknowledged_by"] == "epidemiologist"
    measure(170)
    assert Episode.objects.get().acknowledged_by is None


def test_late_data_about_an_episode_that_is_still_on_is_news(measure, mailoutbox):
    measure(*[168] * 6)
    assert subjects(mailoutbox) == ["Alert: Ozone in Reno"]


def test_trouble_that_turns_out_to_have_outlasted_a_closing_is_a_new_alert(measure, mailoutbox):
    measure(120, ago=12)
    measure(*[120] * 12)
    first, second = Episode.objects.order_by("id")
    assert (second.started_on, second.ended_on) == (first.ended_on, None)
    assert subjects(mailoutbox) == ["Alert: Ozone in Reno"]


def test_a_corrected_typo_lowers_the_level_and_hides_no_real_escalation(measure, mailoutbox):
    measure(110, 290, ago=2)
    measure(110, 110, ago=2)
    measure(160)
    assert kinds() == ["opened", "escalated", "corrected", "escalated"]
    assert Episode.objects.get().level_name == "Unhealthy"
    assert len(subjects(mailoutbox)) == 3


@given(st.lists(st.sampled_from([0, 0, 1, 2, None]), min_size=1, max_size=40))
@settings(derandomize=True, max_examples=100, deadline=None)
def test_every_raised_day_is_in_exactly_one_span(levels):
    series = pd.Series(levels, pd.date_range(date(2020, 1, 1), periods=len(levels)), dtype=float)
    spans = find_spans(series, series.index[-1], calm_steps=2, silence=timedelta(3))
    for day, level in series[series > 0].items():
        (span,) = [s for s in spans if s.started <= day and (not s.ended or day < s.ended)]
        assert span.level >= level
    assert all(span.ended for span in spans[:-1])


def test_an_alert_that_has_eased_shows_how_it_stands_now(measure, browse):
    measure(160, 105, ago=2)
    page = browse("epidemiologist").get("/").text
    assert "Unhealthy for sensitive groups, easing" in page
    assert "AQI 105" in page
    measure(40, ago=1)
    assert Episode.objects.get().standing == "Clearing"
    measure(40, ago=0)
    assert (Episode.objects.get().standing, Episode.objects.get().latest) == ("Unhealthy", "")


def test_history_is_stored_in_bulk_and_then_left_alone(measure, django_assert_max_num_queries):
    measure(*[160, 40, 40] * 40, 40, ago=3000)  # as of its last day, the last isn't in yet
    Episode.objects.all().delete()
    with django_assert_max_num_queries(25):
        episodes.review(UNHEALTHY_AIR)
    assert kinds() == ["opened", "cleared"] * 40
    with django_assert_max_num_queries(25) as queries:
        episodes.review(UNHEALTHY_AIR)
    assert all(query["sql"].startswith("SELECT") for query in queries)


def test_a_forecast_does_not_hide_the_measurement_behind_an_alert():
    levels = pd.Series([2, 2, 1], pd.date_range("2020-07-01", periods=3))
    watch = Watch(
        "", "", "", date(2020, 7, 2), levels, "{:%d %b}".format, predicted=levels.index[2:]
    )
    note_latest(episode := Episode(level=2, reason="01 Jul"), watch)
    assert (episode.latest, episode.eased_by) == ("02 Jul", 0)
