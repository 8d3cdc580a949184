"""The batch layer: importing Cricsheet's files, and computing the views from the log.

Work is committed a few matches at a time, so readers and the live log are never held up for long, and an
interruption leaves every match either whole or absent.
"""

import hashlib
import logging
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import msgspec
from sqlite_utils import Database

from core.batches import in_batches
from core.errors import MatchFileError
from core.importers.cricsheet.files import MatchFile
from core.importers.cricsheet.reader import read_match
from storage.database import writing
from storage.history.loading import Loading, Progress
from storage.history.log import CRICSHEET, Entry, Log, unpack
from storage.history.match_rows import MatchRows, rows_of
from storage.history.views import Views

logger = logging.getLogger(__name__)

_BOM = b"\xef\xbb\xbf"


@dataclass
class Imported:
    """How many of an import's files went each way."""

    added: int = 0
    corrected: int = 0
    unchanged: int = 0
    broken: int = 0

    @property
    def files(self) -> int:
        return self.added + self.corrected + self.unchanged + self.broken


class Batch:
    """Imports matches into the log, and computes their rows in the views."""

    def __init__(self, db: Database, log: Log, views: Views, loading: Loading, workers: int) -> None:
        self._workers = workers
        self._db, self._log, self._views, self._loading = db, log, views, loading

    def import_files(
        self,
        files: Iterable[MatchFile | MatchFileError],
        on_broken: Callable[[MatchFileError], None],
        total: int,
    ) -> Imported:
        tally = Imported()
        self._enlarge_cache()

        def unseen() -> Iterator[MatchFile | MatchFileError]:
            for file in map(_compacted, files):
                if isinstance(file, MatchFile) and self._log.holds(_digest(file)):
                    tally.unchanged += 1
                else:
                    yield file

        for batch in in_batches(_read_files, unseen(), self._workers):
            with writing(self._db):
                for each in batch:
                    if isinstance(each, MatchFileError):
                        tally.broken += 1
                        on_broken(each)
                    else:
                        self._store_if_new(*each, tally)
                if tally.added and total:
                    self._loading.advance(Progress(min(tally.files, total), total))
        self.catch_up()
        return tally

    def _store_if_new(self, entry: Entry, rows: MatchRows, tally: Imported) -> None:
        held = self._log.revision(entry.match)
        if (held or 0) > entry.revision or self._log.holds(entry.digest or b""):
            tally.unchanged += 1
            return
        self._log.append(entry)
        self._views.store(rows)
        tally.added += held is None
        tally.corrected += held is not None

    def catch_up(self) -> None:
        """Bring the views up to the log."""
        self.fold(sorted(self._views.pending()))

    def fold(self, matches: Iterable[str]) -> None:
        """Compute those matches' views afresh, from the log alone."""
        self._enlarge_cache()
        copies = ((match, self._log.cricsheet_copy(match)) for match in matches)
        for batch in in_batches(_read_copies, copies, self._workers):
            with writing(self._db):
                for match, body, rows in batch:
                    # An import may have brought a newer copy meanwhile, and with it newer views.
                    if self._log.cricsheet_copy(match) == body:
                        self._store(match, rows)
        self._db.execute("PRAGMA shrink_memory")

    def _enlarge_cache(self) -> None:
        """Each batch touches pages all over the views, so keep more in memory and write less often."""
        if self._workers:  # without them, memory matters more than time
            self._db.execute("PRAGMA cache_size = -32000")
        self._db.execute("PRAGMA wal_autocheckpoint = 12000")

    def _store(self, match: str, rows: MatchRows | None) -> None:
        if not rows and (live := self._log.live_copy(match).played(match)):
            rows = rows_of(live, live=True)
        if rows:
            self._views.store(rows)
        else:
            self._views.drop(match)


def _compacted(file: MatchFile | MatchFileError) -> MatchFile | MatchFileError:
    """Without its white space, so that it is the same file however it was saved."""
    if isinstance(file, MatchFileError):
        return file
    try:
        return file._replace(content=msgspec.json.format(file.content.removeprefix(_BOM), indent=-1))
    except (msgspec.DecodeError, RecursionError):
        return file  # the reader says what is wrong with it


def _digest(file: MatchFile) -> bytes:
    return hashlib.sha256(file.content).digest()


def _read_files(files: list[MatchFile | MatchFileError]) -> list[tuple[Entry, MatchRows] | MatchFileError]:
    return [file if isinstance(file, MatchFileError) else _read_file(file) for file in files]


def _read_file(file: MatchFile) -> tuple[Entry, MatchRows] | MatchFileError:
    try:
        match = read_match(file)
    except MatchFileError as error:
        return error
    rows = rows_of(match, live=False)
    return Entry(
        file.id, CRICSHEET, rows.likeness.day, match.revision, _digest(file), zlib.compress(file.content, 3)
    ), rows


def _read_copies(copies: list[tuple[str, bytes | None]]) -> list[tuple[str, bytes | None, MatchRows | None]]:
    return [(match, body, _read_copy(match, body) if body else None) for match, body in copies]


def _read_copy(match: str, body: bytes) -> MatchRows | None:
    try:
        return rows_of(unpack(match, body), live=False)
    except MatchFileError as error:  # an earlier release took it in, and it must not hold up the rest
        logger.warning("Left out of the records: %s", error)
        return None
