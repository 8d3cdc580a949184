"""How far a delivery node has read. It is kept beside the outbox, so that a backup holds both."""

from pathlib import Path
from uuid import uuid4

from sqlite_utils import Database, Migrations

from storage.database import open_database, transaction
from wicketbot.cluster.messages import Origin, Stamp

MIGRATIONS = Migrations("cluster")


@MIGRATIONS()
def create_tables(db: Database) -> None:
    for statement in (
        "CREATE TABLE node (id TEXT NOT NULL, joined REAL NOT NULL)",
        """CREATE TABLE offsets (
            topic TEXT NOT NULL, part INTEGER NOT NULL, next INTEGER NOT NULL,
            PRIMARY KEY (topic, part)) WITHOUT ROWID""",
        """CREATE TABLE stamps (
            match TEXT PRIMARY KEY, epoch INTEGER NOT NULL, serial INTEGER NOT NULL) WITHOUT ROWID""",
    ):
        db.execute(statement)


class Offsets:
    """A node's id, its Kafka offsets, and the last stamp that it took for each match."""

    def __init__(self, home: Path, now: float) -> None:
        self._db = db = open_database(home / "cluster.db", MIGRATIONS)
        # An offset that a power cut loses only means reading again, so none is worth a wait for the disk.
        db.execute("PRAGMA synchronous = NORMAL")
        with transaction(db):
            db.execute(
                "INSERT INTO node SELECT ?, ? WHERE NOT EXISTS (SELECT 1 FROM node)", (uuid4().hex, now)
            )
        self.node, self.joined = db.execute("SELECT id, joined FROM node").fetchone()

    def positions(self, topic: str, ends: dict[int, int]) -> dict[int, int]:
        """Where to read on from. A node that is new to a partition starts at its end."""
        with transaction(self._db):
            for partition, end in ends.items():
                self._db.execute("INSERT OR IGNORE INTO offsets VALUES (?, ?, ?)", (topic, partition, end))
        return dict(self._db.execute("SELECT part, next FROM offsets WHERE topic = ?", (topic,)).fetchall())

    def is_new(self, match: str, stamp: Stamp) -> bool:
        row = self._db.execute("SELECT epoch, serial FROM stamps WHERE match = ?", (match,)).fetchone()
        return not row or stamp > row

    def mark(self, origin: Origin, match: str, stamp: Stamp) -> None:
        """Record a message as read. Call it only once the outbox has all that the message held."""
        with transaction(self._db):
            self._db.execute(
                "INSERT OR REPLACE INTO offsets VALUES (?, ?, ?)",
                (origin.topic, origin.partition, origin.offset + 1),
            )
            if self.is_new(match, stamp):
                self._db.execute("INSERT OR REPLACE INTO stamps VALUES (?, ?, ?)", (match, *stamp))

    def close(self) -> None:
        self._db.close()
