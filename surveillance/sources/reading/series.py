"""What the readers of weekly and daily series share."""

import pandas as pd

from surveillance.sources.gazetteer import place_key

from .columns import Column
from .dates import Day
from .rows import Rows
from .words import Label, unify

LOCATION = Column("location", Label(), ["place", "region", "state", "city", "area"], required=True)
DATE = Column("date", Day(), ["day"], required=True)
WEEK_SPELLINGS = ["week_end", "week_ending_date", "week_end_date", "week_ended", "week"]
_SATURDAY = 5


def align_to_weeks(rows: Rows, column: str) -> None:
    """Date each row by the Saturday that ends its MMWR week, and give each place one label."""
    days = rows.frame[column]
    ahead = (_SATURDAY - days.dt.day_of_week.to_numpy()) % 7
    if ahead.any():
        rows.frame[column] = days + ahead.astype("timedelta64[D]")
        rows.notes.append(
            "Dates are moved to the Saturday that ends their Sunday-to-Saturday week."
        )
    places: pd.Categorical = rows.frame["location"].array
    rows.frame["location"] = unify(list(places.categories), place_key).take(places.codes)
