from collections.abc import Iterable
from typing import Any

import pandas as pd
from django import forms
from django.http.response import HttpResponseBase
from django.shortcuts import render

from inspections import ranking, stores
from inspections.forms.visits import DispatchForm
from inspections.models import Dispatch, District, Rank, Venue
from inspections.views.maps import map_of
from modeling.estimates import Provenance
from modeling.models import Artifact
from surveillance import charts
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.roles import Right
from surveillance.forms import cleaned
from surveillance.paging import page_of
from surveillance.sources.exporting import download

DOTS_ON_MAP = 1000
TOP_SIZES = (100, 250, 1000, 2500)
FEWEST_TO_REMARK_ON = 5


def setting() -> dict[str, Any]:
    return {"as_of": stores.present(), "provenance": Provenance.of("venues")}


def open_visits(venue_ids: Iterable[str]) -> dict[str, Dispatch]:
    visits = Dispatch.objects.open().filter(venue__in=list(venue_ids)).select_related("inspector")
    return {visit.venue_id: visit for visit in visits}


@requires(Right.SEE_VENUES)
def ranked_list(request: SignedInRequest) -> HttpResponseBase:
    chosen = ranking.RankFilter(request.GET, ranking.ranked())
    if request.GET.get("format") == "csv":
        return download("ranking", ranking.export(chosen.qs))
    page = page_of(request, chosen.qs)
    sent = open_visits(rank.pk for rank in page)
    context = setting()
    context |= {
        "form": chosen.form,
        "menus": chosen.menus(),
        "hidden": chosen.hidden(),
        "filtered": chosen.form.has_changed(),
        "page": page,
        "rows": [(rank, sent.get(rank.pk)) for rank in page],
        "overdue": Rank.objects.filter(ranking.overdue(context["as_of"])).count(),
        "map": map_of(
            [(rank.position, rank.venue) for rank in page],
            ranking.markers(chosen.qs)[:DOTS_ON_MAP],
            box=chosen.form.cleaned_data.get("box") or [],
        ),
        "dispatch_form": DispatchForm(),
        "has_venues": Venue.objects.exists(),
    }
    return render(request, "venues/list.html", context)


class SpreadForm(forms.Form):
    top = forms.TypedChoiceField(
        choices=[(count, f"{count:,}") for count in TOP_SIZES],
        coerce=int,
        required=False,
    )


@requires(Right.SEE_VENUES)
def spread(request: SignedInRequest) -> HttpResponseBase:
    top = cleaned(form := SpreadForm(request.GET))["top"] or TOP_SIZES[0]
    places = "district" if District.objects.exists() else "area"
    tables = {over: ranking.spread(over, top) for over in (places, "cuisine")}
    everything = pd.concat(tables, names=["over"]).reset_index("over")
    if request.GET.get("format") == "csv":
        return download("spread", iter([everything.round(4)]))
    notable = everything[
        (everything.in_top >= FEWEST_TO_REMARK_ON) & (everything.name != "Not given")
    ]
    notable = notable.assign(gap=notable.share_of_top - notable.share_of_all)
    context = setting() | {
        "form": form,
        "widest": everything[["share_of_top", "share_of_all"]].max(axis=None),
        "top": tables[places].in_top.sum(),
        "usually_failed": tables[places].failed.sum() / max(tables[places].inspected.sum(), 1),
        "tables": {over: rows.to_dict("records") for over, rows in tables.items()},
        "most": next(iter(notable.nlargest(1, "gap").to_dict("records")), None),
    }
    return render(request, "venues/spread.html", context)


@requires(Right.SEE_VENUES)
def backtest(request: SignedInRequest) -> HttpResponseBase:
    context = setting()
    if version := context["provenance"].version:
        details = Artifact.objects.values_list("details", flat=True).get(version=version)
        found = pd.DataFrame(details["discoveries"])[["date", "routine", "ranked"]]
        if request.GET.get("format") == "csv":
            return download("failures-found", iter([found]))
        if len(found := found.set_index(pd.DatetimeIndex(found.date))):
            context |= {
                "scores": version.scores,
                "first": found.index[0].date(),
                "last": found.index[-1].date(),
                "chart": discovery_chart(found),
            }
    return render(request, "venues/backtest.html", context)


def discovery_chart(found: pd.DataFrame) -> dict[str, Any]:
    ranked = {"color": charts.ESTIMATE, "dash": "dot", "width": 3}
    lines = [
        charts.line(found.ranked, "In the ranking’s order", "", line=ranked),
        charts.line(found.routine, "In the order really made", "", line={"color": charts.INK}),
    ]
    return charts.chart(lines, yaxis={"title": {"text": "Failures found so far"}})
