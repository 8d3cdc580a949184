"""Which bot the stored chats belong to, on each platform."""

from sqlite_utils import Database

from storage.database import transaction


class Owners:
    """The table of bots' ids. To any other bot, the stored chats would seem to be gone."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, platform: str) -> str | None:
        row = self._db.execute("SELECT bot FROM owners WHERE platform = ?", (platform,)).fetchone()
        return str(row[0]) if row else None

    def set(self, platform: str, bot: str) -> None:
        with transaction(self._db):
            self._db.execute("REPLACE INTO owners VALUES (?, ?)", (platform, bot))

    def release(self, platform: str) -> None:
        """Let another bot have the chats. It cannot edit the old bot's messages, so their ids go."""
        theirs = "chat IN (SELECT id FROM chats WHERE platform = ?)"
        with transaction(self._db):
            for statement in (
                "DELETE FROM owners WHERE platform = ?",
                f"DELETE FROM cards WHERE {theirs}",
                f"UPDATE outgoing_messages SET posted = '', content = NULL WHERE posted != '' AND {theirs}",
            ):
                self._db.execute(statement, (platform,))
