"""The batch layer's views, and the speed layer's tables of the same shape that are read with them."""

from collections.abc import Sized

from sqlite_utils import Database

from storage.history.match_rows import RENAMED_COPY, MatchRows

_TABLES = ("matches", "figures", "feats")
_FRESH = "fresh_"


def marks(values: Sized) -> str:
    return ", ".join("?" * len(values))


class Views:
    """Queries read `all_matches`, `all_figures` and `all_feats`, where live rows hide the stored ones."""

    def __init__(self, db: Database) -> None:
        self._db = db.conn
        self._db.execute("CREATE TEMP TABLE fresh (match TEXT PRIMARY KEY)")
        for table in _TABLES:
            self._db.execute(f"CREATE TEMP TABLE {_FRESH}{table} AS SELECT * FROM {table} WHERE 0")
            self._merge(f"all_{table}", table, "*")
        self._merge("all_days", "matches", "scope, day, whole, match")  # for counting from an index alone

    def _merge(self, view: str, table: str, columns: str) -> None:
        self._db.execute(
            f"""CREATE TEMP VIEW {view} AS SELECT {columns} FROM {table} WHERE match NOT IN fresh
            UNION ALL SELECT {columns} FROM {_FRESH}{table}"""
        )

    def pending(self, source: str | None = None) -> set[str]:
        """The matches that the views are behind on."""
        sql = "SELECT match FROM pending WHERE source = coalesce(?, source)"
        return {match for (match,) in self._db.execute(sql, [source])}

    def store(self, rows: MatchRows) -> None:
        copies = self._other_copies(rows)
        for match in (rows.match, *(match for match, trust in copies if trust < rows.trust)):
            self._delete("", match)
        if all(trust <= rows.trust for _, trust in copies):
            self._insert("", rows)
        self._db.execute("DELETE FROM pending WHERE match = ?", [rows.match])

    def show_live(self, match: str, rows: MatchRows | None) -> None:
        """Show these in place of the stored rows of the match; None shows no match at all."""
        self.hide_live(match)
        self._db.execute("INSERT INTO fresh VALUES (?)", [match])
        if rows:
            self._insert(_FRESH, rows)

    def hide_live(self, match: str) -> None:
        self._db.execute("DELETE FROM fresh WHERE match = ?", [match])
        self._delete(_FRESH, match)

    def has_better_copy(self, rows: MatchRows) -> bool:
        return any(trust > rows.trust for _, trust in self._other_copies(rows))

    def _other_copies(self, rows: MatchRows) -> list[tuple[str, int]]:
        """Other copies of the match. One of any two is a file that is not named for Cricinfo's id."""
        sql = """SELECT DISTINCT match, trust FROM matches WHERE likeness = ? AND match != ?
            AND abs(julianday(day) - julianday(?)) <= 1 AND ? IN (trust, ?)"""
        values = (rows.likeness, rows.match, rows.day, RENAMED_COPY, rows.trust)
        return self._db.execute(sql, values).fetchall()

    def _delete(self, prefix: str, match: str) -> None:
        for table in _TABLES:
            self._db.execute(f"DELETE FROM {prefix}{table} WHERE match = ?", [match])

    def _insert(self, prefix: str, rows: MatchRows) -> None:
        for table, values in zip(_TABLES, (rows.matches, rows.figures, rows.feats), strict=True):
            if values:
                self._db.executemany(f"INSERT INTO {prefix}{table} VALUES ({marks(values[0])})", values)
