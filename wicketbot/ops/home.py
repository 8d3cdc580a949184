"""The data folder: one bot at a time, and its backups."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import Enum, auto
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from core.errors import StorageError, WicketbotError
from storage.bot.restoring import take_chats
from storage.bot.schema import FILE_NAME
from storage.database import cause_of, check_whole, reading

HEALTH_FILE = "health.url"
_MODELS = "models"
_DATABASES = "[a-z]*.db"  # and not the Thumbs.db or ._wicketbot.db that Windows and macOS add


class Restored(Enum):
    """What a restore found in the data folder."""

    NOTHING = auto()
    OTHER_DATA = auto()  # damaged, or from another folder
    LATER_DATA = auto()  # whose record of what has been sent is kept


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
            f"cannot use {home}: {cause_of(error)}. Check WICKETBOT_HOME and its rights."
        ) from None
    try:
        yield
    finally:
        lock.release()


def back_up(home: Path, folder: Path) -> None:
    """Copy the databases and trained models, even while the bot writes to them."""
    if not databases(home):
        raise WicketbotError(f"there is nothing to back up in {home}. Check WICKETBOT_HOME and its rights.")
    try:
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise WicketbotError(f"{folder} already exists; name a new folder")
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with _staged(home, folder) as copies:
            _move(copies, folder)
    except (OSError, sqlite3.Error) as error:
        raise WicketbotError(f"cannot back up to {folder}: {cause_of(error)}") from None


def restore(folder: Path, home: Path, aside: Path) -> Restored:
    """Put a backup in place. Whatever it replaces goes to `aside` first."""
    if not databases(folder):
        raise WicketbotError(f"{folder} is not a backup: name a folder that `wicketbot backup` made")
    if folder.resolve() == home.resolve():
        raise WicketbotError(f"{folder} is the data folder itself: name a backup of it")
    try:
        for path in databases(folder):
            if not path.stat().st_size:  # SQLite would take it for a new database
                raise WicketbotError(f"{path} is empty: its copy was cut short")
        with exclusive(home), _staged(folder, home) as copies:
            is_later = any(_bring_up_to_date(each, home) for each in copies if each.name == FILE_NAME)
            if replaced := [*databases(home), *home.glob(f"{_DATABASES}-*"), *home.glob(_MODELS)]:
                aside.mkdir()
                _move(replaced, aside)
            _move(copies, home)
    except (OSError, sqlite3.Error) as error:
        raise WicketbotError(f"cannot restore {folder} into {home}: {cause_of(error)}") from None
    return Restored.LATER_DATA if is_later else Restored.OTHER_DATA if replaced else Restored.NOTHING


def _bring_up_to_date(copy: Path, home: Path) -> bool:
    """Add what has been sent and forgotten since the backup, if the data folder can still say."""
    if not (home / FILE_NAME).exists():
        return False
    earlier, later = copy.with_name("earlier"), copy.with_name("later")
    try:
        for source, folder in ((home / FILE_NAME, later), (copy, earlier)):
            folder.mkdir()
            _copy(source, folder / FILE_NAME)
        if is_later := take_chats(earlier, later):
            (later / FILE_NAME).replace(copy)
    except StorageError:
        raise
    except WicketbotError:  # it is damaged, or a newer release wrote it
        return False
    return is_later


def databases(folder: Path) -> list[Path]:
    return sorted(folder.glob(_DATABASES))


@contextmanager
def _staged(source: Path, target: Path) -> Iterator[list[Path]]:
    """Checked copies in a hidden folder of `target`, so that a failure leaves nothing half made."""
    with TemporaryDirectory(prefix=".partial-", dir=target) as name:
        stage = Path(name)
        for path in databases(source):
            _copy(path, stage / path.name)
        if (source / _MODELS).is_dir():
            (stage / _MODELS).mkdir()
            # A hidden file is a model that is still being written.
            for path in filter(Path.is_file, source.glob(f"{_MODELS}/[!.]*")):
                shutil.copyfile(path, stage / _MODELS / path.name)
        yield list(stage.iterdir())


def _copy(path: Path, target: Path) -> None:
    with reading(path) as original, closing(sqlite3.connect(target)) as copy:
        original.backup(copy)
        check_whole(copy)
        # In write-ahead mode, a database cannot be read from a read-only disk.
        copy.execute("PRAGMA journal_mode = DELETE")


def _move(paths: list[Path], folder: Path) -> None:
    for path in paths:
        path.rename(folder / path.name)
