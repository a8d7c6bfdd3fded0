"""The alert machinery, through the rule for unhealthy air."""

import smtplib
from datetime import date, timedelta

import pandas as pd
import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.air.aqi import lowest_concentration
from surveillance.air.alerts import UNHEALTHY_AIR
from surveillance.alerts import delivery, episodes
from surveillance.alerts.models import Delivery, Episode, Event
from surveillance.alerts.spans import find_spans
from surveillance.sources import actions


@pytest.fixture
def measure(load, people, settings):
    """Loads ozone with these AQIs, on days that end `ago` days before today, and reviews it."""
    settings.EMAIL_URL = "smtp://localhost"

    def measure(*indices, ago=1, city="Reno"):
        days = pd.date_range(end=timezone.localdate() - timedelta(ago), periods=len(indices))
        values = [lowest_concentration("O3", index) for index in indices]
        rows = {"location": city, "date": days, "pollutant": "O3", "value": values, "unit": "ppb"}
        batch = load(pd.DataFrame(rows))
        episodes.review(UNHEALTHY_AIR)
        delivery.deliver_due()
        return batch

    return measure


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


def test_someone_who_opts_out_gets_no_email(measure, browse, mailoutbox):
    browse("epidemiologist").post("/alerts/subscribe/", {"rule": "flu-season"})
    measure(110)
    assert [message.to for message in mailoutbox] == [["admin@example.org"]]


def test_history_is_listed_but_nobody_is_emailed(measure, mailoutbox):
    measure(120, 40, 40, 40, 130, 40, 40, 170, 170, ago=3000)
    assert (Episode.objects.count(), mailoutbox) == (3, [])


def test_a_monitor_that_falls_silent_gives_no_all_clear(measure):
    measure(120, ago=20)
    assert kinds() == ["opened", "lapsed"]


def test_a_correction_withdraws_an_alert_that_people_heard_of(measure, mailoutbox):
    measure(40, 160)
    measure(40, 60)
    assert subjects(mailoutbox) == ["Alert: Ozone in Reno", "Closed: Ozone in Reno"]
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


def test_a_failed_email_is_shown_and_tried_again(measure, browse, mailoutbox, monkeypatch):
    def refuse(*_):
        raise smtplib.SMTPServerDisconnected("Connection closed")

    with monkeypatch.context() as patch:
        patch.setattr(delivery, "send_mail", refuse)
        measure(120)
    assert "Connection closed" in browse("admin").get(f"/alerts/{Episode.objects.get().pk}/").text
    delivery.deliver_due()
    assert mailoutbox == []
    Delivery.objects.update(due_at=timezone.now())
    delivery.deliver_due()
    assert len(subjects(mailoutbox)) == 1


@given(st.lists(st.sampled_from([0, 0, 1, 2, None]), min_size=1, max_size=40))
@settings(derandomize=True, max_examples=100, deadline=None)
def test_every_raised_day_is_in_exactly_one_span(levels):
    series = pd.Series(levels, pd.date_range(date(2020, 1, 1), periods=len(levels)), dtype=float)
    spans = find_spans(series, series.index[-1], calm_steps=2, silence=timedelta(3))
    for day, level in series[series > 0].items():
        (span,) = [s for s in spans if s.started <= day and (not s.ended or day < s.ended)]
        assert span.level >= level
    assert all(span.ended for span in spans[:-1])
