from datetime import timedelta
from itertools import chain

import pandas as pd
import pytest
from django.apps import apps
from django.core import serializers
from django.utils import timezone

from inspections.fieldwork import dispatching
from inspections.models import Venue
from modeling.models import Run


@pytest.fixture
def today():
    return timezone.localdate()


@pytest.fixture(scope="session")
def rankings():
    return {}


@pytest.fixture
def ranked_from(load, work, rankings):
    """Loads these files and ranks their venues. A later test gets a copy of the rows, for speed."""

    def ranked_from(*files):
        if files in rankings:
            for row in serializers.deserialize("json", rankings[files]):
                row.save()
            return
        for file in files:
            load(file)
        work()
        configs = map(apps.get_app_config, ("sources", "modeling", "inspections"))
        tables = (model._base_manager.all() for app in configs for model in app.get_models())
        rankings[files] = serializers.serialize("json", chain(*tables))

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
