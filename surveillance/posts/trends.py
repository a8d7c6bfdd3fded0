"""The share of posts with each label, by week, and whether it is unusual."""

from datetime import date, timedelta
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from surveillance.posts.models import LABEL_NAMES, Tally
from surveillance.posts.privacy import SMALLEST_SHOWN
from surveillance.posts.tallies import counts

USUAL_WEEKS, FEWEST_WEEKS = 16, 4
LEAST_RATIO, LEAST_DEVIATIONS = 1.5, 3
WEEKS_TO_BE_A_QUERY = 26


def tallies(place: str = "", language: str = "") -> QuerySet:
    chosen = {"place": place, "language": language}
    return Tally.objects.filter(**{field: value for field, value in chosen.items() if value})


def weekly(chosen: QuerySet, *by: str) -> pd.DataFrame:
    """By week and label: count, total, share, its `usual` value, and whether it is `unusual`.

    Weeks with few posts are left out, and the count and share are NaN where the count is small.
    """
    rows = counts(chosen, list(by))
    small = rows["count"].between(1, SMALLEST_SHOWN - 1)
    # One stand-in for every hidden count, so that none can be worked out from the usual share.
    share = rows["count"].mask(small, SMALLEST_SHOWN / 2) / rows.total
    week = pd.factorize(rows.week_ending, sort=True)[0]
    series = rows.groupby(["label", *by]).ngroup()
    shares, totals = np.full((2, week.max(initial=0) + 1, len(series.unique())), np.nan)
    shares[week, series], totals[week, series] = share, rows.total
    usual, unusual = find_rises(shares, totals)
    return rows.assign(
        count=rows["count"].mask(small),
        share=share.mask(small),
        usual=usual[week, series],
        unusual=unusual[week, series] & ~small,
    )


def find_rises(shares: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For weeks × series. An outbreak is kept out of what is usual, or it would hide itself."""
    usual, unusual = np.full(shares.shape, np.nan), np.zeros(shares.shape, dtype=bool)
    for week, (share, total) in enumerate(zip(shares, totals, strict=True)):
        before = slice(max(week - USUAL_WEEKS, 0), week)
        ordinary = np.where(unusual[before], np.nan, shares[before])
        known = np.isfinite(ordinary).sum(axis=0) >= FEWEST_WEEKS
        if not known.any():
            continue
        mean, spread = np.nanmean(ordinary[:, known], 0), np.nanstd(ordinary[:, known], 0, ddof=1)
        # Twice the root of a Poisson count has a deviation of about 1, even for a small count.
        beyond_chance = 2 * np.sqrt(total[known]) * (np.sqrt(share[known]) - np.sqrt(mean))
        least = np.maximum(mean + LEAST_DEVIATIONS * spread, LEAST_RATIO * mean)
        usual[week, known] = mean
        unusual[week, known] = (beyond_chance > LEAST_DEVIATIONS) & (share[known] > least)
    return usual, unusual


def telling(weeks: pd.DataFrame, today: date) -> pd.DataFrame:
    """Without the week in progress, unless it shows a rise or has no whole week before it.

    Its first few posts would hide last week's outbreak, as if that had ended.
    """
    unfinished = weeks.week_ending >= pd.Timestamp(today)
    last_week = ~unfinished & (weeks.week_ending >= pd.Timestamp(today - timedelta(weeks=1)))
    return weeks[~unfinished] if last_week.any() and not weeks.unusual[unfinished].any() else weeks


def latest(weeks: pd.DataFrame) -> list[dict[str, Any]]:
    """The newest week's rows: unusual rises first, then the commonest labels."""
    rows = weeks[weeks.week_ending == weeks.week_ending.max()]
    rows = rows.sort_values(["unusual", "share"], ascending=False)
    named = {"name": rows.label.map(LABEL_NAMES), "percent": 100 * rows.share}
    return rows.assign(**named, usual_percent=100 * rows.usual).to_dict("records")


def usual_total_if_short(totals: pd.Series) -> float | None:
    """The usual weekly number of posts, if the last week has under half and so may be cut short."""
    usual = totals.iloc[:-1].tail(FEWEST_WEEKS).median()
    return usual if totals.iloc[-1] < usual / 2 else None


def as_searches(locations: list[str], until: date) -> pd.DataFrame:
    """Each symptom's share in whole weeks, as Saturdays × (location, query) for the flu models."""
    chosen = Tally.objects.filter(task="symptoms", place__in=locations, week_ending__lte=until)
    rows = counts(chosen, ["place"])
    rows = rows.assign(location=rows.place, query="posts: " + rows.label)
    shares = rows.assign(share=100 * rows["count"] / rows.total).pivot(
        index="week_ending", columns=["location", "query"], values="share"
    )
    return shares.dropna(axis="columns", thresh=WEEKS_TO_BE_A_QUERY)
