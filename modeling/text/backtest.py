"""Train on some texts, classify others, and score the result."""

import pandas as pd
from sklearn.metrics import brier_score_loss, precision_recall_fscore_support

from modeling.progress import Progress, silent, within
from modeling.text.catalog import Settings
from modeling.text.classify import fit, predict


def backtest(
    train: pd.DataFrame, test: pd.DataFrame, settings: Settings, progress: Progress = silent
) -> tuple[pd.DataFrame, list[str]]:
    """A row of `id` and predictions for each test text, and what the user must be told."""
    estimator = fit(train, settings, within(progress, 0.0, 0.9))
    predictions = predict(estimator, test["text"].tolist(), within(progress, 0.9, 1.0))
    predictions.insert(0, "id", test["id"].to_numpy())
    return predictions, estimator.notes_


def scores(predictions: pd.DataFrame, truth: pd.DataFrame) -> dict[str, float]:
    """Figures over the ids that `truth` labels fully; none if it labels no text.

    Precision, recall and F1 are means over the labels that occur or are predicted.
    """
    labels = [name for name in predictions if f"{name}_probability" in predictions]
    known = truth.reindex(columns=["id", *labels]).dropna()
    rows = known.merge(predictions, on="id", suffixes=("_true", ""))
    if rows.empty:
        return {}
    actual = rows[[f"{label}_true" for label in labels]].to_numpy(int)
    said = rows[labels].to_numpy(int)
    probability = rows[[f"{label}_probability" for label in labels]].to_numpy()
    figures = {
        "texts": len(rows),
        "exact_match": float((said == actual).all(axis=1).mean()),
        "brier": float(brier_score_loss(actual.ravel(), probability.ravel(), pos_label=1)),
    }
    by_label = pd.DataFrame(
        precision_recall_fscore_support(true, guess, average="binary", zero_division=0)[:3]
        for true, guess in zip(actual.T, said.T, strict=True)
        if true.any() or guess.any()
    )
    if not by_label.empty:
        figures |= zip(("precision", "recall", "macro_f1"), by_label.mean().tolist(), strict=True)
    return figures
