from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from urllib.parse import urlencode

import pandas as pd
from django.urls import reverse

from surveillance.accounts.roles import Right
from surveillance.alerts.rules import Rule, Watch
from surveillance.posts import stores, trends
from surveillance.posts.models import LABEL_NAMES
from surveillance.sources.models import Place
from surveillance.templatetags.figures import figure, written


def watches(task: str) -> Iterator[Watch]:
    """Each label in all posts together, and in each place that has ever had a rise of it."""
    as_of, known = stores.present(), {place.code: place for place in Place.objects.all()}
    counted = trends.tallies().filter(task=task)
    everywhere = trends.weekly(counted).assign(place="")
    weeks = pd.concat([everywhere, trends.weekly(counted.exclude(place=""), "place")])
    weeks = weeks[weeks.groupby(["place", "label"]).unusual.transform("any")]
    for (place, label), rows in weeks.groupby(["place", "label"]):
        # A week in progress counts from today. It can raise an alert, but not clear one.
        rows = rows.set_index(rows.week_ending.clip(upper=pd.Timestamp(as_of)))
        rows = rows[~rows.index.duplicated()]
        judged = rows.unusual | ((rows.week_ending < pd.Timestamp(as_of)) & rows.usual.notna())
        yield Watch(
            subject=f"{label}/{place}",
            title=f"Posts about {LABEL_NAMES[label].lower()}"
            + (place and f" in {stores.place_name(place)}"),
            url=f"{reverse('posts')}?{urlencode({'place': place, 'label': label})}",
            as_of=as_of,
            levels=rows.unusual[judged].astype(int),
            explain=partial(explain, rows),
            place=known.get(place),
        )


def explain(rows: pd.DataFrame, day: pd.Timestamp) -> str:
    row = rows.loc[day]
    week = f"the week ending {written(row.week_ending)}"
    if not row.unusual:
        return f"Their share in {week} is no longer unusual."
    return (
        f"{row['count']:,.0f} of {row.total:,} posts in {week} report it: "
        f"{figure(100 * row.share)}%, against a usual {figure(100 * row.usual)}%."
    )


def rise(name: str, label: str, job: str, task: str) -> Rule:
    return Rule(
        name,
        label,
        job=job,
        right=Right.SEE_SIGNALS,
        watches=partial(watches, task),
        level_names=("Unusual rise",),
        calm_steps=2,
        silence=timedelta(weeks=3),
        recent=timedelta(days=10),
    )


RULES = [
    rise("symptom-rise", "Unusual rise of a symptom in posts", "symptoms", "symptoms"),
    rise("foodborne-rise", "Unusual rise of foodborne illness in posts", "text", "foodborne"),
]
