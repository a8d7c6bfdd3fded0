"""Draws each kind of `modeling.findings.Plot`."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from modeling.findings import Plot
from surveillance import charts

Chart = dict[str, Any]
MARKERS = ("circle", "square", "diamond", "triangle-up", "x")
MOST_UPRIGHT_BARS = 12  # beyond that, only lying bars leave room for their labels
ROW_PIXELS, FRAME_PIXELS = 22, 110


def draw(rows: pd.DataFrame, plot: Plot) -> Chart:
    return {"lines": lines, "bars": bars, "heatmap": heatmap, "linked": linked}[plot.kind](
        rows, plot
    )


def lines(rows: pd.DataFrame, plot: Plot) -> Chart:
    traces = [
        go.Scatter(
            x=labels(part[plot.x]),
            y=part[plot.y].tolist(),
            name=name,
            mode="lines+markers",
            marker=marker | {"size": 7},
            hovertemplate="%{y:.3~r}",
        )
        for name, part, marker in each_series(rows, plot)
    ]
    return charts.chart(traces, showlegend=True, xaxis=categories(plot), yaxis=amounts(plot))


def bars(rows: pd.DataFrame, plot: Plot) -> Chart:
    count = rows[plot.x].nunique()
    lying = count > MOST_UPRIGHT_BARS
    along, across = ("y", "x") if lying else ("x", "y")
    traces = [
        go.Bar(
            **{along: labels(part[plot.x]), across: part[plot.y].tolist()},
            name=name,
            orientation="h" if lying else "v",
            marker={"color": marker["color"]},
            hovertemplate=f"%{{{across}:.3~r}}",
        )
        for name, part, marker in each_series(rows, plot)
    ]
    axis = categories(plot) | {"categoryarray": labels(rows[plot.x].drop_duplicates())}
    # Where `series` only colours the bars, none has a neighbour to make room for.
    layout = {"showlegend": True, "barmode": "overlay" if count == len(rows) else "group"}
    if not lying:
        return charts.chart(traces, xaxis=axis, yaxis=amounts(plot), **layout)
    return charts.chart(
        traces,
        xaxis=amounts(plot) | {"showgrid": True},
        yaxis=axis | {"autorange": "reversed", "title": None, "dtick": 1, "showgrid": False},
        hovermode="y unified",
        height=FRAME_PIXELS + ROW_PIXELS * count,
        **layout,
    )


def heatmap(rows: pd.DataFrame, plot: Plot) -> Chart:
    cells = rows.pivot_table(plot.y, plot.series, plot.x, sort=False, dropna=False).astype(float)
    signed = (cells < 0).any(axis=None)
    colours = ["#f6f3ea", "#a9c9e2", "#123f6b"]
    trace = go.Heatmap(
        z=cells.to_numpy().tolist(),
        x=labels(cells.columns),
        y=labels(cells.index),
        colorscale=["#7c3406", "#e8b88f", *colours] if signed else colours,
        zmid=0 if signed else None,
        texttemplate="%{z:.2f}" if len(cells.columns) <= 12 else "",
        hovertemplate="%{y}, %{x}: %{z:.3~r}<extra></extra>",
        hoverongaps=False,
        xgap=1,
        ygap=1,
        colorbar={"thickness": 10, "outlinewidth": 0, "len": 180, "lenmode": "pixels"},
    )
    return charts.chart(
        [trace],
        hovermode="closest",
        xaxis=categories(plot) | {"side": "top", "dtick": 1, "tickfont": {"size": 11}},
        yaxis={"type": "category", "showgrid": False, "dtick": 1, "autorange": "reversed"},
        height=FRAME_PIXELS + ROW_PIXELS * max(len(cells), 8),
    )


def linked(rows: pd.DataFrame, plot: Plot) -> Chart:
    def path(column: str) -> list[float | None]:
        """One trace draws every link, since None breaks a line."""
        return [value for _, part in rows.groupby(plot.link)[column] for value in [*part, None]]

    links = go.Scatter(
        x=path(plot.x),
        y=path(plot.y),
        mode="lines",
        line={"color": charts.MUTED, "width": 1.2},
        hoverinfo="skip",
        showlegend=False,
    )
    points = [
        go.Scatter(
            x=part[plot.x].tolist(),
            y=part[plot.y].tolist(),
            text=labels(part[plot.link]),
            name=name,
            mode="markers",
            marker=marker | {"size": 5, "opacity": 0.8},
            hovertemplate="%{text}",
        )
        for name, part, marker in each_series(rows, plot)
    ]
    hidden = {"visible": False}  # only nearness means anything
    return charts.chart(
        [links, *points],
        showlegend=True,
        hovermode="closest",
        xaxis=hidden,
        yaxis=hidden,
        height=520,
    )


def each_series(rows: pd.DataFrame, plot: Plot) -> Iterator[tuple[str, pd.DataFrame, dict]]:
    """Its name, its rows and its marker."""
    parts = rows.groupby(plot.series, sort=False)
    for (name, part), colour, symbol in zip(parts, cycle(charts.SERIES), cycle(MARKERS)):
        yield charts.inert(str(name)), part, {"color": colour, "symbol": symbol}


def labels(values: pd.Series | pd.Index) -> list[str]:
    return [charts.inert(str(value)) for value in values]


def categories(plot: Plot) -> dict[str, Any]:
    return {"type": "category", "title": {"text": plot.x}}


def amounts(plot: Plot) -> dict[str, Any]:
    return {"rangemode": "tozero", "title": {"text": plot.y}, "hoverformat": ".3~r"}
