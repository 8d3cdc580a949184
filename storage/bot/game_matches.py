"""The matches that the prediction game has offered, with what is the same for every chat."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from sqlite_utils import Database

from core.game import PickStage, PickTerms
from storage.database import transaction

MATCH_COLUMNS = "terms, opened, stage, deadline"


class GameMatch(NamedTuple):
    """A match in the game. Once it is closed, `deadline` is the last moment at which it was open."""

    terms: PickTerms
    opened: float
    stage: PickStage
    deadline: float

    @property
    def id(self) -> str:
        return self.terms.fixture.id


@lru_cache(maxsize=256)
def read_terms(stored: str) -> PickTerms:
    return msgspec.json.decode(stored, type=PickTerms)


def read_match(row: Sequence[Any]) -> GameMatch:
    terms, opened, stage, deadline = row
    return GameMatch(read_terms(terms), opened, PickStage(stage), deadline)


class GameMatches:
    """The table of the game's matches. One is active while its result is awaited, or may be corrected."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, match: str) -> GameMatch | None:
        row = self._db.execute(
            f"SELECT {MATCH_COLUMNS} FROM game_matches WHERE match = ?", (match,)
        ).fetchone()
        return read_match(row) if row else None

    def active(self) -> list[GameMatch]:
        return list(
            map(read_match, self._db.execute(f"SELECT {MATCH_COLUMNS} FROM game_matches WHERE active"))
        )

    def has_picks(self, match: str | None = None) -> bool:
        """Whether anyone has played that match, or any active one, so that its result must be read."""
        sql = f"""SELECT 1 FROM game_matches CROSS JOIN game_rounds USING (match)
            CROSS JOIN game_picks ON round = id WHERE active {"AND match = ?" if match else ""} LIMIT 1"""
        return bool(self._db.execute(sql, [match] if match else []).fetchone())

    def open(self, terms: PickTerms, now: float) -> None:
        """A match that was opened before keeps its terms."""
        fixture = terms.fixture
        # A league can keep its name and id from year to year.
        competition = f"{fixture.series or fixture.series_id}|{fixture.season}|{fixture.women:d}"
        with transaction(self._db):
            self._db.execute(
                """INSERT INTO game_matches (match, terms, competition, opened, stage) VALUES (?, ?, ?, ?, ?)
                ON CONFLICT DO UPDATE SET active = 1""",
                (fixture.id, msgspec.json.encode(terms).decode(), competition, now, str(PickStage.OPEN)),
            )

    def set_stage(self, match: str, stage: PickStage, deadline: float) -> None:
        with transaction(self._db):
            sql = "UPDATE game_matches SET stage = ?, deadline = ? WHERE match = ?"
            self._db.execute(sql, (str(stage), deadline, match))
            self._db.execute("UPDATE game_rounds SET outdated = outdated + 1 WHERE match = ?", (match,))
            # An invitation that is still unsent has come too late.
            self._db.execute(
                """DELETE FROM outgoing_messages WHERE content IS NOT NULL AND ?
                AND id IN (SELECT message FROM game_rounds WHERE match = ?)""",
                (stage is not PickStage.OPEN, match),
            )

    def retire(self, match: str) -> None:
        with transaction(self._db):
            self._db.execute("UPDATE game_matches SET active = 0 WHERE match = ?", (match,))
            self._db.execute("UPDATE game_rounds SET message = NULL WHERE match = ?", (match,))
