"""One place's nowcasts of the past year, beside the reports that followed."""

from dataclasses import dataclass
from typing import Any

from modeling.flu.panel import YEAR
from surveillance.flu.outlook import TREND_CHANGE, TREND_WEEKS, Outlook, trend_of

WEEKS_NEEDED = 1 + YEAR + TREND_WEEKS


@dataclass(frozen=True)
class Hindsight:
    weeks: int  # that have both a nowcast and a report
    replayed: int  # of those, how many nowcasts were not issued at the time
    inside_95: int
    error: float
    rises: int  # weeks whose report was rising
    called: int  # of those, how many the nowcast had as rising
    false_calls: int
    year_ago: dict[str, Any]  # that week's row, with the trend that each figure gave


def hindsight(outlook: Outlook) -> Hindsight | None:
    weeks = outlook.weeks.assign(before=outlook.weeks.reported.shift(TREND_WEEKS))
    past = weeks[-1 - YEAR : -1].dropna(subset=["estimate", "reported"])
    if past.empty:
        return None
    bar = past.before.where(past.before > 0) * (1 + TREND_CHANGE)
    rose, said = past.reported > bar, past.estimate > bar
    year_ago = {}
    if (week := weeks.index[-1 - YEAR]) in past.index:
        row = past.loc[week].to_dict()
        trends = {name: trend_of(row[name], row["before"]) for name in ("estimate", "reported")}
        year_ago = row | {"week": week.date(), "trends": trends}
    return Hindsight(
        weeks=len(past),
        replayed=int(past.replayed.sum()),
        inside_95=int(past.reported.between(past.lower_95, past.upper_95).sum()),
        error=(past.estimate - past.reported).abs().mean(),
        rises=int(rose.sum()),
        called=int((rose & said).sum()),
        false_calls=int((said & ~rose).sum()),
        year_ago=year_ago,
    )
