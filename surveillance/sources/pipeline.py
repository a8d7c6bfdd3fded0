"""The one way in: read a file, compare it with what is stored, and publish it in one step."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, InterfaceError, OperationalError, transaction
from django.utils import timezone

from modeling import frames, runs
from modeling.heartbeat import beating
from modeling.messages import send_after_commit
from modeling.models import SILENCE
from modeling.progress import Progress, silent, within
from surveillance.accounts.models import audit
from surveillance.sources import mappings
from surveillance.sources.datasets import Changes, datasets
from surveillance.sources.examining import compare, understand
from surveillance.sources.models import Import
from surveillance.sources.reading import Question, Refusal

logger = logging.getLogger(__name__)

Status = Import.Status
INTERRUPTED = "The import was interrupted, and nothing was stored. Load the file again."
COMPARING = "Comparing it with what is stored"
PLACE_IS_KEPT = timedelta(seconds=10)  # in the queue, for an import that no worker has taken up


def examine(
    content: bytes, file_name: str, options: dict[str, Any]
) -> tuple[dict[str, Changes], dict[str, Any]]:
    """What the file would change in each of its data sets, and a report. Writes nothing."""
    return compare(understand(content, options), file_name, options)


def named(changes: dict[str, Changes]) -> dict[str, Any]:
    """The fields of an import that name its data sets."""
    first, *others = changes
    return {"dataset_name": first, "companion_names": others}


def check(batch: Import) -> None:
    """Make an upload's preview."""
    if move(batch, Status.UPLOADED, Status.CHECKING, step="Reading the file", progress=0.1):
        with at_work(batch):
            reading = understand(uploaded(batch), batch.options)
            move(batch, Status.CHECKING, Status.CHECKING, step=COMPARING, progress=0.6)
            changes, report = compare(reading, batch.file_name, batch.options)
            layout = mappings.to_json(reading.layout)
            if layout and any(datasets[name].private for name in changes):
                layout["samples"] = [(heading, []) for heading, _ in layout["samples"]]
            found = {"report": report, "layout": layout, **named(changes)}
            move(batch, Status.CHECKING, Status.PREVIEWED, **found)


def publish(batch: Import, content: Callable[[], bytes], listener: Progress = silent) -> None:
    """Publish a queued import, after any that is being published now."""
    if not take_turn(batch):
        return

    def progress(share: float, step: str) -> None:
        Import.objects.filter(pk=batch.pk).update(progress=share, step=step)
        listener(share, step)

    with at_work(batch):
        progress(0.05, "Reading the file")
        purge_abandoned()
        reading = understand(content(), batch.options)
        progress(0.3, COMPARING)
        changes, report = compare(reading, batch.file_name, batch.options)
        layout = reading.layout
        del reading  # storing takes memory too
        move(batch, Status.PUBLISHING, Status.PUBLISHING, **named(changes))
        share = 0.55 / len(changes)
        for done_before, part in enumerate(changes.values()):
            start = 0.4 + share * done_before
            with frames.staging():
                part.stage(batch, within(progress, start, start + share))
        with transaction.atomic():
            done = {"report": report, "published_at": timezone.now(), "layout": {}}
            if not move(batch, Status.PUBLISHING, Status.PUBLISHED, **done):
                # The sweep gave up on us, and may have purged before we finished staging.
                Import.objects.filter(pk=batch.pk).update(purged=False)
                return
            for name, part in changes.items():
                part.apply(batch)
                if part.new or part.changed:
                    runs.refresh_users_of(name, f"{batch.file_name} was loaded"[:200])
            mappings.remember(batch, layout)
            counts = f"{report['new']:,} new, {report['changed']:,} changed"
            audit(batch.committed_by, "Loaded a file", f"{batch.file_name}: {counts}")
            batch.parts.all().delete()


def take_turn(batch: Import) -> bool:
    """One at a time and in the order of uploading, since a later file revises an earlier one."""
    earlier = Import.objects.filter(status=Status.QUEUED, pk__lt=batch.pk)
    while True:
        if not earlier.filter(heartbeat_at__gt=timezone.now() - PLACE_IS_KEPT).exists():
            with suppress(IntegrityError), transaction.atomic():
                return move(batch, Status.QUEUED, Status.PUBLISHING)
        move(batch, Status.QUEUED, Status.QUEUED)  # still waiting, not forgotten
        fail_interrupted()
        time.sleep(0.3)


@contextmanager
def at_work(batch: Import) -> Iterator[None]:
    """Keeps the import's heartbeat going, and turns whatever stops it into its verdict."""
    status = batch.status
    # The row alone: `batch` belongs to the thread that does the work.
    row = Import.objects.filter(pk=batch.pk, status=status)
    try:
        with beating(lambda: row.update(heartbeat_at=timezone.now())):
            yield
    except Refusal as refusal:
        refuse(batch, status, refusal)
    except KeyboardInterrupt:
        move(batch, status, Status.FAILED, error=INTERRUPTED)
        raise
    except (OperationalError, InterfaceError):
        raise  # the database is away or full: the sweep starts an upload again
    except Exception as error:
        logger.exception("Import %s failed", batch.pk)
        cause = f"Nothing was stored, because of an error ({type(error).__name__}: {error})."
        move(batch, status, Status.FAILED, error=cause)


def refuse(batch: Import, status: str, refusal: Refusal) -> None:
    """An upload is kept for as long as an answer or a mapping could still make it readable."""
    asked: dict[str, Any] = {}
    if isinstance(refusal, Question):
        asked = {"option": refusal.option, "choices": refusal.choices}
        asked |= {"proposal": refusal.proposal} if refusal.proposal else {}
    layout = mappings.to_json(refusal.layout) if batch.parts.exists() else {}
    found = {"question": asked, "layout": layout, "report": {}}
    move(batch, status, Status.REFUSED, error=str(refusal), **found)
    if not (asked or layout):
        batch.parts.all().delete()


def move(batch: Import, before: str, after: str, **fields: Any) -> bool:
    """Change an import's status, unless someone else has changed it first."""
    fields = {"status": after, "heartbeat_at": timezone.now(), **fields}
    if not Import.objects.filter(pk=batch.pk, status=before).update(**fields):
        return False
    vars(batch).update(fields)
    return True


def uploaded(batch: Import) -> bytes:
    return b"".join(batch.parts.order_by("id").values_list("content", flat=True))


def fail_interrupted() -> None:
    silent_since = timezone.now() - SILENCE
    for batch in Import.objects.filter(status__in=Import.AT_WORK, heartbeat_at__lt=silent_since):
        start_again(batch)


@transaction.atomic
def start_again(batch: Import) -> None:
    """Once, and as a new import, so that a worker which was only slow can't write into it."""
    was_committed = batch.status == Status.PUBLISHING
    is_whole = was_committed or batch.step  # and not an upload that broke off
    if not move(batch, batch.status, Status.FAILED, error=INTERRUPTED):
        return
    if is_whole and not batch.is_retry and batch.parts.exists():
        again = Import.objects.create(
            file_name=batch.file_name,
            options=batch.options,
            committed_by=batch.committed_by,
            status=Status.QUEUED if was_committed else Status.UPLOADED,
            is_retry=True,
        )
        batch.parts.update(batch=again)
        error = f"It was interrupted, and goes on as import {again.pk}."
        move(batch, Status.FAILED, Status.FAILED, error=error)
        nudge(again)


def nudge(batch: Import) -> None:
    send_after_commit("surveillance.sources.tasks.process_import", batch.pk)


def purge_abandoned() -> None:
    """Clear away the invisible rows of imports that failed or were undone."""
    abandoned = Import.objects.filter(status__in=[Status.FAILED, Status.UNDONE], purged=False)
    for batch in abandoned:
        for dataset in batch.datasets:
            dataset.store.purge(batch)
        batch.parts.all().delete()
        Import.objects.filter(pk=batch.pk).update(purged=True, layout={})
