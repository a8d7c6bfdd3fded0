"""The share of posts with each label, by week, place and language."""

from datetime import date
from typing import Any

import pandas as pd
from django.db import transaction
from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.lookups import GreaterThan

from modeling import frames
from modeling.text.catalog import TASKS
from surveillance.posts.models import LABEL_NAMES, Post, Tally
from surveillance.posts.privacy import SMALLEST_SHOWN

GROUPS = ["week_ending", "place", "language"]
USUAL_WEEKS, FEWEST_WEEKS = 8, 4
LEAST_RATIO, LEAST_DEVIATIONS = 1.5, 3


def has_label(task: str, label: str) -> Q:
    return Q(GreaterThan(F(f"{task}_labels").bitand(1 << TASKS[task].index(label)), 0))


def count_again(task: str) -> None:
    """An author's repeats of one text count once in a week."""
    counts = {
        label: Count("fingerprint", distinct=True, filter=has_label(task, label))
        for label in TASKS[task]
    }
    scored = Post.objects.exclude(**{f"{task}_version": None}).values(*GROUPS)
    totals = scored.annotate(out_of=Count("fingerprint", distinct=True), **counts)
    rows = frames.select(totals, [*GROUPS, "out_of", *counts])
    rows = rows.melt([*GROUPS, "out_of"], var_name="label", value_name="posts")
    with transaction.atomic():
        Tally.objects.filter(task=task).delete()
        frames.insert(Tally, rows.assign(task=task))


def tallies(place: str = "", language: str = "") -> QuerySet:
    return Tally.objects.filter(
        **{k: v for k, v in (("place", place), ("language", language)) if v}
    )


def weekly(chosen: QuerySet, by: str = "label") -> pd.DataFrame:
    """By week and label: count, total, share, its `usual` value, and whether it is `unusual`.

    The count and share are NaN where the count is too small to show.
    """
    keys = list(dict.fromkeys([by, "label"]))
    summed = chosen.values("week_ending", *keys).annotate(count=Sum("posts"), total=Sum("out_of"))
    rows = frames.select(summed.order_by("week_ending"), ["week_ending", *keys, "count", "total"])
    rows["share"] = rows["count"] / rows.total
    past = rows.groupby(keys).share.shift().groupby([rows[key] for key in keys])
    window = past.rolling(USUAL_WEEKS, min_periods=FEWEST_WEEKS)
    rows["usual"] = window.mean().droplevel(keys)
    spread = window.std().droplevel(keys)
    # Twice the root of a Poisson count has a deviation of about 1, even when the count is small.
    beyond_chance = 2 * (rows["count"] ** 0.5 - (rows.usual * rows.total) ** 0.5)
    small = rows["count"].between(1, SMALLEST_SHOWN - 1)
    rows["unusual"] = (
        ~small
        & (beyond_chance > LEAST_DEVIATIONS)
        & (rows.share > rows.usual + LEAST_DEVIATIONS * spread)
        & (rows.share > LEAST_RATIO * rows.usual)
    )
    rows["count"], rows["share"] = rows["count"].mask(small), rows.share.mask(small)
    return rows


def latest(weeks: pd.DataFrame) -> list[dict[str, Any]]:
    """The newest week's rows: unusual rises first, then the commonest labels."""
    rows = weeks[weeks.week_ending == weeks.week_ending.max()]
    rows = rows.sort_values(["unusual", "share"], ascending=False)
    named = {"name": rows.label.map(LABEL_NAMES), "percent": 100 * rows.share}
    return rows.assign(**named, usual_percent=100 * rows.usual).to_dict("records")


def for_export(weeks: pd.DataFrame) -> pd.DataFrame:
    """Without the usual share, from which a hidden count could be worked out."""
    return weeks.drop(columns="usual")


def as_searches(locations: list[str], until: date) -> pd.DataFrame:
    """Each symptom's share in whole weeks, as Saturdays × (location, query) for the flu models."""
    chosen = Tally.objects.filter(task="symptoms", place__in=locations, week_ending__lte=until)
    summed = chosen.values("week_ending", "place", "label")
    summed = summed.annotate(share=100.0 * Sum("posts") / Sum("out_of"))
    rows = frames.select(summed, ["week_ending", "place", "label", "share"])
    rows = rows.assign(location=rows.place, query="posts: " + rows.label)
    return rows.pivot(index="week_ending", columns=["location", "query"], values="share")
