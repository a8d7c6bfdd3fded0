"""Unhealthy is the EPA's word, from the worst monitor. Elevated is high for that city."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import partial
from urllib.parse import urlencode

import numpy as np
import pandas as pd
from django.db.models import Min
from django.urls import reverse

from modeling.air import aqi
from surveillance.accounts.roles import Right
from surveillance.air import measurements
from surveillance.air.conditions import Conditions, conditions
from surveillance.alerts.rules import Rule, Watch
from surveillance.templatetags.figures import figure, percent

UNHEALTHY = [category for category in aqi.CATEGORIES if category.lowest >= aqi.UNHEALTHY]
LIKELY = 0.5


def watches(
    levels: Callable[[pd.DataFrame], pd.Series],
    explain: Callable[[Conditions, pd.Timestamp], str],
    forgets: bool = False,
) -> Iterator[Watch]:
    """A rule that `forgets` rests on predictions, whose replay reaches back only a year."""
    as_of = measurements.present()
    first = measurements.MONITORS.releases().aggregate(day=Min("first_day", default=as_of))["day"]
    for city in measurements.cities():
        for cell in conditions([city], as_of, days=max((as_of - first).days, 0) + 1)[0]:
            page = reverse("air-city", args=[city.pk])
            judged = levels(cell.days).dropna()
            yield Watch(
                subject=subject(cell),
                title=f"{cell.name} in {city}",
                url=f"{page}?{urlencode({'pollutant': cell.pollutant})}",
                as_of=as_of,
                levels=judged,
                explain=partial(explain, cell),
                place=city,
                since=judged.index[0].date() if len(judged) and forgets else date.min,
            )


def subject(cell: Conditions) -> str:
    return f"{cell.place.pk}/{cell.pollutant}"


def unhealthy_levels(days: pd.DataFrame) -> pd.Series:
    bands = np.searchsorted([category.lowest for category in UNHEALTHY], days["aqi"], "right")
    # A prediction can raise an alert, but only a measurement gives the all-clear.
    likely = pd.Series(1, days.index).where(days.probability_unhealthy >= LIKELY)
    return pd.Series(bands, days.index).where(days["aqi"].notna(), likely)


def explain_unhealthy(cell: Conditions, day: pd.Timestamp) -> str:
    row = cell.days.loc[day]
    if np.isnan(row["aqi"]):
        return (
            f"The model gives a {percent(row.probability_unhealthy)} chance of an AQI over 100 on "
            f"{written(day)}. No monitor has reported that day yet."
        )
    return (
        f"The worst monitor measured {figure(row.worst)} {cell.unit} on {written(day)}: "
        f"AQI {row['aqi']:.0f}, {aqi.category(row['aqi']).name.lower()}."
    )


def elevated_levels(days: pd.DataFrame) -> pd.Series:
    measured = (days["median"] > days.threshold).astype(float)
    return measured.where(days["median"].notna(), days.elevated.astype(float)).where(
        days.threshold.notna()
    )


def explain_elevated(cell: Conditions, day: pd.Timestamp) -> str:
    row = cell.days.loc[day]
    threshold = f"this city's threshold of {figure(row.threshold)} {cell.unit}"
    if np.isnan(row["median"]):
        return (
            f"The model gives a {percent(row.probability)} chance that {written(day)} is above "
            f"{threshold}. No monitor has reported that day."
        )
    side = "above" if row["median"] > row.threshold else "within"
    return f"Monitors measured {figure(row['median'])} on {written(day)}, {side} {threshold}."


def written(day: pd.Timestamp) -> str:
    return f"{day.day} {day:%b %Y}"


air_rule = partial(
    Rule,
    job="air",
    right=Right.SEE_SIGNALS,
    calm_steps=2,
    silence=timedelta(days=7),
    recent=timedelta(days=3),
)
UNHEALTHY_AIR = air_rule(
    "air-unhealthy",
    "Unhealthy air (AQI over 100)",
    watches=partial(watches, unhealthy_levels, explain_unhealthy),
    level_names=tuple(category.name.capitalize() for category in UNHEALTHY),
)
ELEVATED_AIR = air_rule(
    "air-elevated",
    "Air elevated for its city",
    watches=partial(watches, elevated_levels, explain_elevated, forgets=True),
    level_names=("Elevated for this city",),
    urgent=False,
)
