"""What the flu models are given."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class FluData:
    reports: pd.DataFrame
    """Long: location, week_ending (Saturdays), issued (NaT if undated) and ili_percent.

    A week may have several releases. An ILI of exactly 0 counts as no report.
    """
    searches: pd.DataFrame
    """Wide: a row per Saturday, a column per (location, query), NaN where absent."""


def in_release_order(reports: pd.DataFrame) -> pd.DataFrame:
    """Oldest release first. Undated history is already revised, so it follows the dated ones."""
    return reports.sort_values("issued", kind="stable", na_position="last")


def final_reports(reports: pd.DataFrame) -> pd.DataFrame:
    """The last word on each place and week, less the weeks in which nobody reported."""
    last = in_release_order(reports).drop_duplicates(["location", "week_ending"], keep="last")
    return last.loc[last.ili_percent > 0, ["location", "week_ending", "ili_percent"]]
