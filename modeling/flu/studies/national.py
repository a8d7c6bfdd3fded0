"""Do a nation's regions help to estimate the nation? (Zou et al. 2018, table 2)"""

from modeling.errors import CannotFit
from modeling.findings import Findings
from modeling.flu.catalog import Settings
from modeling.flu.data import FluData
from modeling.flu.studies import tables
from modeling.flu.studies.length import HEADING
from modeling.flu.studies.trials import Span, Trial, only, period, places, require_searched, run
from modeling.progress import Progress, silent


def national_helped(
    data: FluData,
    *,
    nation: str,
    seasons: int,
    last_season: int | None = None,
    progress: Progress = silent,
) -> Findings:
    """Every other place in the data counts as one of the nation's regions."""
    require_searched(data, [nation])
    if len(places(data)) < 2:
        raise CannotFit(f"Only {nation} has ILI reports and searches. Load its regions' too.")
    alone = only(data, [nation])
    span = Span.of(alone)
    tested = span.seasons(seasons, last_season)
    trials = [
        Trial(
            model, data if model in tables.PAIRS else alone, Settings(model, years), season, cases
        )
        for season, years, cases in span.lengths(tested)
        for model in tables.PAIRED_MODELS
    ]
    rows = run(trials, alone.reports, progress)

    longest = rows.case.max()
    change = tables.in_words(*tables.gain(rows, longest, "mtgp", "gp"))
    note = f"Tested on {period(tested)}. Only mten and mtgp also learn from the regions."
    return Findings(
        f"For a Gaussian process trained on {tables.years_in_words(longest)} of {nation}, "
        f"adding the regions {change}.",
        [
            tables.accuracy(rows, HEADING, f"Accuracy for {nation}", note),
            tables.gains(rows, HEADING, tables.PAIRS),
        ],
    )
