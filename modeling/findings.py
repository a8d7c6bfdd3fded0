"""What a study finds, in a form that one page can show for any study."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Plot:
    """Columns of a table to draw: `y` against `x`, with a line for each value of `series`."""

    x: str
    y: str
    series: str


@dataclass(frozen=True)
class Table:
    title: str
    rows: pd.DataFrame  # headed as a reader should see it; the index is not shown
    note: str = ""
    plot: Plot | None = None


@dataclass(frozen=True)
class Findings:
    headline: str  # the answer, in one sentence
    tables: list[Table]
