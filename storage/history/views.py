"""The batch layer's views, and the speed layer's tables with the same columns that are read with them."""

from collections.abc import Iterator, Mapping, Sequence, Sized
from itertools import count
from typing import Any

from sqlite_utils import Database

from storage.history.match_rows import RENAMED_COPY, Likeness, MatchRows

TABLES = ("matches", "figures", "feats", "cards", "duels")
OUTDATED = "outdated"  # the source in `pending` of a match whose rows an upgrade has to compute again
NOT_SHOWN = 0  # the version of a live match that hides its stored rows and shows none

Values = Sequence[object] | Mapping[str, object]


def marks(values: Sized) -> str:
    return ", ".join("?" * len(values))


class Views:
    """Queries read `all_matches`, `all_figures` and so on, where a live match's rows hide its stored ones.

    A live match has a version of its rows for each moment asked about, so that chats with different
    delays cost no more than a change of which versions are shown.
    """

    def __init__(self, db: Database) -> None:
        self._db, self._versions = db.conn, count(NOT_SHOWN + 1)
        self._shown: dict[str, int] = {}
        run = self._db.execute
        run("CREATE TEMP TABLE shown (match TEXT PRIMARY KEY, version INTEGER NOT NULL)")
        for table in TABLES:
            columns = ", ".join(db[table].columns_dict)
            run(f"CREATE TEMP TABLE versions_of_{table} AS SELECT 0 AS version, * FROM {table} WHERE 0")
            run(f"CREATE INDEX temp.{table}_by_version ON versions_of_{table} (version)")
            run(
                f"""CREATE TEMP VIEW live_{table} AS SELECT {columns} FROM versions_of_{table}
                WHERE version IN (SELECT version FROM shown)"""
            )
            self._merge(f"all_{table}", table, columns)
        self._merge("all_days", "matches", "scope, day, whole, match")  # for counting from an index alone

    def _merge(self, view: str, table: str, columns: str) -> None:
        self._db.execute(
            f"""CREATE TEMP VIEW {view} AS
            SELECT {columns} FROM {table} WHERE match NOT IN (SELECT match FROM shown)
            UNION ALL SELECT {columns} FROM live_{table}"""
        )

    def query(self, sql: str, values: Values = ()) -> list[Any]:
        return self._db.execute(sql, values).fetchall()

    def stored_and_live(self, sql: str, values: Values) -> Iterator[Any]:
        """A join, which SQLite would plan badly over the merged views, run on each kind of table in turn.

        In `sql`, each table's name begins with {source}, and {shown} is a condition on `matches m`.
        """
        run = self._db.execute
        yield from run(sql.format(source="", shown="m.match NOT IN (SELECT match FROM shown)"), values)
        if self._shown:
            yield from run(sql.format(source="live_", shown="1"), values)

    def pending(self, source: str | None = None) -> set[str]:
        """The matches that the views are behind on."""
        sql = "SELECT match FROM pending" + " WHERE source = :source" * bool(source)
        return {match for (match,) in self._db.execute(sql, {"source": source})}

    def outdated(self) -> int:
        (matches,) = self._db.execute("SELECT count(*) FROM pending WHERE source = ?", [OUTDATED]).fetchone()
        return int(matches)

    def store(self, rows: MatchRows) -> None:
        copies, trust = self._other_copies(rows.likeness), rows.likeness.trust
        for match in (rows.likeness.match, *(match for match, other in copies if other < trust)):
            self.drop(match)
        if all(other <= trust for _, other in copies):
            for table, values in zip(TABLES, rows.tables, strict=True):
                self._insert(table, values)
            self._db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", rows.names)

    def drop(self, match: str) -> None:
        for table in (*TABLES, "pending"):
            self._db.execute(f"DELETE FROM {table} WHERE match = ?", [match])

    def add_version(self, rows: MatchRows) -> int:
        """Keep a live match's rows as they stand at some moment, under a new number."""
        version = next(self._versions)
        for table, values in zip(TABLES, rows.tables, strict=True):
            self._insert(f"versions_of_{table}", [(version, *each) for each in values])
        return version

    def drop_version(self, version: int) -> None:
        for table in TABLES:
            self._db.execute(f"DELETE FROM versions_of_{table} WHERE version = ?", [version])

    def show(self, versions: dict[str, int]) -> None:
        """Show these versions of these matches in place of their stored rows, and no others."""
        if versions != self._shown:
            self._db.execute("DELETE FROM shown")
            self._db.executemany("INSERT INTO shown VALUES (?, ?)", versions.items())
            self._shown = versions

    def has_better_copy(self, likeness: Likeness) -> bool:
        return any(trust > likeness.trust for _, trust in self._other_copies(likeness))

    def _other_copies(self, likeness: Likeness) -> list[tuple[str, int]]:
        """With their trust. One of any two copies is a file that is not named for Cricinfo's id."""
        sql = """SELECT DISTINCT match, trust FROM matches WHERE likeness = ? AND match != ?
            AND abs(julianday(day) - julianday(?)) <= 1 AND ? IN (trust, ?)"""
        return self.query(sql, (likeness.text, likeness.match, likeness.day, RENAMED_COPY, likeness.trust))

    def _insert(self, table: str, values: Sequence[Sequence[object]]) -> None:
        if values:
            self._db.executemany(f"INSERT INTO {table} VALUES ({marks(values[0])})", values)
