"""Restoring a backup's chats, follows and settings, while keeping the record of what has happened since.

The backup alone would send again all that was sent after it, and bring back those who asked to be forgotten.
"""

from contextlib import closing
from pathlib import Path

from storage.bot.chats import MATCH, read_preferences
from storage.bot.schema import FILE_NAME, open_bot_database
from storage.bot.store import Store
from storage.database import erasing

_LATEST_ALERT = "(SELECT coalesce(max(id), 0) FROM alerts)"
# Ids are shared only if this is the same folder, later. Of its addresses, only a group's can have changed.
_CONTINUES = """SELECT (SELECT id FROM folder) = (SELECT id FROM backup.folder)
    AND NOT EXISTS (SELECT 1 FROM backup.sqlite_sequence AS old
        LEFT JOIN main.sqlite_sequence AS new USING (name) WHERE old.seq > coalesce(new.seq, 0))
    AND NOT EXISTS (SELECT 1 FROM backup.chats AS old JOIN main.chats AS new USING (id)
        WHERE old.chat != new.chat AND NOT (old.is_group AND new.is_group))
    AND NOT EXISTS (SELECT * FROM backup.owners WHERE bot != '' EXCEPT SELECT * FROM main.owners)"""
_CHANGED_SETTINGS = """SELECT id, old.preferences FROM backup.chats AS old JOIN main.chats AS new USING (id)
    WHERE old.preferences != new.preferences"""
_KEPT = "chat IN (SELECT id FROM main.chats)"
_RETURNING = f"{_KEPT} AND chat IN temp.returning_chats"
_STEPS = (
    "DELETE FROM main.chats WHERE id NOT IN (SELECT id FROM backup.chats)",
    """CREATE TEMP TABLE returning_chats AS SELECT id FROM backup.chats
        EXCEPT SELECT id FROM main.chats EXCEPT SELECT id FROM main.forgotten_chats""",
    f"""INSERT OR IGNORE INTO main.chats (id, platform, chat, thread, server, is_group, preferences, served)
        SELECT id, platform, chat, thread, server, is_group, preferences, {_LATEST_ALERT}
        FROM backup.chats WHERE id IN temp.returning_chats""",
    "DELETE FROM main.follows WHERE (topic, chat) NOT IN (SELECT topic, chat FROM backup.follows)",
    f"""INSERT INTO main.follows (topic, chat, label, since, preset)
        SELECT topic, chat, label, {_LATEST_ALERT}, preset FROM backup.follows WHERE {_KEPT}
            AND topic NOT IN (SELECT '{MATCH}' || match FROM backup.states
                WHERE match NOT IN (SELECT match FROM main.states))
        ON CONFLICT DO UPDATE SET preset = excluded.preset""",
    "DELETE FROM main.digests WHERE chat NOT IN (SELECT chat FROM backup.digests)",
    f"""INSERT INTO main.digests SELECT * FROM backup.digests WHERE {_KEPT}
        ON CONFLICT DO UPDATE SET minute = excluded.minute, due = 0""",
    # The game of a chat that returns. Its invitations are gone, and its players' ids may have been reused.
    "UPDATE backup.game_rounds SET message = NULL",
    "INSERT OR IGNORE INTO main.game_matches SELECT * FROM backup.game_matches",
    *(
        f"INSERT INTO main.{table} SELECT * FROM backup.{table} WHERE {_RETURNING}"
        for table in ("game_chats", "game_rounds")
    ),
    f"""INSERT INTO main.game_players (chat, user, name)
        SELECT chat, user, name FROM backup.game_players WHERE {_RETURNING}""",
    """INSERT INTO main.game_picks (round, player, choice, guess)
        SELECT round, new.id, choice, guess FROM backup.game_picks
        JOIN backup.game_players AS old ON old.id = player JOIN main.game_players AS new USING (chat, user)
        WHERE chat IN temp.returning_chats""",
)


def take_chats(backup: Path, later: Path) -> bool:
    """Give the folder `later` the chats of `backup`, if it is that folder's future. Both must be copies."""
    Store(backup).close()  # it migrates
    with closing(Store(later)) as store, closing(open_bot_database(later)) as db:
        db.execute("ATTACH ? AS backup", (str(backup / FILE_NAME),))
        if db.execute(_CONTINUES).fetchall() != [(1,)]:
            return False
        with store.transaction():
            for key, stored in db.execute(_CHANGED_SETTINGS).fetchall():
                if chat := store.chats.get(key):
                    store.set_preferences(chat, read_preferences(stored))
        with erasing(db):
            for statement in _STEPS:
                db.execute(statement)
    return True
