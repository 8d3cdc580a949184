"""Chats, their preferences, and what they follow."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from sqlite_utils import Database

from core.identity.topics import match_topic
from storage.bot.place import Place
from storage.bot.preferences import Preferences, Preset
from storage.database import erasing, transaction

PLAYER = "player:"
MATCH = match_topic("")
OPERATOR = "operator"
NEWS = "news"
DIGEST = "digest:"  # with a chat's id: the topic that carries its daily digest

CHAT_COLUMNS = "chats.id, platform, chats.chat, thread, server, is_group, preferences, served"
_LATEST_ALERT = "(SELECT coalesce(max(id), 0) FROM alerts)"


class Chat(NamedTuple):
    """A stored chat. It is owed no alert whose id is `served` or lower."""

    id: int
    place: Place
    preferences: Preferences
    served: int


class Follow(NamedTuple):
    """A subscription to a topic, with the name that the chat sees for it."""

    topic: str
    label: str
    preset: Preset | None = None  # None: the chat's settings choose its alerts


@lru_cache(maxsize=1024)
def read_preferences(stored: str) -> Preferences:
    return msgspec.json.decode(stored, type=Preferences)


def read_chat(row: Sequence[Any]) -> Chat:
    key, platform, chat, thread, server, group, preferences, served = row
    return Chat(
        key, Place(platform, chat, thread, server, bool(group)), read_preferences(preferences), served
    )


class Chats:
    """The tables of chats and follows."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, key: int) -> Chat | None:
        row = self._db.execute(f"SELECT {CHAT_COLUMNS} FROM chats WHERE id = ?", (key,)).fetchone()
        return read_chat(row) if row else None

    def find(self, place: Place) -> Chat | None:
        row = self._db.execute(
            f"SELECT {CHAT_COLUMNS} FROM chats WHERE platform = ? AND chat = ? AND thread = ?",
            (place.platform, place.chat, place.thread),
        ).fetchone()
        return read_chat(row) if row else None

    def ensure(self, place: Place) -> Chat:
        """The chat at that place, stored now if it is new."""
        if (chat := self.find(place)) and (chat.place.server or not place.server):
            return chat
        # The operator's chat is first stored from its id alone, which does not name its server.
        with transaction(self._db):
            row = self._db.execute(
                f"""INSERT INTO chats (platform, chat, thread, server, is_group, preferences, served)
                VALUES (?, ?, ?, ?, ?, '{{}}', {_LATEST_ALERT})
                ON CONFLICT DO UPDATE SET server = excluded.server, is_group = excluded.is_group
                RETURNING {CHAT_COLUMNS}""",
                (place.platform, place.chat, place.thread, place.server, place.group),
            ).fetchall()
        return read_chat(row[0])

    def exist(self, platform: str) -> bool:
        return bool(
            self._db.execute("SELECT 1 FROM chats WHERE platform = ? LIMIT 1", (platform,)).fetchone()
        )

    def servers(self, platform: str) -> list[str]:
        sql = "SELECT DISTINCT server FROM chats WHERE server != '' AND +platform = ?"
        return [server for (server,) in self._db.execute(sql, (platform,))]

    def on_server(self, platform: str, server: str) -> list[Chat]:
        rows = self._db.execute(
            f"SELECT {CHAT_COLUMNS} FROM chats WHERE server != '' AND server = ? AND +platform = ?",
            (server, platform),
        )
        return [read_chat(row) for row in rows]

    def set_preferences(self, key: int, preferences: Preferences) -> None:
        stored = msgspec.json.encode(preferences, order="deterministic").decode()
        with transaction(self._db):
            self._db.execute("UPDATE chats SET preferences = ? WHERE id = ?", (stored, key))

    def follows(self, key: int) -> list[Follow]:
        rows = self._db.execute(
            "SELECT topic, label, preset FROM follows WHERE chat = ? AND topic != ? AND topic NOT GLOB ? "
            "ORDER BY since, label",
            (key, OPERATOR, f"{DIGEST}*"),
        )
        return [Follow(topic, label, preset and Preset(preset)) for topic, label, preset in rows]

    def follow(self, place: Place, follow: Follow, since: int | None = None) -> None:
        """The chat is owed the alerts after `since`: by default, none of those so far."""
        with transaction(self._db):
            key = self.ensure(place).id
            added = self._db.execute(
                f"INSERT OR IGNORE INTO follows VALUES (?, ?, ?, coalesce(?, {_LATEST_ALERT}), ?)",
                (follow.topic, key, follow.label, since, follow.preset),
            ).rowcount
            if added and since is not None:
                self._db.execute("UPDATE chats SET served = min(served, ?) WHERE id = ?", (since, key))

    def set_preset(self, key: int, follow: Follow) -> None:
        sql = "UPDATE follows SET preset = ? WHERE topic = ? AND chat = ?"
        with transaction(self._db):
            self._db.execute(sql, (follow.preset, follow.topic, key))

    def unfollow(self, key: int, topics: Iterable[str]) -> None:
        with transaction(self._db):
            for topic in topics:
                self._db.execute("DELETE FROM follows WHERE topic = ? AND chat = ?", (topic, key))

    def follow_alone(self, place: Place, follow: Follow) -> None:
        """Make this chat the topic's only follower."""
        with transaction(self._db):
            key = self.ensure(place).id
            self._db.execute("DELETE FROM follows WHERE topic = ? AND chat != ?", (follow.topic, key))
            self.follow(place, follow)

    def anyone_follows(self, topics: Sequence[str]) -> bool:
        sql = "SELECT 1 FROM follows WHERE topic IN (SELECT value FROM json_each(?)) LIMIT 1"
        return bool(self._db.execute(sql, (json.dumps(topics),)).fetchone())

    def anyone_follows_a(self, prefix: str = "") -> bool:
        """Whether any chat follows a topic with that prefix. News, notices and digests do not count."""
        sql = "SELECT 1 FROM follows WHERE topic > ? AND topic < ? || x'ff' AND topic NOT IN (?, ?) LIMIT 1"
        after = prefix or f"{DIGEST}~"  # every other topic sorts after the digests'
        return bool(self._db.execute(sql, (after, prefix, OPERATOR, NEWS)).fetchone())

    def count_follows(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM follows").fetchone()[0])

    def forget(self, place: Place, *, asked: bool = False) -> None:
        """Delete all about the place. With no `thread`, that takes in the chat's topics.

        If the chat itself `asked`, a restore will not bring it back.
        """
        there = "FROM chats WHERE platform = :platform AND chat = :chat AND :thread IN ('', thread)"
        names = {"platform": place.platform, "chat": place.chat, "thread": place.thread}
        with erasing(self._db):
            if asked:
                self._db.execute(f"INSERT INTO forgotten_chats SELECT id {there}", names)
            self._db.execute(f"DELETE {there}", names)

    def scrub(self) -> None:
        """Empty the write-ahead log, which still holds what was just deleted."""
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def move(self, place: Place, new_chat: str) -> list[int]:
        """Give a chat its new address, and return the ids of the chats that are now there."""
        here = "SELECT id FROM chats WHERE platform = :platform AND chat = :old"
        names = {"platform": place.platform, "old": place.chat, "new": new_chat}
        with transaction(self._db):
            # Message ids do not carry over, so nothing already posted can be edited, or tapped.
            self._db.execute(
                f"""UPDATE game_rounds SET offered = 0 WHERE chat IN ({here})
                AND (SELECT content FROM outgoing_messages WHERE id = message) IS NULL""",
                names,
            )
            self._db.execute(
                f"""UPDATE outgoing_messages SET posted = '', content = NULL
                WHERE posted != '' AND chat IN ({here})""",
                names,
            )
            self._db.execute(f"DELETE FROM cards WHERE chat IN ({here})", names)
            # Someone may have typed a command at the new address first.
            old, early = self.find(place), self.find(Place(place.platform, new_chat, place.thread))
            if old and early:
                self._db.execute("UPDATE OR IGNORE follows SET chat = ? WHERE chat = ?", (old.id, early.id))
                self._db.execute("DELETE FROM chats WHERE id = ?", (early.id,))
            rows = self._db.execute(
                f"UPDATE OR REPLACE chats SET chat = :new WHERE id IN ({here}) RETURNING id", names
            )
            return [key for (key,) in rows.fetchall()]
