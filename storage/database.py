"""Opening a database: safe settings, migrations, and plain errors."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock
from sqlite_utils import Database, Migrations

from core.errors import StorageError, WicketbotError


def open_database(path: Path, *migration_sets: Migrations) -> Database:
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Or two processes that start together would both set about making the tables.
        with FileLock(path.with_suffix(".opening")):
            db = Database(path, execute_plugins=False)
            for migrations in migration_sets:
                _refuse_newer(db, migrations, path)
            db.enable_wal()
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA foreign_keys = ON")
            for migrations in migration_sets:
                migrations.apply(db)
    except (OSError, sqlite3.Error) as error:
        if is_damage(error):
            raise _damaged(path, error) from None
        raise WicketbotError(
            f"cannot open {path}: {cause_of(error)}. Check WICKETBOT_HOME and its rights."
        ) from None
    return db


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A database as it stands, with no migration. Damage found meanwhile is told as that file's."""
    try:
        with closing(sqlite3.connect(path)) as connection:
            yield connection
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            raise _damaged(path, error) from None
        raise


def check_whole(connection: sqlite3.Connection) -> None:
    """Read every page."""
    if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it fails SQLite's check")


def is_damage(error: Exception) -> bool:
    return type(error) is sqlite3.DatabaseError  # every other cause has a subclass


def cause_of(error: Exception) -> str:
    if isinstance(error, FileExistsError | NotADirectoryError):
        return "a file stands where a folder should"
    return getattr(error, "strerror", None) or str(error)


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """All of the writes inside or, with a `StorageError`, none. Never await inside one."""
    try:
        with db.atomic():
            yield
    except sqlite3.OperationalError as error:
        db.conn.rollback()
        raise StorageError(f"cannot write to the data folder: {error}") from None


@contextmanager
def erasing(db: Database) -> Iterator[None]:
    """A transaction that overwrites all that it deletes, even whole pages, which the usual setting leaves."""
    db.execute("PRAGMA secure_delete = ON")
    try:
        with transaction(db):
            yield
    finally:
        db.execute("PRAGMA secure_delete = FAST")


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """A transaction that takes the write lock first, since another process may be writing too."""
    try:
        db.conn.execute("BEGIN IMMEDIATE")
        with db.conn:
            yield
    except sqlite3.OperationalError as error:
        raise StorageError(f"cannot write to the history: {error}") from None


def _damaged(path: Path, error: Exception) -> WicketbotError:
    return WicketbotError(f"{path} is damaged ({error}). Restore a sound backup, or move the file away.")


def _refuse_newer(db: Database, migrations: Migrations, path: Path) -> None:
    known = {each.name for each in migrations._migrations}
    if any(each.name not in known for each in migrations.applied(db)):
        db.close()
        raise WicketbotError(f"{path} was written by a newer wicketbot. Upgrade, or restore a backup.")
