"""Each match's state, with its recent past for the chats that run behind."""

from functools import lru_cache

import msgspec
from sqlite_utils import Database

from core.cricket.match import Team
from core.engine.state import MatchState
from core.tracker.journal import ListCheckpoint, Saved
from storage.bot.preferences import MAX_DELAY
from storage.database import transaction

_DECODER = msgspec.msgpack.Decoder(MatchState)


class States:
    """The tables of match states, of the teams seen so far, and of the match list's checkpoint."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._decoded = lru_cache(maxsize=16)(self._decode)

    def save(self, state: MatchState, now: float) -> None:
        match = state.fixture.id
        with transaction(self._db):
            sql = "SELECT coalesce(max(at), 0) FROM states WHERE match = ?"
            if (ahead := self._db.execute(sql, (match,)).fetchone()[0] - now) > 0:
                # The system clock was set back, so the past must move back with it.
                sql = "UPDATE states SET at = min(at - ?, ?) WHERE match = ?"
                self._db.execute(sql, (ahead, now, match))
            self._db.execute(
                "INSERT INTO states (match, at, finished, state) VALUES (?, ?, ?, ?)",
                (match, now, state.finished, msgspec.msgpack.encode(state)),
            )
            self._db.execute(
                """DELETE FROM states WHERE match = :match
                AND at < (SELECT max(at) FROM states WHERE match = :match AND at <= :horizon)""",
                {"match": match, "horizon": now - MAX_DELAY},
            )

    def as_of(self, match: str, moment: float = float("inf")) -> Saved | None:
        version = self.version(match, moment)
        return self._decoded(*version) if version else None

    def version(self, match: str, moment: float = float("inf")) -> tuple[int, float] | None:
        """The id and time of the match's state at that moment, which cost far less to read than it does."""
        sql = "SELECT id, at FROM states WHERE match = ? AND at <= ? ORDER BY at DESC, id DESC LIMIT 1"
        row = self._db.execute(sql, (match, moment)).fetchone()
        return (row[0], row[1]) if row else None

    def _decode(self, key: int, at: float) -> Saved:
        (state,) = self._db.execute("SELECT state FROM states WHERE id = ?", (key,)).fetchone()
        return Saved(_DECODER.decode(state), at)

    def unfinished(self) -> list[Saved]:
        rows = self._db.execute("SELECT match, max(at) FROM states GROUP BY match").fetchall()
        latest = (self.as_of(match) for match, _ in rows)
        return [each for each in latest if each and not each.state.finished]

    def checkpoint(self) -> ListCheckpoint | None:
        row = self._db.execute("SELECT checkpoint FROM list_checkpoint").fetchone()
        return msgspec.json.decode(row[0], type=ListCheckpoint) if row else None

    def save_checkpoint(self, checkpoint: ListCheckpoint | None) -> None:
        with transaction(self._db):
            self._db.execute("DELETE FROM list_checkpoint")
            if checkpoint:
                self._db.execute("INSERT INTO list_checkpoint VALUES (?)", (msgspec.json.encode(checkpoint),))

    def known_teams(self) -> list[Team]:
        """Every side that has been in a match list, so that it can be followed between fixtures."""
        return [Team(*row) for row in self._db.execute("SELECT id, name, short FROM teams")]

    def add_teams(self, teams: set[Team]) -> None:
        with transaction(self._db):
            for team in teams.difference(self.known_teams()):
                self._db.execute(
                    "INSERT OR REPLACE INTO teams VALUES (?, ?, ?)", (team.id, team.name, team.short)
                )
