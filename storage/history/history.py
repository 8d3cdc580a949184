"""The one door to the history."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from pathlib import Path

from core.cricsheet.files import MatchFile
from core.errors import MatchFileError
from core.played import PlayedMatch
from storage.database import open_database
from storage.history.importing import Imported, import_files
from storage.history.log import Log
from storage.history.schema import migrations


class History:
    def __init__(self, home: Path) -> None:
        self._db = open_database(home / "history.db", migrations)
        self._log = Log(self._db)

    def close(self) -> None:
        self._db.close()

    def count(self) -> int:
        """How many matches `matches` would give."""
        return len(self._log.current())

    def matches(self, since: date | None = None, before: date | None = None) -> Iterator[PlayedMatch]:
        """Cricsheet's matches that began from `since` and before `before`, in date order."""
        return self._log.matches(since or date.min, before or date.max)

    def import_files(
        self, files: Iterable[MatchFile | MatchFileError], on_broken: Callable[[MatchFileError], None]
    ) -> Imported:
        return import_files(self._db, files, on_broken)
