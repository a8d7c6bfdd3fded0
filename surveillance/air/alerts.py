"""Unhealthy is the EPA's word, from the worst monitor. Elevated is high for that city."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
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
from surveillance.air.models import Sensitivity
from surveillance.alerts.models import Episode
from surveillance.alerts.rules import Rule, Watch
from surveillance.sources.models import Place
from surveillance.templatetags.figures import figure, percent, written

UNHEALTHY = [category for category in aqi.CATEGORIES if category.lowest >= aqi.UNHEALTHY]


@dataclass(frozen=True)
class Trigger:
    """What raises one rule's alert: a measurement or, until there is one, a prediction."""

    rule_name: str
    measured: Callable[[pd.DataFrame], pd.Series]  # each day's level, NaN without a reading
    chance: str  # the column with the predicted one
    default_percent: int | None  # None for the model's own cut-off

    def percent(self) -> int | None:
        chosen = Sensitivity.objects.filter(rule_name=self.rule_name).first()
        return chosen.percent if chosen else self.default_percent

    def warned(self, days: pd.DataFrame, percent: float | None) -> pd.Series:
        chance = days[self.chance]
        if self.chance == "probability":  # without a threshold, "elevated" would mean nothing
            chance = chance.where(days.threshold.notna())
        return chance >= percent / 100 if percent else chance.notna() & days.elevated.eq(True)


def all_cells() -> Iterator[Conditions]:
    as_of = measurements.present()
    first = measurements.MONITORS.releases().aggregate(day=Min("first_day", default=as_of))["day"]
    for city in measurements.cities():
        yield from conditions([city], as_of, days=max((as_of - first).days, 0) + 1)[0]


def watch(
    cell: Conditions, levels: pd.Series, explain: Callable[[Conditions, pd.Timestamp], str]
) -> Watch:
    page = reverse("air-city", args=[cell.place.pk])
    return Watch(
        subject=subject(cell),
        title=f"{cell.name} in {cell.place}",
        url=f"{page}?{urlencode({'pollutant': cell.pollutant})}",
        as_of=cell.days.index[-1].date(),
        levels=levels.dropna(),
        explain=partial(explain, cell),
        place=cell.place,
        predicted=levels.index.difference(cell.days["median"].dropna().index),
    )


def subject(cell: Conditions) -> str:
    return f"{cell.place.pk}/{cell.pollutant}"


def unhealthy_levels(days: pd.DataFrame) -> pd.Series:
    bands = np.searchsorted([category.lowest for category in UNHEALTHY], days["aqi"], "right")
    return pd.Series(bands, days.index).where(days["aqi"].notna())


def unhealthy_watches() -> Iterator[Watch]:
    trigger = TRIGGERS[UNHEALTHY_AIR.name]
    percent = trigger.percent() or 0
    under_way = Episode.objects.open().filter(rule_name=trigger.rule_name)
    open_since = dict(under_way.values_list("subject", "started_on"))
    for cell in all_cells():
        days = cell.with_tomorrow
        warned = trigger.warned(days, percent)
        if since := open_since.get(subject(cell)):
            # Forecasts are revised all day: one that wavers around the cut-off is still one alert.
            warned |= trigger.warned(days, percent / 2) & (days.index >= pd.Timestamp(since))
        # A prediction can raise an alert, but only a measurement gives the all-clear.
        levels = unhealthy_levels(days).fillna(warned[warned].astype(float))
        yield watch(cell, levels, explain_unhealthy)


def explain_unhealthy(cell: Conditions, day: pd.Timestamp) -> str:
    row = cell.with_tomorrow.loc[day]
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
    excess = days["median"] - days.threshold
    return (excess > 0).astype(float).where(excess.notna())


def elevated_watches() -> Iterator[Watch]:
    trigger = TRIGGERS[ELEVATED_AIR.name]
    percent = trigger.percent()
    for cell in all_cells():
        days = cell.days.dropna(subset="threshold")
        levels = elevated_levels(days).fillna(trigger.warned(days, percent).astype(float))
        # Thresholds come with predictions, whose replay reaches back only a year.
        since = days.index[0].date() if len(days) else date.min
        yield replace(watch(cell, levels, explain_elevated), since=since)


def explain_elevated(cell: Conditions, day: pd.Timestamp) -> str:
    row = cell.days.loc[day]
    threshold = f"this city’s threshold of {figure(row.threshold)} {cell.unit}"
    if np.isnan(row["median"]):
        return (
            f"The model gives a {percent(row.probability)} chance that {written(day)} is above "
            f"{threshold}. No monitor has reported that day."
        )
    side = "above" if row["median"] > row.threshold else "within"
    return (
        f"Monitors measured {figure(row['median'])} {cell.unit} on {written(day)}, "
        f"{side} {threshold}."
    )


air_rule = partial(
    Rule,
    job="air",
    right=Right.SEE_SIGNALS,
    calm_steps=2,
    silence=timedelta(days=7),
    recent=timedelta(days=3),
    place_kinds=(Place.Kind.CITY,),
    sensitivity_page="air-sensitivity",
)
UNHEALTHY_AIR = air_rule(
    "air-unhealthy",
    "Unhealthy air (AQI over 100)",
    watches=unhealthy_watches,
    level_names=tuple(category.name.capitalize() for category in UNHEALTHY),
)
ELEVATED_AIR = air_rule(
    "air-elevated",
    "Air elevated for its city",
    watches=elevated_watches,
    level_names=("Elevated for this city",),
    urgent=False,
)
TRIGGERS = {
    trigger.rule_name: trigger
    for trigger in (
        Trigger(UNHEALTHY_AIR.name, unhealthy_levels, "probability_unhealthy", 50),
        Trigger(ELEVATED_AIR.name, elevated_levels, "probability", None),
    )
}
