"""The directory's tables. They share history.db, whose live balls they join to people."""

from sqlite_utils import Database, Migrations

migrations = Migrations("players")


@migrations()
def m001_rosters(db: Database) -> None:
    # The register id of each of a feed's ids: from people.csv if `registered`, or else as worked out here.
    # The history's own migrations make this table too.
    db.execute(
        """CREATE TABLE IF NOT EXISTS aliases (
            id TEXT PRIMARY KEY, person TEXT NOT NULL, registered INTEGER NOT NULL)"""
    )
    # What each source adds to the shipped file. `basis` identifies what the roster was computed from.
    db.execute("CREATE TABLE rosters (source TEXT PRIMARY KEY, basis TEXT NOT NULL, body BLOB NOT NULL)")


@migrations()
def m002_feed_players(db: Database) -> None:
    db.execute(
        """CREATE TABLE feed_players (
            number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL, team TEXT NOT NULL,
            name TEXT NOT NULL, card_name TEXT NOT NULL, team_name TEXT NOT NULL,
            international INTEGER NOT NULL, women INTEGER NOT NULL, year INTEGER NOT NULL,
            UNIQUE (id, team))"""
    )
