import numpy as np
import pandas as pd
import pytest

from surveillance.air import measurements
from surveillance.air.conditions import conditions
from surveillance.alerts.models import Episode


def readings(values, site="", city="Reno", end="2020-07-10"):
    days = pd.date_range(end=end, periods=len(values))
    rows = {"location": city, "date": days, "pollutant": "O3", "site": site, "value": values}
    return pd.DataFrame(rows).assign(unit="ppb")


def ozone():
    return conditions(measurements.cities(), measurements.present(), days=8)[0][0]


def test_the_aqi_is_the_worst_monitors_and_the_level_their_median(load, work):
    load(
        pd.concat(
            readings([value, 30], site) for site, value in zip("abc", (40, 45, 75), strict=True)
        )
    )
    work()
    reading = ozone().reading
    assert (reading["median"], reading["worst"], reading["aqi"]) == (45, 75, 115)
    assert "AQI 115" in Episode.objects.get().reason
    assert not Episode.objects.get().predicted


def test_a_short_history_shows_readings_and_no_prediction(load, work, browse):
    load(readings([40, 41, 42]))
    work()
    assert ozone().prediction == {}
    page = browse("epidemiologist").get("/air/").text
    assert "No prediction" in page
    assert "could not be brought up to date" not in page


def test_the_baseline_expects_an_elevated_day_after_one(load, work):
    usual = np.random.default_rng(0).normal(35, 5, 300).round()
    load(readings([*usual, 60, 20]))  # as of its last day, the last reading isn't in yet
    work()
    assert (ozone().prediction["elevated"], ozone().prediction["model"]) == (True, "yesterday")
    assert Episode.objects.open().get().rule_name == "air-elevated"


def test_a_city_with_weather_alone_is_listed(load, work, browse):
    load(readings([40, 41]))
    load("location,date,temp_max_c\nElko,2020-07-10,31")
    work()
    client = browse("admin")
    assert "Elko" in client.get("/air/").text
    assert (
        "no readings of ozone for Elko" in client.get(f"/air/{measurements.cities()[0].pk}/").text
    )


def test_a_late_feed_is_said_on_its_first_day(load, work, browse):
    load(readings(np.random.default_rng(0).normal(35, 5, 300).round()))
    load("location,date,temp_max_c\nReno,2020-07-11,31")
    work()
    client, page = browse("admin"), f"/air/{measurements.cities()[0].pk}/?pollutant=O3"
    assert not ozone().is_behind
    assert "needs no monitor" not in client.get(page).text
    load("location,date,temp_max_c\nReno,2020-07-12,31")
    work()
    assert ozone().is_behind
    assert all("needs no monitor" in client.get(url).text for url in (page, "/air/", "/"))


def test_a_city_that_joined_late_has_a_threshold_from_its_hundredth_day(load, work, browse):
    usual = np.random.default_rng(0).normal(35, 5, 1000).round()
    load(pd.concat([readings(usual), readings(usual[:150], city="Elko")]))
    load(readings(usual[:50], city="Ely"))
    work()
    cities = conditions(measurements.cities(), measurements.present(), days=8)
    elko, ely, _ = (pollutants[0] for pollutants in cities)
    known = pd.Series(usual[:149])  # the last day's reading isn't in yet
    assert elko.prediction["threshold"] == pytest.approx(known.mean() + known.std())
    assert not ely.prediction
    page = browse("admin").get(f"/air/{ely.place.pk}/?pollutant=O3").text
    assert "trained on 100 days of its readings" in page
