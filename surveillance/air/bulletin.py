from typing import Any

from modeling.air import aqi
from modeling.estimates import Provenance
from surveillance.accounts.models import User
from surveillance.accounts.roles import Right
from surveillance.air import measurements
from surveillance.air.conditions import RECENT_DAYS, Conditions, conditions, of_concern
from surveillance.today.panels import Panel, chapters

MOST_CITIES = 12


def week_of(city: list[Conditions]) -> dict[str, Any]:
    """Its worst reading, its unhealthy days, and the pollutant likeliest to be elevated now."""
    days: list[dict[str, Any]] = [
        cell.row(day) | {"pollutant": cell.name} for cell in city for day in range(len(cell.dates))
    ]
    measured = [day for day in days if day["category"] and day["date"] < days[-1]["date"]]
    return {
        "place": city[0].place,
        "worst": max(measured, key=lambda day: day["aqi"], default={}),
        "measured_days": len({day["date"] for day in measured}),
        "unhealthy_days": len({day["date"] for day in measured if day["aqi"] >= aqi.UNHEALTHY}),
        "likeliest": next(iter(of_concern([city])["predicted"]), None),
    }


def air_this_week(user: User) -> dict[str, Any] | None:
    if not (cities := measurements.cities()):
        return None
    as_of = measurements.present()
    weeks = [week_of(city) for city in conditions(cities, as_of, days=RECENT_DAYS + 1)]
    weeks.sort(key=lambda week: -week["worst"].get("aqi", -1))
    return {
        "as_of": as_of,
        "provenance": Provenance.of("air"),
        "cities": len(cities),
        "measured": sum(bool(week["measured_days"]) for week in weeks),
        "unhealthy": sum(bool(week["unhealthy_days"]) for week in weeks),
        "shown": weeks[:MOST_CITIES],
    }


chapters.register(Panel("bulletin/air.html", Right.SEE_SIGNALS, air_this_week, order=30))
