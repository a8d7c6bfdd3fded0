import numpy as np
import pandas as pd

from modeling.venues.data import Questions, VenueData, day_number
from modeling.venues.evidence import evidence_factors
from modeling.venues.sick_patrons import SickPatrons

METRE = 1 / 111_195  # in degrees of latitude
JUNE_10 = day_number(pd.Timestamp("2026-06-10"))


def north(*metres):
    return [(40 + METRE * distance, -74) for distance in metres]


def records(venues, complaints, received_at="2026-06-09 23:59"):
    columns = ["latitude", "longitude"]
    return VenueData(
        pd.DataFrame(venues, columns=columns).reset_index(names="venue_id"),
        pd.DataFrame(),
        pd.DataFrame(complaints, columns=columns).assign(received_at=received_at),
    ).records


def complaint_factor(records, asked):
    return evidence_factors(records, asked)[0]


def test_credit_is_shared_among_the_venues_within_50_metres():
    links = records(north(0, 49, 51), north(0, 100)).complaints
    assert sorted(links[["place", "venue", "share"]].to_numpy().tolist()) == [
        [0, 0, 0.5],
        [0, 1, 0.5],
        [1, 2, 1.0],
    ]


def test_unknown_positions_are_near_nothing():
    unknown = [(0, 0), (np.nan, np.nan), (40, np.nan)]
    links = records([*unknown, *north(0)], [*unknown, *north(5)]).complaints
    assert links[["place", "venue", "share"]].to_numpy().tolist() == [[3, 3, 1.0]]


def test_a_complaint_counts_from_the_next_local_day():
    late = records(north(0), north(0), pd.Timestamp("2026-06-09 23:59", tz="America/New_York"))
    assert not complaint_factor(late, Questions.routine(1, JUNE_10 - 1)).inputs.any()
    assert complaint_factor(late, Questions.routine(1, JUNE_10)).inputs.all()


def test_the_reason_counts_complaints_and_the_venues_that_share_them():
    dates = ["2026-05-25", "2026-05-20", "2026-01-05", "2026-01-05"]
    street = records(north(0, 30, -30, 500, 900), north(40, -40, 0, 500), dates)
    story = complaint_factor(street, Questions.routine(5, JUNE_10)).tell()
    assert story.sentence(0) == (
        "2 food-poisoning complaints within 50 m in the last 30 days, shared with 2 other venues"
    )
    assert story.sentence(3) == "1 food-poisoning complaint within 50 m in the last year"
    assert story.lean[4] == 0


def with_patrons(**columns):
    venues = pd.DataFrame({"venue_id": ["quiet", "busy", "none"]})
    return VenueData(venues, pd.DataFrame(), pd.DataFrame(), pd.DataFrame(columns)).records


def test_the_same_sick_patrons_say_less_of_a_busy_venue():
    town = with_patrons(
        post=range(6),
        venue_id=["quiet"] * 3 + ["busy"] * 3,
        expected=[0.01] * 3 + [3.5] * 3,
        share=1.0,
        day="2026-06-09",
    )
    factor = evidence_factors(town, Questions.routine(3, JUNE_10))[2]
    quiet, busy, none = factor.inputs[:, 0]
    assert quiet > 1 > busy == none == 0
    assert factor.tell().sentence(1) == (
        "3 sick patrons (3.5 is usual for a venue this busy) in the last 14 days"
    )


def test_the_plain_count_ignores_shares_and_forgets_after_30_days():
    town = with_patrons(
        post=range(4),
        venue_id=["busy", "busy", "quiet", "none"],
        day=["2026-06-09", "2026-05-11", "2026-06-09", "2026-05-10"],
        share=[0.1, 0.1, 1, 1],
        expected=9,
    )
    risks, reasons = SickPatrons().explain(town, Questions.routine(3, JUNE_10))
    assert risks[1] > risks[0] > risks[2]
    assert reasons[1] == ["2 sick patrons in the last 30 days"]


def test_a_venue_that_closed_long_ago_takes_no_share():
    venues = pd.DataFrame(north(0, 0, 0), columns=["latitude", "longitude"]).assign(
        venue_id=["open", "gone", "just closed"], status=["", "closed", "closed"]
    )
    seen = pd.DataFrame({"venue_id": ["gone", "just closed"], "date": ["2020-01-01", "2026-05-01"]})
    complaint = venues[["latitude", "longitude"]][:1].assign(received_at="2026-06-01")
    links = VenueData(venues, seen, complaint).records.complaints
    assert links[["venue", "share"]].to_numpy().tolist() == [[0, 0.5], [2, 0.5]]
