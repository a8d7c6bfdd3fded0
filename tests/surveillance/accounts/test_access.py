"""Every route, as every role and as nobody."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from modeling.models import Version
from modeling.recipes import recipes
from surveillance.accounts.roles import Role
from surveillance.training.actions import retrain

OPEN_TO_ALL = {"/sign-in/", "/health/"}
ANYONE = set(Role.values)
FIELD_STAFF = {"inspector", "supervisor", "admin"}
ANALYSTS = {"epidemiologist", "admin"}
DISPATCHERS = {"supervisor", "admin"}
# The first pattern that matches "METHOD path" decides. A route that matches none fails the test.
RULES = {
    r"GET /models/\w+/refreshing/": ANYONE,
    r"\w+ /(models|api/v1/(runs|versions))/": ANALYSTS,
    r"\w+ /(data|people|api/v1/imports)/": {"admin"},
    r"POST /(posts/erase|api/v1/posts)/": {"admin"},
    r"\w+ /(api/v1/)?(flu|air|alerts|places|posts|symptoms)/": ANALYSTS,
    r"\w+ /dispatch/|POST /api/v1/dispatches/(\d+/cancel/)?$": DISPATCHERS,
    r"\w+ /(visits|api/v1/dispatches)/": FIELD_STAFF,
    r"GET /(api/v1/)?(venues|ranking|inspections)/": ANYONE,
    r"\w+ /(account/|sign-out/|export/|api/v1/exports/|api/schema/|api/$|$)": ANYONE,
}


def routes(patterns, prefix=""):
    for entry in patterns:
        path = prefix + str(entry.pattern).strip("^$")
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, path)
            continue
        path = "/" + re.sub(r"\(\?P<\w+>.*?\)|<.*?>", "999", path.replace("<slug:job>", "flu"))
        for method in {"get", "post"} & set(getattr(entry.callback, "actions", ("get", "post"))):
            yield method, path


ROUTES = sorted(
    route for route in routes(get_resolver().url_patterns) if route[1] not in OPEN_TO_ALL
)


def test_nobody_gets_anything_without_signing_in(db):
    for method, path in ROUTES:
        response = getattr(Client(), method)(path)
        assert response.status_code == 401 or response.url.startswith("/sign-in/"), path


def test_each_role_gets_just_its_routes(browse):
    for method, path in ROUTES:
        is_page = not path.startswith("/api/v1/")
        if is_page and (method == "post") != (browse("admin").get(path).status_code == 405):
            continue  # a page has one rule, for the method that it is made for
        asked = f"{method.upper()} {path}"
        stated = next((roles for rule, roles in RULES.items() if re.match(rule, asked)), None)
        served = {role for role in ANYONE if getattr(browse(role), method)(path).status_code != 403}
        assert served == stated, asked


@pytest.mark.parametrize("job", ["air", "venues"])
def test_an_epidemiologist_trains_and_publishes_flu_models_only(browse, api, job):
    page, program = browse("epidemiologist"), api("epidemiologist")
    run = retrain(recipes[job], by=None)
    version = Version.objects.create(job=job, number=1, settings={}, data_until="2020-01-01")
    for path in [
        *(f"/models/{job}/{action}/" for action in ("retrain", "unpin", "schedule")),
        *(f"/models/runs/{run.pk}/cancel/", f"/models/versions/{version.pk}/promote/"),
    ]:
        assert page.post(path).status_code == 403, path
    for path in ["runs/", f"runs/{run.pk}/cancel/", f"versions/{version.pk}/promote/"]:
        assert program.post(f"/api/v1/{path}", {"job": job}).status_code == 403, path
    assert program.post("/api/v1/runs/", {"job": "flu"}).status_code == 202


@pytest.mark.parametrize(
    ("export", "roles"), [("ili", ANALYSTS), ("complaints", DISPATCHERS), ("ranking", ANYONE)]
)
def test_an_export_needs_the_role_that_its_pages_do(browse, api, export, roles):
    for role in Role.values:
        expected = 200 if role in roles else 403
        assert browse(role).get(f"/export/{export}.csv").status_code == expected
        assert api(role).get(f"/api/v1/exports/{export}/").status_code == expected
