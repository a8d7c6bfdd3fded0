import pandas as pd
import pytest

from surveillance.flu.readers import READERS
from surveillance.sources.reading import Refusal, read


def read_ili(*rows, header="location,week_ending,ili_percent"):
    return read("\n".join([header, *rows]).encode(), READERS)


def test_the_frame_is_typed_and_has_no_release_dates_unless_given():
    frame = read_ili("US,2024-01-13,2.4").frame
    assert frame.dtypes.astype(str).to_dict() == {
        "location": "category",
        "week_ending": "datetime64[s]",
        "issued": "datetime64[s]",
        "ili_percent": "float64",
    }
    assert frame["issued"].isna().all()


@pytest.mark.parametrize(
    ("day", "saturday"),
    [("2025-12-28", "2026-01-03"), ("2026-01-03", "2026-01-03"), ("2026-01-04", "2026-01-10")],
)
def test_any_day_stands_for_its_mmwr_week(day, saturday):
    assert read_ili(f"US,{day},2").frame["week_ending"].item() == pd.Timestamp(saturday)


def test_a_missing_figure_is_neither_a_row_nor_a_problem():
    reading = read_ili("US,2024-01-06,2.4", "US,2024-01-13,X", "US,2024-01-20,0")
    assert reading.frame["ili_percent"].to_dict() == {2: 2.4, 4: 0}
    assert (reading.problem_count, reading.rejected) == (0, 0)


def test_impossible_rows_are_left_out():
    reading = read_ili("US,2024-01-06,2", "US,2024-01-13,101", "US,2024-01-20,-1", ",2024-01-27,2")
    assert [(each.line, each.column) for each in reading.problems] == [
        (3, "ili_percent"),
        (4, "ili_percent"),
        (5, "location"),
    ]
    assert (len(reading.frame), reading.rejected) == (1, 3)


def test_a_place_keeps_its_first_spelling():
    places = ["Region 4", "hhs4", "Texas", "TX", "Utrecht", "UTRECHT"]
    days = pd.date_range("2024-01-06", periods=6, freq="7D").date
    frame = read_ili(*(f"{place},{day},2" for place, day in zip(places, days, strict=True))).frame
    assert list(frame["location"]) == ["Region 4"] * 2 + ["Texas"] * 2 + ["Utrecht"] * 2


def test_each_release_is_a_row_and_a_bad_release_date_rejects_it():
    reading = read_ili(
        "US,2025-11-08,2025-11-14,2.1",
        "US,2025-11-08,2025-11-28,2.9",
        "US,2025-11-08,,3.0",
        "US,2025-11-08,later,3.1",
        "US,2025-11-08,2024-11-14,3.2",
        header="location,week_ending,issued,ili_percent",
    )
    assert list(reading.frame["ili_percent"]) == [2.1, 2.9, 3.0]
    assert [problem.line for problem in reading.problems] == [5, 6]


def test_monthly_reports_are_refused():
    with pytest.raises(Refusal, match="monthly"):
        read_ili("US,2024-01-01,2", "US,2024-02-01,3")
