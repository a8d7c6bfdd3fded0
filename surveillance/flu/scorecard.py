"""Published nowcasts against the reports that came later. Do searches help here?"""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from surveillance.flu.models import QUANTILES, Nowcast
from surveillance.flu.reports import Group

RIVALS = ["last_week", "without_searches"]
BLOCK = pd.Timedelta(weeks=4)  # errors in neighbouring weeks and places are not independent
FEWEST_BLOCKS = 6
RESAMPLES = 1000


@dataclass(frozen=True)
class Gain:
    """The share of a rival's error that the nowcast saves, with a 95% interval."""

    share: float
    low: float
    high: float

    @property
    def verdict(self) -> str:
        return "better" if self.low > 0 else "worse" if self.high < 0 else "unclear"


@dataclass(frozen=True)
class Scorecard:
    replayed: bool
    first: date
    last: date
    rows: pd.DataFrame  # all places together, then each
    gains: dict[str, Gain | None]


def scorecards(group: Group, as_of: date) -> list[Scorecard]:
    """Of the nowcasts that were issued, then of the live model's replay."""
    truth = group.known_on(as_of).rename_axis(columns="place_id").stack().rename("truth")
    nowcasts = Nowcast.known_on(
        as_of, [*QUANTILES, *RIVALS], indicator=group.indicator, place__in=group.places
    )
    cells = nowcasts.join(truth[truth > 0], on=["week_ending", "place_id"], how="inner")
    errors = cells[["estimate", *RIVALS]].sub(cells.truth, axis="index").abs()
    errors["inside_50"] = cells.truth.between(cells.lower_50, cells.upper_50)
    errors["inside_95"] = cells.truth.between(cells.lower_95, cells.upper_95)
    names = {place.pk: place.name for place in group.places}
    cards = []
    for replayed, part in cells.groupby("replayed"):
        if part.without_searches.notna().any():  # so that every column covers the same weeks
            part = part.dropna(subset=RIVALS)
        scored, weeks = errors.loc[part.index], part.week_ending
        by_place = scored.groupby(part.place_id).mean().assign(weeks=part.place_id.value_counts())
        by_place = by_place.reindex([pk for pk in names if pk in by_place.index]).rename(names)
        overall = pd.DataFrame([scored.mean()], ["All"]).assign(weeks=len(scored))
        blocks = (weeks - weeks.min()) // BLOCK
        cards.append(
            Scorecard(
                bool(replayed),
                weeks.min().date(),
                weeks.max().date(),
                pd.concat([overall, by_place]).reset_index(names="place"),
                {rival: gain(scored.estimate, scored[rival], blocks) for rival in RIVALS},
            )
        )
    return cards


def gain(ours: pd.Series, theirs: pd.Series, blocks: pd.Series) -> Gain | None:
    sums = pd.concat([ours, theirs], axis="columns").dropna().groupby(blocks).sum().to_numpy()
    if len(sums) < FEWEST_BLOCKS or not sums[:, 1].all():
        return None
    drawn = sums[np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))].sum(1)
    low, high = np.quantile(1 - drawn[:, 0] / drawn[:, 1], [0.025, 0.975])
    return Gain(1 - sums[:, 0].sum() / sums[:, 1].sum(), low, high)
