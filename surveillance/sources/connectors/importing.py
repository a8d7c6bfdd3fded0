"""A pull's rows go the way of any file: preview, then publication whole or not at all."""

from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from modeling.progress import Progress, silent
from surveillance.sources import actions, examining
from surveillance.sources.connectors.catalog import Haul, PullFailed
from surveillance.sources.connectors.models import Feed, Pull
from surveillance.sources.datasets import datasets
from surveillance.sources.models import Import
from surveillance.sources.reading import Question

Report = dict[str, Any]
MAP_IT = (
    "In its import, say what the columns hold and import it. "
    "Then pull again: that mapping is remembered."
)


def take_in(pull: Pull, haul: Haul, progress: Progress) -> tuple[Import | None, str]:
    """The import and what it did. Only news makes one, or hourly pulls would bury the history."""
    progress(0, "Checking what came")
    report = checked(pull, haul) if len(haul.days) else {}
    progress(0.3, "Storing")  # the last chance to cancel
    if not (report.get("new") or report.get("changed")):
        return None, summary(report)
    batch = actions.load(haul.content, file_name(pull.feed), dict(haul.answers), silent)
    if batch.status != Import.Status.PUBLISHED:
        raise PullFailed(batch.error)
    return batch, summary(batch.report)


def file_name(feed: Feed) -> str:
    return f"{feed.name}, pulled {timezone.localtime():%Y-%m-%d %H:%M}"


def checked(pull: Pull, haul: Haul) -> Report:
    """Nobody sees it, so what would make an admin discard a file fails the pull."""
    try:
        report = examining.preview(haul.content, pull.feed.name, dict(haul.answers))
    except Question as question:
        if question.option != "kind":
            raise
        hand_over(pull, haul)
        raise PullFailed(f"The reply is of no format that we know. {MAP_IT}") from None
    wanted = pull.feed.connector.datasets
    if strays := [part["label"] for part in report["parts"] if part["dataset"] not in wanted]:
        labels = " or ".join(datasets[name].label for name in wanted)
        hand_over(pull, haul)
        raise PullFailed(f"The reply reads as {strays[0].lower()}, not {labels.lower()}. {MAP_IT}")
    if (lack := lacking(pull.feed, report)) and not has_been_read(pull.feed):
        hand_over(pull, haul)
        raise PullFailed(f"The reply has no “{lack}”, which a model needs. {MAP_IT}")
    if report["rejected"] > len(haul.days) / 2:
        first = report["problems"][0]
        raise PullFailed(
            f"Most rows can't be used ({report['rejected']:,} of {len(haul.days):,}), so nothing "
            f"was stored. The first fault is in “{first['column']}”: {first['cause']}."
        )
    return report


def lacking(feed: Feed, report: Report) -> str:
    needs = feed.connector.needs
    for part in report["parts"]:
        if (column := needs.get(part["dataset"])) and column not in part["columns"]:
            return column
    return ""


def has_been_read(feed: Feed) -> bool:
    return feed.pulls.filter(batch__status=Import.Status.PUBLISHED).exists()


def hand_over(pull: Pull, haul: Haul) -> None:
    """Leave the rows as an upload for an admin to map, unless an earlier pull's are waiting."""
    waiting = pull.feed.pulls.filter(status=Pull.Status.FAILED, batch__parts__isnull=False).first()
    file = SimpleUploadedFile(file_name(pull.feed), haul.content)
    batch = waiting.batch if waiting else actions.upload(file, dict(haul.answers))
    Pull.objects.filter(pk=pull.pk).update(batch=batch)


def summary(report: Report) -> str:
    counts = [
        f"{part['label']}: {part['new']:,} new, {part['changed']:,} changed."
        for part in report.get("parts", [])
        if part["new"] or part["changed"]
    ] or ["Nothing new."]
    if rejected := report.get("rejected"):
        counts.append(f"Rows rejected: {rejected:,}.")
    return " ".join(counts)
