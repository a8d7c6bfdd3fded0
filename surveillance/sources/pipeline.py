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
from modeling.progress import Progress, silent, within
from surveillance.accounts.models import audit
from surveillance.sources import mappings
from surveillance.sources.datasets import Changes, datasets
from surveillance.sources.examining import compare, understand
from surveillance.sources.models import Import
from surveillance.sources.reading import Question, Refusal
from surveillance.sources.recovery import INTERRUPTED, fail_interrupted, purge_abandoned

logger = logging.getLogger(__name__)

Status = Import.Status
COMPARING = "Comparing it with what is stored"
PLACE_IS_KEPT = timedelta(seconds=10)  # in the queue, for an import that no worker has taken up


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


def take_turn(batch: Import) -> bool:
    """One at a time and in the order of uploading, since a later file revises an earlier one."""
    earlier = Import.objects.filter(status=Status.QUEUED, created_at__lt=batch.created_at)
    while True:
        if not earlier.filter(heartbeat_at__gt=timezone.now() - PLACE_IS_KEPT).exists():
            with suppress(IntegrityError), transaction.atomic():
                return batch.move(Status.QUEUED, Status.PUBLISHING)
        batch.move(Status.QUEUED, Status.QUEUED)  # still waiting, not forgotten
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
        batch.move(status, Status.FAILED, error=INTERRUPTED)
        raise
    except (OperationalError, InterfaceError):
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
