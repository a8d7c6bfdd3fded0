from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from modeling.air import aqi
from surveillance import charts
from surveillance.air.conditions import Conditions
from surveillance.alerts.models import Episode

HALF_A_DAY = timedelta(hours=12)


def eve(day: date | None) -> pd.Timestamp | None:
    """A day's point is drawn at its midnight, so its shading starts half a day sooner."""
    return day and pd.Timestamp(day) - HALF_A_DAY


def timeline(cell: Conditions, episodes: Iterable[Episode]) -> dict[str, Any]:
    """Concentrations above, and the predicted chance of an elevated day below."""
    days, unit = cell.with_tomorrow, f" {cell.unit}"
    ink = {"mode": "lines+markers", "marker": {"size": 3.5}}
    traces = [
        charts.band(days.lower_80, days.upper_80, "80% interval", 0.15),
        charts.line(
            days.estimate,
            "Estimated",
            unit,
            mode="lines",
            line={"color": charts.ESTIMATE, "width": 1.5, "dash": "dot"},
        ),
        charts.line(
            days["median"], "Measured", unit, line={"color": charts.INK, "width": 1.5}, **ink
        ),
    ]
    if not days.estimate.notna().any():
        del traces[:2]
    if (days.worst > days["median"]).any():
        marker = {"size": 4, "color": charts.MUTED, "symbol": "triangle-up"}
        traces.append(charts.line(days.worst, "Worst monitor", unit, mode="markers", marker=marker))
    traces.append(
        go.Bar(
            x=charts.days(days.index),
            y=days.probability.where(days.threshold.notna()).tolist(),
            name="Chance of elevated",
            yaxis="y2",
            marker={"color": charts.translucent(charts.ESTIMATE, 0.7)},
            hovertemplate="%{y:.0%}",
        )
    )
    rules = [
        charts.level(value, "Elevated for this city") for value in days.threshold.dropna()[-1:]
    ]
    if (
        unhealthy := aqi.lowest_concentration(cell.pollutant, aqi.UNHEALTHY)
    ) < 1.2 * days.worst.max():
        rules.append(charts.level(unhealthy, "Unhealthy: AQI over 100"))
    first, last = days.index[0] - HALF_A_DAY, days.index[-1] + HALF_A_DAY
    shaded = [charts.shade(eve(e.started_on), eve(e.ended_on) or last) for e in episodes]
    if cell.tomorrow:
        shaded.append(charts.shade(last - 2 * HALF_A_DAY, last, charts.MUTED))
    chance = {"domain": [0, 0.16], "range": [0, 1], "tickvals": [0, 1], "tickformat": ".0%"}
    return charts.chart(
        traces,
        shapes=[rule for rule, _ in rules] + shaded,
        annotations=[label for _, label in rules],
        xaxis={"range": [str(first), str(last)], "anchor": "y2", "tickformat": "%-d %b"},
        yaxis={"domain": [0.23, 1], "rangemode": "tozero", "title": {"text": cell.unit}},
        yaxis2=charts.AXIS | chance | {"title": {"text": "Chance"}, "fixedrange": True},
        hoversubplots="axis",
    )
