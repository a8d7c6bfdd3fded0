"""What the reports say about each query: its correlation with ILI, and its elastic net weight."""

import numpy as np
import pandas as pd
from sklearn.linear_model import ElasticNetCV
from sklearn.model_selection import PredefinedSplit
from threadpoolctl import threadpool_limits

from modeling.errors import CannotFit
from modeling.flu.data import FluData, final_reports
from modeling.flu.series import correlation, mean, ratio

FEWEST_WEEKS = 8
FOLDS = 4


class Evidence:
    """ILI beside the searches, in the weeks and releases up to a date."""

    def __init__(self, data: FluData, until: pd.Timestamp) -> None:
        self.places = sorted({place for place, _ in data.searches.columns})
        self.queries = pd.Index(sorted({query for _, query in data.searches.columns}), name="query")
        out = data.reports[(data.reports.week_ending <= until) & ~(data.reports.issued > until)]
        ili = final_reports(out).pivot(
            index="week_ending", columns="location", values="ili_percent"
        )
        weeks = ili.index.intersection(data.searches.index).sort_values()
        self.ili = ili.reindex(index=weeks, columns=self.places).to_numpy(float)
        columns = pd.MultiIndex.from_product([self.places, self.queries])
        searches = data.searches.reindex(index=weeks, columns=columns).to_numpy(float)
        shape = (len(weeks), len(self.places), len(self.queries))
        self.searches = np.where(np.isnan(self.ili)[..., None], np.nan, searches.reshape(shape))

    def correlations(self) -> pd.DataFrame:
        """Queries by places, NaN where either series is constant or they share too few weeks."""
        shared = ~np.isnan(self.searches)
        ili = np.where(shared, self.ili[..., None], np.nan)
        defined = (shared.sum(axis=0) >= FEWEST_WEEKS) & _varies(self.searches) & _varies(ili)
        r = np.where(defined, correlation(self.searches, ili), np.nan)
        return pd.DataFrame(r.T, self.queries, pd.Index(self.places, name="location"))

    def net_weights(self, queries: pd.Index) -> pd.Series:
        """One elastic net for all places, on each place's standard scores of √ILI and √searches."""
        x = _standard(np.sqrt(self.searches[..., self.queries.get_indexer(queries)].clip(min=0)))
        y = _standard(np.sqrt(self.ili))
        week, place = np.nonzero(~np.isnan(y) & ~np.isnan(x).all(axis=2))
        weeks, order = np.unique(week, return_inverse=True)
        if len(weeks) < FEWEST_WEEKS:
            raise CannotFit(
                f"The elastic net needs {FEWEST_WEEKS} weeks of ILI reports and searches that "
                "vary. Load more history, or choose queries another way."
            )
        # Unbroken stretches are held out, since next week is no test of a model.
        folds = PredefinedSplit(order * FOLDS // len(weeks))
        net = ElasticNetCV(alphas=12, eps=0.01, cv=folds, tol=1e-3, max_iter=5000)
        with threadpool_limits(1):
            net.fit(np.nan_to_num(x[week, place]), y[week, place])
        return pd.Series(net.coef_, queries)


def _varies(values: np.ndarray) -> np.ndarray:
    return np.fmax.reduce(values, initial=-np.inf) > np.fmin.reduce(values, initial=np.inf)


def _standard(values: np.ndarray) -> np.ndarray:
    centred = values - mean(values)
    return ratio(centred, np.sqrt(mean(centred**2)) * _varies(values))
