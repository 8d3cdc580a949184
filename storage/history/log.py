"""The append-only log. A Cricsheet match is kept in Cricsheet's own published format, compressed."""

import zlib
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from core.cricket.played import PlayedMatch
from core.identity.short_names import NameOf
from core.importers.cricsheet.files import MatchFile
from core.importers.cricsheet.reader import read_match
from storage.history.live_format import LiveEntry
from storage.history.live_match import LiveMatch

CRICSHEET, LIVE = "cricsheet", "live"
_DECODER = msgspec.json.Decoder(LiveEntry)


class Entry(NamedTuple):
    """A row of the log: a Cricsheet match, or a change in a live one."""

    match: str
    source: str
    day: str
    revision: int
    digest: bytes | None
    body: bytes
    at: float | None = None


def match_file(match: str, body: bytes) -> MatchFile:
    return MatchFile(match, f"match {match} of the history", zlib.decompress(body))


def unpack(match: str, body: bytes, name_of: NameOf | None = None) -> PlayedMatch:
    return read_match(match_file(match, body), name_of)


class Log:
    """Reads and appends to the log, from which every view can be computed again."""

    def __init__(self, db: Database) -> None:
        self._sql = db.conn.execute

    def append(self, entry: Entry) -> None:
        self._sql("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", entry)

    def append_live(self, match: str, now: LiveMatch, logged: LiveMatch, at: float | None) -> None:
        if now != logged and now.heading:
            body = msgspec.json.encode(now.entry_from(logged))
            self.append(Entry(match, LIVE, now.heading.start.date().isoformat(), 0, None, body, at))

    def holds(self, digest: bytes) -> bool:
        return bool(self._sql("SELECT 1 FROM log WHERE digest = ?", [digest]).fetchone())

    def revision(self, match: str) -> int | None:
        """That of Cricsheet's copy of the match, if there is one."""
        sql = "SELECT max(revision) FROM log WHERE source = ? AND match = ?"
        revision: int | None = self._sql(sql, [CRICSHEET, match]).fetchone()[0]
        return revision

    def ids(self) -> list[str]:
        return [match for (match,) in self._sql("SELECT DISTINCT match FROM log INDEXED BY log_by_match")]

    def days(self) -> list[tuple[str, str]]:
        """The day and id of each of Cricsheet's matches, in date order."""
        sql = "SELECT day, match, max(id) FROM log WHERE source = ? GROUP BY match ORDER BY 1, 2"
        return [(day, match) for day, match, _ in self._sql(sql, [CRICSHEET])]

    def matches(self, since: date, before: date) -> Iterator[PlayedMatch]:
        for day, match in self.days():
            if since <= date.fromisoformat(day) < before and (body := self.cricsheet_copy(match)):
                yield unpack(match, body)

    def cricsheet_copy(self, match: str) -> bytes | None:
        sql = "SELECT body FROM log WHERE source = ? AND match = ? ORDER BY revision DESC, id DESC LIMIT 1"
        return next((body for (body,) in self._sql(sql, [CRICSHEET, match])), None)

    def has_cricsheet_copy(self, match: str) -> bool:
        sql = "SELECT 1 FROM log WHERE source = ? AND match = ? LIMIT 1"
        return bool(self._sql(sql, [CRICSHEET, match]).fetchall())

    def has_cricsheet_matches(self) -> bool:
        return bool(self._sql("SELECT 1 FROM log WHERE source = ? LIMIT 1", [CRICSHEET]).fetchall())

    def live_entries(self, match: str, after: int = 0) -> list[tuple[int, float | None, LiveEntry]]:
        """The entries that follow the one numbered `after`, each with its number and time."""
        sql = "SELECT id, at, body FROM log INDEXED BY log_of_live_play WHERE source = 'live' AND match = ?"
        rows = self._sql(f"{sql} AND id > ? ORDER BY id", [match, after]).fetchall()
        return [(number, at, _DECODER.decode(body)) for number, at, body in rows]

    def live_copy(self, match: str) -> LiveMatch:
        return LiveMatch().after(entry for _, _, entry in self.live_entries(match))

    def live_since(self, time: float) -> list[str]:
        sql = "SELECT DISTINCT match FROM log INDEXED BY log_by_time WHERE at > ?"
        return [match for (match,) in self._sql(sql, [time])]
