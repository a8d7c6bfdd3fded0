from datetime import date, timedelta

import pytest
from django.utils import timezone

from inspections import stores
from inspections.fieldwork import dispatching
from inspections.models import Dispatch, Inspection, Rank, Venue
from surveillance.accounts.models import AuditEntry, User
from surveillance.sources import actions
from surveillance.sources.models import Import

VENUES = """
    venue_id,name,address,city,latitude,longitude,cuisine,status
    A/1,Blue Fig,1 Elm St,North,42.3,-71.1,Greek,
    2,=1+1,2 Oak St,North,0,0,Thai,
    3,<img src=x onerror=alert(1)>,3 Elm St,South,42.4,-71.2,Thai,
    4,Shut,4 Elm St,South,42.5,-71.3,Thai,closed
"""
INSPECTIONS = """
    inspection_id,venue_id,date,kind,failed
    a,A/1,2020-01-02,routine,1
    b,A/1,2020-06-02,routine,1
    c,2,2020-03-04,routine,0
    d,4,2020-03-04,routine,1
"""
FAILED = {
    "outcome": "inspected",
    "failed": "true",
    "critical_violations": 2,
    "notes": "Warm fridge",
}


@pytest.fixture(autouse=True)
def city(ranked_from):
    ranked_from(VENUES, INSPECTIONS)
    return Import.objects.get(dataset_name="venues")


@pytest.fixture
def visit(people):
    return dispatching.dispatch(
        Venue.objects.get(pk="2"),
        inspector=people["inspector"],
        due_on=timezone.localdate(),
        by=people["supervisor"],
    )


def order(venue):
    return {
        "venue": venue,
        "venue_id": venue,
        "inspector": "inspector",
        "due_on": timezone.localdate(),
    }


def listed(client, query=""):
    return [
        row["venue"]["venue_id"]
        for row in client.get(f"/api/v1/ranking/?{query}").json()["results"]
    ]


def test_active_venues_are_ranked_also_without_a_history(api, browse):
    assert listed(api("inspector")) == ["A/1", "3", "2"]
    assert "3 venues, the likeliest to fail first" in browse("inspector").get("/venues/").text


@pytest.mark.parametrize(
    ("query", "expected"),
    [("q=elm+BLUE", ["A/1"]), ("cuisine=Thai", ["3", "2"]), ("city=South", ["3"]), ("q=%25", [])],
)
def test_the_page_its_csv_and_the_api_filter_alike(api, browse, query, expected):
    page = browse("inspector").get(f"/venues/?{query}")
    lines = b"".join(browse("inspector").get(f"/venues/?{query}&format=csv")).splitlines()
    assert listed(api("inspector"), query) == expected
    assert [rank.pk for rank in page.context["page"]] == expected
    assert [line.split(b",")[1].decode().strip('"') for line in lines[1:]] == expected


def test_names_stay_text_and_an_unknown_position_stays_off_the_map(browse):
    client = browse("supervisor")
    page = client.get("/venues/")
    assert "<img src=x" not in page.text + client.get("/venues/3/").text
    assert [pin[-1] for pin in page.context["map"]["pins"]] == ["A/1", "3"]
    assert b"'=1+1" in b"".join(client.get("/export/ranking.csv"))
    assert "Blue Fig ranks 1st of 3" in client.get("/venues/A/1/").text


def test_the_second_supervisor_is_told_who_has_the_venue(api, browse, visit):
    reply = api("admin").post("/api/v1/dispatches/", order("2"))
    assert (reply.status_code, reply.json()["detail"]) == (
        409,
        "inspector already has =1+1, sent by supervisor.",
    )
    browse("admin").post("/dispatch/send/", order(["2", "3"]))
    assert sorted(Dispatch.objects.values_list("venue", flat=True)) == ["2", "3"]


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"venue_id": "4"}, 409),
        ({"due_on": "2001-01-01"}, 409),
        ({"inspector": "epidemiologist"}, 400),
    ],
)
def test_an_impossible_dispatch_is_refused(api, change, status):
    assert api("supervisor").post("/api/v1/dispatches/", order("3") | change).status_code == status
    assert not Dispatch.objects.exists()


def test_a_result_joins_the_history_once_and_moves_the_rank(browse, work, visit, exported):
    risk = Rank.objects.get(pk="2").risk
    inspector = browse("inspector")
    inspector.post(f"/visits/{visit.pk}/", FAILED)
    again = inspector.post(f"/visits/{visit.pk}/", FAILED | {"notes": "Typed again"})
    work()

    recorded = Inspection.objects.get(batch=None)
    assert (recorded.date, recorded.failed, recorded.kind) == (
        timezone.localdate(),
        True,
        "routine",
    )
    assert "ended already" in again.text
    assert "Typed again" in again.text
    assert Rank.objects.get(pk="2").risk > risk
    assert stores.present() == date(2020, 6, 2)
    assert len(exported("inspections")) == 5
    assert AuditEntry.objects.filter(action="Recorded a visit").count() == 1


def test_an_inspection_needs_its_result(api, visit):
    reply = api("inspector").post(
        f"/api/v1/dispatches/{visit.pk}/result/", {"outcome": "inspected"}
    )
    assert (reply.status_code, list(reply.json())) == (400, ["failed"])


def test_the_api_records_a_pass(api, visit):
    reply = api("inspector").post(
        f"/api/v1/dispatches/{visit.pk}/result/",
        {"outcome": "inspected", "failed": False, "score": 0},
        content_type="application/json",
    )
    assert (reply.json()["inspection"]["failed"], reply.json()["inspection"]["score"]) == (False, 0)


def test_no_entry_is_never_a_pass_and_is_rescheduled(browse, visit):
    browse("inspector").post(f"/visits/{visit.pk}/", {"outcome": "no_entry", "failed": "false"})
    assert not Inspection.objects.filter(batch=None).exists()
    assert Dispatch.objects.open().get().due_on == timezone.localdate() + timedelta(1)


def test_the_form_demands_and_assumes_no_finding(browse, visit):
    """A browser won't send a form with an empty required field, even one that is hidden."""
    form = browse("inspector").get(f"/visits/{visit.pk}/").context["form"]
    assert [field.name for field in form if field.field.required] == ["outcome"]
    assert form["critical_violations"].value() is None


@pytest.mark.parametrize("mistake", [FAILED, {"outcome": "no_entry"}, {"outcome": "closed"}])
def test_a_mistaken_result_is_taken_back_with_all_that_followed(browse, visit, mistake):
    for form in (mistake, {"take_back": ""}, {"take_back": ""}):
        browse("inspector").post(f"/visits/{visit.pk}/", form)
    assert Dispatch.objects.open().get() == visit
    assert ">Cancelled<" not in browse("inspector").get("/visits/").text  # as if it were this one
    assert Venue.objects.get(pk="2").is_active
    assert not Inspection.objects.filter(batch=None).exists()
    assert AuditEntry.objects.filter(action="Took back a result").count() == 1


def test_a_result_stands_once_a_later_visit_rests_on_it(browse, visit):
    inspector = browse("inspector")
    inspector.post(f"/visits/{visit.pk}/", FAILED)
    inspector.post(f"/visits/{Dispatch.objects.open().get().pk}/", FAILED | {"failed": "false"})
    inspector.post(f"/visits/{visit.pk}/", {"take_back": ""})
    assert Inspection.objects.filter(batch=None).count() == 2


def test_taking_a_result_back_never_cancels_a_visit_that_a_supervisor_ordered(browse, send, visit):
    inspector = browse("inspector")
    inspector.post(f"/visits/{visit.pk}/", FAILED | {"failed": "false"})
    ordered = send("2", kind="complaint")
    inspector.post(f"/visits/{visit.pk}/", {"take_back": ""})
    assert Dispatch.objects.open().get() == ordered


def test_taking_a_closure_back_leaves_the_citys_own(browse, visit):
    Venue.objects.filter(pk="2").update(status="closed")
    for form in ({"outcome": "closed"}, {"take_back": ""}):
        browse("inspector").post(f"/visits/{visit.pk}/", form)
    venue = Venue.objects.get(pk="2")
    assert (venue.status, venue.closed_on, venue.edits) == ("closed", None, None)


def test_a_venue_found_closed_leaves_the_list_and_stays_closed(api, browse, load, visit):
    browse("inspector").post(f"/visits/{visit.pk}/", {"outcome": "closed"})
    assert listed(api("inspector")) == ["A/1", "3"]
    load("venue_id,name,status\n2,Renamed,active")
    assert not Venue.objects.get(pk="2").is_active


def test_an_inspector_sees_only_their_own_visits(api, browse, visit):
    visit.inspector = User.objects.create(username="other", role="inspector")
    visit.save()
    assert api("inspector").get("/api/v1/dispatches/").json()["count"] == 0
    assert browse("inspector").post(f"/visits/{visit.pk}/", FAILED).status_code == 404


def test_a_cancelled_visit_frees_the_venue_and_keeps_its_draft(api, browse, visit):
    supervisor = api("supervisor")
    supervisor.post(f"/api/v1/dispatches/{visit.pk}/cancel/", {"reason": "Off sick"})
    page = browse("inspector").get("/visits/").text
    assert 'data-ended-drafts=""' in page
    assert f'data-has-draft="{visit.draft_key}"' in page
    assert supervisor.post("/api/v1/dispatches/", order("2")).status_code == 201


def test_undoing_an_import_retires_the_venues_that_staff_work_refers_to(
    api, browse, city, load, people, visit
):
    actions.undo(city, by=people["admin"])
    assert listed(api("inspector")) == []
    actions.sweep()
    assert list(Venue.stored.values_list("pk", "retired")) == [("2", True)]
    assert "no longer listed" in browse("inspector").get("/venues/2/").text
    load(VENUES)
    assert Venue.objects.count() == 4
