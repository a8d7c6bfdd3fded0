"""Which model is best, season by season?"""

import pandas as pd

from modeling.findings import Findings, Plot, Table
from modeling.flu.backtest import backtest, scores
from modeling.flu.catalog import Settings
from modeling.flu.data import FluData
from modeling.flu.studies import tables
from modeling.flu.studies.trials import Span, checked, period, season_name, season_weeks, with_truth
from modeling.progress import Progress, silent, within


def compare_models(
    data: FluData,
    *,
    models: list[str],
    seasons: int,
    train_years: int | None,
    report_lag: int = 1,
    last_season: int | None = None,
    progress: Progress = silent,
) -> Findings:
    models = checked(models)
    tested = Span.of(data, models).seasons(seasons, last_season)
    window = season_weeks(tested[0])[0], season_weeks(tested[-1])[-1]
    results = {}
    for done, model in enumerate(models):
        stage = within(progress, done / len(models), (done + 1) / len(models))
        estimates = backtest(data, Settings(model, train_years, report_lag), *window, stage)
        results[model] = with_truth(estimates, data.reports)

    ranked = sorted(models, key=lambda model: results[model].error.mean())
    best = results[ranked[0]]
    overall = pd.DataFrame(
        {
            "Model": model,
            **_figures(results[model]),
            "p against the best": tables.paired_p(results[model], best),
        }
        for model in ranked
    )
    by_season = pd.DataFrame(
        {"Season": season_name(season), "Model": model, **_figures(rows)}
        for model in ranked
        for season, rows in results[model].groupby("season")
    ).sort_values("Season", kind="stable", ignore_index=True)
    note = f"{tables.R_NOTE} A lower interval score is better. {tables.P_NOTE}"
    return Findings(
        _headline(overall, period(tested)),
        [
            Table("All seasons", tables.rounded(overall), note),
            Table("By season", tables.rounded(by_season), plot=Plot("Season", "MAE", "Model")),
        ],
    )


def _figures(rows: pd.DataFrame) -> dict[str, float]:
    reports = rows[["location", "week_ending", "ili_percent"]].assign(issued=pd.NaT)
    scored = pd.Series(scores(rows.drop(columns="ili_percent"), reports), dtype=float)
    return {
        "r": tables.mean_r(rows),
        "MAE": scored.mae,
        "MSE": scored.mse,
        "MAPE (%)": 100 * (rows.error / rows.ili_percent).mean(),
        "In the 50% interval (%)": 100 * scored.cover_50,
        "In the 95% interval (%)": 100 * scored.cover_95,
        "Weighted interval score": scored.wis,
    }


def _headline(overall: pd.DataFrame, when: str) -> str:
    best = overall.iloc[0]
    if len(overall) == 1:
        return f"In {when}, {best.Model} has an MAE of {best.MAE:.3g}."
    second = overall.iloc[1]
    return (
        f"In {when}, {best.Model} has the lowest MAE, {best.MAE:.3g}, against {second.MAE:.3g} "
        f"for {second.Model}{tables.certainty(second['p against the best'])}."
    )
