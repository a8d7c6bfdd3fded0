"""Runs each `bellwether` and `curl` command that the manual shows, page by page and in order."""

import os
import re
import shlex
import subprocess
import sys
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest
from django.core.management import call_command
from django.utils import timezone

from modeling import runs, supervision
from modeling.work import perform
from surveillance.accounts.models import User
from surveillance.accounts.tokens import issue_token
from surveillance.sources.connectors.models import Feed
from tests.docs.manual import PAGES, ROOT, blocks
from tests.modeling.text.conftest import japanese, meals, tiny_encoder  # noqa: F401
from tests.sites import Site
from tests.surveillance.loopback import resolver  # noqa: F401
from tests.surveillance.sources.connectors.conftest import add_feed, services, waits  # noqa: F401
from tests.surveillance.sources.connectors.stand_ins import KEY

SIMULATED = {
    "flu/us_regions/ili.csv": "ili",
    "flu/us_regions/queries.csv.gz": "flu-queries",
    "air/us10/monitors.csv.gz": "monitors",
    "air/us10/weather.csv.gz": "weather",
    "air/us10/queries.csv.gz": "air-queries",
    **{f"food/nyc/{name}.csv.gz": name for name in ("venues", "inspections", "complaints")},
}
TYPED = {
    "berlin.csv": "Woche;Anteil ILI\n13.01.2024;2,5\n20.01.2024;3,1\n",
    "visits.csv": "inspection_id,venue_id,date,score\n1,7,2024-01-01,9\n2,7,2024-02-01,20\n",
}
DATES = {"--validate-from": "2019-09-01", "--from": "2019-12-01", "--to": "2019-12-14"}
"""In place of the public data's."""


def shown(page, program):
    return re.findall(rf"^(?:\$ )?({program} .*)", "".join(blocks(page)), re.MULTILINE)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, simulated, meals, japanese):  # noqa: F811
    """Small files under the names that the manual uses."""
    folder = tmp_path_factory.mktemp("manual")
    tables = {path: pd.read_csv(simulated[name], dtype=str) for path, name in SIMULATED.items()}
    for name, rows in {"chicago/": meals, "medweb/ja_": japanese}.items():
        rows = rows.assign(id=rows.index, language="ja" if rows is japanese else "en")
        tables |= {f"text/{name}train.csv": rows[::2], f"text/{name}test.csv": rows[1::2]}
    for path, rows in tables.items():
        (file := folder / "DATA" / path).parent.mkdir(parents=True, exist_ok=True)
        few = rows[rows.location.isin(rows.location.unique()[:2])] if "location" in rows else rows
        few.to_csv(file, index=False)
    for name, text in TYPED.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def feeds(add_feed, services):  # noqa: F811
    day = timezone.localdate() - timedelta(2)
    week = pd.offsets.Week(weekday=5).rollback(pd.Timestamp(day - timedelta(14)))
    places = pd.DataFrame({"geo_type": ["nation", "hhs"], "geo_value": ["us", "4"]})
    services.releases = places.assign(
        signal="wili", reference_time=f"{week:%F}", report_time=f"{day}T00:00:00Z", value=2.1
    )
    starts = pd.date_range(day, periods=48, freq="h")
    services.hours = pd.DataFrame({"site": 76, "pollutant": "O3", "start": starts, "value": 30.0})
    add_feed("delphi", first_day=week.date())
    city = {"place": "Houston", "latitude": 29.8, "longitude": -95.4, "time_zone": "UTC"}
    add_feed("airnow", name="airnow-houston", first_day=day, key=KEY, **city)


def work_here(run_id, on_poll=None):
    if runs.claim(run_id):
        perform(run_id)


@pytest.mark.one_stack
@pytest.mark.usefixtures("db", "resolver")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if shown(page, "bellwether") and page != "deployment.md"]
)
def test_the_commands_work(page, folder, request, monkeypatch, settings):
    monkeypatch.chdir(folder)
    monkeypatch.setattr(supervision, "execute", work_here)
    settings.TEXT_ENCODER = ""
    if page == "language-transfer.md":
        settings.TEXT_ENCODER = request.getfixturevalue("tiny_encoder")
        monkeypatch.setattr("modeling.text.transfer.trials.STEPS", 1)
    if page == "feeds.md":
        request.getfixturevalue("feeds")
    for line in shown(page, "bellwether"):
        _, *words = shlex.split(line, comments=True)
        if words[0] != "serve":  # which tests/end_to_end runs
            call_command(*(DATES.get(before, word) for before, word in pairwise(["", *words])))


@pytest.mark.one_stack
@pytest.mark.django_db(transaction=True, reset_sequences=True)
@pytest.mark.usefixtures("resolver")
def test_the_requests_work(live_server):
    """No worker is running, so a feed's pull is only queued."""
    token = issue_token(user=User.objects.create(username="ada", role="admin"), label="manual")
    script = "\n".join(line for page in PAGES for line in shown(page, "curl"))
    in_shell(
        f'curl() {{ command curl --silent --fail-with-body "$@"; }}\n{script}',
        {"PATH": os.environ["PATH"], "TOKEN": token, "SITE": live_server.url},
    )
    assert Feed.objects.get().pulls.count() == 1


@pytest.mark.both_stacks
def test_backing_up_and_moving_to_postgresql_work(tmp_path):
    backing_up, moving = (code for code in blocks("deployment.md") if "bellwether backup" in code)
    environment = Site(tmp_path).environment | {"BELLWETHER_HOME": str(tmp_path / "home")}
    script = backing_up
    if postgres := os.environ.get("TEST_DATABASE_URL"):
        new = Site(tmp_path, postgres, os.environ["TEST_BROKER_URL"])
        script = re.sub(r"postgresql://\S+", shlex.quote(new.database_url), moving)
        script = re.sub(r"redis://\S+", os.environ["TEST_BROKER_URL"], script)
    program = f'bellwether() {{ "{sys.executable}" "{ROOT}/manage.py" "$@"; }}'
    assert "Restored" in in_shell(f"{program}\n{script}", environment, tmp_path)


def in_shell(script, environment, folder=Path()):
    done = subprocess.run(
        ["bash", "-ec", script], env=environment, cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
