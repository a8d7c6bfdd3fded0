"""Does one country's history help to estimate another? (Zou et al. 2018, table 4)"""

from collections.abc import Sequence

import pandas as pd
from scipy.optimize import linear_sum_assignment

from modeling.errors import CannotFit
from modeling.findings import Findings, Table
from modeling.flu.catalog import Settings
from modeling.flu.data import FluData
from modeling.flu.panel import WEEK, YEAR
from modeling.flu.queries.meaning import closeness
from modeling.flu.queries.selection import keeping
from modeling.flu.studies import tables, trials
from modeling.flu.studies.length import HEADING
from modeling.progress import Progress, silent
from modeling.text.catalog import DEFAULT_ENCODER

PAIRS = {f"{model} with help": f"{model} alone" for model in tables.PAIRS}


def country_helps(
    helper: FluData,
    helped: FluData,
    *,
    mapping: dict[str, str],
    seasons: int,
    last_season: int | None = None,
    progress: Progress = silent,
) -> Findings:
    """The helped country has 1 to 5 years to train on, and the helper always its last 5.

    `mapping` leads from the helped country's queries to the helper's. The models scale each place
    by its own level, so the two countries may measure ILI and searches in different units.
    """
    mapping = _completed(mapping, _queries(helped), _queries(helper))
    helped, helper = keeping(helped, mapping), _translated(helper, mapping)
    span = trials.Span.of(helped)
    tested = span.seasons(seasons, last_season)
    planned = []
    for season, years, cases in span.lengths(tested):
        alone = trials.with_training(helped, season, years)
        both = _joined(alone, _help_for(helper, season))
        for model, (with_help, without) in zip(tables.PAIRS, PAIRS.items(), strict=True):
            planned += [
                trials.Trial(without, alone, Settings(model), season, cases),
                trials.Trial(with_help, both, Settings(model), season, cases),
            ]
    rows = trials.run(planned, helped.reports, progress)

    change = tables.in_words(*tables.gain(rows, 1, "mtgp with help", "mtgp alone"))
    note = f"Tested on {trials.period(tested)}. For one place, mten alone is en and mtgp is gp."
    pairs = pd.DataFrame(mapping.items(), columns=["Query", "The helper's query"])
    return Findings(
        f"For a Gaussian process with 1 year of local reports, adding the other country {change}.",
        [
            tables.accuracy(rows, HEADING, "Accuracy in the helped country", note),
            tables.gains(rows, HEADING, PAIRS),
            Table("Paired queries", pairs, "The models read only these, with help or without."),
        ],
    )


def suggest_mapping(
    helped_queries: Sequence[str], helper_queries: Sequence[str], progress: Progress = silent
) -> dict[str, str]:
    """One to one: the same text where there is one, and then the closest pairing in meaning."""
    same = {query: query for query in helped_queries if query in set(helper_queries)}
    own, other = (sorted(set(side) - set(same)) for side in (helped_queries, helper_queries))
    if not own or not other:
        return same
    close = closeness(own, other, DEFAULT_ENCODER, progress)
    pairs = zip(*linear_sum_assignment(close, maximize=True), strict=True)
    return same | {own[row]: other[column] for row, column in pairs}


def _queries(data: FluData) -> set[str]:
    return {query for _, query in data.searches.columns}


def _completed(mapping: dict[str, str], own: set[str], other: set[str]) -> dict[str, str]:
    for side, named, held in (("helped", mapping, own), ("helping", mapping.values(), other)):
        if unknown := sorted(set(named) - held):
            raise CannotFit(f"The {side} country has no query {unknown[0]!r}. Correct that pair.")
    complete = {query: query for query in own & other} | mapping
    if not complete:
        raise CannotFit("The two countries have no query in common. Pair some of their queries.")
    return dict(sorted(complete.items()))


def _translated(helper: FluData, mapping: dict[str, str]) -> FluData:
    """Under the helped country's query names, and place names that can't clash with its own."""
    rename = "{} (helper)".format
    searches = {
        (rename(place), own): helper.searches[place, query]
        for place, query in helper.searches.columns
        for own, other in mapping.items()
        if other == query
    }
    reports = helper.reports.assign(location=helper.reports.location.map(rename))
    return FluData(reports, pd.DataFrame(searches))


def _help_for(helper: FluData, season: int) -> FluData:
    """The helper's last five years before a season, even if they ended well before it."""
    weeks = trials.Span.of(helper).before(season)
    if len(weeks) < trials.FEWEST_TRAINING_WEEKS:
        raise CannotFit(
            f"The helping country needs {trials.FEWEST_TRAINING_WEEKS} weeks of both ILI reports "
            f"and searches before {trials.season_name(season)}, and has {len(weeks)}. "
            "Test on fewer seasons, or load more of its history."
        )
    recent = weeks[weeks > weeks.iloc[-1] - trials.MOST_YEARS * YEAR * WEEK]
    return FluData(helper.reports[helper.reports.week_ending.isin(recent)], helper.searches)


def _joined(first: FluData, second: FluData) -> FluData:
    return FluData(
        pd.concat([first.reports, second.reports], ignore_index=True),
        pd.concat([first.searches, second.searches], axis=1, sort=True),
    )
