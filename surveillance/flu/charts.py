from typing import Any

import numpy as np
import plotly.graph_objects as go

from surveillance import charts
from surveillance.flu.outlook import Outlook
from surveillance.flu.reports import WEEK

THRESHOLD_LABELS = {
    "epidemic": "Epidemic threshold",
    "medium": "Medium",
    "high": "High",
    "very_high": "Very high",
}
SEASON_MONTH, PAST_SEASONS, WEEKS_A_YEAR = 9, 10, 365.25 / 7
OPEN_CIRCLE = {"size": 9, "color": "white", "line": {"color": charts.ESTIMATE, "width": 2}}


def threshold_lines(outlook: Outlook, top: float) -> tuple[list, list]:
    """Those within reach of the chart, and their labels, but none on top of another."""
    rules, below = [], -np.inf
    for name, label in THRESHOLD_LABELS.items():
        if below + 0.05 * top < (value := outlook.thresholds[name]) <= 1.15 * top:
            rules.append(charts.level(value, label))
            below = value
    return [rule for rule, _ in rules], [label for _, label in rules]


def nowcast_chart(outlook: Outlook) -> dict[str, Any]:
    weeks, unit = outlook.weeks, outlook.group.unit
    reported = weeks.reported
    shapes, labels = threshold_lines(outlook, np.nanmax([0, reported.max(), weeks.upper_95.max()]))
    dotted = {"color": charts.ESTIMATE, "width": 2, "dash": "dot"}
    traces = [
        charts.band(weeks.lower_95, weeks.upper_95, "95% interval", 0.13),
        charts.band(weeks.lower_50, weeks.upper_50, "50% interval", 0.25),
        charts.line(weeks.estimate, "Nowcast", unit, mode="lines", line=dotted),
        charts.line(
            reported,
            "Reported",
            unit,
            mode="lines+markers",
            line={"color": charts.INK, "width": 1.5},
            marker={"size": 3.5},
        ),
    ]
    if weeks.estimate.isna().all():
        traces = traces[-1:]
    ahead = weeks[weeks.best.notna() & reported.isna()]
    if len(ahead):
        whiskers = {
            "array": (ahead.upper_95 - ahead.estimate).tolist(),
            "arrayminus": (ahead.estimate - ahead.lower_95).tolist(),
            "color": charts.ESTIMATE,
            "thickness": 1.5,
            "width": 3,
        }
        style = {"mode": "markers", "marker": OPEN_CIRCLE, "error_y": whiskers}
        traces.append(charts.line(ahead.estimate, "Not yet reported", unit, **style))
        shapes.append(
            charts.shade(ahead.index[0] - WEEK / 2, ahead.index[-1] + WEEK / 2, charts.MUTED)
        )
    span = [str(weeks.index[0]), str(weeks.index[-1] + WEEK * (1 + len(weeks) // 60))]
    return charts.chart(
        traces,
        shapes=shapes,
        annotations=labels,
        xaxis={"range": span},
        yaxis={"ticksuffix": unit, "rangemode": "tozero"},
    )


def seasons_chart(outlook: Outlook) -> dict[str, Any]:
    """Each past season, moved forward by whole years to lie under this one."""
    weeks, unit = outlook.weeks, outlook.group.unit
    reported = weeks.reported
    season = weeks.index.year - (weeks.index.month < SEASON_MONTH)
    traces = []
    for year, values in reported.groupby(season):
        back = int(season[-1] - year)
        if values.notna().any() and back < PAST_SEASONS:
            moved = values.set_axis(values.index + WEEK * round(back * WEEKS_A_YEAR))
            colour = charts.translucent(charts.MUTED, 0.3) if back > 1 else charts.WARNING
            line = {"color": colour, "width": 1.2} if back else {"color": charts.INK, "width": 2.5}
            name = f"{year}–{(year + 1) % 100:02}"
            traces.append(
                charts.line(moved, name, unit, mode="lines", line=line, showlegend=back < 2)
            )
    ahead = weeks.best[reported.isna()].dropna()
    traces.append(charts.line(ahead, "Nowcast", unit, mode="markers", marker=OPEN_CIRCLE))
    shapes, labels = threshold_lines(outlook, reported.max())
    return charts.chart(
        traces,
        shapes=shapes,
        annotations=labels,
        xaxis={"tickformat": "%b", "hoverformat": "%-d %b"},
        yaxis={"ticksuffix": unit, "rangemode": "tozero"},
    )


def heatmap(rows: list[str], columns: list[str], correlations: np.ndarray) -> dict[str, Any]:
    few, least = len(columns) <= 12, float(np.nanmin([0.9, *correlations.ravel()]))
    colours = ["#f6f3ea", "#d3e2ee", "#a9c9e2", "#123f6b"]
    if least < 0:  # then the palest colour has to mean "unrelated"
        least, colours = -1, ["#7c3406", "#e8b88f", "#f2dac2", *colours]
    trace = go.Heatmap(
        z=correlations.tolist(),
        x=[charts.inert(name) for name in columns],
        y=[charts.inert(name) for name in rows],
        zmin=least,
        zmax=1,
        colorscale=colours,
        texttemplate="%{z:.2f}" if few else "",
        hovertemplate="%{y} and %{x}: %{z:.2f}<extra></extra>",
        xgap=1,
        ygap=1,
        showscale=not few,
        colorbar={"thickness": 10, "outlinewidth": 0},
    )
    axis = {"type": "category", "showgrid": False, "dtick": 1}
    return charts.chart(
        [trace], hovermode="closest", xaxis=axis, yaxis=axis | {"autorange": "reversed"}
    )
