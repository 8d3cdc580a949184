"""The append-only log. A Cricsheet match is kept in Cricsheet's own published format, compressed."""

import zlib
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from sqlite_utils import Database

from core.cricsheet.files import MatchFile
from core.cricsheet.reader import read_match
from core.played import PlayedMatch

CRICSHEET = "cricsheet"


class Entry(NamedTuple):
    match: str
    source: str
    day: str
    revision: int
    digest: bytes | None
    body: bytes


class Log:
    def __init__(self, db: Database) -> None:
        self._db = db

    def append(self, entry: Entry) -> None:
        self._db.execute("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?, ?)", entry)

    def holds(self, digest: bytes) -> bool:
        return bool(self._db.execute("SELECT 1 FROM log WHERE digest = ?", [digest]).fetchone())

    def revision(self, match: str) -> int | None:
        sql = "SELECT max(revision) FROM log WHERE source = ? AND match = ?"
        revision: int | None = self._db.execute(sql, [CRICSHEET, match]).fetchone()[0]
        return revision

    def current(self) -> list[tuple[str, str, int]]:
        """The day, match and entry of each Cricsheet copy that no other supersedes, in date order."""
        sql = "SELECT day, match, max(id) FROM log WHERE source = ? GROUP BY match ORDER BY 1, 2"
        return self._db.execute(sql, [CRICSHEET]).fetchall()

    def matches(self, since: date, before: date) -> Iterator[PlayedMatch]:
        for day, match, entry in self.current():
            if since <= date.fromisoformat(day) < before:
                body = self._db.execute("SELECT body FROM log WHERE id = ?", [entry]).fetchone()[0]
                yield read_match(MatchFile(match, f"match {match} of the history", zlib.decompress(body)))
