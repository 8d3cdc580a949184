"""Finding out who is playing in matches that nobody follows, for the chats that follow a player."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from core.cricket.match import Lineups, Update
from core.errors import FeedError
from core.feeds.reply_notes import ReplyNotes
from core.single_flight import SingleFlightTask
from core.tracker.live_scores import MatchFilter
from core.tracker.match_poller import PollerServices

RETRY_LINEUPS_POLLS = 12
LINEUPS_AT_ONCE = 8


class LineupFetcher:
    """Reads the line-ups of matches in play, a few at a time, and asks again for those not yet out."""

    def __init__(self, services: PollerServices, on_read: Callable[[MatchFilter], None]) -> None:
        self._services, self._on_read = services, on_read
        self._due_at: dict[str, float] = {}
        self._queue: list[Update] = []
        self.lineups: dict[str, Lineups] = {}
        self.reading = SingleFlightTask("the line-ups", self._read, services.backoff.report)

    def keep_only(self, matches: list[Update]) -> None:
        """Forget all matches but these."""
        ids = {each.fixture.id for each in matches}
        self.lineups = {key: each for key, each in self.lineups.items() if key in ids}
        self._due_at = {key: each for key, each in self._due_at.items() if key in ids}

    def fetch_missing(self, matches: list[Update]) -> bool:
        """Start to read the line-ups that these matches lack. True if any are on their way."""
        due = [each for each in matches if self._is_due(each.fixture.id)]
        if due:
            self._queue += due
            again = self._services.clock.monotonic() + RETRY_LINEUPS_POLLS * self._services.poll_seconds
            self._due_at |= {each.fixture.id: again for each in due}
            self.reading.start(afresh=True)
        return self.reading.running

    def _is_due(self, match: str) -> bool:
        if match not in self._due_at:
            return True
        return (
            len(self.lineups.get(match, ())) < 2 and self._services.clock.monotonic() >= self._due_at[match]
        )

    async def _read(self) -> None:
        due, self._queue = self._queue, []
        for start in range(0, len(due), LINEUPS_AT_ONCE):
            await self._read_together(due[start : start + LINEUPS_AT_ONCE])

    async def _read_together(self, matches: list[Update]) -> None:
        if any(await asyncio.gather(*map(self._read_one, matches))):
            ids = {each.fixture.id for each in matches}
            self._on_read(lambda fixture, _: fixture.id in ids)

    async def _read_one(self, listed: Update) -> bool:
        match, notes = listed.fixture.id, ReplyNotes()
        with suppress(FeedError):
            request = partial(self._services.feed.lineups, listed, notes)
            _, lineups = await self._services.backoff.call("lineups", request, essential=False)
            self._due_at[match] = max(
                self._due_at.get(match, 0), self._services.clock.monotonic() + notes.max_age
            )
            if lineups:
                self.lineups[match] = lineups
                return True
        return False
