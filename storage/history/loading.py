"""How far the first import has got. It is stored with the matches, so it outlasts a crash or a restart."""

from typing import NamedTuple

from sqlite_utils import Database

from storage.database import writing
from storage.history.coverage import SYNCED_ON


class Progress(NamedTuple):
    """In match files. Both are 0 until the archive has been downloaded."""

    done: int
    total: int


class Loading:
    """After the first sync, an import only adds to a whole history, and does not count."""

    def __init__(self, db: Database) -> None:
        self._db, self._sql = db, db.conn.execute

    def progress(self) -> Progress | None:
        """That of an import that is under way, or was interrupted."""
        sql = "SELECT done, total FROM loading WHERE NOT EXISTS (SELECT 1 FROM notes WHERE name = ?)"
        row = self._sql(sql, [SYNCED_ON]).fetchone()
        return Progress(*row) if row else None

    def advance(self, progress: Progress) -> None:
        """Call it in the transaction that stores the matches. A larger import's progress stands."""
        self._sql(
            """INSERT INTO loading VALUES (1, ?, ?) ON CONFLICT DO UPDATE
            SET done = excluded.done, total = excluded.total WHERE excluded.total >= total""",
            progress,
        )

    def finish(self, matches: int) -> None:
        """So many are now accounted for, which ends any import of no more than that."""
        if self._sql("SELECT 1 FROM loading").fetchall():
            with writing(self._db):
                self._sql("DELETE FROM loading WHERE total <= ?", [matches])
