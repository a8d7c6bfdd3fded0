"""Districts, absences and rules."""

from dataclasses import asdict

from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from inspections.fieldwork import policy, team
from inspections.forms.department import AbsenceForm, DistrictForm, PolicyForm, SchemeForm
from inspections.models import Absence, Dispatch, District, Policy, Rank
from modeling.venues import grading
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.models import audit
from surveillance.accounts.roles import Right
from surveillance.sources import boundaries


@requires(Right.DISPATCH)
def overview(request: SignedInRequest) -> HttpResponse:
    today, sizes = timezone.localdate(), Rank.objects.order_by().values_list("district")
    venues = dict(sizes.annotate(Count("position")))
    districts = District.objects.prefetch_related("inspectors")
    context = {
        "people": team.with_workload(team.inspectors()).prefetch_related("districts"),
        "away_today": {absence.inspector_id for absence in team.absences_on(today)},
        "absences": Absence.objects.filter(last_day__gte=today).select_related("inspector"),
        "absence_form": AbsenceForm(),
        "districts": [(district, venues.get(district.name, 0)) for district in districts],
        "outside": venues.get("", 0),
        "boundary_sets": boundaries.sets(),
    }
    return render(request, "department/team.html", context)


@requires(Right.DISPATCH)
def district(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    found = get_object_or_404(District, pk=pk) if pk else None
    form = DistrictForm(request.POST or None, instance=found)
    if found and found.boundary_set:  # its name is its boundary's
        form.fields["name"].disabled = True
    if found and "delete" in request.POST:
        with transaction.atomic():
            team.redraw(f"Deleted {found}", by=request.user)
            found.delete()
    elif form.is_valid():
        with transaction.atomic():
            saved = form.save()
            people = ", ".join(map(str, saved.inspectors.all()))
            team.redraw(
                f"{saved}: {saved.postal_codes}, with {people or 'nobody'}", by=request.user
            )
    else:
        return render(request, "department/district.html", {"form": form, "district": found})
    return redirect("team")


@requires(Right.DISPATCH)
@require_POST
def add_districts(request: SignedInRequest) -> HttpResponse:
    team.add_districts(request.POST.get("boundaries", ""), by=request.user)
    return redirect("team")


@requires(Right.DISPATCH)
@require_POST
@transaction.atomic
def add_absence(request: SignedInRequest) -> HttpResponse:
    form = AbsenceForm(request.POST)
    if not form.is_valid():
        messages.error(request, " ".join(str(errors[0]) for errors in form.errors.values()))
        return redirect("team")
    audit(request.user, "Noted an absence", away := form.save())
    theirs = Dispatch.objects.open().filter(inspector=away.inspector)
    if count := theirs.filter(due_on__range=(away.first_day, away.last_day)).count():
        messages.error(request, f"{away}, with {count} due then. Reassign them on the board.")
    return redirect("team")


@requires(Right.DISPATCH)
@require_POST
@transaction.atomic
def remove_absence(request: SignedInRequest, pk: int) -> HttpResponse:
    audit(request.user, "Removed an absence", away := get_object_or_404(Absence, pk=pk))
    away.delete()
    return redirect("team")


@requires(Right.DISPATCH)
def rules(request: SignedInRequest) -> HttpResponse:
    current = Policy.current()
    form = PolicyForm(request.POST or None, current)
    if form.is_valid():
        policy.change(by=request.user, **form.cleaned_data)
        messages.success(request, "The rules are saved.")
        return redirect("rules")
    context = {"form": form, "scheme": current.scheme, "shipped": grading.shipped()}
    return render(request, "department/rules.html", context)


@requires(Right.DISPATCH)
def scheme(request: SignedInRequest) -> HttpResponse:
    start = grading.shipped().get(request.GET.get("like", "")) or Policy.current().scheme
    form = SchemeForm(request.POST or None, initial=asdict(start) if start else {})
    if "none" in request.POST or form.is_valid():
        policy.change(
            by=request.user, grading=None if "none" in request.POST else form.cleaned_data
        )
        messages.success(request, "The grading scheme is saved.")
        return redirect("rules")
    return render(request, "department/scheme.html", {"form": form})
