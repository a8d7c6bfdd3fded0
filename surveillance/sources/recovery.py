"""Imports that lost their worker, and the hidden rows that they or an undo leave behind."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from modeling.models import SILENCE
from surveillance.sources.models import Import

Status = Import.Status
INTERRUPTED = "The import was interrupted, and nothing was stored. Load the file again."


def fail_interrupted() -> None:
    # `load` holds its file itself, so no worker can stand in for it.
    attended = Q(status__in=Import.AT_WORK) | Q(status__in=Import.WAITING, parts=None)
    for batch in Import.objects.filter(attended, heartbeat_at__lt=timezone.now() - SILENCE):
        start_again(batch)


@transaction.atomic
def start_again(batch: Import) -> None:
    """Once, and as a new import, so that a worker which was only slow can't write into it."""
    was_committed = batch.status in (Status.QUEUED, Status.PUBLISHING)
    is_whole = was_committed or batch.step  # and not an upload that broke off
    if not batch.move(batch.status, Status.FAILED, error=INTERRUPTED):
        return
    if is_whole and not batch.is_retry and batch.parts.exists():
        again = Import.objects.create(
            file_name=batch.file_name,
            options=batch.options,
            committed_by=batch.committed_by,
            status=Status.QUEUED if was_committed else Status.UPLOADED,
            created_at=batch.created_at,  # which keeps its place in the queue
            is_retry=True,
        )
        batch.parts.update(batch=again)
        error = f"It was interrupted, and goes on as import {again.pk}."
        batch.move(Status.FAILED, Status.FAILED, error=error)
        again.nudge()


def purge_abandoned() -> None:
    """Clear away the invisible rows of imports that failed or were undone."""
    abandoned = Import.objects.filter(status__in=[Status.FAILED, Status.UNDONE], purged=False)
    for batch in abandoned:
        for dataset in batch.datasets:
            dataset.store.purge(batch)
        batch.parts.all().delete()
        Import.objects.filter(pk=batch.pk).update(purged=True, layout={})
