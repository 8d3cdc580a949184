"""The directory itself: the shipped file, with what the data folder has learned since."""

import re
import zlib
from collections.abc import Callable
from functools import reduce

from sqlite_utils import Database

from core.cricket.match import Fixture, Lineups, Player, Team
from core.identity.players import BY_ID, CRICINFO, Fit, Found, Person
from core.importers.cricsheet.register import read_names, read_people
from storage.database import writing
from storage.players import search, sources
from storage.players.card_names import words_of
from storage.players.feed_players import FeedPlayers
from storage.players.name_join import NameJoin
from storage.players.packing import pack, shipped, shipped_edition, unpack
from storage.players.roster import Roster
from storage.players.schema import migrations
from storage.players.snapshot import Snapshot

REGISTER_ID = re.compile(r"[0-9a-f]{8}")
_SIDES_KEPT = 2048


class PlayerDirectory:
    """Who is who, for follows, history and forecasts alike: exact ids first, then names. Meets `People`.

    With no database it knows only the shipped file. It sees what other processes store as they store it.
    """

    def __init__(self, db: Database | None = None) -> None:
        if not db:
            migrations.apply(db := Database(memory=True, execute_plugins=False))
        self._db, self._sql = db, db.conn.execute
        self._feed_players = FeedPlayers(db)
        self._loaded: Snapshot | None = None
        self._recorded = Roster()  # the shipped roster and the stored ones together
        self._loaded_bases: object = None
        self._loaded_revision: object = None

    def person(self, player_id: str) -> str | None:
        """The register id behind any id, by ids alone."""
        if ":" not in player_id:
            return player_id
        sql = "SELECT person, registered FROM aliases WHERE id = ?"
        stored: str | None
        stored, registered = self._sql(sql, [player_id]).fetchone() or (None, False)
        if registered or not player_id.startswith(CRICINFO):
            return stored
        return shipped().register_id(player_id.removeprefix(CRICINFO)) or stored

    def ids(self, person: str) -> set[str]:
        """Every id that the history may hold their figures under."""
        aliases = self._sql("SELECT id FROM aliases WHERE person = ?", [person]).fetchall()
        return {person, *(alias for (alias,) in aliases if self.person(alias) == person)}

    def identify(self, player: Player, team: Team) -> str | None:
        if ":" not in player.id:
            # A match file with no registry, or a simulated match, makes ids up from names.
            if REGISTER_ID.fullmatch(player.id) or player.id in self._snapshot().profiles:
                return player.id
            return NameJoin(self._snapshot()).find(player, team) or player.id
        if person := self.person(player.id):
            return person
        person = NameJoin(self._snapshot()).find(player, team)
        # Someone to whom the downloaded register gives another Cricinfo id is a namesake.
        sql = "SELECT 1 FROM aliases WHERE person = ? AND registered"
        return None if player.id.startswith(CRICINFO) and self._sql(sql, [person]).fetchone() else person

    def identify_side(self, side: tuple[Player, ...], team: Team) -> tuple[str | None, ...]:
        # By its hash, so that the team sheets of finished matches do not stay in memory.
        known, key = self._snapshot().sides_identified, hash((side, team))
        if key not in known:
            if len(known) >= _SIDES_KEPT:
                known.clear()
            known[key] = tuple(self.identify(each, team) for each in side)
        return known[key]

    def may_be(self, people: set[str]) -> Callable[[Player], bool]:
        ids, register_id = {each for person in people for each in self.ids(person)}, shipped().register_id
        profiles = self._snapshot().profiles
        # `NameJoin` joins no two names that have no word in common.
        names = (name for each in people if each in profiles for name in profiles[each].names)
        words = {word for name in names for word in words_of(name)}
        return lambda player: (
            player.id in ids
            or register_id(player.id.removeprefix(CRICINFO)) in people
            or not words.isdisjoint(words_of(f"{player.name} {player.card_name}"))
        )

    def get(self, player_id: str) -> Person | None:
        key, snapshot = self.person(player_id) or player_id, self._snapshot()
        return snapshot.person(key) if key in snapshot.profiles else None

    def name_of(self, player_id: str, as_spelt: str) -> str:
        key, snapshot = self.person(player_id) or player_id, self._snapshot()
        return snapshot.name(key) if key in snapshot.profiles else as_spelt

    def squad(self, team: Team) -> list[str]:
        return self._snapshot().squads.get(team.id, [])

    def find(self, typed: str, playing: frozenset[str] = frozenset()) -> Found:
        if not typed.startswith(BY_ID):
            return search.find(self._snapshot(), typed, playing)
        # Buttons sent by 0.1.0 have the name after the id.
        key, _, name = typed.removeprefix(BY_ID).partition(" ")
        person = self.get(key)
        if not person or (name and person not in self.search(name)):
            return Found()
        return Found(people=(person,), sure=True, fit=Fit.WHOLE)

    def search(self, typed: str) -> list[Person]:
        return search.best_fits(self._snapshot(), typed)

    def complete(self, typed: str, playing: frozenset[str] = frozenset()) -> list[Person]:
        return search.complete(self._snapshot(), typed, playing)

    def meet(self, fixture: Fixture, lineups: Lineups) -> None:
        """Remember those in a live match, so that fans can name them and their figures join their careers."""
        new = [
            (player, team, self.identify(player, team))
            for team in fixture.teams
            for player in lineups.get(team.id, ())
            if player.id.startswith(CRICINFO) and self._feed_players.is_new(player, team, fixture)
        ]
        if new:
            self._feed_players.add(fixture, new)

    def load_people(self, content: bytes) -> None:
        """Take in Cricsheet's people.csv."""
        people = read_people(content)
        pairs = [(f"{CRICINFO}{key}", each.id) for each in people for key in each.cricinfo_ids]
        with writing(self._db):
            self._db.conn.executemany("REPLACE INTO aliases VALUES (?, ?, 1)", pairs)
        self.update("people", _checksum(content), lambda: sources.from_people(people, shipped().roster))

    def load_names(self, content: bytes) -> None:
        """Take in Cricsheet's names.csv."""
        names = read_names(content)
        self.update("names", _checksum(content), lambda: sources.from_names(names, shipped().roster))

    def basis(self, source: str) -> str:
        """What that source's stored roster was computed from; empty if there is none."""
        rows = self._sql("SELECT basis FROM rosters WHERE source = ?", [source]).fetchall()
        return str(rows[0][0]) if rows else ""

    def update(self, source: str, basis: str, compute: Callable[[], Roster]) -> None:
        """Replace what a source adds to the shipped file, unless it was computed from the same `basis`."""
        if self.basis(source) != basis:
            body = zlib.compress(pack(compute()))
            with writing(self._db):
                self._sql("REPLACE INTO rosters VALUES (?, ?, ?)", [source, basis, body])

    def _snapshot(self) -> Snapshot:
        bases = self._sql("SELECT source, basis FROM rosters").fetchall()
        if bases != self._loaded_bases:
            self._loaded, self._recorded = None, Roster()  # first, so that two are never in memory at once
            # people.csv goes first, since it has the scorecard names of those whom names.csv adds to.
            bodies = self._sql("SELECT body FROM rosters ORDER BY source DESC").fetchall()
            stored = reduce(Roster.plus, (unpack(zlib.decompress(body)) for (body,) in bodies), Roster())
            self._recorded, self._loaded_bases = shipped().roster.plus(stored), bases
        revision = self._feed_players.revision()
        if not self._loaded or self._loaded_revision != revision:
            self._loaded = Snapshot(self._recorded, self._feed_players.roster(), self._loaded)
            self._loaded_revision = revision
        return self._loaded


def _checksum(content: bytes) -> str:
    return f"{shipped_edition()} {zlib.crc32(content):08x}"
