"""What an admin does with models, from the page, the API or the command line."""

from django.db import transaction

from modeling import runs
from modeling.models import Deployment, Run, Version
from modeling.recipes import Recipe
from surveillance.accounts.models import User, audit
from surveillance.errors import Declined


@transaction.atomic
def retrain(recipe: Recipe, *, by: User | None, model: str = "") -> Run:
    """Start training, with the live settings unless a model is named. Asking twice is harmless."""
    if model and model not in recipe.models:
        raise Declined(f"There is no model {model!r}. Choose from: {', '.join(recipe.models)}.")
    settings = runs.current_settings(recipe) | ({"model": model} if model else {})
    run, created = runs.start_training(recipe.name, settings, str(by or "The command line"))
    if created:
        audit(by, "Started training", f"{recipe.label}: {settings['model']}")
    elif run.settings != settings:
        raise Declined(f"{run} is training {run.settings['model']}. Wait for it, or cancel it.")
    return run


@transaction.atomic
def cancel(run: Run, *, by: User) -> None:
    if run.kind != Run.Kind.TRAIN:
        raise Declined("Only training can be cancelled: this run keeps the estimates up to date.")
    if not Run.objects.filter(pk=run.pk).finish(Run.Status.CANCELLED, f"Cancelled by {by}."):
        raise Declined(f"{run} has ended already.")
    audit(by, "Cancelled training", run)
    run.refresh_from_db()


@transaction.atomic
def promote(version: Version, *, by: User) -> None:
    """Make a version live, or roll back to it, and keep it so until it is unpinned."""
    change(version.job, live=version, pinned_by=by)
    audit(by, "Pinned a version", f"{version.job}: {version}")
    runs.start_refresh(version.job, f"Version {version.number} was made live")


@transaction.atomic
def unpin(recipe: Recipe, *, by: User) -> None:
    change(recipe.name, pinned_by=None)
    audit(by, "Unpinned a version", recipe.label)


@transaction.atomic
def schedule(recipe: Recipe, *, retrain_every_days: int | None, by: User) -> None:
    change(recipe.name, retrain_every_days=retrain_every_days or None)
    often = f"every {retrain_every_days} days" if retrain_every_days else "by hand only"
    audit(by, "Scheduled training", f"{recipe.label}: {often}")


def change(job: str, **fields: object) -> None:
    Deployment.objects.update_or_create(job=job, defaults=fields)
