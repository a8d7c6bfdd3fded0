from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from inspections import editing, ranking, stores
from inspections.forms.venues import VenueForm
from inspections.forms.visits import DispatchForm
from inspections.models import Credit, Listing, Rank, Venue
from inspections.views.maps import map_of
from inspections.views.ranking import setting
from modeling import frames
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.models import audit
from surveillance.accounts.roles import Right
from surveillance.middleware import go_back
from surveillance.paging import page_of
from surveillance.sources.exporting import download

REPORTS_SHOWN, PERMITS_SHOWN, NEIGHBOURS_SHOWN = 30, 20, 300


def find(pk: str | None) -> Venue:
    return get_object_or_404(stores.known_venues(), pk=pk)


@requires(Right.SEE_VENUES)
def detail(request: SignedInRequest, pk: str) -> HttpResponse:
    venue = find(pk)
    rank = ranking.ranked().filter(venue=venue).first()
    visits = list(venue.dispatches.select_related("inspector", "dispatched_by"))
    ours = {visit.official_id or visit.inspection_id: visit for visit in visits}
    reports = Credit.objects.filter(venue=venue).select_related("post", "complaint")
    credits = list(reports.order_by("-day", "post", "complaint")[:REPORTS_SHOWN])
    if request.user.can(Right.HANDLE_EVIDENCE) and any(each.post_id for each in credits):
        audit(request.user, "Read evidence", venue)
    context = setting() | {
        "venue": venue,
        "rank": rank,
        "last_rank": Rank.objects.last(),
        "credits": credits,
        "history": [(i, ours.get(i.pk)) for i in venue.inspections.order_by("-date", "-pk")],
        "same_stop": ranking.ranked().filter(stop=venue.stop).exclude(pk=pk)[:PERMITS_SHOWN],
        "open_visit": next((visit for visit in visits if visit.is_open), None),
        "other_visits": [visit for visit in visits if not (visit.is_open or visit.inspection_id)],
        "map": map_of([(rank.position if rank else "•", venue)]),
        "dispatch_form": DispatchForm(),
    }
    return render(request, "venues/venue.html", context)


@requires(Right.DISPATCH)
def edit(request: SignedInRequest, pk: str) -> HttpResponse:
    venue = find(pk)
    form = VenueForm(request.POST or None, initial=vars(venue))
    if form.is_valid():
        editing.edit(venue, by=request.user, **form.changes())
        messages.success(request, f"{venue} is saved.")
        return redirect(venue)
    # Its neighbours show where to look, also where the map has no tiles.
    nearby = ranking.markers(ranking.ranked().filter(venue__postal_code=venue.postal_code))
    dots = nearby[:NEIGHBOURS_SHOWN] or ranking.markers(ranking.ranked())[:NEIGHBOURS_SHOWN]
    context = {"venue": venue, "form": form, "map": map_of([], dots, placing=True)}
    return render(request, "venues/edit.html", context)


@requires(Right.DISPATCH)
@require_POST
def set_status(request: SignedInRequest) -> HttpResponse:
    venue = get_object_or_404(Venue, pk=request.POST.get("venue"))
    editing.set_closed(venue, closed=request.POST.get("status") == "closed", by=request.user)
    messages.success(request, f"{venue} is marked as {'active' if venue.is_active else 'closed'}.")
    return go_back(request)


@requires(Right.SEE_VENUES)
def unpermitted(request: SignedInRequest) -> HttpResponseBase:
    flagged = Listing.objects.filter(unmatched=True, settled=False)
    flagged = flagged.alias(unnamed=Q(name="")).order_by("unnamed", "name", "pk")
    if request.GET.get("format") == "csv":
        return download("unpermitted", frames.select_in_parts(flagged, stores.LISTINGS.columns))
    context = setting() | {"page": page_of(request, flagged), "listed": Listing.objects.count()}
    return render(request, "venues/unpermitted.html", context)


@requires(Right.DISPATCH)
@require_POST
def settle(request: SignedInRequest) -> HttpResponse:
    listing = get_object_or_404(Listing, pk=request.POST.get("listing"))
    if "adopt" in request.POST:
        return redirect(editing.adopt(listing, by=request.user))
    editing.settle(listing, by=request.user)
    messages.success(request, f"{listing} is off the list.")
    return go_back(request)
