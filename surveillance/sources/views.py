import csv
import io
from itertools import takewhile

from django.contrib import messages
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from modeling.recipes import recipes
from surveillance.accounts.access import SignedInRequest, check, requires
from surveillance.accounts.models import audit
from surveillance.accounts.roles import Right
from surveillance.errors import Declined
from surveillance.forms import cleaned
from surveillance.middleware import go_back
from surveillance.paging import page_of
from surveillance.sources import actions, mappings
from surveillance.sources.datasets import datasets, exports
from surveillance.sources.exporting import download
from surveillance.sources.forms import MappingForm
from surveillance.sources.models import ColumnMapping, Import, Place
from surveillance.sources.reading import MAX_FILE_BYTES


@requires(Right.LOAD_DATA)
def overview(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, Import.objects.select_related("committed_by"))
    holdings = [(dataset, dataset.store.holdings()) for dataset in datasets]
    # None is offered ahead of an earlier file that is still being checked, as that would revise it.
    unchecked = (Import.Status.UPLOADED, Import.Status.CHECKING)
    checked = takewhile(lambda batch: batch.status not in unchecked, reversed(list(page)))
    context = {
        "page": page,
        "busy": any(batch.is_active for batch in page),
        "ready": [batch for batch in checked if batch.status == Import.Status.PREVIEWED],
        "holdings": [(dataset, stored) for dataset, stored in holdings if stored],
        "absent": [dataset for dataset, stored in holdings if not stored],
        "mappings": list(mappings.in_force().values()),
        "limit": MAX_FILE_BYTES,
    }
    return render(request, "sources/overview.html", context)


@requires(Right.LOAD_DATA)
@require_POST
def upload(request: SignedInRequest) -> HttpResponse:
    if not (files := request.FILES.getlist("file")):
        raise Declined("Choose a file to upload.")
    options = {
        name: text
        for name in ("source", "place")
        if (text := request.POST.get(name, "").strip()[:100])
    }
    batches = [actions.upload(file, options) for file in files]
    if len(batches) == 1:
        return redirect("import", batches[0].pk)
    return redirect(reverse("data", fragment="imports"))


@requires(Right.LOAD_DATA)
@require_POST
def commit_all(request: SignedInRequest) -> HttpResponse:
    """Those that the page showed as ready, in the order in which they came."""
    for batch in Import.objects.filter(status=Import.Status.PREVIEWED).defer("report").reverse():
        if str(batch.pk) in request.POST.getlist("import"):
            actions.commit(batch, by=request.user)
    return go_back(request)


@requires(Right.LOAD_DATA)
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Import, pk=pk)
    context = {
        "batch": batch,
        "parts": [
            {**part, "sample": list(csv.reader(io.StringIO(part["sample"])))}
            for part in batch.report.get("parts", [])
        ],
        "mapping": MappingForm(batch, request.GET.get("kind", "")) if batch.is_mappable else None,
        "places": Place.objects.order_by("name").values_list("name", flat=True).distinct(),
        "next_up": Import.waiting_for_an_admin().last(),
        "job": next((each for each in recipes if batch.dataset_name in each.datasets), None),
        "can_undo": actions.undoable().filter(pk=pk).exists(),
    }
    return render(request, "sources/import.html", context)


@requires(Right.LOAD_DATA)
@require_POST
def act(request: SignedInRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Import, pk=pk)
    match request.POST.get("action"):
        case "commit":
            actions.commit(batch, by=request.user)
        case "answer":
            actions.answer(batch, request.POST.get("choice", ""))
        case "map":
            if not batch.is_mappable:
                raise Declined(f"{batch} is no longer waiting for its columns to be mapped.")
            form = MappingForm(batch, request.POST.get("kind", ""), request.POST)
            actions.map_columns(batch, form.mapping(cleaned(form)))
            return redirect("import", pk)
        case "discard":
            actions.discard(batch)
        case "undo":
            actions.undo(batch, by=request.user)
            messages.success(request, f"{batch} is undone.")
    return go_back(request)


@requires(Right.LOAD_DATA)
@require_POST
def forget(request: SignedInRequest, pk: int) -> HttpResponse:
    mappings.forget(mapping := get_object_or_404(ColumnMapping, pk=pk), by=request.user)
    messages.success(request, f"{mapping} are forgotten. Its data stays.")
    return go_back(request)


@requires(Right.USE_SITE)
def export(request: SignedInRequest, name: str) -> StreamingHttpResponse:
    if name not in exports:
        raise Http404
    check(request.user, exports[name].right)
    audit(request.user, "Exported", name)  # first: SQLite can't start a write amid a long read
    if seen_by := exports[name].seen_by:
        return download(name, seen_by(request.user))
    return download(name, exports[name].frames(request.GET.get("source", "")))
