"""Starting, sending and sweeping runs. The row is the truth; a message is only a nudge."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

from modeling.messages import send_after_commit
from modeling.models import SILENCE, Deployment, Run
from modeling.recipes import Recipe, Settings, recipes
from modeling.studies import Study

RESEND_AFTER = timedelta(seconds=60)


def current_settings(recipe: Recipe) -> Settings:
    live = Deployment.of(recipe.name).live
    return live.settings if live else {"model": recipe.default, "seed": 0}


def start_training(job: str, settings: Settings, trigger: str) -> tuple[Run, bool]:
    """The job's training run, and whether it is new. Only one is ever under way."""
    with transaction.atomic():
        run, created = (
            Run.objects.active()
            .filter(job=job, kind=Run.Kind.TRAIN)
            .get_or_create(
                job=job, kind=Run.Kind.TRAIN, defaults={"settings": settings, "trigger": trigger}
            )
        )
        if created:
            send(run)
    return run, created


def start_study(study: Study, options: Settings, trigger: str) -> tuple[Run, bool]:
    """The study's run, and whether it is new. The same study is never under way twice."""
    asked = {"job": study.job, "kind": Run.Kind.STUDY, "settings": {"study": study.name, **options}}
    with transaction.atomic():
        if run := next((r for r in Run.objects.active() if r.settings == asked["settings"]), None):
            return run, False
        send(run := Run.objects.create(**asked, trigger=trigger))
    return run, True


def start_refresh(job: str, trigger: str) -> Run:
    """Ask for fresh estimates. Requests that come before it starts share one run."""
    with transaction.atomic():
        run, created = Run.objects.get_or_create(
            job=job, kind=Run.Kind.REFRESH, status=Run.Status.QUEUED, defaults={"trigger": trigger}
        )
        if created:
            send(run)
    return run


def refresh_users_of(dataset: str, trigger: str) -> None:
    for recipe in recipes:
        if dataset in recipe.datasets:
            start_refresh(recipe.name, trigger)


def send(run: Run) -> None:
    send_after_commit("modeling.tasks.execute_run", run.pk, queue=run.queue)


def claim(run_id: int) -> bool:
    """Whether this caller, and no other, now holds the run."""
    now = timezone.now()
    queued = Run.objects.filter(pk=run_id, status=Run.Status.QUEUED)
    try:
        with transaction.atomic():
            return bool(queued.update(status=Run.Status.RUNNING, started_at=now, heartbeat_at=now))
    except IntegrityError:
        return False  # it waits for the running one, whose worker sends it again


def sweep() -> None:
    """Fail runs whose worker died, and send again those whose message was lost."""
    now = timezone.now()
    for run in Run.objects.running().filter(heartbeat_at__lt=now - SILENCE):
        Run.objects.filter(pk=run.pk).finish(
            Run.Status.FAILED, "Its worker stopped. Check that the site is running, and try again."
        )
        if run.kind == Run.Kind.REFRESH:
            start_refresh(run.job, "The last attempt was interrupted")
    for run in Run.objects.filter(status=Run.Status.QUEUED, heartbeat_at__lt=now - RESEND_AFTER):
        Run.objects.filter(pk=run.pk).update(heartbeat_at=now)
        send(run)


def start_due() -> None:
    """Refresh each job once a day, as "today" moves on, and retrain those on a schedule."""
    now = timezone.now()
    for recipe in recipes:
        runs = Run.objects.filter(job=recipe.name)
        refreshed = runs.filter(kind=Run.Kind.REFRESH).first()
        if refreshed and timezone.localdate(refreshed.queued_at) < timezone.localdate(now):
            start_refresh(recipe.name, "A new day")
        deployment = Deployment.of(recipe.name)
        days = deployment.retrain_every_days if deployment.live else None
        trained = runs.filter(kind=Run.Kind.TRAIN)
        if days and not trained.filter(queued_at__gt=now - timedelta(days=days)).exists():
            start_training(recipe.name, current_settings(recipe), "The schedule")
