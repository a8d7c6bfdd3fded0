"""The supervisor's side of visits."""

from collections.abc import Collection
from typing import Any

from django.contrib import messages
from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_POST

from inspections import ranking, stores
from inspections.fieldwork import dispatching, planning, team
from inspections.forms.visits import CancelForm, DispatchForm, DueForm, PlanForm, ReassignForm
from inspections.models import Dispatch, Rank, Venue
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.models import User
from surveillance.accounts.roles import Right
from surveillance.errors import Declined
from surveillance.forms import cleaned, filled_in
from surveillance.middleware import go_back
from surveillance.paging import page_of


def still_listed(request: SignedInRequest, ids: Collection[str]) -> list[Venue]:
    if not ids:
        raise Declined("Choose the venues to visit first.")
    venues = list(Venue.objects.filter(pk__in=ids))
    for pk in sorted({*ids} - {venue.pk for venue in venues}):
        messages.error(request, f"Venue {pk} is no longer listed, so nobody is sent there.")
    return venues


def send_all(request: SignedInRequest, assigned: dict[Venue, User], **order: Any) -> None:
    sent, refusals = dispatching.dispatch_all(assigned, by=request.user, **order)
    for refusal in refusals:
        messages.error(request, refusal)
    if sent:
        people, pairs = {visit.inspector for visit in sent}, sum(bool(v.pair_id) for v in sent)
        who = f"{sent[0].inspector} is" if len(people) == 1 else f"{len(people)} inspectors are"
        where = sent[0].venue if len(sent) == 1 else f"{len(sent)} venues"
        controls = f", and to {pairs} control{pluralize(pairs)} for the trial" if pairs else ""
        messages.success(request, f"{who} dispatched to {where}{controls}.")


@requires(Right.DISPATCH)
@require_POST
def send(request: SignedInRequest) -> HttpResponse:
    order = cleaned(DispatchForm(request.POST))
    venues = still_listed(request, request.POST.getlist("venue"))
    send_all(request, dict.fromkeys(venues, order.pop("inspector")), **order)
    return go_back(request)


@requires(Right.DISPATCH)
def plan(request: SignedInRequest) -> HttpResponse:
    """The top of the list, shared out, for the supervisor to correct before anyone is sent."""
    given = {name: request.GET[name] for name in PlanForm.base_fields if name in request.GET}
    wanted = filled_in(PlanForm, given)
    chosen = ranking.RankFilter(request.GET, planning.worth_visiting(stores.present()))
    due_on, ranks = wanted["due_on"], list(chosen.qs[: wanted["count"]])
    people = planning.people_for(due_on)
    context = {
        "form": PlanForm(initial=wanted),
        "due_on": due_on,
        "menus": [menu for menu in chosen.menus() if menu.name != "dispatched"],
        "hidden": [*chosen.hidden(), chosen.form["q"].as_hidden()],
        "away": team.absences_on(due_on).select_related("inspector"),
        "people": people,
        "rows": planning.share_out(ranks, people, due_on).items() if people else [],
        "has_districts": any(rank.district for rank in ranks),
    }
    return render(request, "visits/plan.html", context)


@requires(Right.DISPATCH)
@require_POST
def send_plan(request: SignedInRequest) -> HttpResponse:
    """Much may have changed since the plan was drawn up."""
    due = cleaned(DueForm(request.POST))
    people = {person.username: person for person in team.inspectors()}
    rows = zip(request.POST.getlist("venue"), request.POST.getlist("inspector"), strict=False)
    names = {pk: name for pk, name in rows if name}
    waiting = Rank.objects.filter(planning.can_wait(stores.present()), pk__in=names).in_bulk()
    chosen = {}
    for venue in still_listed(request, names):
        if venue.pk in waiting:
            messages.error(request, f"{venue} has just been inspected, so it is left out.")
        elif (name := names[venue.pk]) not in people:
            messages.error(request, f"{name} can no longer be sent, so {venue} is left out.")
        else:
            chosen[venue] = people[name]
    send_all(request, chosen, **due)
    return redirect("board")


@requires(Right.DISPATCH)
def board(request: SignedInRequest) -> HttpResponse:
    visits = dispatching.visible_to(request.user)
    is_away = team.absences_on(OuterRef("due_on")).filter(inspector=OuterRef("inspector"))
    waiting = list(
        visits.open()
        .annotate(is_away=Exists(is_away), has_left=~Q(inspector__in=team.inspectors()))
        .order_by("inspector__username", "due_on", "position")
    )
    today = timezone.localdate()
    made_today, later = visits.made_on(today), sum(visit.due_on > today for visit in waiting)
    context = {
        "waiting": waiting,
        "today": len(waiting) - later,
        "later": later,
        "made": made_today.count(),
        "failed": made_today.filter(inspection__failed=True).count(),
        "overdue": sum(visit.is_overdue for visit in waiting),
        "page": page_of(request, visits.exclude(ended_at=None).order_by("-ended_at")),
    }
    return render(request, "visits/board.html", context)


@requires(Right.DISPATCH)
@require_POST
def reassign(request: SignedInRequest, pk: int) -> HttpResponse:
    visit = get_object_or_404(Dispatch, pk=pk)
    dispatching.reassign(visit, by=request.user, **cleaned(ReassignForm(request.POST)))
    messages.success(request, f"{visit.inspector} now has {visit.venue}.")
    return redirect("board")


@requires(Right.DISPATCH)
@require_POST
def cancel(request: SignedInRequest, pk: int) -> HttpResponse:
    visit = get_object_or_404(Dispatch, pk=pk)
    dispatching.cancel(visit, by=request.user, **cleaned(CancelForm(request.POST)))
    messages.success(request, f"The visit to {visit.venue} is cancelled.")
    return go_back(request)
