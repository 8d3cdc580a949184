"""Reading the toss and the line-ups of one polled match."""

from contextlib import suppress
from functools import partial
from math import inf

from core.clock import Clock
from core.cricket.match import Update
from core.engine.state import MatchState
from core.errors import FeedError
from core.feeds.backoff import Backoff
from core.feeds.feed import Feed
from core.feeds.reply_notes import ReplyNotes

# Polls between reads.
EARLY_POLLS = 3
LATE_POLLS = 30  # once play has begun without them, as they may never come


class MatchLineups:
    """One match's toss and line-ups, asked for again until both are known."""

    def __init__(
        self, feed: Feed, backoff: Backoff, clock: Clock, poll_seconds: float, state: MatchState | None
    ) -> None:
        self._feed, self._backoff, self._clock, self._poll = feed, backoff, clock, poll_seconds
        self.toss, self.by_team = (state.toss, state.lineups) if state else (None, {})
        self._asked_at = self._cached_until = -inf

    def is_due(self, listed: Update, state: MatchState | None, *, has_new_ball: bool) -> bool:
        now = self._clock.monotonic()
        if now < self._cached_until or (self.toss and len(self.by_team) == 2):
            return False
        polls = (now - self._asked_at) / self._poll
        if state and state.card:
            return polls >= LATE_POLLS
        tossed = listed.toss is not None and not (state and state.toss)
        return has_new_ball or tossed or polls >= EARLY_POLLS

    async def read(self, listed: Update) -> ReplyNotes:
        self._asked_at, notes = self._clock.monotonic(), ReplyNotes()
        with suppress(FeedError):
            request = partial(self._feed.lineups, listed, notes)
            toss, lineups = await self._backoff.call(f"lineups {listed.fixture.id}", request, essential=False)
            self.toss, self.by_team = toss or self.toss, self.by_team | lineups
        self._cached_until = self._clock.monotonic() + notes.max_age
        return notes
