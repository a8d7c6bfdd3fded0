"""Where flu stands in each place, in figures and in words."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

import pandas as pd

from modeling.flu import intensity
from surveillance.flu import reports
from surveillance.flu.models import QUANTILES, Nowcast
from surveillance.sources.models import Place

LEVELS = ("below the epidemic threshold", "low", "medium", "high", "very high")
SHORT_LEVELS = ("Baseline", "Low", "Medium", "High", "Very high")
STALE_AFTER = timedelta(weeks=6)  # the longest report lag that the models are built for
TREND_WEEKS = 2
TREND_CHANGE = 0.10
COLUMNS = [*QUANTILES, "model", "searches_used", "searches_unusual", "drivers"]


@dataclass(frozen=True)
class Outlook:
    group: reports.Group
    place: Place
    weeks: pd.DataFrame  # by Saturday: `reported`, and the nowcast's COLUMNS
    thresholds: pd.Series

    @cached_property
    def best(self) -> pd.Series:
        """Each week's report or, for the weeks since the newest one, its estimate."""
        reported = self.weeks.reported
        since = self.weeks.index > (reported.last_valid_index() or pd.Timestamp.min)
        return reported.mask(since, self.weeks.estimate).dropna()

    @cached_property
    def now(self) -> dict:
        """The newest week's row, with its `week`, best `value` and whether that is `estimated`."""
        if self.best.empty:
            return {}
        week = self.best.index[-1]
        row = self.weeks.loc[week].to_dict()
        estimated = pd.isna(row["reported"])
        return row | {"week": week.date(), "value": self.best.iloc[-1], "estimated": estimated}

    @cached_property
    def last_report(self) -> dict:
        reported = self.weeks.reported.dropna()
        if reported.empty:
            return {}
        return {"week": reported.index[-1].date(), "value": reported.iloc[-1]}

    @property
    def is_stale(self) -> bool:
        """So long since its last report that an estimate is little more than a guess."""
        last = self.last_report.get("week", date.min)
        return self.weeks.index[-1].date() - last > STALE_AFTER

    @cached_property
    def level(self) -> int | None:
        if not self.now or self.is_stale or self.thresholds.isna().any():
            return None
        return int((self.thresholds < self.now["value"]).sum())

    @property
    def url(self) -> str:
        return self.group.url_of(self.place)

    @property
    def level_name(self) -> str:
        return "" if self.level is None else SHORT_LEVELS[self.level]

    @cached_property
    def trend(self) -> str:
        before = self.now and self.best.get(self.best.index[-1] - TREND_WEEKS * reports.WEEK)
        if not before or self.is_stale:
            return ""
        change = self.now["value"] / before - 1
        return (
            "rising" if change > TREND_CHANGE else "falling" if change < -TREND_CHANGE else "steady"
        )

    @property
    def in_words(self) -> str:
        level = "" if self.level is None else LEVELS[self.level]
        return " and ".join(filter(None, [level, self.trend]))


def outlooks(
    group: reports.Group, as_of: date, *, weeks: int, only: Place | None = None
) -> list[Outlook]:
    """The last so many weeks, as known on a day. A group's places share their season."""
    ili = group.known_on(as_of)
    last = group.week_to_estimate(ili, as_of)
    limits = intensity.thresholds(ili[: intensity.last_review(last)])
    saturdays = pd.date_range(end=last, periods=weeks, freq="7D", unit="s")
    shown = [only] if only else group.places
    nowcasts = Nowcast.known_on(
        as_of,
        COLUMNS,
        indicator=group.indicator,
        place__in=shown,
        week_ending__range=(saturdays[0].date(), last.date()),
    )
    index = pd.MultiIndex.from_product([[place.pk for place in shown], saturdays])
    rows = (
        nowcasts.drop(columns="indicator")
        .set_index(["place_id", "week_ending"])
        .reindex(index)
        .set_axis(index.get_level_values(1))
    )
    rows["reported"] = ili.reindex(saturdays)[[place.pk for place in shown]].to_numpy().T.ravel()
    return [
        Outlook(group, place, rows.iloc[at * weeks : (at + 1) * weeks], limits.loc[place.pk])
        for at, place in enumerate(shown)
    ]


def most_pressing(places: list[Outlook]) -> list[Outlook]:
    """The highest level first, then the highest figure. The nation, or places that have
    stopped reporting, only if they are all there is.
    """
    known = [outlook for outlook in places if outlook.now]
    known = [outlook for outlook in known if not outlook.is_stale] or known
    parts = [outlook for outlook in known if outlook.place.kind != Place.Kind.NATION] or known
    return sorted(parts, key=lambda o: (o.level or 0, o.now["value"]), reverse=True)
