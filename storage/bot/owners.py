"""Which bot the stored chats belong to, on each platform."""

from sqlite_utils import Database

from storage.database import transaction


class Owners:
    """The table of bots' ids. To any other bot, the stored chats would seem to be gone.

    Release 0.1.0 stored no id, so its chats are unproven until the running bot is shown to be theirs.
    """

    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, platform: str) -> str | None:
        """Empty if the owner is not known, and None if no bot has yet looked."""
        row = self._db.execute("SELECT bot FROM owners WHERE platform = ?", (platform,)).fetchone()
        return str(row[0]) if row else None

    def set(self, platform: str, bot: str) -> None:
        with transaction(self._db):
            self._db.execute("REPLACE INTO owners VALUES (?, ?)", (platform, bot))
            if bot:
                self._prove_all(platform)

    def is_unproven(self, chat: int) -> bool:
        return bool(self._db.execute("SELECT 1 FROM unproven_chats WHERE chat = ?", (chat,)).fetchone())

    def has_unproven(self, platform: str) -> bool:
        sql = "SELECT 1 FROM unproven_chats WHERE platform = ? LIMIT 1"
        return bool(self._db.execute(sql, (platform,)).fetchone())

    def accepted(self, chat: int, platform: str) -> None:
        """Only the owner could have posted, unasked, in an unproven chat."""
        if self.is_unproven(chat):
            self._prove_all(platform)

    def heard_from(self, chat: int) -> None:
        """A user keeps one chat id with every bot, so a chat that addresses this one proves only itself."""
        if self.is_unproven(chat):
            with transaction(self._db):
                self._db.execute("DELETE FROM unproven_chats WHERE chat = ?", (chat,))

    def _prove_all(self, platform: str) -> None:
        self._db.execute("DELETE FROM unproven_chats WHERE platform = ?", (platform,))

    def release(self, platform: str) -> None:
        """Let another bot have the chats. It cannot edit the old bot's messages, so their ids go."""
        theirs = "chat IN (SELECT id FROM chats WHERE platform = ?)"
        with transaction(self._db):
            self._prove_all(platform)
            for statement in (
                "REPLACE INTO owners VALUES (?, '')",
                f"DELETE FROM cards WHERE {theirs}",
                f"UPDATE outgoing_messages SET posted = '', content = NULL WHERE posted != '' AND {theirs}",
            ):
                self._db.execute(statement, (platform,))
