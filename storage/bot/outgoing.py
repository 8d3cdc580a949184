"""Each message to a chat: stored before it is sent, and kept afterwards so that it can be edited."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sqlite_utils import Database

from storage.database import transaction

_DAY = 86_400


class OutgoingMessage(NamedTuple):
    """One message to one chat, which carries one alert or several, or none if it is for that chat alone."""

    id: int
    chat: int
    alerts: list[int]
    content: bytes | None  # what is still to be sent or, once `posted`, to replace it
    as_of: int  # the latest amendment that its wording takes in
    posted: str = ""  # the platform's id for it
    posted_in: str = ""  # the thread that it went to, if not to the chat itself


class OutgoingMessages:
    """The table of outgoing messages, with each match's thread and the count of paid sends."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def _select(self, chat: int, clause: str, *values: int) -> list[OutgoingMessage]:
        rows = self._db.execute(
            f"""SELECT id, alerts, content, as_of, posted, posted_in FROM outgoing_messages
            WHERE chat = ? AND {clause}""",
            (chat, *values),
        )
        return [OutgoingMessage(key, chat, json.loads(alerts), *rest) for key, alerts, *rest in rows]

    def waiting(self, chat: int) -> list[OutgoingMessage]:
        """Those still to be sent or edited."""
        return self._select(chat, "content IS NOT NULL ORDER BY id")

    def last_alert(self, chat: int) -> int:
        latest = self._select(chat, "alerts != '[]' ORDER BY id DESC LIMIT 1")
        return latest[0].alerts[-1] if latest else 0

    def containing(self, chat: int, alerts: Sequence[int]) -> OutgoingMessage | None:
        """The message that holds any of those alerts. Alerts go in order, so only one can hold each."""
        clause = "json_extract(alerts, '$[0]') <= ? ORDER BY id DESC LIMIT 1"
        found = (each for key in alerts for each in self._select(chat, clause, key) if key in each.alerts)
        return next(found, None)

    def add(self, chat: int, alerts: list[int], content: bytes, as_of: int, now: float) -> OutgoingMessage:
        cursor = self._db.execute(
            "INSERT INTO outgoing_messages (chat, alerts, content, as_of, created) VALUES (?, ?, ?, ?, ?)",
            (chat, str(alerts), content, as_of, now),
        )
        return OutgoingMessage(cursor.lastrowid or 0, chat, alerts, content, as_of)

    def rewrite(self, key: int, alerts: list[int], content: bytes, as_of: int) -> None:
        self._db.execute(
            "UPDATE outgoing_messages SET alerts = ?, content = ?, as_of = ? WHERE id = ?",
            (str(alerts), content, as_of, key),
        )

    def settle(self, key: int, address: str, posted: str, posted_in: str) -> None:
        """Mark it as sent to `address`. If the chat has since moved, its id is useless, and is not kept."""
        self._db.execute(
            """UPDATE outgoing_messages SET content = NULL, posted_in = ?,
            posted = iif((SELECT chat FROM chats WHERE id = outgoing_messages.chat) = ?, ?, '')
            WHERE id = ?""",
            (posted_in, address, posted, key),
        )

    def discard(self, key: int) -> None:
        self._db.execute("DELETE FROM outgoing_messages WHERE id = ?", (key,))

    def thread(self, chat: int, match: str) -> str | None:
        row = self._db.execute(
            "SELECT thread FROM threads WHERE chat = ? AND match = ?", (chat, match)
        ).fetchone()
        return str(row[0]) if row else None

    def has_thread(self, chat: int, thread: str) -> bool:
        """Whether the bot opened that thread for one of the chat's matches."""
        sql = "SELECT 1 FROM threads WHERE chat = ? AND thread = ?"
        return bool(self._db.execute(sql, (chat, thread)).fetchone())

    def set_thread(self, chat: int, match: str, thread: str) -> None:
        with transaction(self._db):
            self._db.execute(
                "INSERT OR REPLACE INTO threads SELECT id, ?, ? FROM chats WHERE id = ?",
                (match, thread, chat),
            )

    def spent(self, platform: str, now: float) -> int:
        """Sends that cost money, so far in this UTC day."""
        row = self._db.execute(
            "SELECT sends FROM spending WHERE platform = ? AND day = ?", (platform, int(now // _DAY))
        ).fetchone()
        return int(row[0]) if row else 0

    def spend(self, platform: str, now: float, sends: int = 1) -> None:
        self._db.execute(
            "INSERT INTO spending VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET sends = sends + excluded.sends",
            (platform, int(now // _DAY), sends),
        )
