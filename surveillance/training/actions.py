"""Training, studying and publishing models, from the page, the API or the command line."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from modeling import runs
from modeling.models import Deployment, Run, Version
from modeling.recipes import Recipe, recipes
from modeling.studies import Study
from surveillance.accounts.access import check
from surveillance.accounts.models import User, audit, name_of
from surveillance.accounts.roles import Right
from surveillance.errors import Declined
from surveillance.forms import filled_in

NO_OPTIONS: Mapping[str, Any] = {}


def right_to_train(job: str) -> Right:
    return Right(recipes[job].right)


@transaction.atomic
def retrain(
    recipe: Recipe, *, by: User | None, model: str = "", options: Mapping[str, Any] = NO_OPTIONS
) -> Run:
    """Start training, with the live settings but for those given. Asking twice is harmless."""
    check(by, right_to_train(recipe.name))
    if model and model not in recipe.models:
        raise Declined(f"There is no model {model!r}. Choose from: {', '.join(recipe.models)}.")
    current, fields = runs.current_settings(recipe), recipe.options().fields
    kept = {name: value for name, value in current.items() if name in fields}
    chosen = filled_in(recipe.options, {**kept, **options})
    settings = {"model": model or current["model"], "seed": current["seed"]}
    # Defaults are left out, so that settings which mean the same compare as the same.
    settings |= {
        name: v for name, v in chosen.items() if (v or None) != (fields[name].initial or None)
    }
    run, created = runs.start_training(recipe.name, settings, name_of(by))
    if created:
        audit(by, "Started training", f"{recipe.label}: {settings['model']}")
    elif run.settings != settings:
        raise Declined(f"{run} is training {run.settings['model']}. Wait for it, or cancel it.")
    return run


@transaction.atomic
def run_study(study: Study, *, by: User | None, options: Mapping[str, Any] = NO_OPTIONS) -> Run:
    check(by, right_to_train(study.job))
    chosen = filled_in(study.options, options)
    run, created = runs.start_study(study, chosen, name_of(by))
    if created:
        audit(by, "Started a study", study.label)
    return run


@transaction.atomic
def cancel(run: Run, *, by: User) -> None:
    check(by, right_to_train(run.job))
    if run.kind == Run.Kind.REFRESH:
        raise Declined("This run keeps the estimates up to date, so it can't be cancelled.")
    if not Run.objects.filter(pk=run.pk).finish(Run.Status.CANCELLED, f"Cancelled by {by}."):
        raise Declined(f"{run} has ended already.")
    audit(by, "Cancelled a run", run)
    run.refresh_from_db()


@transaction.atomic
def promote(version: Version, *, by: User | None) -> None:
    """Make a version live, or roll back to it, and keep it so until it is unpinned."""
    before = Deployment.of(version.job).live or "the baseline"
    change(version.job, by, live=version, pinned_by=name_of(by))
    audit(
        by, "Made a version live", f"{recipes[version.job].label}: {version}, in place of {before}"
    )
    runs.start_refresh(version.job, f"Version {version.number} was made live")


@transaction.atomic
def withdraw(version: Version, *, by: User) -> None:
    """Roll back to the baseline, until a new version passes its test."""
    check(by, right_to_train(version.job))
    if not Deployment.objects.filter(live=version).update(live=None, pinned_by=""):
        raise Declined(f"Version {version.number} is not live.")
    audit(by, "Withdrew a version", f"{recipes[version.job].label}: {version}")
    runs.start_refresh(version.job, f"Version {version.number} was withdrawn")


@transaction.atomic
def unpin(recipe: Recipe, *, by: User) -> None:
    change(recipe.name, by, pinned_by="")
    audit(by, "Unpinned a version", recipe.label)


@transaction.atomic
def schedule(recipe: Recipe, *, retrain_every_days: int | None, by: User) -> None:
    change(recipe.name, by, retrain_every_days=retrain_every_days or None)
    often = f"every {retrain_every_days} days" if retrain_every_days else "by hand only"
    audit(by, "Scheduled training", f"{recipe.label}: {often}")


def change(job: str, by: User | None, **fields: object) -> None:
    check(by, right_to_train(job))
    Deployment.objects.update_or_create(job=job, defaults=fields)
