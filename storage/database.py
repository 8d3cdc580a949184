"""Opening a database: safe settings, migrations, and plain errors."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from sqlite_utils import Database, Migrations

from core.errors import StorageError, WicketbotError


def open_database(path: Path, migrations: Migrations) -> Database:
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Or two processes that start together would both set about making the tables.
        with FileLock(path.with_suffix(".opening")):
            db = Database(path, execute_plugins=False)
            db.enable_wal()
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA foreign_keys = ON")
            _refuse_newer(db, migrations, path)
            migrations.apply(db)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise WicketbotError(f"cannot open {path}: {cause}. Check WICKETBOT_HOME and its rights.") from None
    return db


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """All of the writes inside or, with a `StorageError`, none. Never await inside one."""
    try:
        with db.atomic():
            yield
    except sqlite3.OperationalError as error:
        db.conn.rollback()
        raise StorageError(f"cannot write to the data folder: {error}") from None


def _refuse_newer(db: Database, migrations: Migrations, path: Path) -> None:
    known = {each.name for each in migrations._migrations}
    if any(each.name not in known for each in migrations.applied(db)):
        db.close()
        raise WicketbotError(f"{path} was written by a newer wicketbot. Upgrade, or restore a backup.")
