import numpy as np
import pandas as pd

NO_SEARCHES = pd.DataFrame(
    index=pd.DatetimeIndex([]),
    columns=pd.MultiIndex.from_tuples([], names=["location", "query"]),
    dtype=float,
)


def widen(searches: pd.DataFrame) -> pd.DataFrame:
    """A reader's rows as dates × (location, query), in a tenth of the time of `pivot`."""
    day, dates = pd.factorize(searches["date"], sort=True)
    place, places = pd.factorize(searches["location"])
    query, queries = pd.factorize(searches["query"])
    column, pairs = pd.factorize(place * len(queries) + query)
    cells = np.full((len(dates), len(pairs)), np.nan)
    cells[day, column] = searches["frequency"]
    labels = [places[pairs // len(queries)].astype(str), queries[pairs % len(queries)].astype(str)]
    columns = pd.MultiIndex.from_arrays(labels, names=["location", "query"])
    return pd.DataFrame(cells, dates, columns).sort_index(axis="columns")
