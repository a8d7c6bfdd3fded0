"""Whoever may see models reaches these pages; each action checks the right that its job names."""

from django import forms
from django.contrib import messages
from django.db.models import OuterRef
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HTMX_STOP_POLLING

from modeling.estimates import Provenance
from modeling.models import Deployment, Run, Version
from modeling.recipes import Recipe, recipes
from modeling.studies import studies
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.models import audit
from surveillance.accounts.roles import Right
from surveillance.forms import cleaned
from surveillance.middleware import go_back
from surveillance.paging import page_of
from surveillance.sources.exporting import download
from surveillance.training import actions, findings
from surveillance.training.standing import standings

ScheduleForm = forms.modelform_factory(Deployment, fields=["retrain_every_days"])
ROLES = {"candidate": "This version", "live": "Live settings at the time", "baseline": "Baseline"}


def recipe_or_404(job: str) -> Recipe:
    if job not in recipes:
        raise Http404
    return recipes[job]


@requires(Right.SEE_MODELS)
def overview(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, Run.objects.defer("log", "findings"))
    jobs = list(standings(request.user).values())
    context = {
        "jobs": jobs,
        "live_count": sum(job.deployment.live is not None for job in jobs),
        "worse": [job for job in jobs if job.is_worse_than_baseline],
        "page": page,
        "busy": Run.objects.active().exists(),
    }
    return render(request, "training/overview.html", context)


@requires(Right.SEE_MODELS)
def versions(request: SignedInRequest, job: str) -> HttpResponse:
    trainings = Run.objects.filter(version=OuterRef("pk"), kind=Run.Kind.TRAIN).values("pk")[:1]
    context = {
        "job": standings(request.user)[recipe_or_404(job).name],
        "page": page_of(request, Version.objects.filter(job=job).annotate(training_id=trainings)),
    }
    return render(request, "training/versions.html", context)


@requires(Right.SEE_MODELS)
def run_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run.objects.select_related("version"), pk=pk)
    scores = run.version.scores if run.version and run.kind == Run.Kind.TRAIN else {}
    roles = [role for role in ROLES if role in scores]
    context = {
        "run": run,
        "may_train": request.user.can(actions.right_to_train(run.job)),
        "tables": findings.shown(run),
        "deployment": Deployment.of(run.job),
        "rivals": [ROLES[role] for role in roles],
        "scores": [
            (label, [scores[role].get(key) for role in roles])
            for key, label in run.recipe.score_labels.items()
            if roles
        ],
    }
    return render(request, "training/run.html", context)


@requires(Right.SEE_MODELS)
def study_table(request: SignedInRequest, pk: int, number: int) -> StreamingHttpResponse:
    run = get_object_or_404(Run, pk=pk)
    if not (tables := run.findings.get("tables", [])[number - 1 : number]):
        raise Http404
    audit(request.user, "Exported", request.path)
    return download(f"{run.settings['study']}-{pk}-{number}", iter([findings.frame(tables[0])]))


@requires(Right.SEE_MODELS)
def study_list(request: SignedInRequest) -> HttpResponse:
    past = Run.objects.filter(kind=Run.Kind.STUDY).defer("log", "findings")
    by_job = [(job, [each for each in studies if each.job == job.name]) for job in recipes]
    context = {"by_job": by_job, "page": page_of(request, past)}
    return render(request, "training/studies.html", context)


@requires(Right.SEE_MODELS)
def study(request: SignedInRequest, name: str) -> HttpResponse:
    if name not in studies:
        raise Http404
    form = studies[name].options(request.POST or None)
    if form.is_valid():
        run = actions.run_study(studies[name], by=request.user, options=form.cleaned_data)
        return redirect("run", run.pk)
    context = {"study": studies[name], "recipe": recipes[studies[name].job], "form": form}
    return render(request, "training/study.html", context)


@requires(Right.USE_SITE)
def refreshing(request: SignedInRequest, job: str) -> HttpResponse:
    """Polled by a page whose estimates are being replaced."""
    provenance = Provenance.of(recipe_or_404(job).name)
    status = 200 if provenance.updating else HTMX_STOP_POLLING
    return render(request, "training/refreshing.html", {"provenance": provenance}, status=status)


@requires(Right.SEE_MODELS)
@require_POST
def retrain(request: SignedInRequest, job: str) -> HttpResponse:
    model = request.POST.get("model", "")
    return redirect("run", actions.retrain(recipe_or_404(job), by=request.user, model=model).pk)


@requires(Right.SEE_MODELS)
@require_POST
def cancel(request: SignedInRequest, pk: int) -> HttpResponse:
    actions.cancel(get_object_or_404(Run, pk=pk), by=request.user)
    return redirect("run", pk)


@requires(Right.SEE_MODELS)
@require_POST
def promote(request: SignedInRequest, pk: int) -> HttpResponse:
    actions.promote(version := get_object_or_404(Version, pk=pk), by=request.user)
    messages.success(request, f"Version {version.number} is live. Its estimates follow shortly.")
    return redirect("versions", version.job)


@requires(Right.SEE_MODELS)
@require_POST
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    actions.withdraw(version := get_object_or_404(Version, pk=pk), by=request.user)
    messages.success(
        request, f"Version {version.number} is withdrawn. The baseline’s estimates follow shortly."
    )
    return redirect("versions", version.job)


@requires(Right.SEE_MODELS)
@require_POST
def unpin(request: SignedInRequest, job: str) -> HttpResponse:
    actions.unpin(recipe_or_404(job), by=request.user)
    messages.success(request, "Unpinned: the next version that passes its test goes live.")
    return go_back(request)


@requires(Right.SEE_MODELS)
@require_POST
def schedule(request: SignedInRequest, job: str) -> HttpResponse:
    actions.schedule(recipe_or_404(job), by=request.user, **cleaned(ScheduleForm(request.POST)))
    messages.success(request, "The schedule is saved.")
    return go_back(request)
