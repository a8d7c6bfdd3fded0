"""Every route, as every role and as nobody."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from surveillance.accounts.roles import Role

OPEN_TO_ALL = {"/sign-in/", "/health/"}
ANYONE = set(Role.values)
FIELD_STAFF = {"inspector", "supervisor", "admin"}
ANALYSTS = {"epidemiologist", "admin"}
DISPATCHERS = {"supervisor", "admin"}
# The first pattern that matches "METHOD path" decides. A route that matches none fails the test.
RULES = {
    r"POST /(models|api/v1/(runs|versions))/": {"admin"},
    r"GET /models/\w+/refreshing/": ANYONE,
    r"GET /(models|api/v1/(runs|versions))/": ANALYSTS,
    r"\w+ /(data|people|api/v1/imports)/": {"admin"},
    r"\w+ /(api/v1/)?(flu|air|alerts|places)/": ANALYSTS,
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
        path = "/" + re.sub(r"\(\?P<\w+>.*?\)|<.*?>", "1", path.replace("<slug:job>", "flu"))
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


@pytest.mark.parametrize(
    ("export", "roles"), [("ili", ANALYSTS), ("complaints", DISPATCHERS), ("ranking", ANYONE)]
)
def test_an_export_needs_the_role_that_its_pages_do(browse, api, export, roles):
    for role in Role.values:
        expected = 200 if role in roles else 403
        assert browse(role).get(f"/export/{export}.csv").status_code == expected
        assert api(role).get(f"/api/v1/exports/{export}/").status_code == expected
