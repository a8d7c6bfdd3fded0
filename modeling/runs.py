"""Starting, sending and sweeping runs. The row is the truth; a message is only a nudge."""

from collections.abc import Container
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import Value
from django.db.models.functions import Concat
from django.utils import timezone

from modeling.messages import send_after_commit, send_now
from modeling.models import SILENCE, Deployment, FoldClaim, Pulse, Run
from modeling.recipes import Recipe, Settings, recipes
from modeling.studies import Study

RESEND_AFTER = timedelta(seconds=60)
MOST_ATTEMPTS = 3
MOST_ATTEMPTS_IN_AN_OUTAGE = 30
OUTAGE = "The database was out of reach, or its disk was full."
FAILED_REFRESH_WAITS = timedelta(hours=1)


def current_settings(recipe: Recipe) -> Settings:
    live = Deployment.of(recipe.name).live
    return live.settings if live else {"model": recipe.default, "seed": 0}


def start_training(job: str, settings: Settings, trigger: str) -> tuple[Run, bool]:
    """The job's training run, and whether it is new. Only one is ever under way."""
    with transaction.atomic():
        Deployment.locked(job)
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
        Deployment.locked(study.job)
        if run := next((r for r in Run.objects.active() if r.settings == asked["settings"]), None):
            return run, False
        send(run := Run.objects.create(**asked, trigger=trigger))
    return run, True


def start_refresh(job: str, trigger: str, attempt: int = 1) -> Run:
    """Ask for fresh estimates. Requests that come before it starts share one run."""
    with transaction.atomic():
        note_new_data(job)
        run, created = Run.objects.get_or_create(
            job=job,
            kind=Run.Kind.REFRESH,
            status=Run.Status.QUEUED,
            defaults={"trigger": trigger, "attempt": attempt},
        )
        if created:
            send(run)
    return run


@transaction.atomic
def note_new_data(job: str) -> None:
    """Call this in the transaction that changes what a job's runs read."""
    Deployment.locked(job)  # or a queued run could start now, and miss the change
    Run.objects.running().filter(job=job, kind=Run.Kind.STUDY).update(data_changed=True)


def refresh_users_of(dataset: str, trigger: str) -> None:
    for recipe in recipes:
        if dataset in recipe.datasets:
            start_refresh(recipe.name, trigger)


def send(run: Run) -> None:
    """After the commit, if any worker serves its queue. A later one finds it by itself."""

    def nudge() -> None:
        if run.queue in Pulse.served_queues():
            send_now("modeling.tasks.execute_run", run.pk, queue=run.queue)

    transaction.on_commit(nudge, robust=True)


def send_queued(queues: Container[str]) -> None:
    for run in Run.objects.filter(status=Run.Status.QUEUED).reverse():
        if run.queue in queues:
            send(run)


def invite_help(run_id: int) -> None:
    """Ask one idle worker to join a study. Whoever does asks the next."""
    send_after_commit("modeling.tasks.help_with_study", run_id, queue="training")


def claim(run_id: int) -> Run | None:
    """The run, if this caller and no other now holds it."""
    queued = Run.objects.filter(pk=run_id, status=Run.Status.QUEUED)
    if not (run := queued.first()):
        return None
    try:
        with transaction.atomic():
            Deployment.locked(run.job)
            now = timezone.now()
            won = queued.update(status=Run.Status.RUNNING, started_at=now, heartbeat_at=now)
            return Run.objects.get(pk=run_id) if won else None
    except IntegrityError:
        return None  # it waits for the running one, whose worker sends it again


@transaction.atomic
def try_again(run: Run, cause: str) -> None:
    """For an attempt that ended with no verdict. Changes nothing if it has one."""
    Deployment.locked(run.job)
    this = run.this_attempt()
    patient = cause == OUTAGE and run.kind != Run.Kind.REFRESH  # start_due sees to those
    if run.attempt >= (MOST_ATTEMPTS_IN_AN_OUTAGE if patient else MOST_ATTEMPTS):
        this.finish(Run.Status.FAILED, f"{cause} That was the last of {run.attempt} attempts.")
    elif run.kind == Run.Kind.REFRESH:  # a new run, as this one may have published estimates
        if this.finish(Run.Status.FAILED, cause):
            start_refresh(run.job, "The last attempt was interrupted", run.attempt + 1)
    elif this.update(
        status=Run.Status.QUEUED,
        attempt=run.attempt + 1,
        data_changed=False,
        progress=0,
        step="",
        log=Concat("log", Value(log_line(f"{cause} Starting again."))),
        heartbeat_at=timezone.now(),
    ):
        run.claims.all().delete()
        if not patient:  # else the sweep sends it in a minute
            send(run)


def log_line(text: str) -> str:
    return f"{timezone.localtime():%H:%M:%S}  {text}\n"


def sweep() -> None:
    """Start again the runs whose worker died, and send again those whose message was lost."""
    now = timezone.now()
    for run in Run.objects.running().filter(heartbeat_at__lt=now - SILENCE):
        try_again(run, "Its worker stopped.")
    FoldClaim.objects.exclude(run__status__in=Run.ACTIVE).delete()
    Pulse.objects.filter(seen_at__lt=now - SILENCE).delete()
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
        failed = refreshed if refreshed and refreshed.status == Run.Status.FAILED else None
        if failed and failed.queued_at < now - FAILED_REFRESH_WAITS:
            start_refresh(recipe.name, "The last attempt failed")
        deployment = Deployment.of(recipe.name)
        days = deployment.retrain_every_days if deployment.live else None
        trained = runs.filter(kind=Run.Kind.TRAIN)
        if days and not trained.filter(queued_at__gt=now - timedelta(days=days)).exists():
            start_training(recipe.name, current_settings(recipe), "The schedule")
