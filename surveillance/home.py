"""The home folder, which holds all state unless the operator supplies servers."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock, Timeout

from surveillance.backups import back_up, dated_folder
from surveillance.errors import Declined


def prepare_home() -> None:
    """Create the folder, its secret key and the database, or bring them up to date."""
    try:
        settings.HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(settings.HOME / "setup.lock"):
            if not settings.SUPPLIED_SECRET_KEY:
                settings.SECRET_KEY = kept_secret(settings.SECRET_KEY_FILE, 48)
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                if executor.loader.applied_migrations and connection.vendor == "sqlite":
                    back_up(dated_folder("before-upgrade") / "bellwether.sqlite3")
                call_command("migrate", verbosity=0, skip_checks=True)
    except DatabaseError as error:
        raise ImproperlyConfigured(
            f"Can't use the database ({error}). If it is damaged, `restore` a backup."
        ) from error
    except OSError as error:
        raise ImproperlyConfigured(
            f"Can't use {settings.HOME} ({error.strerror}). "
            "Set BELLWETHER_HOME to a folder that you can write to."
        ) from error


@contextmanager
def sole_use() -> Iterator[None]:
    """Held by `serve`, and by whatever must not run beside it."""
    settings.HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with FileLock(settings.HOME / "serve.lock", blocking=False):
            yield
    except Timeout:
        raise Declined(f"Bellwether is running from {settings.HOME}. Stop it first.") from None


def kept_secret(path: Path, random_bytes: int) -> str:
    """The secret in this file, which is generated on first use."""
    if not path.exists():
        path.touch(mode=0o600)
        path.write_text(secrets.token_urlsafe(random_bytes))
    return path.read_text()
