"""A Gaussian process per place with a kernel for each cluster of queries (Lampos et al. 2015)."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from modeling.flu.catalog import Settings
from modeling.flu.models import mten, mtgp
from modeling.flu.panel import Panel
from modeling.flu.search_model import Fitted, SearchModel, fit_search_model, place_by_place
from modeling.flu.search_tasks import Tasks
from modeling.progress import Progress

CLUSTERS = 10


def fit(train: Panel, settings: Settings, progress: Progress) -> SearchModel:
    def regress(task: Tasks) -> Fitted:
        queries = mten.choose_queries(task)
        return mtgp.regress_on(task, queries, cluster(task.x[:, 0, queries], settings.seed))

    return fit_search_model(train, settings, lambda tasks: place_by_place(regress, tasks, progress))


def cluster(series: np.ndarray, seed: int) -> list[np.ndarray]:
    """Group the columns by cosine similarity, which is k-means on vectors of length 1."""
    directions = normalize(series.T)
    count = min(CLUSTERS, len(np.unique(directions.round(6), axis=0)))
    labels = KMeans(count, n_init=3, random_state=seed).fit_predict(directions)
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]
