"""Districts, plans, rounds, grades and the city's own record."""

from dataclasses import asdict
from datetime import timedelta

import pytest
from django.core import mail

from inspections.fieldwork import notices, policy, results, rounds
from inspections.models import (
    Absence,
    Credit,
    Dispatch,
    District,
    Inspection,
    Listing,
    Notice,
    Rank,
    Venue,
)
from inspections.today import evidence
from modeling.venues.grading import shipped
from surveillance.accounts.models import AuditEntry, User
from surveillance.sources import actions

pytestmark = pytest.mark.usefixtures("town")
JSON = {"content_type": "application/json"}


@pytest.fixture
def grading(people):
    return lambda key: policy.change(by=people["admin"], grading=asdict(shipped()[key]))


def holders():
    return dict(Dispatch.objects.open().values_list("venue", "inspector__username"))


def test_the_top_is_shared_by_district_and_workload_among_those_at_work(
    api, browse, people, work, send, today
):
    ines, (odd, away) = (
        people["inspector"],
        (User.objects.create(username=n, role="inspector") for n in ("odd", "away")),
    )
    browse("supervisor").post("/dispatch/team/districts/")
    District.objects.get(name="02101").inspectors.set([ines, odd, away])
    District.objects.get(name="02102").inspectors.set([odd])
    Absence.objects.create(inspector=away, first_day=today, last_day=today)
    work()
    send("19")
    planned = browse("supervisor").get("/dispatch/plan/?count=4").context["rows"]
    api("supervisor").post("/api/v1/dispatches/top/", {"count": 4, "due_on": today})
    expected = {"0": "odd", "1": "odd", "2": "inspector", "3": "odd"}
    assert {rank.pk: person.username for rank, person in planned} == expected
    assert holders() == expected | {"19": "inspector"}
    order = {"venue_id": "9", "inspector": "away", "due_on": today}
    assert "is away" in api("supervisor").post("/api/v1/dispatches/", order).json()["detail"]


def test_with_no_districts_each_inspector_gets_venues_that_lie_together(browse):
    User.objects.create(username="other", role="inspector")
    rows = browse("supervisor").get("/dispatch/plan/?count=20").context["rows"]
    assert len({(int(rank.pk) < 10, person) for rank, person in rows}) == 2
    assert len({person for rank, person in rows}) == 2


def test_a_venue_just_inspected_is_left_out_of_the_plan_until_illness_is_reported(browse, today):
    Rank.objects.filter(pk__in=["0", "1"]).update(last_inspected=today - timedelta(5))
    for venue, days_ago in (("0", 6), ("1", 4)):
        Credit.objects.create(
            venue_id=venue, complaint_id="c", day=today - timedelta(days_ago), share=1
        )
    supervisor = browse("supervisor")
    rows = supervisor.get("/dispatch/plan/?count=3").context["rows"]
    assert [rank.pk for rank, _ in rows] == ["1", "2", "3"]
    assert [rank.pk for rank, _ in evidence(None)["reported"]] == ["1"]


def test_a_corrected_plan_is_what_is_sent(browse, today):
    plan = {"venue": ["0", "1", "2"], "inspector": ["inspector", "", "supervisor"], "due_on": today}
    browse("supervisor").post("/dispatch/plan/send/", plan)
    assert holders() == {"0": "inspector", "2": "supervisor"}


def test_districts_come_from_boundaries_before_postal_codes(load, browse, work):
    load('set,name,geometry\nwards,South,"POLYGON((-72 41,-70 41,-70 42.0015,-72 42.0015,-72 41))"')
    browse("supervisor").post("/dispatch/team/districts/", {"boundaries": "wards"})
    browse("supervisor").post(
        "/dispatch/team/districts/new/", {"name": "Even", "postal_codes": "02101"}
    )
    work()
    assert [Rank.objects.get(pk=pk).district for pk in "0123"] == ["South", "South", "Even", ""]
    spread = browse("supervisor").get("/venues/spread/").context["tables"]["district"]
    assert {row["name"]: row["venues"] for row in spread} == {"Not given": 9, "Even": 9, "South": 2}


def test_the_required_interval_follows_the_risk_category(api, browse, work):
    api("supervisor").patch("/api/v1/venues/5/", {"risk_category": "Raw bar"}, **JSON)
    rules = {"usual_days": 50, "complaint_days": 3, "reinspect_days": 9, "days for Raw bar": 30}
    browse("supervisor").post("/dispatch/rules/", rules)
    work()
    assert [
        rank.pk for rank in browse("inspector").get("/venues/?due=overdue").context["page"]
    ] == ["5"]
    assert api("inspector").get("/api/v1/ranking/?due=soon").json()["count"] == 19
    assert api("inspector").get("/api/v1/ranking/?box=-72,42.0005,-70,42.0025").json()["count"] == 2


def test_an_edit_outlasts_an_import_and_its_undoing(api, load, people):
    renaming = load("venue_id,name,address,latitude,longitude\n5,First,5 Oak St,40,-70")
    reply = api("supervisor").patch("/api/v1/venues/5/", {"name": "Ours", "latitude": 41}, **JSON)
    assert reply.json()["name"] == "Ours"
    later = load("venue_id,name,address,latitude,longitude\n5,Second,5 Ash St,30,-60")
    shown = Venue.objects.filter(pk="5").values_list("name", "address", "latitude", "longitude")
    assert shown.get() == ("Ours", "5 Ash St", 41, -70)
    for batch in (later, renaming):
        actions.undo(batch, by=people["admin"])
    assert shown.get() == ("Ours", "5 Elm St", 41, -70)
    assert (
        api("supervisor").patch("/api/v1/venues/5/", {"latitude": None}, **JSON).status_code == 400
    )


def test_a_place_without_a_permit_can_be_made_a_venue(load, work, browse):
    load("listing_id,name,latitude,longitude\na,Place B,42.001,-71\nb,Crab Boil,42.001,-71")
    work()
    supervisor = browse("supervisor")
    assert list(supervisor.get("/venues/unpermitted/").context["page"]) == [Listing(pk="b")]
    supervisor.post("/dispatch/listed-place/", {"listing": "b", "adopt": ""})
    work()
    assert Rank.objects.filter(venue__name="Crab Boil").exists()
    assert not supervisor.get("/venues/unpermitted/").context["page"]


def test_a_round_follows_the_street_with_one_stop_for_each_address(send, people, today):
    Venue.objects.filter(pk="19").update(address="5 Elm Street, Suite 2")
    for venue in ("12", "0", "19", "7", "5"):
        send(venue)
    send("1", due_on=today + timedelta(1))
    first, second = rounds.rounds_of(people["inspector"])
    stops = [sorted(visit.venue_id for visit in stop.visits) for stop in first.stops]
    assert stops in ([["0"], ["19", "5"], ["7"], ["12"]], [["12"], ["7"], ["19", "5"], ["0"]])
    assert second.day == today + timedelta(1)
    for last, onward in (("14", ["12", "7", "19", "0"]), ("2", ["0", "19", "7", "12"])):
        results.record(send(last), outcome="no_entry", by=people["inspector"])
        stops = rounds.rounds_of(people["inspector"])[0].stops
        assert [min(visit.venue_id for visit in stop.visits) for stop in stops] == onward


def test_a_venue_with_no_position_is_visited_with_its_postal_code(send, people):
    Venue.objects.filter(pk="2").update(latitude=None, longitude=None)
    for venue in ("0", "2", "19"):
        send(venue)
    assert rounds.rounds_of(people["inspector"])[0].stops[1].venue.pk == "2"


def test_both_inspectors_hear_of_a_reassignment_even_after_a_failure(
    send, api, settings, monkeypatch, today
):
    settings.EMAIL_URL = "smtp://"
    visit, order = send("5"), {"inspector": "supervisor", "due_on": today, "reason": "Nearer"}
    with monkeypatch.context() as broken:
        broken.setattr(notices, "send", lambda inspector: open("/"))  # noqa: PTH123, SIM115
        notices.send_due()
    assert Notice.objects.count() == 1
    api("supervisor").post(f"/api/v1/dispatches/{visit.pk}/reassign/", order)
    notices.send_due()
    notices.send_due()
    told = {message.to[0]: "Place F" in message.body for message in mail.outbox}
    assert (told, len(mail.outbox)) == (
        {"inspector@example.org": False, "supervisor@example.org": True},
        2,
    )
    assert "Nearer" in AuditEntry.objects.get(action="Reassigned a dispatch").subject


def result(api, visit, **found):
    path = f"/api/v1/dispatches/{visit.pk}/result/"
    return api("inspector").post(path, {"outcome": "inspected"} | found, **JSON).json()


def test_with_no_scheme_a_failure_is_reinspected_in_two_weeks(api, send, today):
    result(api, send("5"), failed=True)
    again = Dispatch.objects.open().get()
    assert (again.kind, again.due_on) == ("reinspection", today + timedelta(14))


def test_in_nevada_a_repeat_drops_the_grade_and_schedules_a_reinspection(api, send, grading, today):
    grading("southern-nevada")
    visit = send("5")
    assert list(result(api, visit, failed=False, critical_violations=1)) == ["failed"]
    found = result(api, visit, critical_violations=1, major_violations=1, repeated=True)[
        "inspection"
    ]
    assert (found["score"], found["grade"], found["failed"]) == (8, "B", True)
    again = Dispatch.objects.open().get()
    assert (again.kind, 19 <= (again.due_on - today).days <= 21) == ("reinspection", True)
    assert result(api, again, critical_violations=0)["inspection"]["kind"] == "reinspection"
    assert not holders()


def test_in_new_york_the_one_reinspection_sets_the_grade(api, send, grading, today):
    grading("new-york")
    visit = send("5")
    assert list(result(api, visit)) == ["score"]
    assert result(api, visit, score=14)["inspection"]["grade"] == ""
    again = Dispatch.objects.open().get()
    assert again.not_before == today + timedelta(7)
    assert list(result(api, again, score=0)) == ["visited_on"]
    Dispatch.objects.update(not_before=today)
    assert result(api, again, score=30)["inspection"]["grade"] == "C"
    assert not holders()


def test_a_scheme_is_checked_before_it_is_used(browse):
    typed = asdict(shipped()["new-york"]) | {
        "grades": "A, B, C",
        "starts": "100, 89, 90",
        "points": "",
    }
    supervisor = browse("supervisor")
    assert "all rise, or all fall" in supervisor.post("/dispatch/rules/grading/", typed).text
    supervisor.post("/dispatch/rules/grading/", typed | {"starts": "100, 89, 79"})
    assert "C from 79" in supervisor.get("/dispatch/rules/").text


def test_the_citys_record_takes_the_place_of_ours_until_it_is_undone(
    api, send, load, work, people, today, exported
):
    visit = send("5")
    result(api, visit, failed=False, score=3)
    load(f"inspection_id,venue_id,date,kind,failed\nEarlier,5,{today - timedelta(1)},routine,0")
    work()
    ours = exported("inspections")
    assert len(ours) == 22
    official = load(f"inspection_id,venue_id,date,kind,score,failed\nX,5,{today},routine,20,1")
    work()
    todays = Inspection.objects.filter(date=today).values_list("score", flat=True)
    again = load(ours)
    work()
    assert list(todays.all()) == [20]
    actions.undo(again, by=people["admin"])
    assert api("inspector").get(f"/api/v1/dispatches/{visit.pk}/").json()["inspection"]["failed"]
    actions.undo(official, by=people["admin"])
    actions.sweep()
    work()
    assert list(todays.all()) == [3]
