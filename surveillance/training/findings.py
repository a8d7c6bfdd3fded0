"""A study's stored tables, made ready for a page, a terminal or a file."""

from itertools import cycle
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from modeling.models import Run
from surveillance import charts
from surveillance.templatetags.figures import score

Table = dict[str, Any]
MARKERS = ("circle", "square", "diamond", "triangle-up", "x")


def frame(table: Table) -> pd.DataFrame:
    return pd.DataFrame(table["data"], columns=table["columns"])


def written(table: Table) -> list[list[str]]:
    return [
        [cell if isinstance(cell, str) else score(cell) for cell in row] for row in table["data"]
    ]


def shown(run: Run) -> list[Table]:
    tables = []
    for number, table in enumerate(run.findings.get("tables", [])):
        numeric = [pd.api.types.is_numeric_dtype(kind) for kind in frame(table).dtypes]
        drawn = {
            "id": f"chart-{number}",
            "chart": table["plot"] and chart(frame(table), **table["plot"]),
            "headings": list(zip(table["columns"], numeric, strict=True)),
            "rows": [list(zip(row, numeric, strict=True)) for row in written(table)],
        }
        tables.append(table | drawn)
    return tables


def chart(rows: pd.DataFrame, x: str, y: str, series: str) -> dict[str, Any]:
    styles = zip(cycle(charts.SERIES), cycle(MARKERS))
    traces = [
        go.Scatter(
            x=part[x].tolist(),
            y=part[y].tolist(),
            name=charts.inert(str(name)),
            mode="lines+markers",
            marker={"color": colour, "symbol": symbol, "size": 7},
            hovertemplate="%{y:.3~r}",
        )
        for (name, part), (colour, symbol) in zip(
            rows.groupby(series, sort=False), styles, strict=False
        )
    ]
    return charts.chart(
        traces,
        showlegend=True,
        xaxis={"type": "category", "title": {"text": x}},
        yaxis={"rangemode": "tozero", "title": {"text": y}},
    )
