import pandas as pd
import pytest

from inspections.models import Inspection
from surveillance.sources import actions


@pytest.fixture
def inspections(load, people):
    """Four that show, two of an undone import, and one that was retired."""
    rows = pd.DataFrame(
        {
            "inspection_id": list("abcdef"),
            "venue_id": "7",
            "date": ["2020-03-01", "2020-03-03", "2020-03-02", "2020-03-03", *["2020-03-04"] * 2],
            "failed": [1, 1, 0, 0, 1, 0],
        }
    )
    load(rows[:4])
    actions.undo(load(rows[4:]), by=people["admin"])
    Inspection.stored.create(pk="g", venue_id="7", date="2020-03-05", failed=True, retired=True)


@pytest.mark.parametrize(
    ("query", "count", "ids"),
    [
        ("", 4, "bdca"),
        ("page_size=3&page=2", 4, "a"),
        ("failed=true", 2, "ba"),
        ("since=2020-03-02&until=2020-03-09", 3, "bdc"),
        ("venue_id=8", 0, ""),
    ],
)
def test_it_counts_and_lists_the_visible_newest_first(api, inspections, query, count, ids):
    reply = api("supervisor").get(f"/api/v1/inspections/?{query}").json()
    assert Inspection.stored.count() == 7
    assert reply["count"] == count
    assert [row["inspection_id"] for row in reply["results"]] == list(ids)
