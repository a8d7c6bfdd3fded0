import re
from dataclasses import asdict

import pytest
from django.core import mail

from inspections.fieldwork import dispatching, notices, policy, results, trial
from inspections.models import Dispatch, Pair, Rank, Trial, Venue
from modeling.venues.grading import shipped
from surveillance.accounts.models import User
from surveillance.errors import Declined
from surveillance.sources.datasets import exports


@pytest.fixture(autouse=True)
def running(town, people, browse):
    policy.change(by=people["admin"], grading=asdict(shipped()["southern-nevada"]))
    design = {"inspectors": ["inspector"], "top_percent": 20, "worth_finding": 3}
    browse("supervisor").post("/dispatch/trial/start/", design)
    people["inspector"].refresh_from_db()


def test_a_flagged_venue_brings_its_nearest_like_neighbour(send, people, today):
    flagged = Venue.objects.filter(pk__in=["2", "3"]).order_by("-pk")
    dispatching.dispatch_all(
        dict.fromkeys(flagged, people["inspector"]), due_on=today, by=people["admin"]
    )
    send("15")  # not flagged
    send("0", inspector=people["supervisor"])  # not enrolled
    assert sorted(Pair.objects.values_list("flagged", "control")) == [("2", "1"), ("3", "4")]
    assert people["inspector"].visits.count() == 5


def test_a_control_is_in_the_same_district_and_neither_was_just_inspected(send, today):
    Rank.objects.filter(pk__in=["3", "9"]).update(district="North")
    Rank.objects.filter(pk="0").update(last_inspected=today)
    send("0")
    send("3")
    assert list(Pair.objects.values_list("flagged", "control")) == [("3", "9")]


def test_nothing_that_an_enrolled_inspector_gets_tells_the_two_apart(send, browse, api, settings):
    settings.EMAIL_URL = "smtp://"
    send("3")
    page, program, pair = browse("inspector"), api("inspector"), Pair.objects.get()
    visits = list(Dispatch.objects.all())

    def alike(text, visit):
        venue = visit.venue
        for particular in (venue.name, venue.full_address, str(venue.latitude), visit.draft_key):
            text = text.replace(particular, "")
        return re.sub(
            rf'/{visit.pk}/|"id":{visit.pk}|"venue_id":"{venue.pk}"|token" value="\w+"', "", text
        )

    for client, path in ((page, "/visits/{}/"), (program, "/api/v1/dispatches/{}/")):
        one, other = (alike(client.get(path.format(visit.pk)).text, visit) for visit in visits)
        assert one == other
    closed = ["venues/", "venues/3/", "ranking/", "inspections/", "complaints/", "alerts/"]
    assert {program.get(f"/api/v1/{path}").status_code for path in closed} == {403}
    served = [
        name for name in exports.names() if page.get(f"/export/{name}.csv").status_code != 403
    ]
    assert served == ["boundaries"]

    def lists():
        notices.owe(visits[0].inspector)
        notices.send_due()
        texts = [page.get("/").text, page.get("/visits/").text, mail.outbox[-1].body]
        return [re.sub(r'token" value="\w+"', "", text) for text in texts]

    before = lists()
    Pair.objects.update(flagged=pair.control, control=pair.flagged)
    for visit, other in zip(visits, reversed(visits), strict=True):
        Dispatch.objects.filter(pk=visit.pk).update(position=other.position, risk=other.risk)
    assert lists() == before


def test_either_visit_may_get_the_lower_number(send):
    firsts = set()
    for _ in range(30):
        firsts.add(send("3") == Dispatch.objects.earliest("id"))
        if len(firsts) == 2:
            break
        Dispatch.objects.all().delete()
        Pair.objects.all().delete()
    assert firsts == {True, False}


def test_what_would_give_a_visit_away_is_refused_or_hidden(send, people, api, today):
    with pytest.raises(Declined, match="give that away"):
        send("3", instructions="Three sick patrons")
    visit, other = send("3"), User.objects.create(username="other", role="inspector")
    with pytest.raises(Declined, match="not enrolled"):
        dispatching.reassign(visit, inspector=other, due_on=today, reason="", by=people["admin"])
    with pytest.raises(Declined, match="trial is running"):
        policy.change(by=people["admin"], grading=None)
    with pytest.raises(Declined, match="running already"):
        trial.start(inspectors=[other], top_percent=5, worth_finding=3, by=people["admin"])
    dispatching.cancel(visit, reason="The flag was wrong", by=people["supervisor"])
    assert "flag was" not in api("inspector").get("/api/v1/dispatches/").text


def test_only_blind_results_count_and_stopping_lifts_the_blind(send, people, browse):
    inspector, supervisor = people["inspector"], people["supervisor"]
    results.record(send("3"), outcome="no_entry", by=inspector)
    for venue, critical, by in (
        ("3", 5, inspector),
        (Pair.objects.get().control_id, 1, supervisor),
    ):
        visit = Dispatch.objects.open().get(venue=venue)
        results.record(visit, outcome="inspected", critical_violations=critical, by=by)
    pair = Pair.objects.get()
    assert (pair.flagged_demerits, pair.flagged_grade, pair.control_demerits) == (25, "C", None)
    assert Dispatch.objects.open().get().pair is None  # its re-inspection
    made = Dispatch.objects.get(venue="3", status="inspected")
    with pytest.raises(Declined, match="only inspector may correct it"):
        results.take_back(made, by=supervisor)
    results.take_back(made, by=inspector)
    assert Pair.objects.get().flagged_demerits is None
    browse("supervisor").post("/dispatch/trial/stop/")
    assert browse("inspector").get("/venues/").status_code == 200
    assert "1 dropped" in browse("supervisor").get("/dispatch/trial/").text


def test_the_results_page_gives_the_tests_and_the_estimate(browse):
    found = {"flagged_grade": "C", "control_grade": "A", "flagged_id": "0", "control_id": "1"}
    Pair.objects.bulk_create(
        Pair(trial=Trial.running(), flagged_demerits=21 + n, control_demerits=3, **found)
        for n in range(7)
    )
    page = " ".join(browse("supervisor").get("/dispatch/trial/").text.split())
    for said in (
        "24.0 demerits a visit",
        "p = 0.016",
        "Fisher’s exact",
        "125 illnesses",
        "It needs about",
        "too early to judge",
    ):
        assert said in page
