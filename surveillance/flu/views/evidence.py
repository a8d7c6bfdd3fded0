"""The pages behind the nowcasts: how good they are, and what the model learnt."""

from typing import Any

import numpy as np
import pandas as pd
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from modeling import runs
from modeling.flu.queries.catalog import PIPELINES
from modeling.models import Artifact, Deployment, Version
from modeling.recipes import recipes
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.roles import Right
from surveillance.flu import charts
from surveillance.flu.options import FluOptions
from surveillance.flu.reports import Group
from surveillance.flu.scorecard import scorecards
from surveillance.flu.views.setting import setting
from surveillance.paging import page_of
from surveillance.sources.exporting import download
from surveillance.sources.models import Place
from surveillance.training.actions import retrain

QUERIES_IN_HEATMAP = 25


def learnt(version: Version | None, group: Group | None) -> dict[str, pd.DataFrame]:
    """The tables that training left about a group of places."""
    tables = Artifact.details_of(version).get(group.key, {}) if group else {}
    return {name: pd.DataFrame(**table) for name, table in tables.items()}


def by_place(table: pd.DataFrame, group: Group) -> tuple[pd.DataFrame, list[Place]]:
    places = [place for place in group.places if place.code in table]
    return table[[place.code for place in places]].astype(float), places


@requires(Right.SEE_SIGNALS)
def correlations(request: SignedInRequest) -> HttpResponseBase:
    context, version = setting(request), Version.objects.filter(job="flu").first()
    if (square := learnt(version, context["group"]).get("places")) is not None:
        square, places = by_place(square, context["group"])
        square, names = square.loc[square.columns], [place.name for place in places]
        if request.GET.get("format") == "csv":
            return download("flu-correlations", iter([square.reset_index(names="location")]))
        parts = [at for at, place in enumerate(places) if place.kind != Place.Kind.NATION]
        values = square.to_numpy()
        pairs = [(values[a, b], names[a], names[b]) for a in parts for b in parts if a < b]
        context |= {
            "version": version,
            "left_out": len(context["group"].places) - len(places),
            "pairs": sorted((pair for pair in pairs if not np.isnan(pair[0])), reverse=True),
            "chart": charts.heatmap(names, names, values) if len(places) > 1 else None,
        }
    return render(request, "flu/correlations.html", context)


@requires(Right.SEE_SIGNALS)
def queries(request: SignedInRequest) -> HttpResponseBase:
    context, version = setting(request), Deployment.of("flu").live
    tables = learnt(version, context["group"])
    if "queries" in tables:
        rows = tables["queries"].astype({"correlation": float, "meaning": float, "weight": float})
        order = rows.assign(size=rows.weight.abs()).sort_values(
            ["kept", "size", "correlation"], ascending=False
        )
        rows = rows.loc[order.index].reset_index(names="query")
        if request.GET.get("format") == "csv":
            return download("flu-queries", iter([rows]))
        top = rows["query"][:QUERIES_IN_HEATMAP].tolist()
        grid, places = by_place(tables["query_places"].reindex(top), context["group"])
        found = rows[rows["query"].str.contains(request.GET.get("q", "").lower(), regex=False)]
        context |= {
            "version": version,
            "count": len(rows),
            "kept": int(rows.kept.sum()),
            "heaviest": top[0],
            "has_meaning": rows.meaning.notna().any(),
            "page": page_of(request, found.to_dict("records")),
            "chart": charts.heatmap(top, [place.name for place in places], grid.to_numpy()),
        }
    settings = runs.current_settings(recipes["flu"])
    context |= {"form": FluOptions(initial=settings), "settings": settings, "pipelines": PIPELINES}
    return render(request, "flu/queries.html", context)


@requires(Right.TRAIN_FLU)
@require_POST
def choose_queries(request: SignedInRequest) -> HttpResponse:
    """The form shows one page of queries, so those excluded on other pages stay as they are."""
    before = runs.current_settings(recipes["flu"]).get("excluded", [])
    elsewhere = [query for query in before if query not in request.POST.getlist("shown")]
    options: dict[str, Any] = {
        name: request.POST[name] for name in FluOptions.base_fields if name in request.POST
    }
    options["excluded"] = sorted([*elsewhere, *request.POST.getlist("excluded")])
    return redirect("run", retrain(recipes["flu"], by=request.user, options=options).pk)


@requires(Right.SEE_SIGNALS)
def scorecard(request: SignedInRequest) -> HttpResponseBase:
    context = setting(request)
    cards = scorecards(context["group"], context["as_of"]) if context["group"] else []
    if cards and request.GET.get("format") == "csv":
        return download(
            "flu-scorecard", (card.rows.assign(replayed=card.replayed) for card in cards)
        )
    context |= {
        "cards": [(card, card.rows.to_dict("records")) for card in cards],
        "judged": next((card for card in cards if card.gains["last_week"]), None),
    }
    return render(request, "flu/scorecard.html", context)
