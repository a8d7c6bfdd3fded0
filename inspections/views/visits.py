"""The inspector's side of visits."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from inspections import ranking
from inspections.fieldwork import dispatching, results, rounds
from inspections.forms.visits import ReassignForm, ResultForm
from inspections.models import Dispatch
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.roles import Right
from surveillance.errors import Declined

RECENT_SHOWN = 10


@requires(Right.RECORD_VISITS)
def mine(request: SignedInRequest) -> HttpResponse:
    visits = dispatching.visible_to(request.user).filter(inspector=request.user)
    context = rounds.summary(request.user) | {
        "ended": visits.exclude(ended_at=None).order_by("-ended_at")[:RECENT_SHOWN]
    }
    return render(request, "visits/mine.html", context)


@requires(Right.RECORD_VISITS)
def offline_worker(request: SignedInRequest) -> HttpResponse:
    """Not a static file, since a service worker covers only the folder that it comes from."""
    return render(request, "visits/offline.js", content_type="text/javascript")


@requires(Right.RECORD_VISITS)
def visit(request: SignedInRequest, pk: int) -> HttpResponse:
    if not (visit := dispatching.visible_to(request.user).filter(pk=pk).first()):
        return render(request, "visits/not_yours.html", status=404)
    if "take_back" in request.POST:
        results.take_back(visit, by=request.user)
        messages.success(request, "The result is taken back. Record the visit again.")
        return redirect("visit", pk)
    form = ResultForm(request.POST or None, visit)
    if form.is_valid():
        try:
            results.record(visit, by=request.user, **form.cleaned_data)
        except Declined as refusal:  # stay on the form, so that what was typed isn't lost
            form.add_error(None, str(refusal))
        else:
            messages.success(request, summary(visit))
            return redirect("my-visits" if visit.inspector == request.user else "board")
    context = {
        "visit": visit,
        "venue": visit.venue,
        "directions": rounds.directions_to(visit.venue),
        "notes": visit.notes_for(request.user),
        "form": form,
        "why_it_stands": results.why_it_stands(visit),
    }
    if request.user.can(Right.SEE_VENUES):
        context["rank"] = ranking.ranked().filter(venue=visit.venue).first()
    if request.user.can(Right.DISPATCH):
        due_on = max(visit.due_on, timezone.localdate())
        now = {"inspector": visit.inspector, "due_on": due_on, "due_time": visit.due_time}
        context["reassign_form"] = ReassignForm(initial=now)
    return render(request, "visits/visit.html", context)


def summary(visit: Dispatch) -> str:
    """It repeats the result, so that a slip of the thumb is noticed."""
    said = visit.get_status_display().lower()
    if found := visit.inspection:
        said = ("failed" if found.failed else "passed") + (found.grade and f", grade {found.grade}")
    again = Dispatch.objects.open().filter(venue=visit.venue).first()
    sequel = f" The next visit is due by {again.due_on:%-d %B}." if again else ""
    return f"The visit to {visit.venue} is recorded: {said}.{sequel}"
