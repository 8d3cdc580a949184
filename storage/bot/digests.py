"""Which chats get a daily digest, when, and what the last one told them."""

import json
from datetime import date
from typing import NamedTuple

from sqlite_utils import Database

from storage.bot.chats import DIGEST
from storage.database import transaction


class Digest(NamedTuple):
    """One chat's digest."""

    chat: int
    minute: int  # of the chat's day
    since: float  # when that time was chosen: no digest is owed from before then
    last_day: date = date.min  # in the chat's zone, of the latest that was sent or found empty
    told: frozenset[str] = frozenset()  # the matches whose results it had

    @property
    def topic(self) -> str:
        return f"{DIGEST}{self.chat}"


class Digests:
    """The table of digests. A row's `due` is only when to look at it; a change of preferences resets it."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, chat: int) -> Digest | None:
        return next(iter(self._select("chat = ?", chat)), None)

    def due(self, now: float, limit: int) -> list[Digest]:
        return self._select(f"due <= ? ORDER BY due LIMIT {limit:d}", now)

    def save(self, digest: Digest, due: float = 0) -> None:
        row = (*digest[:3], digest.last_day.isoformat(), json.dumps(sorted(digest.told)), due)
        with transaction(self._db):
            self._db.execute("REPLACE INTO digests VALUES (?, ?, ?, ?, ?, ?)", row)

    def remove(self, chat: int) -> None:
        with transaction(self._db):
            self._db.execute("DELETE FROM digests WHERE chat = ?", (chat,))

    def _select(self, condition: str, value: float) -> list[Digest]:
        rows = self._db.execute(
            f"SELECT chat, minute, since, last_day, told FROM digests WHERE {condition}", (value,)
        )
        return [
            Digest(chat, minute, since, date.fromisoformat(day), frozenset(json.loads(told)))
            for chat, minute, since, day, told in rows
        ]
