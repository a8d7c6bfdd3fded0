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
from surveillance.templatetags.figures import figure


def watches() -> Iterator[Watch]:
    as_of, known = stores.present(), {place.code: place for place in Place.objects.all()}
    weeks = trends.weekly(trends.tallies().filter(task="symptoms"), by="place")
    for (place, label), rows in weeks.groupby(["place", "label"]):
        # A week in progress counts from today, as its end hasn't come.
        rows = rows.set_index(rows.week_ending.clip(upper=pd.Timestamp(as_of)))
        rows = rows[~rows.index.duplicated()]
        yield Watch(
            subject=f"{label}/{place}",
            title=f"Posts about {LABEL_NAMES[label].lower()}"
            + (place and f" in {stores.place_name(place)}"),
            url=f"{reverse('posts')}?{urlencode({'place': place, 'label': label})}",
            as_of=as_of,
            levels=rows.unusual.astype(int),
            explain=partial(explain, rows),
            place=known.get(place),
        )


def explain(rows: pd.DataFrame, day: pd.Timestamp) -> str:
    row = rows.loc[day]
    week = f"the week ending {row.week_ending.day} {row.week_ending:%b %Y}"
    if not row.unusual:
        return f"Their share in {week} is no longer unusual."
    return (
        f"{row['count']:,.0f} of {row.total:,} posts in {week} report it: "
        f"{figure(100 * row.share)}%, against a usual {figure(100 * row.usual)}%."
    )


SYMPTOM_RISE = Rule(
    "symptom-rise",
    "Unusual rise of a symptom in posts",
    job="symptoms",
    right=Right.SEE_SIGNALS,
    watches=watches,
    level_names=("Unusual rise",),
    calm_steps=2,
    silence=timedelta(weeks=3),
    recent=timedelta(days=10),
)
