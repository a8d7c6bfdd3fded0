import numpy as np
import pytest

from surveillance.air import units
from surveillance.air.readers import READERS
from surveillance.sources.reading import Options, Question, Refusal, read


def read_days(header, *rows, **options):
    """One place, and a day for each row."""
    lines = [f"Boston,2024-01-{day:02},{row}" for day, row in enumerate(rows, start=1)]
    content = "\n".join([f"location,date,{header}", *lines]).encode()
    return read(content, READERS, Options(**options))


def test_readings_come_out_in_canonical_units():
    reading = read_days(
        "pollutant,value,unit",
        "O3,75,ppb",
        "Ozone,0.075,Parts per million",
        "NO₂,18.82,µg/m³",
        "PM25,-1.5,ug/m3 LC",
        "pm2.5,-999,",
    )
    assert list(reading.frame) == ["location", "date", "pollutant", "site", "value"]
    assert reading.frame[["pollutant", "site", "value"]].to_numpy().tolist() == [
        ["O3", "", 75],
        ["O3", "", 75],
        ["NO2", "", 10],
        ["PM2.5", "", -1.5],
    ]
    assert reading.problems == []


def test_parts_per_million_convert_exactly():
    ppb = np.arange(1000.0)
    assert (units.to_canonical(ppb / 1000, "O3", units.PPM) == ppb).all()


def test_a_reading_without_a_unit_is_a_question():
    rows = ["PM2.5,12", "O3,0.075"]
    with pytest.raises(Question, match=r"Line 3.*O3 reading has no unit") as asked:
        read_days("pollutant,value", *rows)
    assert (asked.value.option, list(asked.value.choices)) == ("unit", ["ppb", "ppm", "µg/m³"])
    assert list(read_days("pollutant,value", *rows, unit="ppm").frame["value"]) == [12, 75]


def test_an_answer_fills_only_the_empty_units():
    reading = read_days("pollutant,value,unit", "O3,0.07,ppm", "O3,60,", unit="ppb")
    assert list(reading.frame["value"]) == [70, 60]


def test_impossible_readings_are_left_out():
    reading = read_days(
        "pollutant,value,unit", "O3,75,ppb", "O3,75,ppm", "PM2.5,9,ppb", "CO,1,ppm", "O3,1,mg"
    )
    assert [(each.line, each.column) for each in reading.problems] == [
        (3, "value"),
        (4, "unit"),
        (5, "pollutant"),
        (6, "unit"),
    ]
    assert list(reading.frame.index) == [2]


def test_sites_are_kept_apart_and_one_reading_in_two_units_is_a_repeat():
    content = (
        b"location,date,pollutant,site,value,unit\n"
        b"Boston,2024-01-01,O3,007,75,ppb\n"
        b"Boston,2024-01-01,O3,007,0.075,ppm\n"
        b"Boston,2024-01-01,O3,008,60,ppb\n"
    )
    reading = read(content, READERS)
    assert (list(reading.frame["site"]), reading.problems) == (["007", "008"], [])


def test_weather_is_in_celsius_with_every_column():
    frame = read_days("Temp Max (°F),dew_point_c", "212,", "50,-3", ",").frame
    assert list(frame)[2:] == ["temp_max_c", "temp_mean_c", "humidity_percent", "dew_point_c"]
    assert frame.dropna(axis="columns").to_dict("index")[3]["temp_max_c"] == 10
    assert list(frame.index) == [3]


def test_bad_weather_costs_only_its_cell():
    reading = read_days("temp_max_c,humidity_percent", "85,50", "20,140")
    assert {name: list(lines) for name, lines in reading.blanked.items()} == {
        "temp_max_c": [2],
        "humidity_percent": [3],
    }
    assert [problem.row_kept for problem in reading.problems] == [True, True]


def test_a_temperature_without_a_unit_is_a_question():
    with pytest.raises(Question, match="“TMAX” has no unit"):
        read_days("TMAX", "41")
    assert read_days("TMAX", "41", unit="F").frame["temp_max_c"].item() == 5


def test_weather_needs_a_measurement():
    with pytest.raises(Refusal, match="at least one column such as temp_max_c"):
        read_days("sky", "clear")
