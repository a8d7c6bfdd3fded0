import numpy as np
import pandas as pd

from modeling.venues.complaints import complaint_factor, link_complaints
from modeling.venues.data import Questions, Records, VenueData, day_number

METRE = 1 / 111_195  # in degrees of latitude
JUNE_10 = day_number(pd.Timestamp("2026-06-10"))


def north(*metres):
    return [(40 + METRE * distance, -74) for distance in metres]


def records(venues, complaints, received_at="2026-06-09 23:59"):
    columns = ["latitude", "longitude"]
    return Records.of(
        VenueData(
            pd.DataFrame(venues, columns=columns).reset_index(names="venue_id"),
            pd.DataFrame(),
            pd.DataFrame(complaints, columns=columns).assign(received_at=received_at),
        )
    )


def test_credit_is_shared_among_the_venues_within_50_metres():
    links = link_complaints(records(north(0, 49, 51), north(0, 100)))
    assert sorted(links[["place", "venue", "share"]].to_numpy().tolist()) == [
        [0, 0, 0.5],
        [0, 1, 0.5],
        [1, 2, 1.0],
    ]


def test_unknown_positions_are_near_nothing():
    unknown = [(0, 0), (np.nan, np.nan), (40, np.nan)]
    links = link_complaints(records([*unknown, *north(0)], [*unknown, *north(5)]))
    assert links[["place", "venue", "share"]].to_numpy().tolist() == [[3, 3, 1.0]]


def test_a_complaint_counts_from_the_next_local_day():
    late = records(north(0), north(0), pd.Timestamp("2026-06-09 23:59", tz="America/New_York"))
    assert not complaint_factor(late, Questions.routine(1, JUNE_10 - 1)).inputs.any()
    assert complaint_factor(late, Questions.routine(1, JUNE_10)).inputs.all()


def test_the_reason_counts_complaints_and_the_venues_that_share_them():
    dates = ["2026-06-01", "2026-05-20", "2026-01-05", "2026-01-05"]
    street = records(north(0, 30, -30, 500, 900), north(40, -40, 0, 500), dates)
    story = complaint_factor(street, Questions.routine(5, JUNE_10)).tell()
    assert story.sentence(0) == (
        "2 food-poisoning complaints within 50 m in the last 30 days, shared with 2 other venues"
    )
    assert story.sentence(3) == "1 food-poisoning complaint within 50 m in the last year"
    assert story.lean[4] == 0
