from dataclasses import replace
from typing import Any

import pandas as pd
from django.db.models import Sum
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone

from modeling.estimates import Provenance
from modeling.models import Artifact
from modeling.text.catalog import language_name
from surveillance import charts
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.models import audit
from surveillance.accounts.roles import Right
from surveillance.posts import stores, trends
from surveillance.posts.models import JOBS, Post, Tally
from surveillance.posts.privacy import SMALLEST_SHOWN, SMALLEST_TOTAL
from surveillance.posts.tallies import has_label
from surveillance.sources.exporting import download

EXAMPLES_SHOWN = 8


@requires(Right.SEE_SIGNALS)
def overview(request: SignedInRequest) -> HttpResponseBase:
    where = {name: request.GET.get(name, "") for name in ("place", "language")}
    weeks = trends.weekly(trends.tallies(**where))
    if request.GET.get("format") == "csv":
        return download("symptoms", iter([weeks]))
    weeks = trends.telling(weeks, today := timezone.localdate())
    latest = trends.latest(weeks)
    now = next((row for row in latest if row["label"] == request.GET.get("label")), None)
    now = now or next(iter(latest), None)
    task = task_of(now["label"]) if now else "symptoms"
    provenance = replace(Provenance.of(JOBS[task]), baseline="which weighs words and phrases")
    context: dict[str, Any] = {
        "task": task,
        "as_of": stores.present(),
        "provenance": provenance,
        "warnings": Artifact.details_of(provenance.version).get("warnings"),
        "has_posts": Post.objects.exists(),
        "menus": [(name, chosen, values_of(name)) for name, chosen in where.items()],
        "place": stores.place_name(where["place"]),
        "latest": latest,
        "smallest": SMALLEST_SHOWN,
        "smallest_total": SMALLEST_TOTAL,
    }
    if now:
        history = weeks[weeks.label == now["label"]]
        context |= {
            "now": now,
            "chart": chart(history),
            "in_progress": now["week_ending"].date() >= today,
            "usual_total": trends.usual_total_if_short(history.total),
        }
        if "examples" in request.GET and request.user.can(Right.READ_POSTS):
            context["examples"] = examples(now["label"], where)
            subject = "; ".join([now["name"], *(f"{k}: {v or 'all'}" for k, v in where.items())])
            audit(request.user, "Read example posts", subject[:200])
    return render(request, "posts/overview.html", context)


def task_of(label: str) -> str:
    return "foodborne" if label == "sick" else "symptoms"


def values_of(field: str) -> list[tuple[str, str]]:
    weeks = Tally.objects.filter(label="fever").exclude(**{field: ""}).values(field, "week_ending")
    shown = weeks.annotate(total=Sum("out_of")).filter(total__gte=SMALLEST_TOTAL)
    name = stores.place_name if field == "place" else language_name
    return sorted({(row[field], name(row[field])) for row in shown}, key=lambda pair: pair[1])


def examples(label: str, where: dict[str, str]) -> list[str]:
    chosen = {field: value for field, value in where.items() if value}
    posts = Post.objects.filter(has_label(task_of(label), label), **chosen)
    newest = posts.exclude(text="").order_by("-week_ending", "-second")
    texts = newest.values_list("text", flat=True)[: 5 * EXAMPLES_SHOWN]
    return list(dict.fromkeys(texts))[:EXAMPLES_SHOWN]


def chart(rows: pd.DataFrame) -> dict[str, Any]:
    rows = rows.set_index("week_ending").asfreq("7D")
    share, rise = 100 * rows.share, {"size": 11, "color": charts.WARNING, "symbol": "triangle-up"}
    # Left blank, hidden weeks would leave a chart of zeros.
    ceiling = (100 * SMALLEST_SHOWN / rows.total)[rows.share.isna()].dropna()
    below = {"color": charts.ESTIMATE, "symbol": "triangle-down-open"}
    traces = [
        charts.line(
            100 * rows.usual,
            "Usual",
            "%",
            mode="lines",
            line={"color": charts.MUTED, "dash": "dash", "width": 1},
        ),
        charts.line(
            share, "Share of posts", "%", mode="lines+markers", line={"color": charts.ESTIMATE}
        ),
        charts.line(share[rows.unusual.eq(True)], "Unusual rise", "%", mode="markers", marker=rise),
        charts.line(ceiling, "Hidden, and below this", "%", mode="markers", marker=below),
    ]
    return charts.chart(traces, yaxis={"ticksuffix": "%", "rangemode": "tozero"})
