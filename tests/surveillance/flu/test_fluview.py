import pytest

from surveillance.flu.readers import READERS
from surveillance.sources.reading import Refusal, read

TOP = """PERCENTAGE OF VISITS FOR INFLUENZA-LIKE-ILLNESS REPORTED BY SENTINEL PROVIDERS
REGION TYPE,REGION,YEAR,WEEK,% WEIGHTED ILI,%UNWEIGHTED ILI,AGE 0-4,ILITOTAL,TOTAL PATIENTS
"""


def read_rows(*rows):
    return read((TOP + "\n".join(rows)).encode(), READERS)


def reports(reading):
    frame = reading.frame.astype({"week_ending": str})
    return frame[["location", "week_ending", "ili_percent"]].to_numpy().tolist()


def test_weeks_are_mmwr_weeks_and_the_nation_gets_its_name():
    weeks = ["2025,1", "2025,53", "2026,1", "2024,53"]
    reading = read_rows(*(f"National,X,{week},2.5,3,X,30,1000" for week in weeks))
    assert reports(reading) == [
        ["US", "2025-01-04", 2.5],
        ["US", "2026-01-03", 2.5],
        ["US", "2026-01-10", 2.5],
    ]
    assert [(each.line, each.column) for each in reading.problems] == [(6, "WEEK")]


def test_states_have_the_unweighted_figure_and_no_patients_is_no_report():
    reading = read_rows(
        "States,New York,2018,1,X,2.1,X,21,1000",
        "States,New York City,2018,1,X,3.5,X,35,1000",
        "States,Florida,2018,1,X,X,X,X,X",
        "States,Utah,2018,1,X,0,X,0,0",
        "States,Idaho,2018,1,X,0,X,0,40",
        "HHS Regions,Region 4,2018,1,X,9,X,9,100",
    )
    assert [(place, value) for place, _, value in reports(reading)] == [
        ("New York", 2.1),
        ("New York City", 3.5),
        ("Idaho", 0),
    ]
    assert reading.problems == []


def test_new_york_city_is_stored_apart_from_its_state(load, exported):
    load(TOP + "States,New York,2018,1,X,2,X,2,100\nStates,New York City,2018,1,X,3,X,3,100")
    assert exported("ili").set_index("location").ili_percent.to_dict() == {
        "NY": 2,
        "New York City": 3,
    }


def test_the_laboratory_file_is_refused_by_name():
    with pytest.raises(Refusal, match="laboratory results"):
        read(b"REGION TYPE,REGION,YEAR,WEEK,TOTAL SPECIMENS\nNational,X,2018,1,5", READERS)
