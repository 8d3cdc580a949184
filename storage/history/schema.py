"""The tables of history.db."""

from sqlite_utils import Database, Migrations

migrations = Migrations("history")


def _run(db: Database, *statements: str) -> None:
    for statement in statements:
        db.execute(statement)


@migrations()
def m001_log(db: Database) -> None:
    _run(
        db,
        """CREATE TABLE log (
            id INTEGER PRIMARY KEY, match TEXT NOT NULL, source TEXT NOT NULL, day TEXT NOT NULL,
            revision INTEGER NOT NULL, digest BLOB, body BLOB NOT NULL)""",
        "CREATE INDEX log_by_match ON log (source, match, revision, day)",
        "CREATE UNIQUE INDEX log_by_digest ON log (digest) WHERE digest IS NOT NULL",
        *(
            f"CREATE TRIGGER log_no_{change} BEFORE {change} ON log "
            "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
            for change in ("update", "delete")
        ),
    )
