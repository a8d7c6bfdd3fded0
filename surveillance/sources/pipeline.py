"""The one way in: read a file, compare it with what is stored, and publish it in one step."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from modeling import frames, runs
from modeling.heartbeat import OUTAGES, beating
from modeling.progress import Progress, silent, within
from surveillance.accounts.models import audit
from surveillance.sources import mappings
from surveillance.sources.datasets import Changes, datasets
from surveillance.sources.examining import compare, understand
from surveillance.sources.models import Import
from surveillance.sources.reading import Question, Refusal
from surveillance.sources.recovery import fail_interrupted, purge_abandoned, start_again

logger = logging.getLogger(__name__)

Status = Import.Status
COMPARING = "Comparing it with what is stored"
LEFT_TO_A_WORKER = timedelta(seconds=10)  # after which whoever waits behind an upload publishes it


def named(changes: dict[str, Changes]) -> dict[str, Any]:
    """The fields of an import that name its data sets."""
    first, *others = changes
    return {"dataset_name": first, "companion_names": others}


def check(batch: Import) -> None:
    """Make an upload's preview."""
    if batch.move(Status.UPLOADED, Status.CHECKING, step="Reading the file", progress=0.1):
        with at_work(batch):
            reading = understand(uploaded(batch), batch.options)
            batch.move(Status.CHECKING, Status.CHECKING, step=COMPARING, progress=0.6)
            changes, report = compare(reading, batch.file_name, batch.options)
            layout = mappings.to_json(reading.layout)
            if layout and any(datasets[name].private for name in changes):
                layout["samples"] = [(heading, []) for heading, _ in layout["samples"]]
            found = {"report": report, "layout": layout, **named(changes)}
            batch.move(Status.CHECKING, Status.PREVIEWED, **found)


def publish(batch: Import, content: bytes | None = None, listener: Progress = silent) -> None:
    """Publish a queued import in its turn. Its content is the upload, unless the caller has it."""
    with at_work(batch):
        take_turn(batch, listener)
    if batch.status != Status.PUBLISHING:
        return

    def progress(share: float, step: str) -> None:
        Import.objects.filter(pk=batch.pk).update(progress=share, step=step)
        listener(share, step)

    with at_work(batch):
        progress(0.05, "Reading the file")
        purge_abandoned()
        reading = understand(uploaded(batch) if content is None else content, batch.options)
        progress(0.3, COMPARING)
        changes, report = compare(reading, batch.file_name, batch.options)
        layout = reading.layout
        del reading  # storing takes memory too
        batch.move(Status.PUBLISHING, Status.PUBLISHING, **named(changes))
        share = 0.55 / len(changes)
        for done_before, part in enumerate(changes.values()):
            start = 0.4 + share * done_before
            with frames.staging():
                part.stage(batch, within(progress, start, start + share))
        with transaction.atomic():
            done = {"report": report, "published_at": timezone.now(), "layout": {}}
            if not batch.move(Status.PUBLISHING, Status.PUBLISHED, **done):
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


def take_turn(batch: Import, listener: Progress) -> None:
    """One at a time and in the order of uploading, since a later file revises an earlier one."""
    # An import that is being published keeps its place too, as it may yet be started again.
    in_line = Import.objects.filter(status__in=[Status.QUEUED, Status.PUBLISHING])
    ahead = in_line.filter(created_at__lt=batch.created_at).order_by("created_at")
    while True:
        if first := ahead.first():
            listener(0, f"Waiting for {first}")
            if lacks_a_worker(first):
                publish(first)
                continue
        else:
            with suppress(IntegrityError), transaction.atomic():
                batch.move(Status.QUEUED, Status.PUBLISHING)
                return
        fail_interrupted()
        time.sleep(0.3)


def lacks_a_worker(batch: Import) -> bool:
    is_unattended = batch.heartbeat_at < timezone.now() - LEFT_TO_A_WORKER
    return batch.status == Status.QUEUED and is_unattended and batch.parts.exists()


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
        for unfinished in row:
            start_again(unfinished)
        raise
    except OUTAGES:
        raise  # the database is away or full: the sweep starts an upload again
    except Exception as error:
        logger.exception("Import %s failed", batch.pk)
        cause = f"Nothing was stored, because of an error ({type(error).__name__}: {error})."
        batch.move(status, Status.FAILED, error=cause)


def refuse(batch: Import, status: str, refusal: Refusal) -> None:
    """An upload is kept for as long as an answer or a mapping could still make it readable."""
    asked: dict[str, Any] = {}
    if isinstance(refusal, Question):
        asked = {"option": refusal.option, "choices": refusal.choices}
        asked |= {"proposal": refusal.proposal} if refusal.proposal else {}
    layout = mappings.to_json(refusal.layout) if batch.parts.exists() else {}
    found = {"question": asked, "layout": layout, "report": {}}
    batch.move(status, Status.REFUSED, error=str(refusal), **found)
    if not (asked or layout):
        batch.parts.all().delete()


def uploaded(batch: Import) -> bytes:
    return b"".join(batch.parts.order_by("id").values_list("content", flat=True))
