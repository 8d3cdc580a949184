"""Who is who: the register id behind each id that a live feed uses."""

import csv
import io
from collections.abc import Callable

from sqlite_utils import Database

from core.cricket.match import Fixture, Lineups, Player, Team
from core.errors import WicketbotError
from storage.history.match_rows import LIVE_PREFIX
from storage.history.views import writing

Identify = Callable[[Player, Team], str | None]
_KEYS = ("key_cricinfo", "key_cricinfo_2", "key_cricinfo_3")


class Register:
    def __init__(self, db: Database) -> None:
        self._db, self._sql = db, db.conn.execute

    def load(self, content: bytes) -> int:
        """Take in Cricsheet's people.csv, and say how many ids it joins."""
        try:
            rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""), strict=True)
            pairs = [
                (LIVE_PREFIX + row[key], row["identifier"]) for row in rows for key in _KEYS if row.get(key)
            ]
        except (UnicodeDecodeError, csv.Error, KeyError):
            pairs = []
        if not pairs:
            raise WicketbotError("the register is not a CSV file with identifier and key_cricinfo columns")
        with writing(self._db):
            self._db.conn.executemany("REPLACE INTO aliases VALUES (?, ?, 1)", pairs)
        return len(pairs)

    def person(self, player: str) -> str | None:
        if ":" not in player:
            return player
        return next(
            (each for (each,) in self._sql("SELECT person FROM aliases WHERE id = ?", [player])), None
        )

    def identify(self, player: Player, team: Team, by_name: Identify | None) -> str | None:
        if person := self.person(player.id):
            return person
        person = by_name(player, team) if by_name else None
        if not player.id.startswith(LIVE_PREFIX):
            return person
        # Someone whom the register gives another id is a namesake.
        taken = self._sql("SELECT 1 FROM aliases WHERE person = ? AND registered", [person]).fetchone()
        return None if taken else person

    def join(self, fixture: Fixture, lineups: Lineups, by_name: Identify | None) -> None:
        """Remember who those in a live match are, where only their names can tell."""
        joins = [
            (player.id, person)
            for team in fixture.teams
            for player in lineups.get(team.id, ())
            if player.id.startswith(LIVE_PREFIX)
            and not self.person(player.id)
            and (person := self.identify(player, team, by_name))
        ]
        if joins:
            with writing(self._db):
                self._db.conn.executemany("INSERT OR IGNORE INTO aliases VALUES (?, ?, 0)", joins)

    def ids(self, person: str) -> set[str]:
        return {person, *(each for (each,) in self._sql("SELECT id FROM aliases WHERE person = ?", [person]))}
