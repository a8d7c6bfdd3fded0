"""The look that all charts share. Measurements are ink; estimates are blue, and dotted."""

import json
from html import escape
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.io.json import to_json_plotly

INK = "#1d2228"
PAPER = "#fbfaf6"
MUTED = "#5d6670"
GRID = "#e6e2d8"
ESTIMATE = "#1b64a8"
WARNING = "#a8480c"
AXIS = {"gridcolor": GRID, "zeroline": False, "automargin": True}
# Okabe and Ito's colours, which stay apart under every kind of colour blindness.
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK)


def translucent(colour: str, opacity: float) -> str:
    return f"rgba({', '.join(str(part) for part in bytes.fromhex(colour[1:]))}, {opacity})"


def inert(text: str) -> str:
    """Plotly reads tags in its labels."""
    return escape(text, quote=False)


def days(dates: pd.Index) -> list[str]:
    return pd.DatetimeIndex(dates).strftime("%Y-%m-%d").tolist()


def line(values: pd.Series, name: str, unit: str, **style: Any) -> go.Scatter:
    """Missing values break it."""
    hover = {"hovertemplate": f"%{{y:.3~r}}{unit}"}
    return go.Scatter(x=days(values.index), y=values.tolist(), name=name, **hover | style)


def band(lower: pd.Series, upper: pd.Series, name: str, opacity: float) -> go.Scatter:
    """An interval, as one closed shape for each stretch without a gap."""
    x: list[str | None] = []
    y: list[float | None] = []
    for _, low in lower.dropna().groupby(lower.isna().cumsum()):
        x += [*days(low.index), *days(low.index[::-1]), None]
        y += [*low, *upper[low.index[::-1]], None]
    fill = translucent(ESTIMATE, opacity)
    style = {"fill": "toself", "fillcolor": fill, "mode": "none", "hoverinfo": "skip"}
    return go.Scatter(x=x, y=y, name=name, **style)


def level(value: float, label: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """A horizontal rule, and its label."""
    rule = {"color": WARNING, "width": 1, "dash": "dash"}
    across = {"xref": "paper", "x0": 0, "x1": 1, "y0": value, "y1": value}
    at = {"xref": "paper", "x": 0, "y": value, "xanchor": "left", "yanchor": "bottom"}
    return (
        {"type": "line", "layer": "below", "line": rule, **across},
        {
            "text": label,
            "showarrow": False,
            "bgcolor": translucent(PAPER, 0.8),
            "font": {"color": WARNING, "size": 11},
            **at,
        },
    )


def shade(start: object, end: object, colour: str = WARNING) -> dict[str, Any]:
    across = {"x0": str(start), "x1": str(end), "yref": "paper", "y0": 0, "y1": 1}
    fill = {"fillcolor": translucent(colour, 0.12), "line": {"width": 0}}
    return {"type": "rect", "layer": "below", **across, **fill}


def chart(traces: list[Any], **layout: Any) -> dict[str, Any]:
    """What `charts.js` draws. NaN becomes null."""
    shared = {
        "font": {"family": "system-ui, sans-serif", "size": 12, "color": MUTED},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": MUTED, "activecolor": INK},
        "hovermode": "x unified",
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
    }
    layout["xaxis"] = (
        AXIS | {"showgrid": False, "hoverformat": "%-d %b %Y"} | layout.get("xaxis", {})
    )
    layout["yaxis"] = AXIS | layout.get("yaxis", {})
    figure = {"data": [trace.to_plotly_json() for trace in traces], "layout": shared | layout}
    return json.loads(to_json_plotly(figure))
