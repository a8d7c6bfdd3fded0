from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from surveillance import charts
from surveillance.flu.outlook import Outlook
from surveillance.flu.reports import WEEK
from surveillance.sources.gazetteer import STATES
from surveillance.sources.models import Place

THRESHOLD_LABELS = {"epidemic": "Epidemic threshold", "high": "High", "very_high": "Very high"}
SPARK_WIDTH, SPARK_HEIGHT = 200, 56


def nowcast_chart(outlook: Outlook) -> dict[str, Any]:
    weeks = outlook.weeks
    reported = weeks.reported.where(weeks.reported > 0)
    top = np.nanmax([0, reported.max(), weeks.upper_95.max()])
    rules = [
        charts.level(value, label)
        for name, label in THRESHOLD_LABELS.items()
        if (value := outlook.thresholds[name]) <= 1.15 * top
    ]
    shapes, labels = [rule for rule, _ in rules], [label for _, label in rules]
    dotted = {"color": charts.ESTIMATE, "width": 2, "dash": "dot"}
    traces = [
        charts.band(weeks.lower_95, weeks.upper_95, "95% interval", 0.13),
        charts.band(weeks.lower_50, weeks.upper_50, "50% interval", 0.25),
        charts.line(weeks.estimate, "Nowcast", "%", mode="lines", line=dotted),
        charts.line(
            reported,
            "Reported",
            "%",
            mode="lines+markers",
            line={"color": charts.INK, "width": 1.5},
            marker={"size": 3.5},
        ),
    ]
    ahead = weeks.loc[outlook.best.index].loc[reported.isna()]
    if len(ahead):
        whiskers = {
            "array": (ahead.upper_95 - ahead.estimate).tolist(),
            "arrayminus": (ahead.estimate - ahead.lower_95).tolist(),
            "color": charts.ESTIMATE,
            "thickness": 1.5,
            "width": 3,
        }
        marker = {"size": 9, "color": "white", "line": {"color": charts.ESTIMATE, "width": 2}}
        style = {"mode": "markers", "marker": marker, "error_y": whiskers}
        traces.append(charts.line(ahead.estimate, "Not yet reported", "%", **style))
        shapes.append(
            charts.shade(ahead.index[0] - WEEK / 2, ahead.index[-1] + WEEK / 2, charts.MUTED)
        )
    span = [str(weeks.index[0]), str(weeks.index[-1] + WEEK * (1 + len(weeks) // 60))]
    return charts.chart(
        traces,
        shapes=shapes,
        annotations=labels,
        xaxis={"range": span},
        yaxis={"ticksuffix": "%", "rangemode": "tozero"},
    )


def heatmap(names: list[str], correlations: np.ndarray) -> dict[str, Any]:
    labels = [charts.inert(name) for name in names]
    least = float(np.nanmin(correlations))
    trace = go.Heatmap(
        z=correlations.tolist(),
        x=labels,
        y=labels,
        zmin=min(least, 0.9),
        zmax=1,
        colorscale=[[0, "#f6f3ea"], [0.5, "#8fb8d8"], [1, "#123f6b"]],
        texttemplate="%{z:.2f}" if len(names) <= 12 else "",
        hovertemplate="%{y} and %{x}: %{z:.2f}<extra></extra>",
        xgap=1,
        ygap=1,
        showscale=len(names) > 12,
        colorbar={"thickness": 10, "outlinewidth": 0},
    )
    axis = {"type": "category", "showgrid": False, "dtick": 1}
    return charts.chart(
        [trace], hovermode="closest", xaxis=axis, yaxis=axis | {"autorange": "reversed"}
    )


@dataclass(frozen=True)
class Sparkline:
    """SVG paths, so that the overview needs no script."""

    reported: str
    estimated: str
    threshold: float | None


def sparkline(outlook: Outlook) -> Sparkline:
    best, epidemic = (
        outlook.best.reindex(outlook.weeks.index).to_numpy(),
        outlook.thresholds.epidemic,
    )
    top = np.nanmax([*best, epidemic, 1e-9]) * 1.08
    x = np.linspace(2, SPARK_WIDTH - 5, len(best))
    y = SPARK_HEIGHT * (1 - best / top)

    def path(shown: np.ndarray) -> str:
        joined = np.r_[False, shown[:-1]]
        points = zip(x[shown], y[shown], joined[shown], strict=True)
        return "".join(f"{'L' if join else 'M'}{a:.1f} {b:.1f}" for a, b, join in points)

    reported = (outlook.weeks.reported > 0).to_numpy()
    estimated = ~np.isnan(best) & ~reported
    return Sparkline(
        path(reported),
        path(estimated | (np.r_[estimated[1:], False] & reported)),
        None if np.isnan(epidemic) else round(SPARK_HEIGHT * (1 - epidemic / top), 1),
    )


def tiles(outlooks: list[Outlook]) -> list[dict[str, Any]]:
    """The US as a grid of states, each with its own outlook or its region's."""
    by_code = {o.place.code: o for o in outlooks if o.place.kind != Place.Kind.AREA}
    grid = [
        {
            "code": code,
            "name": state.name,
            "row": state.tile[0] + 1,
            "column": state.tile[1] + 1,
            "region": state.region.removeprefix("HHS") if state.region in by_code else "",
            "outlook": by_code.get(code) or by_code.get(state.region),
        }
        for code, state in STATES.items()
        if state.tile and state.region
    ]
    return grid if any(tile["outlook"] for tile in grid) else []
