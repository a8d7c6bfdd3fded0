from typing import Any

import numpy as np
import pandas as pd
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render

from modeling.estimates import Provenance
from modeling.models import Artifact
from surveillance import clock
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.roles import Right
from surveillance.flu import charts, reports
from surveillance.flu.outlook import SHORT_LEVELS, most_pressing, outlooks
from surveillance.sources.exporting import download
from surveillance.sources.models import Place
from surveillance.sources.places import in_order

SPANS = {"1": 53, "2": 105, "5": 261, "20": 1044}  # years: weeks
TABLE_WEEKS = 12


def setting(request: SignedInRequest) -> dict[str, Any]:
    present = reports.present()
    as_of = clock.asked_for(request, present)
    return {"as_of": as_of, "present": present, "provenance": Provenance.of("flu"), "job": "flu"}


def chosen_group(request: SignedInRequest) -> dict[str, Any]:
    groups = reports.groups()
    name = request.GET.get("group", "")
    name = name if name in groups else next(iter(groups), "")
    tabs = [(key, reports.GROUP_LABELS[key]) for key in groups]
    return {"group": name, "places": groups.get(name, []), "tabs": tabs}


@requires(Right.SEE_SIGNALS)
def overview(request: SignedInRequest) -> HttpResponse:
    context = setting(request) | chosen_group(request)
    shown = outlooks(context["places"], context["as_of"], weeks=53) if context["places"] else []
    pressing = most_pressing(shown)
    context |= {
        "outlooks": [(outlook, charts.sparkline(outlook)) for outlook in shown],
        "pressing": pressing,
        "epidemic": sum(bool(outlook.level) for outlook in pressing),
        "rising": sum(outlook.trend == "rising" for outlook in pressing),
        "tiles": charts.tiles(shown),
        "levels": SHORT_LEVELS,
    }
    return render(request, "flu/overview.html", context)


@requires(Right.SEE_SIGNALS)
def region(request: SignedInRequest, pk: int) -> HttpResponseBase:
    place = get_object_or_404(Place, pk=pk)
    group = next((group for group in reports.groups().values() if place in group), None)
    if group is None:
        raise Http404
    context = setting(request)
    years = years if (years := request.GET.get("years", "")) in SPANS else "2"
    (outlook,) = outlooks(group, context["as_of"], weeks=SPANS[years], only=place)
    weeks = outlook.weeks.dropna(how="all").rename_axis("week_ending").reset_index()
    if request.GET.get("format") == "csv":
        return download(f"flu-{place.code}", iter([weeks]))
    context |= {
        "outlook": outlook,
        "group": group,
        "years": years,
        "spans": SPANS,
        "chart": charts.nowcast_chart(outlook),
        "rows": weeks[::-1][:TABLE_WEEKS].to_dict("records"),
        "has_replay": (weeks.replayed == True).any(),  # noqa: E712 (it holds NaN too)
    }
    return render(request, "flu/region.html", context)


@requires(Right.SEE_SIGNALS)
def correlations(request: SignedInRequest) -> HttpResponseBase:
    context = chosen_group(request)
    trained = Artifact.objects.filter(version__job="flu").select_related("version")
    newest = trained.defer("estimator", "replay").order_by("version").first()
    if newest and (stored := newest.details["correlations"].get(context["group"])):
        square = pd.DataFrame(stored["data"], stored["columns"], stored["columns"], dtype=float)
        places = [place for place in in_order(context["places"]) if place.code in square]
        codes, names = [place.code for place in places], [place.name for place in places]
        square = square.loc[codes, codes]
        if request.GET.get("format") == "csv":
            return download("flu-correlations", iter([square.reset_index(names="location")]))
        parts = [at for at, place in enumerate(places) if place.kind != Place.Kind.NATION]
        values = square.to_numpy()
        pairs = [(values[a, b], names[a], names[b]) for a in parts for b in parts if a < b]
        context |= {
            "version": newest.version,
            "pairs": sorted((pair for pair in pairs if not np.isnan(pair[0])), reverse=True),
            "chart": charts.heatmap(names, values) if len(places) > 1 else None,
        }
    return render(request, "flu/correlations.html", context)
