"""The pages on which people choose what the models read, and when an alert goes out."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from modeling import runs
from modeling.air import catalog
from modeling.air.terms import category_of
from modeling.estimates import Provenance
from modeling.models import Artifact, Run
from modeling.recipes import recipes
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.roles import Right
from surveillance.air import measurements, seeds, sensitivity
from surveillance.air.alerts import TRIGGERS
from surveillance.air.conditions import conditions
from surveillance.air.models import Category
from surveillance.air.options import AirOptions
from surveillance.alerts.rules import rules
from surveillance.errors import Declined
from surveillance.searches.stores import DAILY
from surveillance.training import actions, findings

MOST_LISTED = 200


class RetrainForm(AirOptions):
    model = forms.ChoiceField(choices={name: name for name in catalog.MODELS})


def newest_study(name: str) -> Run | None:
    done = Run.objects.filter(job="air", kind=Run.Kind.STUDY, status=Run.Status.SUCCEEDED)
    return done.filter(settings__study=name).defer("log").first()


@requires(Right.SEE_SIGNALS)
def terms(request: SignedInRequest) -> HttpResponse:
    stored = Category.seeds()
    form = seeds.form_for(stored, request.POST or None)
    if form.is_bound and form.is_valid():
        seeds.save(form.seeds, by=request.user)
        messages.success(request, "The seed terms are saved. Later training and studies use them.")
        return redirect("air-terms")
    loaded = set(DAILY.releases().order_by().values_list("series__name", flat=True).distinct())
    others, related = sorted(loaded - set(category_of(stored))), newest_study("air-related")
    context = {
        "form": form,
        "categories": [
            (name, [t for t in each if t in loaded], [t for t in each if t not in loaded])
            for name, each in stored.items()
        ],
        "loaded": len(loaded),
        "seeded": len(loaded) - len(others),
        "others": others[:MOST_LISTED],
        "unlisted": len(others[MOST_LISTED:]),
        "details": Artifact.details_of(Provenance.of("air").version),
        "related": related,
        "related_tables": findings.shown(related) if related else [],
        "studies": [run for name in ("air-searches", "air-lags") if (run := newest_study(name))],
    }
    return render(request, "air/terms.html", context)


@requires(Right.SEE_SIGNALS)
def model(request: SignedInRequest) -> HttpResponse:
    recipe = recipes["air"]
    form = RetrainForm(request.POST or None, initial=runs.current_settings(recipe))
    if form.is_valid():
        name = form.cleaned_data.pop("model")
        run = actions.retrain(recipe, by=request.user, model=name, options=form.cleaned_data)
        return redirect("run", run.pk)
    context = {
        "form": form,
        "version": Provenance.of("air").version,
        "models": recipe.models,
        "may_train": request.user.can(actions.right_to_train("air")),
    }
    return render(request, "air/model.html", context)


@requires(Right.SEE_SIGNALS)
def alert_sensitivity(request: SignedInRequest) -> HttpResponse:
    trigger = TRIGGERS.get(request.GET.get("rule", ""), next(iter(TRIGGERS.values())))
    if request.method == "POST":
        offered = {str(percent): percent for percent in sensitivity.choices(trigger)}
        if (posted := request.POST.get("percent")) not in offered:
            raise Declined("Choose one of the settings in the table.")
        sensitivity.choose(trigger, offered[posted], by=request.user)
        messages.success(request, "The sensitivity is saved, for everyone.")
        return redirect(request.get_full_path())
    as_of, cities = measurements.present(), measurements.cities()
    grid = conditions(cities, as_of, days=sensitivity.PREVIEW_DAYS)
    cells = [cell for row in grid for cell in row]
    outcomes, percent = sensitivity.preview(trigger, cells), trigger.percent()
    context = {
        "rule": rules[trigger.rule_name],
        "rules": [rules[name] for name in TRIGGERS],
        "as_of": as_of,
        "outcomes": outcomes,
        "current": next(each for each in outcomes if each.percent == percent),
        "default": trigger.default_percent,
        "predicted_days": max((cell.days[trigger.chance].count() for cell in cells), default=0),
    }
    return render(request, "air/sensitivity.html", context)
