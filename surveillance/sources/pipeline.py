"""The one way in: read a file, compare it with what is stored, and publish it in one step."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone

from modeling import runs
from modeling.heartbeat import beating
from modeling.models import SILENCE
from modeling.progress import Progress, silent, within
from surveillance.accounts.models import audit
from surveillance.sources.datasets import Changes, datasets
from surveillance.sources.models import Import
from surveillance.sources.reading import Options, Question, Reading, Refusal, read, write_csv

logger = logging.getLogger(__name__)

Status = Import.Status
SAMPLE_ROWS = 5
INTERRUPTED = "The import was interrupted, and nothing was stored. Load the file again."


def examine(
    content: bytes, file_name: str, options: dict[str, Any]
) -> tuple[Reading, Changes, dict[str, Any]]:
    """What the file holds and would change. Writes nothing."""
    answers = {name: value for name, value in options.items() if name != "source"}
    readers = [r for dataset in datasets for r in dataset.readers if r.dataset == dataset.name]
    reading = read(content, readers, Options(time_zone=settings.TIME_ZONE, **answers))
    store = datasets[reading.dataset].store
    changes = store.compare(reading, source=options.get("source", ""), file_name=file_name)
    report = {
        "new": changes.new,
        "changed": changes.changed,
        "unchanged": changes.unchanged,
        "rejected": reading.rejected,
        "problem_count": reading.problem_count,
        "problems": [asdict(problem) for problem in reading.problems],
        "notes": reading.notes + changes.notes,
        "sample": write_csv(reading.frame.head(SAMPLE_ROWS)).decode(),
    }
    return reading, changes, report


def check(batch: Import) -> None:
    """Make an upload's preview."""
    if move(batch, Status.UPLOADED, Status.CHECKING, step="Reading the file", progress=0.1):
        with at_work(batch):
            reading, _, report = examine(uploaded(batch), batch.file_name, batch.options)
            found = {"dataset_name": reading.dataset, "report": report}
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
        reading, changes, report = examine(content(), batch.file_name, batch.options)
        move(batch, Status.PUBLISHING, Status.PUBLISHING, dataset_name=reading.dataset)
        changes.stage(batch, within(progress, 0.4, 0.95))
        with transaction.atomic():
            done = {"report": report, "published_at": timezone.now()}
            if not move(batch, Status.PUBLISHING, Status.PUBLISHED, **done):
                return  # the sweep gave up on us
            changes.apply(batch)
            counts = f"{changes.new:,} new, {changes.changed:,} changed"
            audit(batch.committed_by, "Loaded a file", f"{batch.file_name}: {counts}")
            if changes.new or changes.changed:
                runs.refresh_users_of(reading.dataset, f"{batch.file_name} was loaded"[:200])
            batch.parts.all().delete()


def take_turn(batch: Import) -> bool:
    while True:
        try:
            with transaction.atomic():
                return move(batch, Status.QUEUED, Status.PUBLISHING)
        except IntegrityError:
            move(batch, Status.QUEUED, Status.QUEUED)  # still waiting, not forgotten
            fail_interrupted()
            time.sleep(0.3)


@contextmanager
def at_work(batch: Import) -> Iterator[None]:
    """Keeps the import's heartbeat going, and turns whatever stops it into its verdict."""
    status = batch.status
    try:
        with beating(lambda: move(batch, status, status)):
            yield
    except Question as question:
        asked = {"option": question.option, "choices": question.choices}
        move(batch, status, Status.REFUSED, error=str(question), question=asked)
    except Refusal as refusal:
        move(batch, status, Status.REFUSED, error=str(refusal))
        batch.parts.all().delete()
    except KeyboardInterrupt:
        move(batch, status, Status.FAILED, error=INTERRUPTED)
        raise
    except Exception as error:
        logger.exception("Import %s failed", batch.pk)
        cause = f"Nothing was stored, because of an error ({type(error).__name__}: {error})."
        move(batch, status, Status.FAILED, error=cause)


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
    stalled = Import.objects.filter(status__in=Import.AT_WORK, heartbeat_at__lt=silent_since)
    stalled.update(status=Status.FAILED, error=INTERRUPTED)


def purge_abandoned() -> None:
    """Clear away the invisible rows of imports that failed or were undone."""
    abandoned = Import.objects.filter(status__in=[Status.FAILED, Status.UNDONE], purged=False)
    for batch in abandoned:
        if batch.dataset:
            batch.dataset.store.purge(batch)
        batch.parts.all().delete()
        Import.objects.filter(pk=batch.pk).update(purged=True)
