"""Tables from report writers, databases and R, and tables that were pasted together."""

import pandas as pd
import pytest

from inspections.readers import READERS as FOOD
from surveillance.air.readers import READERS as AIR
from surveillance.flu.readers import READERS as FLU
from surveillance.posts.readers import READERS as POSTS
from surveillance.searches.readers import READERS as SEARCHES
from surveillance.sources.reading import Options, Question, Refusal, read

HEADER, FIG, OAK = "venue_id,name,seats", "007,Fig,10", "12,Oak,20"


def read_lines(*lines, **options):
    return read(
        "\n".join(lines).encode(), [*FLU, *SEARCHES, *AIR, *FOOD, *POSTS], Options(**options)
    )


@pytest.mark.parametrize(
    "lines",
    [
        [FIG, "Subtotal,,10", OAK, "Subtotal,,20", "Total,,30"],
        [FIG, OAK, "Total venues,2,", "Average,,15", "Gesamt (2),,30"],
        ["--------,----,-----", FIG, OAK],
        ["North district,,", FIG, "Page 1 of 2", "", "Active permits", HEADER, OAK],
        [FIG, "Venue ID,Name,SEATS", OAK],
        ['="007",Fig,10', '"=""12""",Oak,20'],
        ["'007,Fig,10", "\uff11\uff12,Oak,20"],
    ],
    ids=["subtotals", "totals", "rule", "pages", "header", "formulas", "typed"],
)
def test_only_the_venues_of_a_report_are_venues(lines):
    assert read_lines(HEADER, *lines).frame.to_numpy().tolist() == [
        ["007", "Fig", 10],
        ["12", "Oak", 20],
    ]


def test_a_name_or_a_place_may_be_called_total():
    assert len(read_lines("name,venue_id,seats", "Fig,1,", "Total Wine,2,").frame) == 2
    weeks = [f"{place},2024-01-{day},2" for day in (13, 20) for place in ("Elko", "Total")]
    assert len(read_lines("location,week_ending,ili", *weeks).frame) == 4


def test_a_column_of_totals_is_no_query():
    reading = read_lines("location,week_ending,flu,cough,Total", "US,2024-01-13,1,2,3")
    assert list(reading.frame["query"]) == ["flu", "cough"]


@pytest.mark.parametrize(
    "second", ["location,date,temp_max_f", "date,location,temp_max_c", "location,date,tmax,rh"]
)
def test_a_second_table_with_other_columns_is_never_read_by_the_first_header(second):
    with pytest.raises(Refusal, match="Line 3 starts a table with other headings"):
        read_lines("location,date,temp_max_c", "Reno,2024-01-13,4", second, "Elko,2024-01-13,40")


@pytest.mark.parametrize("nothing", ["NA", "NULL", "n/a"])
def test_a_missing_reference_refers_to_nothing(nothing):
    posts = read_lines(
        "id,author,time,text,venue,repost_of", f"1,a,2024-01-13,ill,{nothing},{nothing}"
    )
    complaints = read_lines("complaint_id,received_at,venue_id", f"1,2024-01-13,{nothing}")
    venues = read_lines("venue_id,zip", f"1,{nothing}")
    found = posts.frame.venue, complaints.frame.venue_id, venues.frame.postal_code
    assert [column.item() for column in found] == ["", "", ""]


def test_a_date_and_its_time_may_have_a_column_each():
    posts = read_lines(
        "id,author,Date,Time,text", "1,a,1/13/2024,6:30 PM,ill", "2,a,1/14/2024,,ill"
    )
    assert list(map(str, posts.frame.time)) == ["2024-01-13 18:30:00", "2024-01-14 00:00:00"]
    complaints = read_lines("complaint_id,date,time", "1,2024-01-13 00:00:00,18:30:00")
    assert complaints.frame.received_at.item() == pd.Timestamp("2024-01-13 18:30")
    assert posts.notes == complaints.notes == []


def test_humidity_may_be_a_fraction():
    reading = read_lines("location,date,humidity", "Reno,2024-01-13,0.29", "Reno,2024-01-14,1")
    assert list(reading.frame.humidity_percent) == [29, 100]


def test_a_week_that_ends_on_a_sunday_is_not_taken_for_the_next():
    rows = "Kent,2024-01-14,2", "Kent,2024-01-21,3"

    def saturdays(heading, **options):
        return list(
            read_lines(f"location,{heading},ili", *rows, **options).frame.week_ending.dt.day
        )

    with pytest.raises(Question, match="Sundays"):
        saturdays("Week ending")
    assert saturdays("Week ending", weeks="iso") == [13, 20]
    assert saturdays("Week ending", weeks="mmwr") == saturdays("Week starting") == [20, 27]
