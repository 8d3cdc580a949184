"""The tables of news.db."""

from sqlite_utils import Database, Migrations

migrations = Migrations("news")


@migrations()
def m001_news(db: Database) -> None:
    for statement in (
        "CREATE TABLE sites (name TEXT PRIMARY KEY, key TEXT NOT NULL UNIQUE, host TEXT NOT NULL)",
        # `listing` is the operator's word on a source: added, removed, or NULL to leave it to the defaults.
        """CREATE TABLE sources (
            url TEXT PRIMARY KEY, name TEXT NOT NULL, general INTEGER NOT NULL, listing TEXT,
            site TEXT REFERENCES sites, etag TEXT NOT NULL DEFAULT '', modified TEXT NOT NULL DEFAULT '',
            visited REAL, resting_until REAL NOT NULL DEFAULT 0, failures INTEGER NOT NULL DEFAULT 0,
            problem TEXT NOT NULL DEFAULT '', reads INTEGER NOT NULL DEFAULT 0,
            changes INTEGER NOT NULL DEFAULT 0, digest INTEGER,
            size INTEGER, images INTEGER, links_within INTEGER, links_out INTEGER)""",
        "CREATE TABLE robots (origin TEXT PRIMARY KEY, rules TEXT NOT NULL, read REAL NOT NULL)",
        """CREATE TABLE links (
            site TEXT NOT NULL REFERENCES sites, page TEXT NOT NULL, host TEXT NOT NULL, at REAL NOT NULL,
            PRIMARY KEY (host, site, page)) WITHOUT ROWID""",
        # `story` is NULL until the mention has been grouped.
        """CREATE TABLE mentions (
            id INTEGER PRIMARY KEY, site TEXT NOT NULL REFERENCES sites, headline TEXT NOT NULL,
            url TEXT NOT NULL, at REAL NOT NULL, cited INTEGER NOT NULL, backlog INTEGER NOT NULL,
            page TEXT NOT NULL, story INTEGER, announced INTEGER NOT NULL DEFAULT 0)""",
        "CREATE INDEX mentions_by_page ON mentions (page, site)",
        "CREATE INDEX mentions_by_time ON mentions (at)",
        "CREATE INDEX mentions_by_story ON mentions (story)",
        """CREATE TABLE stories (
            id INTEGER PRIMARY KEY, heat REAL NOT NULL, outlets INTEGER NOT NULL, began REAL NOT NULL,
            latest REAL NOT NULL, topics TEXT NOT NULL, body BLOB NOT NULL)""",
        "CREATE INDEX stories_by_heat ON stories (heat, latest, began, topics) WHERE outlets > 1",
        "CREATE TABLE breaks (key TEXT PRIMARY KEY, at REAL NOT NULL, body BLOB NOT NULL)",
        # The popularity model of this crawl's own; `weights` is NULL if the shipped one did better.
        "CREATE TABLE fits (at REAL PRIMARY KEY, weights BLOB)",
    ):
        db.execute(statement)


@migrations()
def m002_imported(db: Database) -> None:
    db.execute("ALTER TABLE mentions ADD COLUMN imported INTEGER NOT NULL DEFAULT 0")
