"""Every page and endpoint: when empty, when full, and when there is more of the same."""

import subprocess
import sys

import pandas as pd
import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from inspections.fieldwork import dispatching, results
from inspections.models import Rank
from modeling.models import Run
from surveillance.alerts.models import Episode
from surveillance.demo.simulation import FLU_REGION, SMOKE_CITY
from surveillance.sources.models import Place
from tests.surveillance.routes import GUARDED


@pytest.fixture
def lists(browse):
    """Every page and endpoint that can be read without an id."""
    admin = browse("admin")
    fixed = [path for path in GUARDED if "999" not in path and path != "/api/schema/"]
    return [
        *(path for path in fixed if admin.get(path).status_code != 405),
        *("/posts/symptoms/", "/models/studies/flu-countries/"),
        *(f"/data/start/{job}/" for job in ("flu", "air", "inspections")),
    ]


def test_an_empty_site_answers_everywhere_and_leads_to_the_first_import(browse, lists):
    admin = browse("admin")
    assert [url for url in lists if admin.get(url, follow=True).status_code >= 300] == []
    assert "Upload the first file" in admin.get("/").text


@pytest.mark.one_stack
def test_pages_take_no_more_queries_when_there_is_more_data(
    browse, load, work, simulated, people, lists
):
    admin = browse("admin")

    def fill(keep, visits):
        for path in simulated.values():
            rows = pd.read_csv(path, dtype=str)
            load(rows[rows.location.isin(keep)] if keep and "location" in rows else rows)
        work()
        for rank in Rank.objects.filter(venue__dispatches=None)[:visits]:
            order = {"inspector": people["admin"], "due_on": timezone.localdate()}
            visit = dispatching.dispatch(rank.venue, by=people["admin"], **order)
            if rank.position % 2:
                results.record(visit, outcome="inspected", failed=True, by=people["admin"])
        work()

    def queries():
        region, city = Place.objects.get(code=FLU_REGION), Place.objects.get(code=SMOKE_CITY)
        details = [
            f"/flu/{region.pk}/",
            f"/air/{city.pk}/",
            f"/alerts/{Episode.objects.first().pk}/",
        ]
        counts = []
        for url in [*lists, *details, Rank.objects.first().venue.get_absolute_url()]:
            with CaptureQueriesContext(connection) as captured:
                assert admin.get(url, follow=True).status_code < 300, url
            # Any page may also renew the session, which is a write.
            counts.append((url, sum(query["sql"].startswith("SELECT") for query in captured)))
        return counts

    fill([FLU_REGION, SMOKE_CITY], visits=2)
    few = queries()
    fill(None, visits=10)
    assert [
        (url, n) for (url, n), (_, before) in zip(queries(), few, strict=True) if n > before
    ] == []
    assert not Run.objects.filter(status="failed").exists()


def test_an_odd_address_is_no_error(browse, load, work, lists):
    load("location,week_ending,ili_percent\nUS,2019-11-02,2.4\nUS,2019-11-09,2.5")
    load("location,date,pollutant,value,unit\nReno,2020-07-01,O3,75,ppb\nReno,2020-07-02,O3,5,ppb")
    work()
    nation, city = Place.objects.order_by("id")
    admin = browse("admin")
    for url in [*lists, f"/flu/{nation.pk}/", f"/air/{city.pk}/"]:
        for query in ["soon&page=x&days=0&years=&group=?", "0001-01-01", "1990-01-01&format=csv"]:
            assert admin.get(f"{url}?as_of={query}").status_code < 500, url


def test_the_api_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/dispatches/{id}/result/" in (tmp_path / "schema.yaml").read_text()


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)


def test_the_web_process_imports_no_model_library_and_writes_nothing(tmp_path):
    script = (
        "import sys, surveillance.wsgi, surveillance.urls, surveillance.management.commands.serve;"
        "print(*{'torch', 'sklearn', 'gpytorch', 'transformers'} & set(sys.modules))"
    )
    home = {"BELLWETHER_HOME": str(tmp_path / "home")}
    done = subprocess.run([sys.executable, "-c", script], env=home, capture_output=True, check=True)
    assert (done.stdout.strip(), list(tmp_path.iterdir())) == (b"", [])
