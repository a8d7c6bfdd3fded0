"""Many noisy queries as a few steady indices, from the very best queries to nearly all."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import shift
from modeling.flu.panel import Panel, pick
from modeling.flu.series import correlation, mean, ratio, weighted_mean

DEPTHS = np.array([2, 8, 32, 128])
"""In each basket a query's weight falls by a factor of e with this many places down the ranking."""


@dataclass(frozen=True)
class Baskets:
    queries: list[str]
    """Best first, by how closely their weekly changes follow those of ILI."""
    volumes: np.ndarray

    def filled(self, panel: Panel) -> "Filling":
        """Each place fills its baskets from the queries that it has."""
        order = pick(np.arange(len(self.queries), dtype=float), self.queries, panel.queries)
        has = ~np.isnan(panel.searches).all(axis=0) & ~np.isnan(order)
        best_first = np.argsort(order)
        rank = np.empty(has.shape)
        rank[:, best_first] = has[:, best_first].cumsum(axis=1)
        weights = has[..., None] * np.exp(-rank[..., None] / DEPTHS).clip(min=1e-9)
        # A rare query is noisy, so it counts by the root of its volume and not as an equal.
        volume = np.nan_to_num(pick(self.volumes, self.queries, panel.queries), nan=1)[:, None]
        root = np.sqrt(volume)
        return Filling((weights / root).astype(np.float32), (weights * root).astype(np.float32))


@dataclass(frozen=True)
class Filling:
    """Arrays of (places, queries, baskets)."""

    weights: np.ndarray
    usual: np.ndarray
    """What a query adds to a basket at its mean volume."""

    def indices(self, searches: np.ndarray) -> np.ndarray:
        """From (weeks, places, queries) to (weeks, places, baskets)."""
        by_place = searches.transpose(1, 0, 2)
        present = ~np.isnan(by_place)
        total = np.where(present, by_place, 0) @ self.weights
        usual = present.astype(np.float32) @ self.usual
        return ratio(total, usual).transpose(1, 0, 2).astype(float)


def fit_baskets(train: Panel) -> Baskets:
    # Places come on different scales, so each is first divided by its own mean.
    volumes = mean(train.searches)
    scale = mean(volumes, axis=1)[:, None]
    has = ~np.isnan(ratio(volumes, scale))
    pooled = mean(ratio(train.searches, scale), axis=1)
    volume = mean(pooled)
    log_searches = np.log(ratio(pooled, volume) + 0.05)
    ili = weighted_mean(np.sqrt(train.ili / mean(train.ili)), has.astype(float))
    r = correlation((log_searches - shift(log_searches, 1)) * shift(ili, 1), ili - shift(ili, 1))
    best = np.argsort(-r, kind="stable")[: (r > 0).sum()]
    return Baskets([train.queries[query] for query in best], volume[best].astype(float))
