"""Choose the queries that a model is given, and say why each was kept or dropped."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.errors import CannotFit
from modeling.flu.data import FluData
from modeling.flu.queries.catalog import PIPELINES, Selection
from modeling.flu.queries.evidence import Evidence
from modeling.flu.queries.meaning import closeness, concept_score, product_score
from modeling.flu.search_tasks import LEAST_CORRELATION
from modeling.progress import Progress, silent, within

FEWEST_KEPT = 5
"""A filter that would leave fewer keeps its best, so that a model can still be fitted."""


def select(
    data: FluData, selection: Selection, until: pd.Timestamp, progress: Progress = silent
) -> pd.DataFrame:
    """By query: kept, reason, correlation and meaning, from what was out by `until`."""
    if selection.pipeline not in PIPELINES:
        raise CannotFit(
            f"There is no way to choose queries called {selection.pipeline!r}. "
            f"Choose from {', '.join(PIPELINES)}."
        )
    evidence = Evidence(data, until)
    kept = ~evidence.queries.isin(selection.excluded)
    rows = pd.DataFrame(
        {
            "kept": kept,
            "reason": np.where(kept, "Left to the model", "Excluded by hand"),
            "correlation": evidence.correlations().mean(axis=1).astype(float),
            "meaning": np.nan,
        }
    )
    for name in selection.filters if kept.any() else []:
        left = rows.index[rows.kept]
        if name == "correlation":
            verdicts = _by_correlation(rows.correlation[left])
        elif name == "net":
            progress(0.8, "Fitting the elastic net")
            verdicts = _by_weight(evidence.net_weights(left))
        else:
            rows["meaning"] = _meanings(rows.index, name, selection, within(progress, 0, 0.8))
            # Over all queries, so that excluding one never changes the verdict on another.
            cut = rows.meaning.mean() + selection.theta * rows.meaning.std(ddof=0)
            verdicts = _at_least(rows.meaning[left], cut, "Meaning score")
        rows.loc[left, verdicts.columns] = verdicts
    progress(1, "Chose the queries")
    return rows


def keeping(data: FluData, queries: Iterable[str]) -> FluData:
    wanted = set(queries)
    kept = [query in wanted for _, query in data.searches.columns]
    return replace(data, searches=data.searches.loc[:, kept])


def _meanings(
    queries: pd.Index, score: str, selection: Selection, progress: Progress
) -> np.ndarray:
    if not selection.positive:
        raise CannotFit("Choosing queries by meaning takes at least one positive term.")
    terms = [*selection.positive, *selection.negative]
    close = closeness(list(queries), terms, selection.encoder, progress)
    positive, negative = np.hsplit(close, [len(selection.positive)])
    return product_score(positive) if score == "product" else concept_score(positive, negative)


def _by_correlation(correlations: pd.Series) -> pd.DataFrame:
    if correlations.isna().all():
        raise CannotFit(
            "No query can be correlated with ILI: too few weeks have both, or they never vary. "
            "Load more history, or choose queries another way."
        )
    verdicts = _at_least(correlations, LEAST_CORRELATION, "Correlation")
    verdicts.loc[correlations.isna(), "reason"] = "No correlation: it is constant or too short"
    return verdicts


def _by_weight(weights: pd.Series) -> pd.DataFrame:
    if not weights.any():
        reason = "The elastic net gives no query a weight, so none is dropped"
        return pd.DataFrame({"kept": True, "reason": reason}, weights.index)
    reasons = weights.map("The elastic net gives it a weight of {:.2g}".format)
    kept = weights != 0
    return pd.DataFrame(
        {"kept": kept, "reason": reasons.where(kept, "The elastic net gives it no weight")}
    )


def _at_least(scores: pd.Series, cut: float, name: str) -> pd.DataFrame:
    among_best = scores.rank(ascending=False, method="first") <= FEWEST_KEPT

    def reason(score: float, spared: bool) -> str:
        # As many decimals as it takes to tell the figure from the cut.
        decimals = next((n for n in range(2, 6) if round(score, n) != round(cut, n)), 2)
        verb = "reaches" if score >= cut else "is under"
        sentence = f"{name} {score:.{decimals}f} {verb} {cut:.{decimals}f}"
        if spared and score < cut:
            return f"{sentence}, but it is among the best {FEWEST_KEPT}"
        return sentence

    reasons = list(map(reason, scores, among_best))
    return pd.DataFrame({"kept": (scores >= cut) | among_best, "reason": reasons})
