from datetime import timedelta

import pandas as pd
import pytest
from django.core.management import call_command
from django.utils import timezone

from inspections.fieldwork import dispatching
from inspections.models import Venue
from modeling.models import Run


@pytest.fixture
def today():
    return timezone.localdate()


@pytest.fixture
def ranked_from(load, work, tmp_path_factory):
    """Loads these files and ranks their venues. A later test gets a copy of the rows, for speed."""

    def ranked_from(*files):
        copy = tmp_path_factory.getbasetemp() / f"ranked{hash(files)}.json"
        if copy.exists():
            call_command("loaddata", copy, verbosity=0)
            return
        for file in files:
            load(file)
        work()
        apps = ("sources", "modeling", "inspections")
        call_command("dumpdata", *apps, all=True, output=str(copy), verbosity=0)

    return ranked_from


@pytest.fixture
def town(ranked_from, today):
    """Venues 0 to 19, 111 m apart on one street. Those before 4 failed their visit 40 days ago."""
    numbers = pd.RangeIndex(20)
    venues = {
        "venue_id": numbers,
        "name": [f"Place {chr(65 + number)}" for number in numbers],
        "address": [f"{number} Elm St" for number in numbers],
        "postal_code": ["02101", "02102"] * 10,
        "latitude": 42 + numbers / 1000,
        "longitude": -71,
        "cuisine": ["Thai"] * 10 + ["Greek"] * 10,
    }
    visits = {"venue_id": numbers, "date": today - timedelta(40), "failed": (numbers < 4) * 1}
    visits |= {"inspection_id": numbers, "kind": "routine"}
    ranked_from(*(pd.DataFrame(table).to_csv(index=False) for table in (venues, visits)))
    yield
    assert not Run.objects.filter(status="failed").exists()


@pytest.fixture
def send(people, today):
    def send(venue_id, **order):
        usual = {"inspector": people["inspector"], "due_on": today, "by": people["supervisor"]}
        return dispatching.dispatch(Venue.objects.get(pk=venue_id), **usual | order)

    return send
