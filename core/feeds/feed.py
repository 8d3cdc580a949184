"""What the tracker needs from a provider of live scores."""

from datetime import date
from typing import Protocol

from core.cricket.match import Lineups, Toss, Update
from core.feeds.reply_notes import ReplyNotes


class Feed(Protocol):
    """A provider of live scores. Each call asks once, and raises `FeedError` if that fails."""

    async def matches(self, day: date | None = None, notes: ReplyNotes | None = None) -> list[Update]:
        """The current matches, or one day's. A match that cannot be read is left out."""

    async def balls(self, listed: Update, cursor: tuple[int, ...], notes: ReplyNotes | None = None) -> Update:
        """`listed` with the balls from a little before `cursor` on, and a new cursor. () means all balls."""

    async def lineups(self, listed: Update, notes: ReplyNotes | None = None) -> tuple[Toss | None, Lineups]:
        """The toss and the two sides, as far as they are known."""

    async def close(self) -> None: ...
