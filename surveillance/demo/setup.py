"""Fills the demo site, through the ordinary readers and runs."""

import tempfile
from pathlib import Path

from django.utils import timezone

from modeling import runs
from modeling.models import Deployment
from modeling.progress import silent
from modeling.recipes import recipes
from surveillance.demo.simulation import write_files
from surveillance.sources import actions
from surveillance.sources.models import Import


def fill_demo() -> None:
    """Load and train whatever an earlier start hasn't."""
    first = Import.objects.last()
    day = timezone.localdate(first.created_at if first else None)
    done = [Import.Status.PUBLISHED, Import.Status.UNDONE]
    loaded = set(Import.objects.filter(status__in=done).values_list("file_name", flat=True))
    with tempfile.TemporaryDirectory() as folder:
        for path in write_files(Path(folder), day):
            if path.name not in loaded:
                actions.load(path.read_bytes(), path.name, {}, silent)
    for recipe in recipes:
        if not (recipe.downloads or Deployment.of(recipe.name).live):
            runs.start_training(recipe.name, runs.current_settings(recipe), "The demo")
