"""A study's stored tables, made ready for a page, a terminal or a file."""

from typing import Any

import pandas as pd

from modeling.findings import Plot
from modeling.models import Run
from surveillance.templatetags.figures import score
from surveillance.training import plots

Table = dict[str, Any]
MOST_ROWS_SHOWN = 250


def frame(table: Table) -> pd.DataFrame:
    return pd.DataFrame(table["data"], columns=table["columns"])


def written(table: Table) -> list[list[str]]:
    """Its first rows, as text, unless they mean something only when drawn. The CSV has them all."""
    is_picture = table["plot"] and table["plot"]["kind"] == "linked"
    rows = [] if is_picture else table["data"][:MOST_ROWS_SHOWN]
    return [[cell if isinstance(cell, str) else score(cell) for cell in row] for row in rows]


def shown(run: Run) -> list[Table]:
    tables = []
    for number, table in enumerate(run.findings.get("tables", [])):
        numeric = [pd.api.types.is_numeric_dtype(kind) for kind in frame(table).dtypes]
        drawn = {
            "id": f"chart-{number}",
            "chart": table["plot"] and plots.draw(frame(table), Plot(**table["plot"])),
            "headings": list(zip(table["columns"], numeric, strict=True)),
            "rows": [list(zip(row, numeric, strict=True)) for row in written(table)],
        }
        tables.append(table | drawn)
    return tables
