"""Where flu stands in each place, in figures and in words."""

import math
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

import numpy as np
import pandas as pd

from modeling import frames
from modeling.flu import distribution, intensity
from surveillance.flu import reports
from surveillance.flu.models import QUANTILES, Nowcast
from surveillance.sources.models import Place

LEVELS = (
    "below the epidemic threshold",
    "above the epidemic threshold",
    "medium",
    "high",
    "very high",
)
SHORT_LEVELS = ("Baseline", "Low", "Medium", "High", "Very high")
STALE_AFTER = timedelta(weeks=6)  # the longest report lag that the models are built for
TREND_WEEKS = 2
TREND_CHANGE = 0.10
COLUMNS = [*QUANTILES, "model", "searches_used"]
DETAILS = ["searches_unusual", "drivers"]  # read only for one place's own page


def trend_of(value: float, before: float) -> str:
    if not before > 0:  # also when it is missing
        return ""
    if value > before * (1 + TREND_CHANGE):
        return "rising"
    return "falling" if value < before * (1 - TREND_CHANGE) else "steady"


@dataclass(frozen=True)
class Outlook:
    """A page shows dozens, so this works on arrays: pandas is slow in small steps."""

    group: reports.Group
    place: Place
    saturdays: pd.DatetimeIndex
    # By Saturday: `reported`, the nowcast's COLUMNS, and `best`, which is the report or, for the
    # weeks since the newest one, the estimate.
    columns: dict[str, np.ndarray]
    thresholds: dict[str, float]

    @cached_property
    def weeks(self) -> pd.DataFrame:
        return pd.DataFrame(self.columns, self.saturdays)

    def last(self, weeks: int) -> "Outlook":
        columns = {name: values[-weeks:] for name, values in self.columns.items()}
        return replace(self, saturdays=self.saturdays[-weeks:], columns=columns)

    def newest(self, column: str) -> dict:
        """The last row in which a column has a `value`, with its `week` and `position`."""
        if not len(filled := np.flatnonzero(~np.isnan(self.columns[column]))):
            return {}
        at = int(filled[-1])
        row = {name: values.item(at) for name, values in self.columns.items()}
        return row | {"position": at, "week": self.saturdays[at].date(), "value": row[column]}

    @cached_property
    def now(self) -> dict:
        """The newest week with a figure, and whether that is `estimated`."""
        row = self.newest("best")
        return row and row | {"estimated": bool(np.isnan(row["reported"]))}

    @cached_property
    def last_report(self) -> dict:
        return self.newest("reported")

    @cached_property
    def is_stale(self) -> bool:
        """So long since its last report that an estimate is little more than a guess."""
        return self.saturdays[-1].date() - self.last_report.get("week", date.min) > STALE_AFTER

    @cached_property
    def level(self) -> int | None:
        if not self.now or self.is_stale or np.isnan(self.thresholds["epidemic"]):
            return None
        return sum(limit < self.now["value"] for limit in self.thresholds.values())

    @cached_property
    def url(self) -> str:
        return self.group.url_of(self.place)

    @property
    def level_name(self) -> str:
        return "" if self.level is None else SHORT_LEVELS[self.level]

    def earlier(self, column: str) -> float:
        """Its value in the week that the trend is measured from."""
        at = self.now.get("position", 0) - TREND_WEEKS
        return self.columns[column].item(at) if at >= 0 and not self.is_stale else np.nan

    @cached_property
    def trend(self) -> str:
        before = self.earlier("best")
        if not self.now or (self.now["estimated"] and math.isclose(self.now["value"], before)):
            return ""  # a report that is only carried forward says nothing of the trend
        return trend_of(self.now["value"], before)

    @cached_property
    def chances(self) -> dict[str, float]:
        """That the report will be `rising` or `falling`, from an earlier report, `before`."""
        if not ((before := self.earlier("reported")) > 0 and self.now["estimated"] and self.trend):
            return {}
        return {
            "before": before,
            "rising": distribution.chance_above(self.now, before * (1 + TREND_CHANGE)),
            "falling": 1 - distribution.chance_above(self.now, before * (1 - TREND_CHANGE)),
        }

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
    limits = intensity.thresholds(ili[: intensity.last_review(last)]).to_dict("index")
    saturdays = pd.date_range(end=last, periods=weeks, freq="7D", unit="s")
    shown = [only] if only else group.places
    ids = [place.pk for place in shown]
    nowcasts = Nowcast.known_on(
        as_of,
        COLUMNS + DETAILS if only else COLUMNS,
        indicator=group.indicator,
        place__in=shown,
        week_ending__range=(saturdays[0].date(), last.date()),
    )
    grids = frames.grids(
        nowcasts.drop(columns="indicator"), {"place_id": ids, "week_ending": saturdays}
    )
    reported = ili.reindex(index=saturdays, columns=ids)
    best = reported.mask(reported.bfill().isna(), grids["estimate"].T)
    grids |= {"reported": reported.to_numpy().T, "best": best.to_numpy().T}
    return [
        Outlook(
            group, place, saturdays, {n: grid[at] for n, grid in grids.items()}, limits[place.pk]
        )
        for at, place in enumerate(shown)
    ]
