"""Fills the demo site, through the ordinary readers and runs."""

import tempfile
from pathlib import Path

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.utils import timezone

from modeling import runs
from modeling.models import Deployment
from modeling.progress import silent
from modeling.recipes import recipes
from surveillance.accounts.models import User
from surveillance.accounts.roles import Role
from surveillance.demo.simulation import write_files
from surveillance.home import kept_secret
from surveillance.sources import actions
from surveillance.sources.models import Import

NAMES = {
    Role.ADMIN: "Ada Okafor",
    Role.EPIDEMIOLOGIST: "Emil Navarro",
    Role.SUPERVISOR: "Sunita Rao",
    Role.INSPECTOR: "Ines Kowalski",
}


def demo_accounts() -> str:
    """Make sure that there is an account for each role. Returns their password."""
    password = kept_secret(settings.HOME / "password", 9)
    if not User.objects.exists():
        hashed = make_password(password)  # once, as hashing is slow on purpose
        User.objects.bulk_create(
            User(username=role.value, role=role, name=name, password=hashed)
            for role, name in NAMES.items()
        )
    return password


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
