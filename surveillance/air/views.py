from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render

from modeling.air import aqi
from modeling.estimates import Provenance
from surveillance import clock
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.roles import Right
from surveillance.air import alerts, charts, measurements
from surveillance.air.conditions import RECENT_DAYS, conditions, of_concern
from surveillance.alerts.models import Episode
from surveillance.sources.exporting import download
from surveillance.sources.models import Place

SPANS = {"30": "30 days", "90": "90 days", "365": "1 year"}
TABLE_DAYS = 14


def setting(request: SignedInRequest) -> dict[str, Any]:
    present = measurements.present()
    as_of = clock.asked_for(request, present)
    return {"as_of": as_of, "present": present, "provenance": Provenance.of("air")}


@requires(Right.SEE_SIGNALS)
def overview(request: SignedInRequest) -> HttpResponse:
    context = setting(request)
    cities = measurements.cities()
    grid = conditions(cities, context["as_of"], days=RECENT_DAYS + 1) if cities else []
    episodes = Episode.objects.filter(
        rule_name=alerts.UNHEALTHY_AIR.name, started_on__lte=context["as_of"]
    )
    context |= {
        "concern": of_concern(grid),
        "grid": grid,
        "categories": aqi.CATEGORIES,
        "episodes": episodes.select_related("acknowledged_by")[:5],
    }
    return render(request, "air/overview.html", context)


@requires(Right.SEE_SIGNALS)
def city(request: SignedInRequest, pk: int) -> HttpResponseBase:
    place = get_object_or_404(Place, pk=pk, kind=Place.Kind.CITY)
    context = setting(request)
    span = span if (span := request.GET.get("days", "")) in SPANS else "90"
    as_of, days = context["as_of"], int(span)
    (cells,) = conditions([place], as_of, days=days)
    worst = max(cells, key=lambda cell: cell.reading.get("aqi", -1))
    cell = next((c for c in cells if c.pollutant == request.GET.get("pollutant")), worst)
    if request.GET.get("format") == "csv":
        return download(
            f"air-{place.code}-{cell.pollutant}", iter([cell.days.reset_index(names="date")])
        )
    episodes = Episode.objects.select_related("acknowledged_by").filter(
        Q(ended_on=None) | Q(ended_on__gt=as_of - timedelta(days=days)),
        rule_name__in=[alerts.UNHEALTHY_AIR.name, alerts.ELEVATED_AIR.name],
        subject=alerts.subject(cell),
        started_on__lte=as_of,
    )
    context |= {
        "cell": cell,
        "cells": cells,
        "days": span,
        "spans": SPANS,
        "episodes": episodes,
        "chart": charts.timeline(cell, [episode for episode in episodes if episode.rule.urgent]),
        "rows": [cell.row(-back) for back in range(1, TABLE_DAYS + 1)],
        "has_data": cell.days[["median", "threshold"]].notna().any(axis=None),
    }
    return render(request, "air/city.html", context)
