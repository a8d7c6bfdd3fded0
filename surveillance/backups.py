"""Copies of the embedded database, through SQLite's own backup, which is safe beside writers."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from surveillance.errors import Declined


def database_file() -> Path:
    if connection.vendor != "sqlite":
        raise Declined("This is for the embedded database. For PostgreSQL, use pg_dump.")
    return Path(connection.settings_dict["NAME"])


def dated_folder(purpose: str) -> Path:
    folder = settings.HOME / f"{purpose}-{timezone.localtime():%Y-%m-%d-%H%M%S}"
    folder.mkdir(exist_ok=True)
    return folder


def opened(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=30))


def copy(source: Path, target: Path) -> None:
    """A file at the target stays whole until the new one is."""
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    try:
        with opened(source) as original, closing(sqlite3.connect(partial)) as duplicate:
            original.backup(duplicate)
            duplicate.execute("PRAGMA journal_mode=DELETE")  # one file, readable anywhere
        partial.replace(target)
    except sqlite3.Error as error:
        raise Declined(f"Copying {source} failed: {error}.") from error
    finally:
        partial.unlink(missing_ok=True)


def back_up(path: Path) -> None:
    if path.is_dir() or path.resolve() == database_file():
        raise Declined(f"{path} is a folder or the database itself. Name a file for the backup.")
    copy(database_file(), path)


def restore(backup: Path, *, replace: bool) -> Path | None:
    """Never opens the present database, which may be damaged. Returns where that was put."""
    target, set_aside = database_file(), None
    try:
        with opened(backup) as checked:
            checked.execute("SELECT 1 FROM sources_import")
            if checked.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise Declined(f"{backup} is damaged, so nothing was changed.")
    except sqlite3.Error as error:
        raise Declined(f"{backup} is not a Bellwether backup ({error}).") from error
    if target.exists() and not replace:
        raise Declined(f"{settings.HOME} holds a database. To set that aside, add --replace.")
    copy(backup, incoming := target.with_name("restored.sqlite3"))
    if present := list(target.parent.glob(f"{target.name}*")):  # with its write-ahead log
        set_aside = dated_folder("before-restore")
        for file in present:
            file.rename(set_aside / file.name)
    incoming.rename(target)
    return set_aside
