"""Copies of the embedded database, through SQLite's own backup, which is safe beside writers."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.db import connection

from surveillance.errors import Declined


def live_database() -> sqlite3.Connection:
    if connection.vendor != "sqlite":
        raise Declined("This is for the embedded database. For PostgreSQL, use pg_dump.")
    connection.ensure_connection()
    return connection.connection


def back_up(path: Path) -> None:
    """An earlier backup at this path stays whole until the new one is."""
    source = live_database()
    if path.resolve() == Path(connection.settings_dict["NAME"]):
        raise Declined("That is the database itself. Choose another file.")
    partial = path.with_name(f"{path.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(partial)) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")  # one file, readable on read-only media
        partial.replace(path)
    except sqlite3.Error as error:
        raise Declined(f"The backup failed: {error}.") from error
    finally:
        partial.unlink(missing_ok=True)


def restore(path: Path) -> None:
    target = live_database()
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as backup:
            backup.execute("SELECT 1 FROM sources_import")
            if backup.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise Declined(f"{path} is damaged, so nothing was changed.")
            backup.backup(target)
    except sqlite3.Error as error:
        raise Declined(f"{path} is not a Bellwether backup ({error}).") from error
