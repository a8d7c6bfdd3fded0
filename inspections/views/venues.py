from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from inspections import dispatching, ranking, stores
from inspections.forms import DispatchForm
from inspections.models import Dispatch, Rank, Venue
from modeling.estimates import Provenance
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.roles import Right
from surveillance.middleware import go_back
from surveillance.paging import page_of
from surveillance.sources.exporting import download
from surveillance.sources.models import Import

DOTS_ON_MAP = 1000


def setting() -> dict[str, Any]:
    return {"as_of": stores.present(), "provenance": Provenance.of("venues")}


def map_of(pins: list[Rank], dots: Any = ()) -> dict[str, Any]:
    """What `map.js` draws: numbered pins for the rows on the page, and dots for others."""
    return {
        "tiles": settings.TILES_URL,
        "link": reverse("venues"),
        "pins": [
            [rank.venue.latitude, rank.venue.longitude, rank.position, str(rank.venue), rank.pk]
            for rank in pins
            if rank.venue.latitude is not None
        ],
        "dots": list(dots),
    }


@requires(Right.SEE_VENUES)
def ranked_list(request: SignedInRequest) -> HttpResponseBase:
    chosen = ranking.RankFilter(request.GET, ranking.ranked())
    if request.GET.get("format") == "csv":
        return download("ranking", ranking.export(chosen.qs))
    page = page_of(request, chosen.qs)
    visits = Dispatch.objects.open().filter(venue__in=[rank.pk for rank in page])
    sent = {visit.venue_id: visit for visit in visits.select_related("inspector")}
    context = setting() | {
        "form": chosen.menus(),
        "filtered": chosen.form.has_changed(),
        "page": page,
        "rows": [(rank, sent.get(rank.pk)) for rank in page],
        "map": map_of(list(page), ranking.markers(chosen.qs)[:DOTS_ON_MAP]),
        "dispatch_form": DispatchForm(),
        "has_venues": Venue.objects.exists(),
    }
    return render(request, "venues/list.html", context)


@requires(Right.SEE_VENUES)
def detail(request: SignedInRequest, pk: str) -> HttpResponse:
    venue = get_object_or_404(Venue.stored.exclude(batch__in=Import.unpublished()), pk=pk)
    rank = ranking.ranked().filter(venue=venue).first()
    visits = list(venue.dispatches.select_related("inspector", "dispatched_by"))
    history = list(venue.inspections.select_related("dispatch__inspector").order_by("-date", "-pk"))
    context = setting() | {
        "venue": venue,
        "rank": rank,
        "last_rank": Rank.objects.last(),
        "history": history,
        "open_visit": next((visit for visit in visits if visit.is_open), None),
        "other_visits": [visit for visit in visits if not (visit.is_open or visit.inspection_id)],
        "map": map_of([rank] if rank else []),
        "dispatch_form": DispatchForm(),
    }
    return render(request, "venues/venue.html", context)


@requires(Right.DISPATCH)
@require_POST
def set_status(request: SignedInRequest) -> HttpResponse:
    venue = get_object_or_404(Venue, pk=request.POST.get("venue"))
    dispatching.set_closed(venue, closed=request.POST.get("status") == "closed", by=request.user)
    messages.success(request, f"{venue} is marked as {'active' if venue.is_active else 'closed'}.")
    return go_back(request)
