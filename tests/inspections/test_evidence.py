"""From posts and complaints to a venue's page, its rank and an alert."""

from datetime import datetime, time, timedelta

import pandas as pd
import pytest
from django.utils import timezone

from inspections import stores, tasks
from inspections.evidence import gathering
from inspections.evidence.patrons import judge
from inspections.fieldwork import results
from inspections.models import Complaint, Credit, Rank, SickPost
from modeling import runs
from modeling.models import Deployment, Version
from surveillance.accounts.models import AuditEntry
from surveillance.alerts.models import Episode
from surveillance.posts import labelling, privacy
from surveillance.posts.models import Post
from surveillance.posts.trainer import FoodborneTrainer
from surveillance.sources import actions
from surveillance.sources.models import Import

pytestmark = pytest.mark.usefixtures("town")
ILL = "Threw up all night"
JSON = {"content_type": "application/json"}


@pytest.fixture
def post(load, work, today, monkeypatch):
    """post((author, days ago, venue that it is from or None, text), ...), read by a stand-in."""
    monkeypatch.setattr(FoodborneTrainer, "fit", lambda *_: None)
    monkeypatch.setattr(
        FoodborneTrainer,
        "publish",
        lambda *_: Post.stored.filter(text__contains=ILL).update(foodborne_labels=1),
    )
    monkeypatch.setattr(runs, "refresh_users_of", lambda *_: runs.start_refresh("text", ""))

    def post(*rows, **columns):
        posts = pd.DataFrame(rows, columns=["author", "ago", "at", "text"])
        ago, at = posts.pop("ago"), posts.pop("at").astype(float)
        posts = posts.assign(
            id=posts.author + ago.astype(str),
            time=datetime.combine(today, time()) - pd.to_timedelta(ago, "D"),
            latitude=42 + at / 1000,
            longitude=-71 + 0 * at,
        )
        batch = load(posts.assign(**columns))
        work()
        return batch

    return post


def patrons(count, venue=9):
    visits = [(f"p{n}", 3, venue, "Lunch") for n in range(count)]
    return [*visits, *((f"p{n}", 2, None, f"{ILL}, says p{n}") for n in range(count))]


def credits():
    return sorted(Credit.objects.exclude(post__wrong=True).values_list("venue", "share"))


def test_a_sick_post_counts_once_even_if_it_comes_before_its_visit(post):
    post(*(("ann", ago, None, f"{ILL} {ago}") for ago in (1, 1.1, 1.2, 1.3, 2)))
    assert credits() == []
    post(("ann", 3, 9, "Lunch"), ("bo", 3, 9, "Lunch"), ("bo", 1, None, f"RT @ann {ILL}"))
    assert credits() == [("9", 1)]


def test_a_review_counts_for_the_venue_that_it_names(post):
    post(("ann", 1, None, ILL), ("bo", 1, None, ILL), venue=["7", "place h"])
    assert credits() == [("7", 1), ("7", 1)]


def test_only_supervisors_read_a_post_and_that_is_on_record(post, browse):
    post(*patrons(1))
    for role in ("inspector", "epidemiologist"):
        page = browse(role).get("/venues/9/").text
        assert "A sick patron" in page
        assert ILL not in page
    assert not AuditEntry.objects.filter(action="Read evidence").exists()
    assert ILL in browse("supervisor").get("/venues/9/").text
    assert AuditEntry.objects.filter(action="Read evidence").count() == 1


def test_several_patrons_open_an_alert_and_a_wrong_one_takes_it_back(post, browse, work):
    runs.start_training("venues", {"model": "sick-patrons", "seed": 0}, "")
    work()
    Deployment.objects.filter(job="venues").update(live=Version.objects.get())
    post(*patrons(3), *[("zed", 3, 5, "Lunch"), ("zed", 2, None, ILL)])
    first = Rank.objects.first()
    assert (first.pk, first.reasons) == ("9", "3 sick patrons in the last 30 days")
    assert Episode.objects.open().get().title == "Sick patrons at Place J"
    assert "3 sick patrons" in browse("supervisor").get("/evidence/").text

    mistaken = SickPost.objects.get(text__endswith="p0")
    browse("supervisor").post(f"/evidence/posts/{mistaken.pk}/", {"wrong": ""})
    work()
    assert Rank.objects.get(pk="9").risk < first.risk
    assert Episode.objects.get().withdrawn
    assert labelling.labelled("foodborne")[["text", "sick"]].to_numpy().tolist() == [
        [mistaken.text, 0]
    ]


def test_a_correction_or_a_closure_neither_repeats_an_alert_nor_moves_the_blame(
    post, api, load, work
):
    post(*patrons(3), *((f"p{n}", 4, 10, "Tea") for n in range(3)))
    before = credits()
    api("supervisor").patch("/api/v1/venues/9/", {"postal_code": "02999"}, **JSON)
    load("venue_id,name,status\n9,Place J,closed")
    work()
    assert credits() == before
    assert sorted(Episode.objects.values_list("subject", "ended_on")) == [("10", None), ("9", None)]


def test_a_post_marked_wrong_hides_no_later_illness(post, people):
    post(("ann", 9, 9, "Lunch"), ("ann", 8, None, f"{ILL} laughing"))
    judge(SickPost.objects.get(), wrong=True, by=people["supervisor"])
    post(("ann", 2, 4, "Soup"), ("ann", 1, None, ILL))
    assert credits() == [("4", 1)]


def test_evidence_outlasts_its_posts_text_but_not_its_own_time(post, settings, today):
    post(*patrons(1))
    long_ago = timezone.now() - timedelta(20)
    Import.objects.update(published_at=long_ago)
    SickPost.objects.update(loaded_on=long_ago)
    privacy.forget_old_text()
    post(("p0", 1.5, 4, "Soup"), ("p0", 1, None, f"Still: {ILL}"))
    assert credits() == [("9", 1)]
    settings.EVIDENCE_DAYS = 10
    tasks.forget_old_evidence()
    assert list(SickPost.objects.values_list("text", "author")) == [("", "")]
    assert credits() == [("9", 1)]


def test_erasing_a_person_or_undoing_the_import_takes_their_evidence(post, people, work):
    batch = post(*patrons(2))
    privacy.erase("p0", by=people["admin"])
    assert SickPost.objects.get().text.endswith("p1")
    actions.undo(batch, by=people["admin"])
    work()
    assert credits() == []


def test_a_feeder_learns_whom_to_follow_and_until_when(post, api, today):
    post(("ann", 4, 9, "Lunch"), ("ann", 2, 3, "Tea"), ("bo", 6, 9, "Lunch"), ("cy", 1, 500, "Hi"))
    reply = api("admin").post("/api/v1/followed/", {"authors": ["@Ann", "bo", "cy", "di"]}, **JSON)
    assert [(row["author"], row["until"][:10]) for row in reply.json()] == [
        ("@Ann", str(today + timedelta(3)))
    ]


def test_a_call_is_stored_once_shared_among_its_places_and_a_party_alerts(browse, work, people):
    supervisor = browse("supervisor")
    assert "Place H" in supervisor.get("/evidence/places/?q=7+elm").text
    call = {"complaint_id": "c1", "eaten_at": ["7", "8"], "people_ill": 6, "contact": "Al, 555-01"}
    for _ in range(2):
        supervisor.post("/evidence/call/", call)
    work()
    complaint = Complaint.objects.get()
    assert (complaint.owner, complaint.due_on) == (
        people["supervisor"],
        timezone.localdate() + timedelta(3),
    )
    assert credits() == [("7", 0.5), ("8", 0.5)]
    assert Episode.objects.get().title == "A party of 6 fell ill after eating at Place H or Place I"
    assert "555-01" in supervisor.get("/evidence/complaints/c1/").text
    supervisor.post("/evidence/complaints/c1/", {"erase": ""})
    assert "555-01" not in supervisor.get("/evidence/complaints/c1/").text


def test_only_recent_doubtful_complaints_wait_for_review(load, work, api, browse, today):
    load(f"""
        complaint_id,received_at,latitude,longitude
        sure,{today}T00:00,42.007,-71
        between,{today}T00:00,42.0075,-71
        elsewhere,{today}T00:00,43,-71
        old,{today - timedelta(60)}T00:00,42.0075,-71
    """)
    work()
    supervisor = api("supervisor")

    def listed(show):
        rows = supervisor.get(f"/api/v1/complaints/?show={show}").json()["results"]
        return {row["complaint_id"]: row["owner"] for row in rows}

    assert listed("review") == {"between": "supervisor", "elsewhere": "supervisor"}
    assert "could be about any" not in browse("supervisor").get("/evidence/complaints/sure/").text
    case = {"owner": "supervisor", "due_on": today, "next": ""}
    for pk in ("between", "elsewhere"):  # it doesn't go back to one that was passed over
        assert "elsewhere" in browse("supervisor").post(f"/evidence/complaints/{pk}/", case).url
    offered = browse("supervisor").get("/evidence/complaints/between/").context["offered"]
    assert {venue.pk for venue in offered[:2]} == {"7", "8"}  # too far to match, but the nearest
    supervisor.patch("/api/v1/complaints/between/", {"eaten_at": ["8"]}, **JSON)
    supervisor.patch("/api/v1/complaints/elsewhere/", {"outcome": "referred"}, **JSON)
    supervisor.patch("/api/v1/complaints/sure/", {"outcome": "wrong"}, **JSON)
    work()
    assert (listed("review"), [*listed("open")]) == ({}, ["between"])
    assert credits() == [("8", 1)]


def test_an_inspection_settles_the_complaints_about_that_venue_alone(
    load, work, send, people, today
):
    load(
        f"complaint_id,received_at,latitude,longitude\nits,{today},42.007,-71\nshared,{today},42.0075,-71"
    )
    work()
    results.record(visit := send("7"), outcome="inspected", failed=True, by=people["inspector"])
    assert dict(Complaint.objects.values_list("pk", "outcome")) == {
        "its": "confirmed",
        "shared": "",
    }
    results.take_back(visit, by=people["inspector"])
    assert Complaint.objects.get(pk="its").outcome == ""


def test_a_wrong_complaint_becomes_a_label_in_the_words_that_staff_leave(load, browse, today):
    load(f"complaint_id,received_at,text\nc1,{today}T00:00,Al Day says the music was sick")
    supervisor, page = browse("supervisor"), "/evidence/complaints/c1/"
    case = {"owner": "supervisor", "due_on": today, "outcome": "wrong"}
    assert "Use it as an example" in supervisor.post(page, case, follow=True).text
    assert labelling.labelled("foodborne").empty
    supervisor.post(page, {"teach": "", "text": "The music was sick"})
    labels = labelling.labelled("foodborne")[["text", "sick"]]
    assert labels.to_numpy().tolist() == [["The music was sick", 0]]
    supervisor.post(page, {"erase": ""})
    assert labelling.labelled("foodborne").empty


def test_a_complaint_from_after_the_datas_present_is_no_evidence(load, work, monkeypatch, today):
    monkeypatch.setattr(stores, "present", lambda: today - timedelta(800))
    rows = [f"c{ago},{today - timedelta(ago)},7" for ago in (801, 500, 1)]
    load("\n".join(["complaint_id,received_at,venue_id", *rows]))
    work()
    assert {*Credit.objects.values_list("complaint", flat=True)} == {"c801", "c1"}


def test_posts_are_read_again_only_when_they_or_the_venues_change(post, api, work, monkeypatch):
    post(*patrons(1))
    with monkeypatch.context() as unread:
        unread.delattr(gathering, "find")
        api("supervisor").post("/api/v1/complaints/", {"eaten_at": ["2"]}, **JSON)
        work()
    api("supervisor").patch("/api/v1/venues/8/", {"latitude": 42.009}, **JSON)
    work()
    assert credits() == [("2", 1), ("8", 0.5), ("9", 0.5)]
    before = gathering.fingerprint(venues := gathering.venues_in_reach())
    Import.objects.filter(dataset_name="venues").update(companion_names=["posts"])  # as in a ZIP
    assert gathering.fingerprint(venues) != before


def test_loading_a_file_again_undoes_no_erasure_or_correction(load, browse, today):
    file = f"complaint_id,received_at,people_ill,text\nc1,{today}T00:00,20,My son Al was ill"
    assert "son Al" not in str(load(file).report)
    browse("supervisor").post("/evidence/complaints/c1/", {"erase": ""})
    Complaint.objects.update(people_ill=2)
    load(file)
    assert Complaint.objects.values_list("text", "people_ill").get() == ("", 2)


def test_a_case_loaded_before_there_were_staff_gets_an_owner_later(load, work, today, request):
    load(f"complaint_id,received_at\nc1,{today}T00:00")
    work()
    people = request.getfixturevalue("people")
    runs.start_refresh("venues", "A new day")
    work()
    assert Complaint.objects.get().owner == people["supervisor"]
