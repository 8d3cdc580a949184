"""When the bot saw each match change, so that a restart shows a delayed chat nothing early."""

import msgspec
from sqlite_utils import Database

from core.cricket.match import Fixture
from storage.database import transaction


class Sightings(msgspec.Struct):
    """Times by match id."""

    live_at: dict[str, float] = {}  # last seen in play
    over_at: dict[str, float] = {}  # first seen to be over
    named: dict[str, list[tuple[float, Fixture]]] = {}  # first seen with each pair of sides


class SightingStore:
    """The table of sightings, which has one row at most."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def load(self) -> Sightings:
        row = self._db.execute("SELECT body FROM sightings").fetchone()
        return msgspec.msgpack.decode(row[0], type=Sightings) if row else Sightings()

    def save(self, sightings: Sightings) -> None:
        with transaction(self._db):
            self._db.execute("DELETE FROM sightings")
            self._db.execute("INSERT INTO sightings VALUES (?)", (msgspec.msgpack.encode(sightings),))
