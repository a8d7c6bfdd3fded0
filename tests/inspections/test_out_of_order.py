"""Taking results back, pages left open, and people or venues that go while work is under way."""

import re
from datetime import timedelta

import pytest
from django.core import mail

from inspections import editing
from inspections.evidence import complaints
from inspections.fieldwork import dispatching, notices, results
from inspections.models import Complaint, Dispatch, Rank, Venue
from surveillance.accounts.models import User
from surveillance.errors import Declined
from surveillance.sources import actions

pytestmark = pytest.mark.usefixtures("town")
FAILED = {"outcome": "inspected", "failed": True}


@pytest.fixture
def boss(people):
    return people["supervisor"]


@pytest.fixture
def complain(boss):
    def complain(pk, *venues):
        return complaints.take(pk, eaten_at=Venue.objects.filter(pk__in=venues), by=boss)

    return complain


def outcomes():
    return dict(Complaint.objects.values_list("pk", "outcome"))


def as_shown(page):
    """What a browser sends for a form that nobody has touched."""
    hidden = re.findall(r'name="(initial-\w+)"(?: value="([^"]*)")?', page.text)
    typed = {field.name: field.value() for field in page.context["form"]}
    return {name: value for name, value in typed.items() if value is not None} | dict(hidden)


def test_taking_back_reopens_the_complaints_that_it_ended_and_no_others(
    complain, load, work, send, boss, today
):
    load(f"complaint_id,received_at,venue_id\nimported,{today},7")
    older, reowned, overruled = (complain(pk, "7") for pk in ("older", "reowned", "overruled"))
    complaints.update(older, outcome="confirmed", by=boss)
    work()
    results.record(visit := send("7"), by=boss, **FAILED)
    assert {*outcomes().values()} == {"confirmed"}
    complaints.update(older, people_ill=3, by=boss)
    complaints.update(reowned, due_on=today, outcome="confirmed", by=boss)
    for outcome in ("no_action", "confirmed"):
        complaints.update(overruled, outcome=outcome, by=boss)
    results.take_back(visit, by=boss)
    assert outcomes() == {
        "imported": "",
        "reowned": "",
        "older": "confirmed",
        "overruled": "confirmed",
    }
    assert Complaint.objects.get(pk="reowned").due_on == today
    assert Complaint.objects.get(pk="imported").handled_at is None


def test_a_result_goes_by_the_venues_that_staff_ticked_a_moment_ago(complain, work, send, boss):
    moved = complain("moved", "7")
    work()
    complaints.update(moved, eaten_at=[Venue.objects.get(pk="8")], by=boss)
    complain("new", "7")
    complain("shared", "7", "8")
    results.record(send("7"), by=boss, **FAILED)
    assert outcomes() == {"moved": "", "new": "confirmed", "shared": ""}


def test_taking_back_leaves_a_supervisors_closure_and_reassignment(send, browse, boss, today):
    results.record(shut := send("5"), outcome="closed", by=boss)
    for closed in (False, True):
        editing.set_closed(shut.venue, closed=closed, by=boss)
    results.take_back(shut, by=boss)
    results.record(shut, outcome="closed", by=boss)
    results.take_back(shut, by=boss)
    assert not Venue.objects.get(pk="5").is_active

    results.record(visit := send("6"), by=boss, **FAILED)
    sequel = Dispatch.objects.open().get(venue="6")
    dispatching.reassign(sequel, inspector=boss, due_on=today, reason="Urgent", by=boss)
    with pytest.raises(Declined, match="cancels that"):
        results.take_back(visit, by=boss)
    assert "cancels that" in browse("inspector").get(f"/visits/{visit.pk}/").text
    dispatching.cancel(sequel, reason="A mistake", by=boss)
    results.take_back(visit, by=boss)


def test_no_entry_keeps_a_reinspections_first_day(send, boss, today):
    visit, first_day = send("5", kind="reinspection"), today + timedelta(7)
    Dispatch.objects.update(not_before=first_day)
    results.record(visit, outcome="no_entry", by=boss)
    again = Dispatch.objects.open().get()
    assert (again.not_before, again.due_on) == (first_day, first_day)
    notices.send(again.inspector)
    assert f"not before {first_day:%-d %B}" in mail.outbox[0].body


def test_a_venue_leaves_the_ranking_with_the_import_or_undoing_that_closes_it(
    load, work, send, complain, browse, boss
):
    visit = send("5")
    complain("c", "6")
    load("venue_id,name,status\n5,Place F,closed\n6,Place G,closed")
    assert not Rank.objects.filter(pk__in=["5", "6"]).exists()
    for role, page in (("supervisor", "/dispatch/"), ("inspector", "/visits/")):
        assert "Listed as closed" in browse(role).get(page).text
    assert 'name="venue"' not in browse("supervisor").get("/evidence/complaints/c/").text
    results.record(visit, by=boss, **FAILED)  # so it is open after all
    results.record(Dispatch.objects.open().get(), outcome="no_entry", by=boss)
    assert not Dispatch.objects.open().exists()

    reopening = load("venue_id,name,status\n5,Place F,active")
    work()
    assert Rank.objects.filter(pk="5").exists()
    actions.undo(reopening, by=boss)
    assert not Rank.objects.filter(pk="5").exists()


def test_work_goes_on_while_an_import_is_undone(load, work, send, browse, boss, today):
    batch = load("venue_id,name\na,Aroma\nb,Bistro")
    cases = load(f"complaint_id,received_at,venue_id\nc,{today},a")
    work()
    visit, supervisor = send("a"), browse("supervisor")
    actions.undo(batch, by=boss)
    supervisor.post("/evidence/call/", {"complaint_id": "d", "eaten_at": "b", "people_ill": 1})
    order = {"venue": ["b", "5"], "inspector": "inspector", "due_on": today}
    assert "b is no longer listed" in supervisor.post("/dispatch/send/", order, follow=True).text
    results.record(visit, by=boss, **FAILED)
    actions.undo(cases, by=boss)
    actions.sweep()
    assert Dispatch.objects.open().get(venue="a").kind == "reinspection"
    assert list(Complaint.stored.values_list("pk", "outcome")) == [("c", "confirmed")]


def test_a_page_left_open_saves_only_what_was_changed_on_it(complain, send, load, browse, boss):
    supervisor, case, venue = browse("supervisor"), "/evidence/complaints/c/", "/dispatch/venues/7/"
    complaint = complain("c", "7")
    forms = {page: as_shown(supervisor.get(page)) for page in (case, venue)}
    results.record(send("7"), by=boss, **FAILED)
    complaints.update(complaint, eaten_at=Venue.objects.filter(pk="8"), by=boss)
    load("venue_id,name\n7,Renamed")
    supervisor.post(case, forms[case] | {"people_ill": 4})
    supervisor.post(venue, forms[venue] | {"cuisine": ""})
    saved = Complaint.objects.values_list("outcome", "people_ill", "eaten_at")
    assert saved.get() == ("confirmed", 4, "8")
    assert Venue.objects.values_list("name", "edits").get(pk="7") == ("Renamed", {"cuisine": ""})


def test_a_second_call_on_the_first_ones_form_is_not_lost(browse):
    supervisor, call = browse("supervisor"), {"complaint_id": "c", "people_ill": 1}
    supervisor.post("/evidence/call/", call | {"eaten_at": "7"})
    page = supervisor.post("/evidence/call/", call | {"eaten_at": "8"})
    assert "with other details" in page.text
    supervisor.post("/evidence/call/", as_shown(page))
    assert sorted(Complaint.objects.values_list("eaten_at", flat=True)) == ["7", "8"]


def test_an_old_plan_says_what_it_no_longer_sends(browse, today):
    Rank.objects.filter(pk="0").update(last_inspected=today)
    plan = {"venue": ["0", "1", "2"], "inspector": ["inspector", "gone", "inspector"]}
    page = browse("supervisor").post("/dispatch/plan/send/", plan | {"due_on": today}, follow=True)
    assert "Place A has just been inspected" in page.text
    assert "gone can no longer be sent" in page.text
    assert Dispatch.objects.get().venue_id == "2"


def test_an_inspector_is_told_of_a_result_that_could_not_be_sent(send, browse, boss, today):
    moved, phoned_in, inspector = send("5"), send("6"), browse("inspector")
    dispatching.reassign(moved, inspector=boss, due_on=today, reason="Nearer", by=boss)
    page = inspector.post(f"/visits/{moved.pk}/", FAILED)
    assert (page.status_code, "Tell your supervisor" in page.text) == (404, True)
    results.record(phoned_in, outcome="no_entry", by=boss)
    assert 'data-ended-drafts=""' in inspector.get("/visits/").text


def test_a_list_still_owed_is_dropped_once_email_is_turned_off(send, settings):
    settings.EMAIL_URL = "smtp://"
    send("5")
    settings.EMAIL_URL = ""
    notices.send_due()
    assert not mail.outbox


def test_the_work_of_someone_who_has_left_is_flagged_or_handed_on(
    send, complain, work, browse, people, settings, boss
):
    settings.EMAIL_URL = "smtp://"
    send("5")
    complaints.update(complain("c", "7"), owner=people["admin"], by=boss)
    User.objects.filter(role__in=["inspector", "admin"]).update(is_active=False)
    notices.send_due()
    work()
    assert not mail.outbox
    assert "can no longer be sent" in browse("supervisor").get("/dispatch/").text
    assert Complaint.objects.get().owner == boss
