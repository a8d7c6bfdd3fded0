from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from modeling.air import aqi
from modeling.estimates import Provenance
from modeling.models import Artifact
from surveillance import clock
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.roles import Right
from surveillance.air import alerts, charts, measurements, positions
from surveillance.air.calendar import calendar
from surveillance.air.conditions import RECENT_DAYS, Conditions, conditions, of_concern
from surveillance.air.models import Prediction
from surveillance.alerts.models import Episode
from surveillance.sources.exporting import download
from surveillance.sources.models import Place

SPANS = {"30": "30 days", "90": "90 days", "365": "1 year"}
TABLE_DAYS, YEAR = 14, 365


def setting(request: SignedInRequest) -> dict[str, Any]:
    present = measurements.present()
    as_of = clock.asked_for(request, present)
    provenance = Provenance.of("air")
    details = Artifact.details_of(provenance.version)
    return {"as_of": as_of, "present": present, "provenance": provenance, "details": details}


def worst(cells: list[Conditions]) -> Conditions:
    return max(cells, key=lambda cell: cell.reading.get("aqi", -1))


def pin(cells: list[Conditions]) -> dict[str, Any]:
    return {
        "position": positions.position(cells[0].place),
        "cell": worst(cells),
        "elevated": [cell.name.lower() for cell in cells if cell.prediction.get("elevated")],
    }


def unestimated(context: dict[str, Any], cells: list[Conditions]) -> dict[str, Any]:
    """Where to go from an earlier date that has no prediction."""
    if context["as_of"] == context["present"] or any(cell.prediction for cell in cells):
        return {}
    selection = {"place__in": {cell.place for cell in cells}, "threshold__isnull": False}
    return {"next_estimate": Prediction.next_made(context["as_of"], **selection)}


def known_by_then(context: dict[str, Any]) -> Q:
    """An episode that an outlook opened starts tomorrow, yet belongs on today's page."""
    return Q() if context["as_of"] == context["present"] else Q(started_on__lte=context["as_of"])


@requires(Right.SEE_SIGNALS)
def overview(request: SignedInRequest) -> HttpResponse:
    context = setting(request)
    cities = measurements.cities()
    grid = conditions(cities, context["as_of"], days=RECENT_DAYS + 1)
    episodes = Episode.objects.filter(known_by_then(context), rule_name=alerts.UNHEALTHY_AIR.name)
    pins = sorted(map(pin, grid), key=lambda each: -each["cell"].reading.get("aqi", -1))
    context |= unestimated(context, [cell for cells in grid for cell in cells]) | {
        "concern": of_concern(grid),
        "grid": grid,
        "pins": [each for each in pins if each["position"]],
        "off_map": [each["cell"].place for each in pins if not each["position"]],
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
    (cells,) = conditions([place], as_of, days=YEAR)
    year = next((c for c in cells if c.pollutant == request.GET.get("pollutant")), worst(cells))
    cell = year.last(days)
    if request.GET.get("format") == "csv":
        return download(
            f"air-{place.code}-{cell.pollutant}",
            iter([cell.with_tomorrow.reset_index(names="date")]),
        )
    episodes = Episode.objects.select_related("acknowledged_by").filter(
        Q(ended_on=None) | Q(ended_on__gt=as_of - timedelta(days=days)),
        known_by_then(context),
        rule_name__in=[alerts.UNHEALTHY_AIR.name, alerts.ELEVATED_AIR.name],
        subject=alerts.subject(cell),
    )
    context |= unestimated(context, cells) | {
        "cell": cell,
        "cells": cells,
        "is_unhealthy": cell.reading.get("aqi", 0) >= aqi.UNHEALTHY,
        "calendar": calendar(year),
        "categories": alerts.UNHEALTHY,
        "days": span,
        "spans": SPANS,
        "episodes": episodes,
        "chart": charts.timeline(cell, [episode for episode in episodes if episode.rule.urgent]),
        "rows": [cell.row(-back) for back in range(1, TABLE_DAYS + 1)],
        "has_data": cell.days[["median", "threshold"]].notna().any(axis=None),
    }
    return render(request, "air/city.html", context)


@requires(Right.SEE_SIGNALS)
def position(request: SignedInRequest, pk: int) -> HttpResponse:
    place = get_object_or_404(Place, pk=pk, kind=Place.Kind.CITY)
    context = {
        "place": place,
        "position": positions.position(place),
        "guessed": place.latitude is None,
    }
    form = positions.PositionForm(request.POST or None, instance=place)
    if form.is_valid():
        positions.move(place, by=request.user)
        messages.success(request, f"The position of {place} is saved.")
        return redirect("air")
    return render(request, "air/position.html", context | {"form": form})
