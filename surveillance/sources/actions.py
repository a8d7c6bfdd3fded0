"""What an admin does with imports, from the page, the API or the command line."""

from datetime import timedelta
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from modeling import runs
from modeling.progress import Progress
from surveillance.accounts.models import User, audit
from surveillance.errors import Declined
from surveillance.sources import pipeline, recovery
from surveillance.sources.models import Import, UploadPart
from surveillance.sources.reading import Refusal
from surveillance.sources.reading.limits import MAX_LABEL_CHARACTERS, check_file_size
from surveillance.sources.reading.mapping import MAPPING

Status = Import.Status
PART_BYTES = 8 * 2**20
KEEP_UNCOMMITTED = timedelta(days=7)


def upload(file: UploadedFile, options: dict[str, Any]) -> Import:
    """Keep the file, and have a worker make its preview."""
    try:
        check_file_size(file.size or 0)
    except Refusal as refusal:
        raise Declined(f"{file.name}: {refusal}") from refusal
    # It counts as being checked until its last part is in, so that nobody reads half a file.
    batch = Import.objects.create(
        file_name=str(file.name)[:255], options=options, status=Status.CHECKING
    )
    for content in file.chunks(PART_BYTES):
        UploadPart.objects.create(batch=batch, content=content)
    advance(batch, Status.CHECKING, Status.UPLOADED)
    return batch


def answer(batch: Import, choice: str) -> None:
    """Settle an ambiguous file's question, and check it again."""
    if not batch.question:
        raise Declined(f"{batch} has no question to answer.")
    if not choice.strip() or len(choice) > MAX_LABEL_CHARACTERS:
        raise Declined(f"Give an answer of 1 to {MAX_LABEL_CHARACTERS} characters.")
    if batch.question["choices"] and choice not in batch.question["choices"]:
        raise Declined("That is not one of the answers to this file's question.")
    options = {**batch.options, batch.question["option"]: choice}
    advance(batch, Status.REFUSED, Status.UPLOADED, options=options, question={}, error="")


def map_columns(batch: Import, mapping: dict[str, Any]) -> None:
    """Say what a table's columns hold, and check it again."""
    if not batch.is_mappable:
        raise Declined(f"{batch} is no table that is waiting, so its columns can't be mapped.")
    options = {name: each for name, each in batch.options.items() if name not in MAPPING} | mapping
    afresh = {"question": {}, "error": "", "report": {}, "dataset_name": "", "companion_names": []}
    advance(batch, batch.status, Status.UPLOADED, options=options, **afresh)


def commit(batch: Import, *, by: User) -> None:
    advance(batch, Status.PREVIEWED, Status.QUEUED, committed_by=by, progress=0, step="")


def advance(batch: Import, before: str, after: str, **fields: object) -> None:
    if not batch.move(before, after, **fields):
        raise Declined(f"{batch} is {batch.get_status_display().lower()}, so that can't be done.")
    batch.nudge()


def load(
    content: bytes,
    file_name: str,
    options: dict[str, Any],
    progress: Progress,
    by: User | None = None,
) -> Import:
    """Publish a file here and now, with no preview and no worker."""
    batch = Import.objects.create(
        file_name=file_name[:255], options=options, status=Status.QUEUED, committed_by=by
    )
    pipeline.publish(batch, content, progress)
    batch.refresh_from_db()  # the sweep may have had the last word
    Import.objects.filter(pk=batch.pk).update(question={})  # the caller has the file, not the page
    return batch


def discard(batch: Import) -> None:
    waiting = batch.status in (Status.UPLOADED, Status.PREVIEWED, Status.REFUSED)
    if not (waiting and batch.move(batch.status, Status.DISCARDED, question={}, layout={})):
        raise Declined(
            f"{batch} is {batch.get_status_display().lower()}, so it can't be discarded."
        )
    batch.parts.all().delete()


def undoable() -> QuerySet:
    """Imports that changed something, in the order in which they can be undone."""
    changed = Q(report__new__gt=0) | Q(report__changed__gt=0)
    return Import.objects.filter(changed, status=Status.PUBLISHED).order_by("-published_at")


@transaction.atomic
def undo(batch: Import, *, by: User) -> None:
    """Take an import back. Its rows vanish at once, and the sweep deletes them."""
    try:
        # Only one import at a time has this status, so no other starts or ends meanwhile.
        with transaction.atomic():
            its_turn = undoable().filter(pk=batch.pk).update(status=Status.PUBLISHING)
    except IntegrityError as error:
        raise Declined("Another file is being published. Try again when it is in.") from error
    if not its_turn:
        raise Declined(f"{batch} has nothing to undo.")
    batch.refresh_from_db(fields=["published_at"])
    for later in undoable().filter(published_at__gt=batch.published_at).defer("report"):
        if {*later.dataset_names} & {*batch.dataset_names}:
            raise Declined(f"Undo {later} first: it was loaded later, and builds on this one.")
    for dataset in batch.datasets:
        dataset.store.restore(batch)
        runs.refresh_users_of(dataset.name, f"{batch} was undone"[:200])
    batch.move(Status.PUBLISHING, Status.UNDONE)
    audit(by, "Undid an import", batch)


def sweep() -> None:
    """See to imports that lost their worker or their message, or that nobody came back for."""
    now = timezone.now()
    recovery.fail_interrupted()
    recovery.purge_abandoned()
    for batch in Import.objects.filter(
        status__in=Import.WAITING, heartbeat_at__lt=now - runs.RESEND_AFTER
    ):
        if batch.parts.exists():  # or else `load` has the file, and waits for its turn
            advance(batch, batch.status, batch.status)
    forgotten = Import.objects.filter(heartbeat_at__lt=now - KEEP_UNCOMMITTED)
    for batch in forgotten.filter(pk__in=UploadPart.objects.values("batch")):
        discard(batch)
