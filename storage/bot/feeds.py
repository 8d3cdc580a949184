"""What the second feed must remember across a restart: the links between the feeds, and the quota used."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace
from sqlite_utils import Database, Migrations

from core.feeds.cricbuzz.quota import MONTH_DAYS, Credit
from core.feeds.failover.link import Link
from storage.database import open_database, transaction

FILE_NAME = "feeds.db"
MIGRATIONS = Migrations("feeds")


@MIGRATIONS()
def create_tables(db: Database) -> None:
    db.execute("CREATE TABLE links (match TEXT PRIMARY KEY, link BLOB NOT NULL)")
    db.execute(
        """CREATE TABLE requests (
            day INTEGER PRIMARY KEY, count INTEGER NOT NULL,
            credit REAL NOT NULL, at REAL NOT NULL  -- as the day's latest request left it
        )"""
    )


class FeedStore:
    """The tables of feeds.db."""

    def __init__(self, home: Path) -> None:
        self._db = open_database(home / FILE_NAME, MIGRATIONS)

    def load(self) -> list[Link]:
        rows = self._db.execute("SELECT link FROM links")
        return [msgspec.msgpack.decode(link, type=Link) for (link,) in rows]

    def save(self, links: Sequence[Link], forgotten: Sequence[str]) -> None:
        rows = [(each.fixture.id, msgspec.msgpack.encode(replace(each, changed=False))) for each in links]
        with transaction(self._db):
            self._db.conn.executemany("DELETE FROM links WHERE match = ?", [(each,) for each in forgotten])
            self._db.conn.executemany("REPLACE INTO links VALUES (?, ?)", rows)

    def used(self, since_day: int) -> int:
        return int(
            self._db.execute("SELECT total(count) FROM requests WHERE day >= ?", [since_day]).fetchone()[0]
        )

    def credit(self) -> Credit | None:
        row = self._db.execute("SELECT credit, at FROM requests ORDER BY day DESC LIMIT 1").fetchone()
        return Credit(*row) if row else None

    def spend(self, day: int, left: Credit) -> None:
        with transaction(self._db):
            self._db.execute(
                """INSERT INTO requests VALUES (?, 1, ?, ?)
                ON CONFLICT (day) DO UPDATE
                SET count = count + 1, credit = excluded.credit, at = excluded.at""",
                (day, *left),
            )
            self._db.execute("DELETE FROM requests WHERE day < ?", [day - MONTH_DAYS])

    def close(self) -> None:
        self._db.close()
