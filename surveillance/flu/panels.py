"""Flu's share of the Today page and of the weekly bulletin."""

from typing import Any

from surveillance.flu import reports
from surveillance.flu.outlook import outlooks
from surveillance.flu.small_charts import SPARK_WEEKS, sparkline
from surveillance.flu.summary import summarise


def most_pressing(count: int) -> dict[str, Any]:
    """So many places of the first group. Empty if nothing is loaded."""
    if not (group := next(iter(reports.groups().values()), None)):
        return {}
    as_of = reports.present()
    summary = summarise(outlooks(group, as_of, weeks=SPARK_WEEKS))
    shown = [(each, sparkline(each)) for each in summary.pressing[:count]] if summary else []
    return {"as_of": as_of, "group": group, "summary": summary, "shown": shown}
