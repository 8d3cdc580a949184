"""The pinned scorecards that edit themselves."""

from typing import NamedTuple

from sqlite_utils import Database

from storage.bot.chats import CHAT_COLUMNS, Chat, read_chat
from storage.bot.preferences import ENGLISH
from storage.database import transaction

_DELAY = "coalesce(json_extract(preferences, '$.delay'), 0)"
_LANGUAGE = f"coalesce(json_extract(preferences, '$.language'), '{ENGLISH}')"


class PinnedCard(NamedTuple):
    """A pinned scorecard. `posted` is the platform's id for its message."""

    chat: Chat
    match: str
    posted: str


class Cards:
    """The table of pinned scorecards. `shown` is a checksum of what a card says."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def save(self, card: PinnedCard, shown: int, now: float) -> None:
        with transaction(self._db):
            self._db.execute(
                "INSERT OR REPLACE INTO cards SELECT id, ?, ?, ?, ? FROM chats WHERE id = ?",
                (card.match, card.posted, shown, now, card.chat.id),
            )

    def edited(self, card: PinnedCard, shown: int, now: float) -> None:
        with transaction(self._db):
            self._db.execute(
                "UPDATE cards SET shown = ?, edited = ? WHERE chat = ? AND match = ? AND posted = ?",
                (shown, now, card.chat.id, card.match, card.posted),
            )

    def remove(self, card: PinnedCard) -> None:
        with transaction(self._db):
            self._db.execute(
                "DELETE FROM cards WHERE chat = ? AND match = ? AND posted = ?",
                (card.chat.id, card.match, card.posted),
            )

    def of(self, chat: Chat) -> list[PinnedCard]:
        rows = self._db.execute("SELECT match, posted FROM cards WHERE chat = ?", (chat.id,))
        return [PinnedCard(chat, *row) for row in rows]

    def exist(self, match: str | None = None) -> bool:
        clause, values = ("WHERE match = ?", [match]) if match else ("", [])
        return bool(self._db.execute(f"SELECT 1 FROM cards {clause} LIMIT 1", values).fetchone())

    def views(self, platform: str) -> list[tuple[str, int, str]]:
        """Each match, delay and language that some card on the platform shows."""
        return self._db.execute(
            f"""SELECT DISTINCT match, {_DELAY}, {_LANGUAGE} FROM cards CROSS JOIN chats ON id = cards.chat
            WHERE platform = ?""",
            (platform,),
        ).fetchall()

    def outdated(
        self, platform: str, view: tuple[str, int, str], shown: int, now: float, every: float
    ) -> list[PinnedCard]:
        """The cards of that view that say something else, the longest untouched first."""
        rows = self._db.execute(
            f"""SELECT posted, {CHAT_COLUMNS} FROM cards CROSS JOIN chats ON id = cards.chat
            WHERE match = ? AND {_DELAY} = ? AND {_LANGUAGE} = ? AND platform = ?
            AND shown != ? AND abs(edited - ?) >= ?
            ORDER BY edited LIMIT 200""",
            (*view, platform, shown, now, every),
        )
        return [PinnedCard(read_chat(chat), view[0], posted) for posted, *chat in rows]
