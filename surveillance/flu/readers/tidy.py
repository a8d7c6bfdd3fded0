"""Files of influenza-like illness (ILI), and of other weekly indicators."""

import pandas as pd

from surveillance.sources.reading import Column, Day, Label, Number, Refusal, Rows
from surveillance.sources.reading.series import LOCATION, WEEK_SPELLINGS, align_to_weeks, is_monthly
from surveillance.sources.reading.weeks import YEAR, Week, WeeklyReader, settle_sundays

_WEEK = Column(
    "week_ending",
    Week(days_ahead=7),
    [
        *WEEK_SPELLINGS,
        *("date", "week", "epiweek", "mmwr_week", "iso_week", "year_week"),
        *("week_start", "week_starting", "week_beginning", "week_commencing"),
    ],
    required=True,
    title="Week",
    hints="wk kw woche kalenderwoche semaine semana",
)
_ISSUED = Column(
    "issued", Day(), ["issue_date", "release_date", "released"], title="Date of release"
)


def _check_weeks(rows: Rows) -> None:
    if is_monthly(rows, "week_ending"):
        raise Refusal("The reports are monthly. Give a row for each week, dated by a day in it.")
    settle_sundays(rows, "week_ending")
    align_to_weeks(rows, "week_ending")
    if "issued" in rows.frame:
        week_start = rows.frame["week_ending"] - pd.Timedelta(days=6)
        rows.reject(rows.frame["issued"] < week_start, "issued", "before the week that it reports")


READERS = [
    WeeklyReader(
        dataset="ili",
        label="ILI reports",
        columns=[
            LOCATION,
            _WEEK,
            YEAR,
            _ISSUED,
            Column(
                "ili_percent",
                Number(0, 100, percent=True),
                ["% ILI", "ili_pct", "ili_percentage", "% weighted ILI", "wili", "ili"],
                required=True,
                title="ILI, in percent",
                hints="flu influenza like illness grippe griep gripe",
            ),
        ],
        key=["location", "week_ending", "issued"],
        measures=["ili_percent"],
        steps=[_check_weeks],
        output=["location", "week_ending", "issued", "ili_percent"],
    ),
    WeeklyReader(
        dataset="indicators",
        label="other weekly indicators",
        columns=[
            LOCATION,
            _WEEK,
            YEAR,
            _ISSUED,
            Column(
                "indicator", Label(), required=True, hints="disease pathogen measure", shared=True
            ),
            Column(
                "value",
                Number(0),
                ["rate"],
                required=True,
                hints="cases count admissions incidence per rsv covid",
            ),
        ],
        key=["location", "indicator", "week_ending", "issued"],
        measures=["value"],
        steps=[_check_weeks],
        output=["location", "week_ending", "issued", "indicator", "value"],
    ),
]
