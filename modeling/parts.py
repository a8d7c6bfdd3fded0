"""A job's model is really several: one for each group of places, or each pollutant."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from modeling.errors import CannotFit
from modeling.progress import Progress, silent, within


def for_each_part(
    parts: Collection[str],
    work: Callable[[str, Any, Progress], Any],
    settings: Any,
    baseline: str,
    progress: Progress,
) -> dict[str, Any]:
    """Do the work on each part. One that the model doesn't suit gets the baseline in its place.

    A part that is too small even for that is left out. If the model suits no part, this raises.
    """
    results, refusals = {}, []
    for done, part in enumerate(parts):
        share = within(progress, done / len(parts), (done + 1) / len(parts))
        try:
            results[part] = work(part, settings, share)
        except CannotFit as refusal:
            refusals.append(refusal)
            share(1, f"{settings.model} doesn't suit {part}. {refusal}")
            with suppress(CannotFit):
                results[part] = work(part, replace(settings, model=baseline), silent)
    if len(refusals) == len(parts):
        raise refusals[0]
    return results
