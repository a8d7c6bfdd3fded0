import pandas as pd
import pytest

from surveillance.air.readers import READERS as AIR
from surveillance.searches.readers import READERS
from surveillance.sources.reading import Refusal, read


def read_lines(*lines, readers=READERS):
    return read("\n".join(lines).encode(), readers)


def test_long_and_wide_files_give_the_same_rows():
    long = read_lines(
        "location,week_ending,query,frequency",
        "TX,2024-01-06, Flu Shot ,<1",
        "TX,2024-01-06,cough,40",
        "Texas,2024-01-13,flu shot,0",
    )
    wide = read_lines(
        "location,year,week_ending,Flu Shot,cough,Remarks",
        "TX,2024,2024-01-06,<\xa01,40,checked",
        "Texas,2024,2024-01-13,0,,",
    )
    assert long.dataset == wide.dataset == "weekly-queries"
    assert list(long.frame["query"]) == ["flu shot", "cough", "flu shot"]
    assert list(long.frame["frequency"]) == [0.5, 40, 0]
    assert list(wide.frame.index) == [2, 2, 3]
    pd.testing.assert_frame_equal(
        long.frame.reset_index(drop=True), wide.frame.reset_index(drop=True)
    )


def test_sundays_a_week_apart_start_their_weeks():
    reading = read_lines("location,date,flu", "US,2025-11-02,1", "US,2025-11-16,2")
    assert reading.dataset == "weekly-queries"
    assert list(reading.frame["date"].astype(str)) == ["2025-11-08", "2025-11-22"]


def test_daily_places_are_not_taken_for_states():
    reading = read_lines("location,date,smog", "New York,2025-11-02,1", "NY,2025-11-03,2")
    assert reading.dataset == "daily-queries"
    assert list(reading.frame["location"]) == ["New York", "NY"]


def test_a_caller_that_needs_weeks_is_refused_days():
    weekly = [reader for reader in READERS if reader.dataset == "weekly-queries"]
    with pytest.raises(Refusal, match="holds daily queries"):
        read_lines("location,date,smog", "A,2025-11-02,1", "A,2025-11-03,2", readers=weekly)


@pytest.mark.parametrize(
    "months", [("2024-01", "2024-02"), ("2024-01-01", "2024-02-01"), ("Jan-24", "Feb-24")]
)
def test_monthly_searches_are_refused(months):
    with pytest.raises(Refusal, match="monthly"):
        read_lines("location,date,flu", *(f"US,{month},1" for month in months))


def test_a_bad_cell_in_a_wide_row_costs_only_that_cell():
    reading = read_lines("location,week_ending,flu,cough", "US,2024-01-06,-3,7")
    assert list(reading.frame["query"]) == ["cough"]
    assert [(each.column, each.row_kept) for each in reading.problems] == [("flu", True)]


def test_an_unfinished_period_is_skipped():
    reading = read_lines(
        "location,week_ending,flu,isPartial", "US,2024-01-06,5,False", "US,2024-01-13,2,True"
    )
    assert list(reading.frame["frequency"]) == [5]


def test_a_query_in_two_columns_is_refused():
    with pytest.raises(Refusal, match="Two columns are headed “FLU”"):
        read_lines("location,week_ending,flu,FLU", "US,2024-01-06,5,6")


def test_queries_named_like_measurements_stay_queries():
    header = "location,date,humidity,ozone,smog,cough,asthma,haze,inhaler,wheezing"
    reading = read_lines(header, "A,2024-01-06" + ",5" * 8, readers=[*AIR, *READERS])
    assert (reading.dataset, len(reading.frame)) == ("daily-queries", 8)


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("ili_percnt", "2"),
        ("ili_percent,providers,visitors", "2,3,4"),
        ("temp_mx_c,humidty", "2,3"),
        ("O3,NO2,PM2.5", "2,3,4"),
        ("polutant,value", "O3,4"),
        ("polutant,reading", "O3,4"),
        ("model,estimate", "GFT,4"),
        ("query,freqency", "flu,4"),
    ],
)
def test_other_tables_are_not_taken_for_wide_searches(headings, cells):
    with pytest.raises(Refusal, match="fits no known format"):
        read_lines(f"location,date,{headings}", f"US,2024-01-06,{cells}")
