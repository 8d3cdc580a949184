"""The data folder: one bot at a time, and its backups."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from core.errors import WicketbotError

HEALTH_FILE = "health.url"
_MODELS = "models"


@contextmanager
def exclusive(home: Path) -> Iterator[None]:
    """Hold the folder. The system frees the lock when the process ends, however it ends."""
    lock = FileLock(home / "run.lock", blocking=False)
    try:
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock.acquire()
    except Timeout:
        raise WicketbotError(
            f"another wicketbot is running on {home}. Stop it, or set WICKETBOT_HOME."
        ) from None
    except OSError as error:
        raise WicketbotError(
            f"cannot use {home}: {error.strerror}. Check WICKETBOT_HOME and its rights."
        ) from None
    try:
        yield
    finally:
        lock.release()


def back_up(home: Path, folder: Path) -> None:
    """Copy the databases and trained models, even while the bot writes to them."""
    if not any(home.glob("*.db")):
        raise WicketbotError(f"there is nothing to back up in {home}")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise WicketbotError(f"{folder} already exists; name a new folder")
    # Under another name until it is whole, so that a half-made backup is never taken for one.
    partial = folder.absolute().with_name(f"{folder.absolute().name}.partial")
    try:
        _copy(home, partial)
        partial.rename(folder)
    except (OSError, sqlite3.Error) as error:
        shutil.rmtree(partial, ignore_errors=True)
        raise WicketbotError(f"cannot back up to {folder}: {error}") from None


def restore(folder: Path, home: Path, aside: Path) -> bool:
    """Put a backup in place. Whatever it replaces goes to `aside` first; says whether anything did."""
    if not any(folder.glob("*.db")):
        raise WicketbotError(f"{folder} is not a backup: it holds no database")
    for path in folder.glob("*.db"):
        _check(path)
    with exclusive(home):
        try:
            replaced = [*home.glob("*.db"), *home.glob("*.db-*"), *home.glob(_MODELS)]
            for path in replaced:
                aside.mkdir(exist_ok=True)
                path.rename(aside / path.name)
            _copy(folder, home)
        except (OSError, sqlite3.Error) as error:
            raise WicketbotError(
                f"cannot restore into {home}: {error}. Its old data is in {aside}."
            ) from None
    return bool(replaced)


def _check(path: Path) -> None:
    try:
        with closing(sqlite3.connect(path)) as db:
            (verdict,) = db.execute("PRAGMA quick_check").fetchone()
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise WicketbotError(f"{path} is damaged ({verdict}); nothing was changed")


def _copy(source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True, mode=0o700)
    for path in source.glob("*.db"):
        with closing(sqlite3.connect(path)) as live, closing(sqlite3.connect(target / path.name)) as copy:
            live.backup(copy)
    if (source / _MODELS).is_dir():
        shutil.copytree(source / _MODELS, target / _MODELS, dirs_exist_ok=True)
