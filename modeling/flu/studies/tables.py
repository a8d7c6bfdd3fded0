"""The figures and tables that studies share. Each takes estimates from `trials.with_truth`."""

import numpy as np
import pandas as pd
from scipy.stats import t

from modeling.findings import Plot, Table

SIGNIFICANCE = 0.05
PAIRS = {"mten": "en", "mtgp": "gp"}
"""Each multi-task model, and the single-task model that it should beat."""
PAIRED_MODELS = [model for multi, single in PAIRS.items() for model in (single, multi)]
R_NOTE = "r is the mean over places and seasons. MAE is in points of ILI."
P_NOTE = "p is from a paired t-test on the seasons' MAE, so it takes at least two seasons."


def mean_r(rows: pd.DataFrame) -> float:
    """Pearson's r within each place and season, averaged as Zou et al. do."""
    groups = rows.groupby(["location", "season"])[["estimate", "ili_percent"]]
    varying = [group for _, group in groups if (group.max() - group.min() > 1e-12).all()]
    return pd.Series([group.estimate.corr(group.ili_percent) for group in varying]).mean()


def paired_p(first: pd.DataFrame, second: pd.DataFrame) -> float:
    """Seasons are the pairs, since errors in neighbouring weeks and places are not independent."""
    gaps = first.groupby("season").error.mean() - second.groupby("season").error.mean()
    if not gaps.sem() > 0:
        return np.nan
    return float(2 * t.sf(abs(gaps.mean()) / gaps.sem(), len(gaps) - 1))


def reduction(before: float, after: float) -> float:
    return 100 * (1 - after / before) if before else 0.0


def in_words(before: float, after: float, p: float) -> str:
    """Such as "lowers MAE by 20%, from 0.5 to 0.4 (p = 0.03)"."""
    percent = reduction(before, after)
    if round(percent) == 0:
        return f"leaves MAE at about {after:.3g}"
    verb = "lowers" if percent > 0 else "raises"
    return f"{verb} MAE by {abs(percent):.0f}%, from {before:.3g} to {after:.3g}{certainty(p)}"


def certainty(p: float) -> str:
    if np.isnan(p):
        return ""
    return f" (p = {p:.2g})" if p < SIGNIFICANCE else f" (which may be chance: p = {p:.2g})"


def rounded(rows: pd.DataFrame) -> pd.DataFrame:
    """To three significant figures, as one country's rates may be a hundredth of another's."""
    figures = rows.select_dtypes(float).map(lambda value: float(f"{value:.3g}"))
    return rows.assign(**figures)


def accuracy(rows: pd.DataFrame, heading: str, title: str, note: str) -> Table:
    """r and MAE for each case and model. `heading` says what the cases are."""
    figures = [
        {heading: case, "Model": model, "r": mean_r(group), "MAE": group.error.mean()}
        for (case, model), group in rows.groupby(["case", "model"], sort=False)
    ]
    table = pd.DataFrame(figures).sort_values(heading, kind="stable", ignore_index=True)
    return Table(title, rounded(table), f"{note} {R_NOTE}", Plot(heading, "MAE", "Model"))


def gain(rows: pd.DataFrame, case: float, model: str, against: str) -> tuple[float, float, float]:
    """The MAE of `against`, that of `model`, and the p-value of the difference."""
    before, after = (rows[(rows.case == case) & (rows.model == name)] for name in (against, model))
    return before.error.mean(), after.error.mean(), paired_p(before, after)


def gains(rows: pd.DataFrame, heading: str, pairs: dict[str, str]) -> Table:
    figures = []
    for case in sorted(rows.case.unique()):
        for model, against in pairs.items():
            before, after, p = gain(rows, case, model, against)
            figures.append((case, model, against, reduction(before, after), p))
    columns = [heading, "Model", "Against", "MAE lower by (%)", "p"]
    return Table("What sharing gains", rounded(pd.DataFrame(figures, columns=columns)), P_NOTE)


def years_in_words(count: int) -> str:
    return "1 year" if count == 1 else f"{count} years"
