"""The directory itself: the shipped file, with what the data folder has learned since."""

import re
import zlib
from collections.abc import Callable, Iterable
from functools import cached_property, reduce

from sqlite_utils import Database

from core.cricket.match import Fixture, Lineups, Player, Team
from core.identity.players import CRICINFO, Person
from core.importers.cricsheet.register import read_people
from storage.database import writing
from storage.players import sources
from storage.players.name_join import NameJoin
from storage.players.roster import Roster, shipped, unpack
from storage.players.schema import migrations
from storage.players.search import search

REGISTER_ID = re.compile(r"[0-9a-f]{8}")


class _Snapshot:
    """The rosters as they stood at one time. Each index of them is made when it is first needed."""

    def __init__(self, added: Iterable[bytes]) -> None:
        self.roster = reduce(Roster.plus, map(unpack, added), shipped())

    @cached_property
    def name_join(self) -> NameJoin:
        return NameJoin(self.roster)


class PlayerDirectory:
    """Who is who, for follows, history and forecasts alike: exact ids first, then names. Meets `People`.

    With no database it knows only the shipped file. It sees what other processes store as they store it.
    """

    def __init__(self, db: Database | None = None) -> None:
        if not db:
            migrations.apply(db := Database(memory=True, execute_plugins=False))
        self._db, self._sql = db, db.conn.execute
        self._loaded: tuple[list[tuple[str, str]], _Snapshot] | None = None

    def person(self, player_id: str) -> str | None:
        """The register id behind any id, by ids alone."""
        if ":" not in player_id:
            return player_id
        sql = "SELECT person, registered FROM aliases WHERE id = ?"
        stored: str | None
        stored, registered = self._sql(sql, [player_id]).fetchone() or (None, False)
        if registered or not player_id.startswith(CRICINFO):
            return stored
        return shipped().by_cricinfo_id.get(player_id.removeprefix(CRICINFO), stored)

    def ids(self, person: str) -> set[str]:
        """Every id that the history may hold their figures under."""
        aliases = self._sql("SELECT id FROM aliases WHERE person = ?", [person]).fetchall()
        return {person, *(alias for (alias,) in aliases if self.person(alias) == person)}

    def identify(self, player: Player, team: Team) -> str | None:
        if ":" not in player.id:
            # A match file with no registry, or a simulated match, makes ids up from names.
            if REGISTER_ID.fullmatch(player.id) or player.id in self._snapshot().roster.profiles:
                return player.id
            return self._snapshot().name_join.find(player, team) or player.id
        if person := self.person(player.id):
            return person
        person = self._snapshot().name_join.find(player, team)
        # Someone to whom the downloaded register gives another Cricinfo id is a namesake.
        sql = "SELECT 1 FROM aliases WHERE person = ? AND registered"
        return None if player.id.startswith(CRICINFO) and self._sql(sql, [person]).fetchone() else person

    def search(self, typed: str) -> list[Person]:
        snapshot = self._snapshot()
        return search(snapshot.roster, snapshot.name_join.by_word, typed)

    def meet(self, fixture: Fixture, lineups: Lineups) -> None:
        """Remember who those in a live match are, so that their live figures count towards their careers."""
        joins = [
            (player.id, person)
            for team in fixture.teams
            for player in lineups.get(team.id, ())
            if player.id.startswith(CRICINFO)
            and not self._sql("SELECT 1 FROM aliases WHERE id = ?", [player.id]).fetchone()
            and (person := self.identify(player, team))
        ]
        if joins:
            with writing(self._db):
                self._db.conn.executemany("INSERT OR IGNORE INTO aliases VALUES (?, ?, 0)", joins)

    def load_people(self, content: bytes) -> None:
        """Take in Cricsheet's people.csv."""
        people = read_people(content)
        pairs = [(f"{CRICINFO}{key}", each.id) for each in people for key in each.cricinfo_ids]
        with writing(self._db):
            self._db.conn.executemany("REPLACE INTO aliases VALUES (?, ?, 1)", pairs)
        self.update("people", _checksum(content), lambda: sources.from_people(people, shipped()))

    def basis(self, source: str) -> str:
        """What that source's stored roster was computed from; empty if there is none."""
        rows = self._sql("SELECT basis FROM rosters WHERE source = ?", [source]).fetchall()
        return str(rows[0][0]) if rows else ""

    def update(self, source: str, basis: str, compute: Callable[[], Roster]) -> None:
        """Replace what a source adds to the shipped file, unless it was computed from the same `basis`."""
        if self.basis(source) != basis:
            body = compute().packed()
            with writing(self._db):
                self._sql("REPLACE INTO rosters VALUES (?, ?, ?)", [source, basis, body])

    def _snapshot(self) -> _Snapshot:
        bases = self._sql("SELECT source, basis FROM rosters ORDER BY source").fetchall()
        if not self._loaded or self._loaded[0] != bases:
            # people.csv goes first, since it has the scorecard names of those whom names.csv adds to.
            bodies = self._sql("SELECT body FROM rosters ORDER BY source DESC").fetchall()
            self._loaded = bases, _Snapshot(body for (body,) in bodies)
        return self._loaded[1]


def _checksum(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"
