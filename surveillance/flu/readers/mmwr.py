from contextlib import suppress

import pandas as pd
from epiweeks import Week


def saturdays(epiweeks: pd.Series) -> pd.Series:
    """The last days of MMWR weeks written as 202553. Missing where the year has no such week."""
    ends = {}
    for week in epiweeks.unique():
        with suppress(ValueError):
            ends[week] = pd.Timestamp(Week(*divmod(int(week), 100), system="cdc").enddate())
    return epiweeks.map(ends).astype("datetime64[s]")
