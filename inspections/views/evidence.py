from typing import Any

from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from inspections import ranking, stores
from inspections.evidence import complaints, matches, patrons, triage
from inspections.forms.complaints import CallForm, CaseForm, ExampleForm, new_id
from inspections.forms.visits import DispatchForm
from inspections.models import Complaint, SickPost, Venue
from inspections.views.ranking import open_visits, setting
from modeling import frames
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.models import audit
from surveillance.accounts.roles import Right
from surveillance.errors import Declined
from surveillance.forms import cleaned
from surveillance.middleware import go_back
from surveillance.paging import page_of
from surveillance.sources.exporting import download

PLACES_OFFERED = 8
COLUMNS = ["venue_id", "name", "position", "posts", "complaints", "credit", "newest"]


@requires(Right.HANDLE_EVIDENCE)
def overview(request: SignedInRequest) -> HttpResponseBase:
    context = setting()
    credits = triage.recent(context["as_of"])
    totals = triage.by_venue(credits)
    if request.GET.get("format") == "csv":
        named = totals.annotate(name=F("venue__name"), position=F("venue__rank__position"))
        return download("evidence", frames.select_in_parts(named, COLUMNS))
    page = page_of(request, totals)
    sent = open_visits(row["venue_id"] for row in page)
    context |= {
        "page": page,
        "rows": [(rank, reports, sent.get(rank.pk)) for rank, reports in triage.with_ranks(page)],
        "reports": credits.values("post", "complaint").distinct().count(),
        "waiting": triage.complaints_waiting(),
        "dispatch_form": DispatchForm(),
    }
    return render(request, "evidence/overview.html", context)


@requires(Right.HANDLE_EVIDENCE)
@require_POST
def judge(request: SignedInRequest, pk: str) -> HttpResponse:
    wrong = "wrong" in request.POST
    patrons.judge(get_object_or_404(SickPost, pk=pk), wrong=wrong, by=request.user)
    messages.success(request, f"That post {'no longer counts' if wrong else 'counts again'}.")
    return go_back(request)


@requires(Right.HANDLE_EVIDENCE)
def complaint_list(request: SignedInRequest) -> HttpResponse:
    chosen = triage.ComplaintFilter(request.GET, triage.listed())
    context = {
        "form": chosen.form,
        "page": page_of(request, chosen.qs.prefetch_related("credits__venue", "eaten_at")),
        "waiting": triage.complaints_waiting(),
    }
    return render(request, "evidence/complaints.html", context)


def picker(ticked: list[str], offered: list[Venue]) -> dict[str, Any]:
    chosen = list(stores.known_venues().filter(pk__in=ticked).order_by("name"))
    return {"ticked": chosen, "offered": [venue for venue in offered if venue not in chosen]}


@requires(Right.HANDLE_EVIDENCE)
def places(request: SignedInRequest) -> HttpResponse:
    """The venues that are ticked, and those that match what is being typed."""
    text = request.GET.get("q", "").strip()
    found = ranking.search(ranking.ranked(), text)[: PLACES_OFFERED + 1] if text else []
    venues = [rank.venue for rank in found]
    context = picker(request.GET.getlist("eaten_at"), venues[:PLACES_OFFERED])
    context |= {"searched": text, "more": len(venues) > PLACES_OFFERED}
    return render(request, "evidence/places.html", context)


@requires(Right.HANDLE_EVIDENCE)
@never_cache
def take(request: SignedInRequest) -> HttpResponse:
    form = CallForm(request.POST or None)
    if form.is_valid():
        try:
            complaint = complaints.take(by=request.user, **form.cleaned_data)
        except Declined as refusal:  # an earlier call's form, come back to and filled in anew
            typed = request.POST.copy()
            typed["complaint_id"] = new_id()
            form = CallForm(typed)
            form.add_error(None, f"{refusal} If this is another complaint, send it again.")
        else:
            messages.success(request, f"The caller’s reference is {complaint.pk}.")
            return redirect(complaint)
    ticked = request.POST.getlist("eaten_at") or request.GET.getlist("venue")
    return render(request, "evidence/call.html", {"form": form} | picker(ticked, []))


@requires(Right.HANDLE_EVIDENCE)
@never_cache
def complaint(request: SignedInRequest, pk: str) -> HttpResponse:
    case = get_object_or_404(Complaint, pk=pk)
    form = CaseForm(request.POST or None, case, request.user)
    if "erase" in request.POST:
        complaints.erase(case, by=request.user)
        messages.success(request, "What the caller said, and how to reach them, is erased.")
    elif "teach" in request.POST:
        complaints.teach(case, by=request.user, **cleaned(ExampleForm(request.POST)))
        messages.success(request, "The classifier will learn from it at its next training.")
    elif form.is_valid():
        complaints.update(case, by=request.user, **form.changes())
        messages.success(request, f"{case} is saved.")
        if "next" in request.POST:
            case = triage.next_to_review(case) or case
    else:
        if case.text or case.contact:
            audit(request.user, "Read a complaint", case)
        context = about(case, request.POST.getlist("eaten_at")) | {"form": form}
        return render(request, "evidence/complaint.html", context)
    return redirect(case)


def about(case: Complaint, ticked: list[str]) -> dict[str, Any]:
    metres = matches.nearest(case)
    matched = Venue.objects.filter(credits__complaint=case).order_by("name")
    likely = sorted(matched, key=lambda venue: metres.get(venue, 0))
    named = list(case.eaten_at.order_by("name"))
    venues = named or likely
    sent = open_visits(venue.pk for venue in venues)
    offered = likely or list(metres)[:PLACES_OFFERED]
    is_example = complaints.examples_from(case).exists()
    may_teach = case.outcome == Complaint.Outcome.WRONG and case.text and not is_example
    return picker(ticked or [venue.pk for venue in named], offered) | {
        "complaint": case,
        "named": named,
        "venues": [(venue, metres.get(venue), sent.get(venue.pk)) for venue in venues],
        "is_old": not Complaint.objects.filter(matches.kept(stores.present()), pk=case.pk).exists(),
        "to_review": triage.next_to_review(case),
        "can_send": not case.outcome and any(v.is_active and v.pk not in sent for v in venues),
        "dispatch_form": DispatchForm(),
        "is_example": is_example,
        "example_form": ExampleForm(initial={"text": case.text}) if may_teach else None,
    }
