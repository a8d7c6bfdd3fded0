"""Every route, as every role and as nobody."""

import re

import pytest
from django.http import HttpResponseForbidden

from modeling.models import Version
from modeling.recipes import recipes
from surveillance.accounts.models import AuditEntry, User
from surveillance.accounts.roles import Role
from surveillance.sources.datasets import exports
from surveillance.training.actions import retrain
from tests.surveillance.routes import GUARDED

METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
ANYONE = set(Role.values)
ADMINS = {"admin"}
FIELD_STAFF = {"inspector", "supervisor", "admin"}
ANALYSTS = {"epidemiologist", "admin"}
DISPATCHERS = {"supervisor", "admin"}
OFFICE_STAFF = ANALYSTS | DISPATCHERS
# The first pattern that matches "METHOD path" decides. A route that matches none fails the test.
READ_OR_SEND = "(GET|POST) "
RULES = {
    READ_OR_SEND + r"/models/\w+/refreshing/": ANYONE,
    READ_OR_SEND + r"/(models|api/v1/(runs|versions))/": ANALYSTS,
    READ_OR_SEND + r"/(data|people|api/v1/imports)/": ADMINS,
    r"\w+ /api/v1/(feeds|pulls|mappings)/": ADMINS,
    r"POST /(posts/erase|api/v1/(posts|followed))/": ADMINS,
    READ_OR_SEND + r"/(api/v1/)?alerts/": OFFICE_STAFF,
    READ_OR_SEND + r"/(api/v1/)?(bulletin|flu|air|places|posts|symptoms)/": ANALYSTS,
    READ_OR_SEND + r"/(dispatch|evidence)/": DISPATCHERS,
    r"(GET|POST|PATCH) /api/v1/complaints/|PATCH /api/v1/venues/999/": DISPATCHERS,
    r"POST /api/v1/dispatches/(top/|999/cancel/|999/reassign/)?$": DISPATCHERS,
    READ_OR_SEND + r"/(visits|api/v1/dispatches)/": FIELD_STAFF,
    READ_OR_SEND + r"/venues/((999|spread|backtest|unpermitted)/)?$": ANYONE,
    r"GET /api/v1/(venues|ranking|inspections|exports)/": ANYONE,
    READ_OR_SEND + r"/(account/|sign-out/|export/|api/schema/|api/$|$)": ANYONE,
}
EXPORTS = {
    **dict.fromkeys(["venues", "inspections", "ranking", "listings", "boundaries"], ANYONE),
    **dict.fromkeys(["ili", "indicators", "queries", "nowcasts", "hubverse"], ANALYSTS),
    **dict.fromkeys(["monitors", "weather", "predictions", "texts", "symptoms"], ANALYSTS),
    "alerts": OFFICE_STAFF,
    "complaints": DISPATCHERS,
}
ROUTES = [(method, path) for path in GUARDED for method in METHODS]


def test_nobody_gets_anything_without_signing_in(client, db):
    for method, path in ROUTES:
        response = client.generic(method, path)
        assert response.status_code == 401 or response.url.startswith("/sign-in/"), path


@pytest.mark.one_stack
def test_each_role_gets_just_its_routes(browse, settings, monkeypatch):
    # Drawing the page of each of a thousand refusals would be most of this test's time.
    monkeypatch.setattr("django.conf.urls.handler403", lambda *_, **__: HttpResponseForbidden())
    settings.API_CALLS_PER_MINUTE = 5 * len(ROUTES)
    clients, wrong = {role: browse(role) for role in ANYONE}, {}

    def status(role, method, path):
        client = browse(role) if path == "/sign-out/" else clients[role]
        return client.generic(method, path).status_code

    for method, path in ROUTES:
        if (of_admin := status("admin", method, path)) == 405:
            continue
        asked = f"{method} {path}"
        stated = next((roles for rule, roles in RULES.items() if re.match(rule, asked)), None)
        answers = {role: status(role, method, path) for role in ANYONE - ADMINS}
        served = {role for role, code in {**answers, "admin": of_admin}.items() if code != 403}
        if served != stated:
            wrong[asked] = sorted(served)
    assert wrong == {}


def test_an_inspector_in_a_trial_gets_nothing_that_shows_a_venues_standing(browse, people):
    User.objects.filter(username="inspector").update(is_blinded=True)
    blinded = browse("inspector")
    served = [path for path in GUARDED if blinded.get(path).status_code not in (403, 405)]
    theirs = (
        r"/(api/v1/)?(visits|dispatches|account|exports?|models/flu/refreshing)/|/api/(schema/)?$"
    )
    assert [path for path in served if not re.match(theirs, path)] == ["/"]
    assert blinded.get("/export/ranking.csv").status_code == 403


@pytest.mark.parametrize("job", ["air", "venues"])
def test_an_epidemiologist_trains_and_publishes_flu_models_only(browse, api, job):
    page, program = browse("epidemiologist"), api("epidemiologist")
    run = retrain(recipes[job], by=None)
    version = Version.objects.create(job=job, number=1, settings={}, data_until="2020-01-01")
    for path in [
        *(f"/models/{job}/{action}/" for action in ("retrain", "unpin", "schedule")),
        *(f"/models/runs/{run.pk}/cancel/", f"/models/versions/{version.pk}/promote/"),
        f"/models/versions/{version.pk}/withdraw/",
    ]:
        assert page.post(path).status_code == 403, path
    for path in ["runs/", f"runs/{run.pk}/cancel/", f"versions/{version.pk}/promote/"]:
        assert program.post(f"/api/v1/{path}", {"job": job}).status_code == 403, path
    assert program.post("/api/v1/runs/", {"job": "flu"}).status_code == 202


def test_each_export_is_for_just_its_roles_and_is_audited(browse, api):
    assert sorted(EXPORTS) == sorted(exports.names())
    for role in Role.values:
        page, program = browse(role), api(role)
        for name, roles in EXPORTS.items():
            replies = page.get(f"/export/{name}.csv"), program.get(f"/api/v1/exports/{name}/")
            assert {each.status_code for each in replies} == {200 if role in roles else 403}, name
    downloads = 2 * sum(map(len, EXPORTS.values()))
    assert AuditEntry.objects.filter(action="Exported").count() == downloads
