"""What can befall a database."""

import sqlite3
from contextlib import closing


def overwrite_tables(path):
    """It still opens, and fails only when a table is read."""
    with closing(sqlite3.connect(path)) as db:
        (size,) = db.execute("PRAGMA page_size").fetchone()
        query = "SELECT rootpage FROM sqlite_master WHERE rootpage AND tbl_name != '_sqlite_migrations'"
        pages = [page for (page,) in db.execute(query)]
    with path.open("r+b") as file:
        for page in pages:
            file.seek((page - 1) * size)
            file.write(b"\xff" * size)


def from_a_newer_release(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(
            "INSERT INTO _sqlite_migrations (migration_set, name) "
            "SELECT migration_set, 'next' FROM _sqlite_migrations LIMIT 1"
        )
