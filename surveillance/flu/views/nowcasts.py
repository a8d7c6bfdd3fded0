from datetime import timedelta
from typing import Any

import pandas as pd
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render

from modeling.estimates import Provenance
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.roles import Right
from surveillance.flu import charts, hindsight, small_charts
from surveillance.flu.area_map import area_map
from surveillance.flu.freshness import searches_behind
from surveillance.flu.models import Nowcast
from surveillance.flu.outlook import SHORT_LEVELS, Outlook, outlooks
from surveillance.flu.summary import Summary, summarise
from surveillance.flu.views.setting import setting
from surveillance.sources.exporting import download
from surveillance.sources.gazetteer import STATES
from surveillance.sources.models import Place

SPANS = {"1": 53, "2": 105, "5": 261, "20": 1044}  # years: weeks
OVERLAID_WEEKS = 11 * 53
TABLE_WEEKS = 12


def unestimated(context: dict[str, Any], shown: list[Outlook]) -> dict[str, Any]:
    """Where to go from an earlier date that has no nowcast."""
    is_estimated = any(pd.notna(outlook.columns["estimate"][-1]) for outlook in shown)
    if is_estimated or context["as_of"] == context["present"]:
        return {}
    selection = {"indicator": shown[0].group.indicator, "place__in": [o.place for o in shown]}
    return {"next_estimate": Nowcast.next_made(context["as_of"], **selection)}


def falls_back(summary: Summary, provenance: Provenance) -> bool:
    """Whether the baseline made all these estimates, although another model is live."""
    live = provenance.version.settings["model"] if provenance.version else provenance.baseline
    return live != provenance.baseline and summary.models == {provenance.baseline}


@requires(Right.SEE_SIGNALS)
def overview(request: SignedInRequest) -> HttpResponse:
    context = setting(request)
    if not context["group"]:
        return render(request, "flu/overview.html", context)
    shown = outlooks(context["group"], context["as_of"], weeks=small_charts.SPARK_WEEKS)
    summary = summarise(shown)
    context |= unestimated(context, shown) | {
        "outlooks": [(outlook, small_charts.sparkline(outlook)) for outlook in shown],
        "summary": summary,
        "is_untrained": summary and falls_back(summary, context["provenance"]),
        "tiles": small_charts.tiles(shown),
        "levels": SHORT_LEVELS,
        "searches": searches_behind(summary.pressing if summary else [], context["as_of"]),
    }
    if not context["tiles"]:
        context["map"] = area_map(shown, context["dated"])
    return render(request, "flu/overview.html", context)


@requires(Right.SEE_SIGNALS)
def region(request: SignedInRequest, pk: int) -> HttpResponseBase:
    place, context = get_object_or_404(Place, pk=pk), setting(request)
    candidates = filter(None, [context["group"], *context["groups"]])
    if not (group := next((group for group in candidates if place in group.places), None)):
        raise Http404
    years = years if (years := request.GET.get("years", "")) in (*SPANS, "seasons") else "2"
    span, as_of = SPANS.get(years, OVERLAID_WEEKS), context["as_of"]
    (outlook,) = outlooks(group, as_of, weeks=max(span, hindsight.WEEKS_NEEDED), only=place)
    charted = outlook.last(span)
    weeks = charted.weeks.dropna(how="all").rename_axis("week_ending").reset_index()
    if request.GET.get("format") == "csv":
        return download(f"flu-{place.code}", iter([weeks.drop(columns=["drivers", "best"])]))
    context |= unestimated(context, [outlook]) | {
        "outlook": outlook,
        "group": group,
        "states": sorted(state.name for state in STATES.values() if state.region == place.code),
        "searches": searches_behind([outlook], as_of),
        "hindsight": hindsight.hindsight(outlook),
        "year_ago": as_of - timedelta(weeks=hindsight.YEAR),
        "years": years,
        "spans": SPANS,
        "chart": (charts.nowcast_chart if years in SPANS else charts.seasons_chart)(charted),
        "rows": weeks[::-1][:TABLE_WEEKS].to_dict("records"),
        "has_replay": weeks.replayed.eq(True).any(),
    }
    return render(request, "flu/region.html", context)
