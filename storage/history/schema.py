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
        # `at` is when a live entry was made, for chats that watch with a delay.
        """CREATE TABLE log (
            id INTEGER PRIMARY KEY, match TEXT NOT NULL, source TEXT NOT NULL, day TEXT NOT NULL,
            revision INTEGER NOT NULL, digest BLOB, body BLOB NOT NULL, at REAL)""",
        "CREATE INDEX log_by_match ON log (source, match, revision, day)",
        "CREATE UNIQUE INDEX log_by_digest ON log (digest) WHERE digest IS NOT NULL",
        "CREATE INDEX log_by_time ON log (at) WHERE at IS NOT NULL",
        *(
            f"CREATE TRIGGER log_no_{change} BEFORE {change} ON log "
            "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
            for change in ("update", "delete")
        ),
    )


@migrations()
def m002_views_and_sources(db: Database) -> None:
    _run(
        db,
        # Matches with entries that the views do not hold yet.
        "CREATE TABLE pending (match TEXT PRIMARY KEY, source TEXT NOT NULL, entry INTEGER NOT NULL)",
        """CREATE TRIGGER log_pends AFTER INSERT ON log BEGIN
            REPLACE INTO pending VALUES (new.match, new.source, new.id); END""",
        # The views.
        """CREATE TABLE matches (
            match TEXT, scope TEXT, scope_name TEXT, scope_plural TEXT, widest INTEGER, day TEXT, start TEXT,
            first_day TEXT, last_day TEXT, trust INTEGER, whole INTEGER, match_type TEXT, team1 TEXT,
            team2 TEXT, name1 TEXT, name2 TEXT, winner TEXT, outcome TEXT, summary TEXT, ground_key TEXT,
            ground TEXT, likeness TEXT, PRIMARY KEY (match, scope)) WITHOUT ROWID""",
        "CREATE INDEX matches_by_scope ON matches (scope, day, whole)",
        "CREATE INDEX matches_by_team1 ON matches (team1, team2, day)",
        "CREATE INDEX matches_by_team2 ON matches (team2)",
        "CREATE INDEX matches_by_ground ON matches (ground_key, ground)",
        "CREATE INDEX matches_by_likeness ON matches (likeness)",
        "CREATE INDEX matches_in_part ON matches (scope) WHERE NOT whole",
        """CREATE TABLE figures (
            player TEXT, scope TEXT, day TEXT, match TEXT, name TEXT, innings INTEGER, outs INTEGER,
            runs INTEGER, balls INTEGER, fifties INTEGER, hundreds INTEGER, best_score INTEGER,
            bowled INTEGER, conceded INTEGER, wickets INTEGER, five_fors INTEGER, best_bowling INTEGER,
            PRIMARY KEY (player, scope, day, match)) WITHOUT ROWID""",
        "CREATE INDEX figures_by_match ON figures (match)",
        """CREATE TABLE feats (
            scope TEXT, feat TEXT, wicket INTEGER, rank INTEGER, day TEXT, match TEXT, innings INTEGER,
            value INTEGER, cost INTEGER, unbeaten INTEGER, holder TEXT, team TEXT, opponent TEXT,
            ground_key TEXT,
            PRIMARY KEY (scope, feat, wicket, rank DESC, day, match, innings)) WITHOUT ROWID""",
        "CREATE INDEX feats_by_match ON feats (match)",
        """CREATE TABLE careers (
            scope TEXT, player TEXT, runs INTEGER, wickets INTEGER,
            PRIMARY KEY (scope, player)) WITHOUT ROWID""",
        """CREATE TRIGGER careers_gain AFTER INSERT ON figures BEGIN
            INSERT INTO careers VALUES (new.scope, new.player, new.runs, new.wickets)
            ON CONFLICT DO UPDATE SET runs = runs + new.runs, wickets = wickets + new.wickets; END""",
        """CREATE TRIGGER careers_lose AFTER DELETE ON figures BEGIN
            UPDATE careers SET runs = runs - old.runs, wickets = wickets - old.wickets
            WHERE scope = old.scope AND player = old.player; END""",
        # What other sources say: who is who, official totals, and which matches there have been.
        "CREATE TABLE aliases (id TEXT PRIMARY KEY, person TEXT NOT NULL, registered INTEGER NOT NULL)",
        "CREATE INDEX aliases_by_person ON aliases (person)",
        """CREATE TABLE totals (
            person TEXT, scope TEXT, as_of TEXT, runs INTEGER, wickets INTEGER, best_score INTEGER,
            best_wickets INTEGER, best_cost INTEGER, PRIMARY KEY (person, scope, as_of))""",
        "CREATE TABLE lists (day TEXT PRIMARY KEY, read_on TEXT NOT NULL)",
        """CREATE TABLE listed (
            match TEXT, scope TEXT, list TEXT, start TEXT, team1 TEXT, team2 TEXT, begun INTEGER,
            tries INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (match, scope))""",
        "CREATE INDEX listed_by_scope ON listed (scope, start)",
        "CREATE TABLE notes (name TEXT PRIMARY KEY, day TEXT NOT NULL)",
    )


@migrations()
def m003_cards(db: Database) -> None:
    """Adds the views that questions read. The record book keeps its rows until each is computed again."""
    _run(db, "DROP TRIGGER careers_gain", "DROP TRIGGER careers_lose", "DROP TABLE careers")
    played = "match != '1473495'"  # a void match, which was counted
    _remake(
        db,
        "matches",
        # `first_day` and `last_day` are the widest that its dates can be; `end_day` is its last as stated.
        """match TEXT, scope TEXT, widest INTEGER, day TEXT, start TEXT, first_day TEXT, last_day TEXT,
        trust INTEGER, whole INTEGER, match_type TEXT, team1 TEXT, team2 TEXT, name1 TEXT, name2 TEXT,
        winner TEXT, outcome TEXT, summary TEXT, ground_key TEXT, likeness TEXT, end_day TEXT, format TEXT,
        women INTEGER, series TEXT, season TEXT, stage TEXT, number INTEGER, town TEXT, host TEXT,
        batted_first TEXT, result BLOB, PRIMARY KEY (match, scope)""",
    )
    _remake(
        db,
        "figures",
        """player TEXT, scope TEXT, day TEXT, match TEXT, name TEXT, runs INTEGER, wickets INTEGER,
        best_score INTEGER, best_bowling INTEGER, PRIMARY KEY (player, scope, day, match)""",
        played,
    )
    _remake(
        db,
        "feats",
        """scope TEXT, feat TEXT, wicket INTEGER, rank INTEGER, day TEXT, match TEXT, innings INTEGER,
        value INTEGER, cost INTEGER, holder TEXT, holder_ids TEXT,
        PRIMARY KEY (scope, feat, wicket, rank DESC, day, match, innings)""",
        played,
    )
    _run(
        db,
        "CREATE INDEX matches_by_scope ON matches (scope, day, whole)",
        "CREATE INDEX matches_by_day ON matches (day)",
        "CREATE INDEX matches_by_team1 ON matches (team1, team2, day)",
        "CREATE INDEX matches_by_team2 ON matches (team2)",
        "CREATE INDEX matches_by_ground ON matches (ground_key)",
        "CREATE INDEX matches_by_town ON matches (town)",
        "CREATE INDEX matches_by_series ON matches (series)",
        "CREATE INDEX matches_by_likeness ON matches (likeness)",
        "CREATE INDEX matches_in_part ON matches (scope) WHERE NOT whole",
        "CREATE INDEX figures_by_match ON figures (match)",
        "CREATE INDEX feats_by_match ON feats (match)",
        "CREATE TABLE cards (match TEXT PRIMARY KEY, players BLOB, turns BLOB, totals BLOB, stands BLOB)",
        "CREATE TABLE duels (match TEXT PRIMARY KEY, duels BLOB)",
        "CREATE TABLE names (kind TEXT, key TEXT, name TEXT, UNIQUE (kind, key, name))",
        "CREATE INDEX log_of_live_play ON log (match) WHERE source = 'live'",
        "CREATE INDEX pending_by_source ON pending (source)",
        "INSERT OR IGNORE INTO pending SELECT DISTINCT match, 'outdated', 0 FROM matches",
    )


@migrations()
def m004_loading(db: Database) -> None:
    _run(db, "CREATE TABLE loading (id INTEGER PRIMARY KEY, done INTEGER NOT NULL, total INTEGER NOT NULL)")


@migrations()
def m005_catches(db: Database) -> None:
    """A card's rows gain a column, so every card is packed again."""
    _run(
        db,
        "DELETE FROM cards",
        "INSERT OR IGNORE INTO pending SELECT DISTINCT match, 'outdated', 0 FROM matches",
    )


def _remake(db: Database, table: str, definition: str, kept: str = "1") -> None:
    """Give a view other columns, keeping what the `kept` rows hold in those that remain."""
    db.execute(f"CREATE TABLE remade ({definition}) WITHOUT ROWID")
    columns = ", ".join(each for each in db["remade"].columns_dict if each in db[table].columns_dict)
    _run(
        db,
        f"INSERT INTO remade ({columns}) SELECT {columns} FROM {table} WHERE {kept}",
        f"DROP TABLE {table}",
        f"ALTER TABLE remade RENAME TO {table}",
    )
