"""How much history does a model need? (Zou et al. 2018, table 1)"""

from modeling.findings import Findings
from modeling.flu.catalog import Settings
from modeling.flu.data import FluData
from modeling.flu.studies import tables
from modeling.flu.studies.trials import Span, Trial, checked, period, run
from modeling.progress import Progress, silent

HEADING = "Training years"


def training_length(
    data: FluData,
    *,
    models: list[str],
    seasons: int,
    last_season: int | None = None,
    progress: Progress = silent,
) -> Findings:
    models = checked(models)
    span = Span.of(data, models)
    tested = span.seasons(seasons, last_season)
    trials = [
        Trial(model, data, Settings(model, years), season, cases)
        for season, years, cases in span.lengths(tested)
        for model in models
    ]
    rows = run(trials, data.reports, progress)

    note = f"Tested on {period(tested)}, each season with up to that many years before it."
    found = [tables.accuracy(rows, HEADING, "Accuracy by training length", note)]
    if pairs := {new: old for new, old in tables.PAIRS.items() if {new, old} <= set(models)}:
        found.append(tables.gains(rows, HEADING, pairs))

    longest = rows.case.max()
    best = rows[rows.case == longest].groupby("model").error.mean().idxmin()
    short, long = (rows[(rows.model == best) & (rows.case == years)] for years in (1, longest))
    if longest == 1:
        return Findings(
            f"There is only 1 year to train on, with which {best} has an MAE of "
            f"{short.error.mean():.3g}.",
            found,
        )
    change = tables.in_words(short.error.mean(), long.error.mean(), tables.paired_p(short, long))
    return Findings(f"Training {best} on {longest} years rather than 1 {change}.", found)
