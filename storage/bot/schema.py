"""The bot's database. A released migration is never edited or renamed: add another."""

from pathlib import Path

from sqlite_utils import Database, Migrations

from storage.database import open_database

FILE_NAME = "wicketbot.db"
MIGRATIONS = Migrations("wicketbot")


def open_bot_database(home: Path) -> Database:
    db = open_database(home / FILE_NAME, MIGRATIONS)
    db.execute("PRAGMA secure_delete = FAST")  # so that /forget leaves nothing in the file
    return db


@MIGRATIONS()
def create_tables(db: Database) -> None:
    for statement in (
        """CREATE TABLE chats (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            platform TEXT NOT NULL, chat TEXT NOT NULL, thread TEXT NOT NULL, server TEXT NOT NULL,
            is_group INTEGER NOT NULL,
            preferences TEXT NOT NULL,
            served INTEGER NOT NULL,  -- the chat is owed no alert up to this one
            UNIQUE (platform, chat, thread))""",
        "CREATE INDEX chats_by_server ON chats (server) WHERE server != ''",
        """CREATE TABLE follows (
            topic TEXT NOT NULL,
            chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
            label TEXT NOT NULL,
            since INTEGER NOT NULL,  -- the last alert from before it
            PRIMARY KEY (topic, chat)) WITHOUT ROWID""",
        "CREATE INDEX follows_by_chat ON follows (chat, since)",
        """CREATE TABLE states (
            id INTEGER PRIMARY KEY,
            match TEXT NOT NULL, at REAL NOT NULL, finished INTEGER NOT NULL, state BLOB NOT NULL)""",
        "CREATE INDEX states_by_match ON states (match, at, finished)",
        "CREATE TABLE teams (id TEXT PRIMARY KEY, name TEXT NOT NULL, short TEXT NOT NULL) WITHOUT ROWID",
        """CREATE TABLE alerts (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            key TEXT NOT NULL, revision INTEGER NOT NULL, change TEXT NOT NULL,
            origin INTEGER,  -- the alert that this one amends or retracts
            bundle INTEGER,  -- the first alert of the same ball
            created REAL NOT NULL, content TEXT NOT NULL,
            UNIQUE (key, revision, change))""",
        "CREATE INDEX amendments ON alerts (id) WHERE change = 'amend'",
        """CREATE TABLE alert_topics (
            topic TEXT NOT NULL,
            alert INTEGER NOT NULL REFERENCES alerts ON DELETE CASCADE,
            PRIMARY KEY (topic, alert)) WITHOUT ROWID""",
        "CREATE INDEX alert_topics_by_alert ON alert_topics (alert)",
        """CREATE TABLE letters (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
            alerts TEXT NOT NULL, created REAL NOT NULL,
            as_of INTEGER NOT NULL,  -- the last amendment that its wording takes in
            content BLOB,  -- the message still to be sent or, once `posted`, to replace it
            posted TEXT NOT NULL DEFAULT '',  -- the platform's id for the message
            posted_in TEXT NOT NULL DEFAULT '')""",
        "CREATE INDEX letters_by_chat ON letters (chat)",
        "CREATE INDEX letters_by_age ON letters (created)",
        "CREATE INDEX letters_waiting ON letters (chat) WHERE content IS NOT NULL",
        """CREATE TABLE threads (
            chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
            match TEXT NOT NULL, thread TEXT NOT NULL,
            PRIMARY KEY (chat, match)) WITHOUT ROWID""",
        """CREATE TABLE cards (
            chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
            match TEXT NOT NULL, posted TEXT NOT NULL,
            shown INTEGER NOT NULL,  -- a checksum of what it says
            edited REAL NOT NULL,
            PRIMARY KEY (chat, match)) WITHOUT ROWID""",
        "CREATE INDEX cards_by_match ON cards (match)",
        """CREATE TABLE spending (
            platform TEXT NOT NULL, day INTEGER NOT NULL, sends INTEGER NOT NULL,
            PRIMARY KEY (platform, day)) WITHOUT ROWID""",
    ):
        db.execute(statement)


@MIGRATIONS()
def rename_outgoing_messages(db: Database) -> None:
    for statement in (
        "ALTER TABLE letters RENAME TO outgoing_messages",
        "DROP INDEX letters_by_chat",
        "DROP INDEX letters_by_age",
        "DROP INDEX letters_waiting",
        "CREATE INDEX outgoing_by_chat ON outgoing_messages (chat)",
        "CREATE INDEX outgoing_by_age ON outgoing_messages (created)",
        "CREATE INDEX outgoing_waiting ON outgoing_messages (chat) WHERE content IS NOT NULL",
    ):
        db.execute(statement)


@MIGRATIONS()
def create_owners(db: Database) -> None:
    db.execute("CREATE TABLE owners (platform TEXT PRIMARY KEY, bot TEXT NOT NULL) WITHOUT ROWID")


@MIGRATIONS()
def add_list_checkpoint(db: Database) -> None:
    db.execute("CREATE TABLE list_checkpoint (checkpoint BLOB NOT NULL)")


@MIGRATIONS()
def create_seasons_and_digests(db: Database) -> None:
    for statement in (
        "CREATE TABLE seasons (league TEXT PRIMARY KEY, body BLOB NOT NULL)",
        """CREATE TABLE digests (
            chat INTEGER PRIMARY KEY REFERENCES chats ON DELETE CASCADE,
            minute INTEGER NOT NULL, since REAL NOT NULL, last_day TEXT NOT NULL, told TEXT NOT NULL,
            due REAL NOT NULL)""",
        "CREATE INDEX digests_by_due ON digests (due)",
        # The chat's time zone may have changed.
        """CREATE TRIGGER digests_follow_preferences AFTER UPDATE OF preferences ON chats BEGIN
            UPDATE digests SET due = 0 WHERE chat = new.id; END""",
    ):
        db.execute(statement)


@MIGRATIONS()
def keep_close_finishes_from_quiet_chats(db: Database) -> None:
    """A new kind of alert is on for everyone, but a chat that has turned off the play wants none of it."""
    db.execute(
        """UPDATE chats SET preferences = json_insert(preferences, '$.off[#]', 'finishes')
        WHERE (SELECT count(*) FROM json_each(preferences, '$.off')
            WHERE value IN ('wickets', 'forecasts', 'innings')) = 3"""
    )


@MIGRATIONS()
def add_follow_presets(db: Database) -> None:
    for statement in (
        "ALTER TABLE follows ADD COLUMN preset TEXT",  # NULL: the chat's settings choose
        "DROP INDEX follows_by_chat",
        "CREATE INDEX follows_by_chat ON follows (chat, since, preset)",
    ):
        db.execute(statement)


@MIGRATIONS()
def create_prediction_game(db: Database) -> None:
    for statement in (
        """CREATE TABLE game_chats (
            chat INTEGER PRIMARY KEY REFERENCES chats ON DELETE CASCADE,
            since REAL)  -- when the game was turned on; NULL while it is off""",
        """CREATE TABLE game_matches (
            match TEXT PRIMARY KEY, terms TEXT NOT NULL, competition TEXT NOT NULL,
            opened REAL NOT NULL, stage TEXT NOT NULL,
            deadline REAL NOT NULL DEFAULT 0,  -- once it is closed, the last moment at which it was open
            active INTEGER NOT NULL DEFAULT 1)  -- its result is awaited, or may yet be corrected""",
        "CREATE INDEX game_matches_active ON game_matches (match) WHERE active",
        """CREATE TABLE game_rounds (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            chat INTEGER NOT NULL REFERENCES game_chats ON DELETE CASCADE,
            match TEXT NOT NULL REFERENCES game_matches,
            message INTEGER REFERENCES outgoing_messages ON DELETE SET NULL, offered REAL NOT NULL,
            outdated INTEGER NOT NULL DEFAULT 0, edited REAL NOT NULL DEFAULT 0,
            answers TEXT NOT NULL DEFAULT '', told TEXT NOT NULL DEFAULT '',
            scored REAL,  -- when it first gave points, which a correction does not move
            right_choice INTEGER, points INTEGER, bot_points INTEGER, total INTEGER,
            nearest INTEGER,  -- by how many runs the best guess was out
            UNIQUE (chat, match))""",
        "CREATE INDEX game_rounds_by_match ON game_rounds (match, answers)",
        "CREATE INDEX game_rounds_by_message ON game_rounds (message)",
        "CREATE INDEX game_rounds_outdated ON game_rounds (edited) WHERE outdated",
        """CREATE TABLE game_players (
            id INTEGER PRIMARY KEY,
            chat INTEGER NOT NULL REFERENCES game_chats ON DELETE CASCADE,
            user TEXT NOT NULL, name TEXT NOT NULL,
            UNIQUE (user, chat))""",
        "CREATE INDEX game_players_by_chat ON game_players (chat)",
        """CREATE TABLE game_picks (
            round INTEGER NOT NULL REFERENCES game_rounds ON DELETE CASCADE,
            player INTEGER NOT NULL REFERENCES game_players ON DELETE CASCADE,
            choice INTEGER, guess INTEGER,
            PRIMARY KEY (round, player)) WITHOUT ROWID""",
        "CREATE INDEX game_picks_by_player ON game_picks (player)",
    ):
        db.execute(statement)


@MIGRATIONS()
def mark_unproven_chats(db: Database) -> None:
    db.execute(
        """CREATE TABLE unproven_chats (  -- stored with no record of which bot they belong to
            chat INTEGER PRIMARY KEY REFERENCES chats ON DELETE CASCADE, platform TEXT NOT NULL)"""
    )
    db.execute(
        """INSERT INTO unproven_chats SELECT id, platform FROM chats
        WHERE platform NOT IN (SELECT platform FROM owners)"""
    )


@MIGRATIONS()
def add_what_a_restore_needs(db: Database) -> None:
    for statement in (
        "CREATE TABLE folder AS SELECT hex(randomblob(16)) AS id",  # its backups share it
        "CREATE TABLE forgotten_chats (id INTEGER PRIMARY KEY)",  # row numbers, which say nothing of a chat
    ):
        db.execute(statement)


@MIGRATIONS()
def add_sightings(db: Database) -> None:
    db.execute("CREATE TABLE sightings (body BLOB NOT NULL)")
