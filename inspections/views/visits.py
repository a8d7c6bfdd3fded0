from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from inspections import dispatching, ranking
from inspections.forms import CancelForm, DispatchForm, ResultForm
from inspections.models import Dispatch, Venue
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.roles import Right
from surveillance.errors import Declined
from surveillance.forms import cleaned
from surveillance.middleware import go_back
from surveillance.paging import page_of

RECENT_SHOWN = 10


@requires(Right.DISPATCH)
@require_POST
def send(request: SignedInRequest) -> HttpResponse:
    order = cleaned(DispatchForm(request.POST))
    if not (venues := Venue.objects.filter(pk__in=request.POST.getlist("venue"))):
        raise Declined("Tick the venues to visit first.")
    sent = []
    for venue in venues:
        try:
            sent.append(dispatching.dispatch(venue, by=request.user, **order))
        except Declined as refusal:  # one venue that is taken doesn't hold up the others
            messages.error(request, str(refusal))
    if sent:
        where = sent[0].venue if len(sent) == 1 else f"{len(sent)} venue{pluralize(sent)}"
        messages.success(request, f"{order['inspector']} is dispatched to {where}.")
    return go_back(request)


@requires(Right.DISPATCH)
def board(request: SignedInRequest) -> HttpResponse:
    visits = dispatching.visible_to(request.user)
    waiting = list(visits.open().order_by("inspector__username", "due_on", "position"))
    context = {
        "waiting": waiting,
        "overdue": sum(visit.is_overdue for visit in waiting),
        "page": page_of(request, visits.exclude(ended_at=None).order_by("-ended_at")),
    }
    return render(request, "visits/board.html", context)


@requires(Right.DISPATCH)
@require_POST
def cancel(request: SignedInRequest, pk: int) -> HttpResponse:
    visit = get_object_or_404(Dispatch, pk=pk)
    dispatching.cancel(visit, by=request.user, **cleaned(CancelForm(request.POST)))
    messages.success(request, f"The visit to {visit.venue} is cancelled.")
    return go_back(request)


@requires(Right.RECORD_VISITS)
def mine(request: SignedInRequest) -> HttpResponse:
    visits = dispatching.visible_to(request.user).filter(inspector=request.user)
    context = {
        "waiting": visits.open().order_by("due_on", "position"),
        "ended": visits.exclude(ended_at=None).order_by("-ended_at")[:RECENT_SHOWN],
    }
    return render(request, "visits/mine.html", context)


@requires(Right.RECORD_VISITS)
def visit(request: SignedInRequest, pk: int) -> HttpResponse:
    visit = get_object_or_404(dispatching.visible_to(request.user), pk=pk)
    form = ResultForm(request.POST or None)
    if form.is_valid():
        try:
            dispatching.record(visit, by=request.user, **form.cleaned_data)
        except Declined as refusal:  # stay on the form, so that what was typed isn't lost
            form.add_error(None, str(refusal))
        else:
            messages.success(request, f"Your visit to {visit.venue} is recorded.")
            return redirect("my-visits" if visit.inspector == request.user else "board")
    context = {
        "visit": visit,
        "venue": visit.venue,
        "form": form,
        "rank": ranking.ranked().filter(venue=visit.venue).first(),
    }
    return render(request, "visits/visit.html", context)
