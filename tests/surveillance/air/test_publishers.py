import json

import pandas as pd
import pytest

from surveillance.air.readers import READERS
from surveillance.sources.metros import metro_city
from surveillance.sources.reading import Options, Question, Refusal, read

NEW = "Units,Percent Complete,AQS Parameter Code,CBSA Name,State,County"
OLD = "UNITS,PERCENT_COMPLETE,AQS_PARAMETER_CODE,CBSA_NAME,STATE,COUNTY"
HOUSTON = '"Houston-The Woodlands-Sugar Land, TX",Texas,Harris'
METEO = "latitude,longitude,elevation,timezone\n52.5,13.4,38.0,Europe/Berlin\n\n"
NOAA = "STATION,NAME,DATE,TAVG,TMAX,TMAX_ATTRIBUTES,TMIN"


def read_lines(*lines, **options):
    return read("\n".join(lines).encode(), READERS, Options(**options))


def rows(reading, *columns):
    return reading.frame.astype({"date": str})[list(columns)].to_numpy().tolist()


def summary(**changes):
    return {
        "state_code": "6",
        "county_code": "37",
        "site_number": "2",
        "poc": 1,
        "parameter_code": "44201",
        "parameter": "Ozone",
        "date_local": "2020-09-06",
        "sample_duration": "8-HR RUN AVG BEGIN HOUR",
        "pollutant_standard": "Ozone 8-hour 2015",
        "units_of_measure": "Parts per million",
        "event_type": "Events Included",
        "validity_indicator": "Y",
        "arithmetic_mean": 0.04,
        "first_max_value": 0.09,
        "state": "California",
        "county": "Inyo",
        "cbsa": None,
        **changes,
    }


def reply(*records, status="Success"):
    return json.dumps({"Header": [{"status": status, "url": "key=secret"}], "Data": records})


@pytest.mark.parametrize("rest", [NEW, OLD])
def test_airdata_ozone_is_in_ppb_by_city_and_site_with_the_month_first(rest):
    reading = read_lines(
        f"Date,Source,Site ID,POC,Daily Max 8-hour Ozone Concentration,{rest}",
        f"03/01/2022,AQS,482010024,1,0.071,ppm,50,44201,{HOUSTON}",
        f"03/02/2022,AQS,482010024,1,0.030,ppm,50,44201,{HOUSTON}",
        "03/01/2022,AQS,10030010,1,0.04,ppm,100,44201,,Alabama,Clay",
    )
    assert rows(reading, "location", "date", "pollutant", "site", "value") == [
        ["Houston", "2022-03-01", "O3", "482010024", 71],
        ["Clay County, AL", "2022-03-01", "O3", "010030010", 40],
    ]
    assert "Skipped readings of days with too few hours: 1." in reading.notes


def test_a_sites_instruments_are_averaged_and_the_better_sources_preferred():
    readings = [
        ("01/01/2023,AQS", 1, 10, 88101),
        ("01/01/2023,AirNow", 1, 70, 88101),
        ("01/01/2023,AQS", 2, 14, 88101),
        ("01/01/2023,AQS", 3, 90, 88502),
        ("01/02/2023,AQS", 3, 7, 88502),
    ]
    reading = read_lines(
        f"Date,Source,Site ID,POC,Daily Mean PM2.5 Concentration,{NEW}",
        *(
            f"{start},482010024,{poc},{value},ug/m3 LC,100,{code},{HOUSTON}"
            for start, poc, value, code in readings
        ),
    )
    assert rows(reading, "date", "value") == [["2023-01-01", 12], ["2023-01-02", 7]]


def test_aqs_gives_each_pollutant_its_own_daily_measure_with_smoke_included():
    particles = {"parameter_code": "88101", "units_of_measure": "Micrograms/cubic meter (LC)"}
    gas = {"parameter_code": "42602", "units_of_measure": "Parts per billion"}
    records = [
        summary(),
        summary(pollutant_standard="Ozone 8-Hour 2008", first_max_value=0.095),
        summary(sample_duration="1 HOUR", first_max_value=0.12),
        summary(event_type="Concurred Events Excluded", first_max_value=0.05),
        summary(date_local="2020-09-07", validity_indicator="N"),
        summary(**particles, sample_duration="24-HR BLK AVG", arithmetic_mean=150),
        summary(**particles, sample_duration="1 HOUR", arithmetic_mean=151),
        summary(**gas, sample_duration="1 HOUR", first_max_value=33),
    ]
    as_file = pd.DataFrame(records).rename(
        columns={"first_max_value": "1st Max Value", "site_number": "Site Num"}
    )
    for content in (reply(*records), as_file.to_csv(index=False)):
        assert rows(read_lines(content), "site", "pollutant", "value") == [
            ["060370002", "O3", 90],
            ["060370002", "PM2.5", 150],
            ["060370002", "NO2", 33],
        ]


def test_another_pollutant_and_an_empty_reply_are_refused_as_what_they_are():
    with pytest.raises(Refusal, match="“Carbon monoxide”, which is not supported"):
        read_lines(reply(summary(parameter_code="42101", parameter="Carbon monoxide")))
    with pytest.raises(Refusal, match="No data matched") as refused:
        read_lines(reply(status="No data matched your selection"))
    assert "secret" not in str(refused.value)


@pytest.mark.parametrize(
    ("label", "city"),
    [
        ("New York-Newark-Jersey City, NY-NJ-PA", "New York"),
        ("Washington-Arlington-Alexandria, DC-VA-MD-WV", "Washington"),
        ("Washington DC (Hagerstown MD)", "Washington"),
        ("Washington, NC", "Washington, NC"),
        ("Boston MA-Manchester NH", "Boston"),
        ("Dallas-Ft. Worth TX", "Dallas"),
        ("Portland-South Portland, ME", "Portland, ME"),
        ("Winston-Salem, NC", "Winston-Salem, NC"),
        ("Louisville/Jefferson County, KY-IN", "Louisville"),
        ("New York", None),
    ],
)
def test_a_metropolitan_area_is_its_first_city_and_never_a_namesake(label, city):
    assert metro_city(label) == city


def test_noaa_is_asked_for_its_unit_and_then_its_place():
    lines = [NOAA, 'A,PARK,2018-07-01,,95,",,W",77', 'A,PARK,2018-07-02,68,86,",I,W",59']
    for unit in (None, "C"):
        with pytest.raises(Question) as asked:
            read_lines(*lines, unit=unit)
        assert list(asked.value.choices) == ["F", "tenths"]
    with pytest.raises(Question, match="only “PARK”") as asked:
        read_lines(*lines, unit="F")
    assert (asked.value.option, asked.value.choices) == ("place", {})
    reading = read_lines(*lines, unit="F", place="New York")
    assert rows(reading, "location", "temp_mean_c") == [["New York", 30], ["New York", 20]]
    assert reading.frame.temp_max_c.dropna().tolist() == [35]
    assert reading.problems[0].cause == "failed NOAA's quality check"


def test_several_stations_give_their_median():
    lines = [f"S{tenths},,2018-07-01,,{tenths},," for tenths in (300, 310, 390)]
    assert rows(read_lines(NOAA, *lines, unit="tenths", place="Reno"), "temp_max_c") == [[31]]


def test_open_meteo_days_take_their_unit_from_the_heading():
    reading = read_lines(
        METEO + "time,temperature_2m_max (°F),dew_point_2m_mean (°C),rain_sum (inch)",
        "2024-01-01,50,-3,0",
        "2024-01-02,NaN,NaN,0",
        place="Berlin",
    )
    assert rows(reading, "location", "temp_max_c", "dew_point_c") == [["Berlin", 10, -3]]


def test_open_meteo_hours_become_whole_days():
    hours = pd.date_range("2024-01-01", periods=30, freq="h").strftime("%Y-%m-%dT%H:%M")
    document = {
        "hourly_units": {"temperature_2m": "°C", "relative_humidity_2m": "%"},
        "hourly": {
            "time": list(hours),
            "temperature_2m": list(range(30)),
            "relative_humidity_2m": [None] + [60] * 29,
        },
    }
    reading = read_lines(json.dumps(document), place="Berlin")
    assert rows(reading, "date", "temp_max_c", "temp_mean_c", "humidity_percent") == [
        ["2024-01-01", 23, 11.5, 60]
    ]


def test_open_meteo_tables_and_places_are_never_mixed():
    hours = [f"2024-01-01T{hour:02}:00,4" for hour in range(24)]
    two_tables = [METEO + "time,temperature_2m (°C)", *hours, "", "time,rain_sum", "2024-01-01,55"]
    assert rows(read_lines(*two_tables, place="Berlin"), "temp_max_c") == [[4]]
    with pytest.raises(Refusal, match="several places"):
        read_lines("location_id,time,temperature_2m_max (°C)", "0,2024-01-01,4", place="Berlin")
