"""Polling one match: read its balls, step the engine, commit."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import inf

from msgspec.structs import replace

from core.clock import Clock
from core.cricket.match import Delivery, Pause, Phase, Update
from core.engine.context import MatchContext
from core.engine.state import MatchState
from core.engine.step import PATIENCE, step
from core.errors import FeedError, StorageError
from core.feeds.backoff import Backoff
from core.feeds.feed import Feed
from core.single_flight import SingleFlightTask
from core.tracker.context_cache import ContextCache
from core.tracker.journal import Journal, Saved
from core.tracker.match_list import MatchList

log = logging.getLogger(__name__)

NEAR_SECONDS = 3600  # the toss is half an hour before the start
# A gap with no good read is an outage once it is longer than both of these.
LATE_SECONDS = 300
LATE_POLLS = 30
# Polls between reads.
BREAK_POLLS = 6
STUMPS_POLLS = 18
LINEUPS_POLLS = 3
LATE_LINEUPS_POLLS = 30  # once play has begun without them, as they may never come

AfterCommit = Callable[[MatchState, tuple[Delivery, ...]], None]
# An update, its context, whether it is late, and whether its events are kept from chats.
OnStep = Callable[[Update, MatchContext, bool, bool], None]


@dataclass(frozen=True, slots=True, kw_only=True)
class PollerServices:
    """What all the matches' pollers share."""

    feed: Feed
    backoff: Backoff
    match_list: MatchList
    contexts: ContextCache
    journal: Journal
    clock: Clock
    poll_seconds: float
    after_commit: AfterCommit | None
    on_step: OnStep | None


def is_on(listed: Update, now: float) -> bool:
    """Whether it is in play or about to be."""
    if listed.status.phase is Phase.COMING:
        return bool(listed.toss) or listed.fixture.start.timestamp() - now < NEAR_SECONDS
    return listed.status.phase is Phase.LIVE


def _list_only_facts(listed: Update) -> object:
    """What the list says that the balls do not, so that a change in it is worth a read at once."""
    terms = [(each.target, each.ball_limit, each.closure) for each in listed.scores]
    return listed.status.phase, listed.status.pause, listed.toss, terms


def _closed(state: MatchState | None) -> int:
    return sum(each.closure is not None for each in state.card) if state else 0


class MatchPoller:
    """Keeps one match's state up with the feed."""

    def __init__(self, services: PollerServices, listed: Update, saved: Saved | None) -> None:
        self._services = services
        self.id, self.listed = listed.fixture.id, listed
        self.state = saved.state if saved else None
        self.answered = saved.at if saved else None
        self.changed = saved.at if saved else services.clock.now()
        self.followed = False
        self.stale = False  # the last read failed, or did not end in time for a lookup
        self.stepped: Update | None = None  # the list entry that the state was last stepped with
        self.reading = SingleFlightTask(f"match {self.id}", self._read, services.backoff.report)
        self._toss, self.lineups = (saved.state.toss, saved.state.lineups) if saved else (None, {})
        self._read_at = self._lineups_at = -inf
        self._idle = self._misses = 0

    @property
    def done(self) -> bool:
        """Whether the result is in, and the list has had nothing to add."""
        return (
            bool(self.state and self.state.finished and not self.state.doubts) and self.stepped == self.listed
        )

    @property
    def distant(self) -> bool:
        """Whether it is too early for the feed to have anything but its entry in the list."""
        return self.listed.status.phase is Phase.COMING and not is_on(self.listed, self._services.clock.now())

    @property
    def pace(self) -> int:
        """Polls between reads."""
        state, pause = self.state, self.listed.status.pause
        if not state or self.stepped != self.listed or state.doubts or 0 < state.waited < PATIENCE:
            return 1
        if pause is Pause.STUMPS:
            return STUMPS_POLLS
        return BREAK_POLLS if self.distant or state.score_only or pause not in (None, Pause.DRINKS) else 1

    def older_than(self, polls: float) -> bool:
        return self._since(self._read_at) >= polls

    def poll(self) -> None:
        self._idle += 1
        if self._idle >= self.pace:
            self.reading.start()

    async def look(self, seconds: float) -> MatchState | None:
        """The state, about a poll old at most. If there is an older one, wait only so long for better."""
        # A followed match is just over a poll old whenever its next read is on its way.
        if not self.done and self.older_than(2 if self.followed else 1):
            read_at = self._read_at
            await self.reading.run(seconds if self.state else None)
            self.stale |= self._read_at == read_at
        return self.state

    def relist(self, listed: Update) -> None:
        earlier, self.listed = self.listed, listed
        if self.followed and listed != earlier:
            by_score = self.state is not None and self.state.score_only
            if by_score or _list_only_facts(listed) != _list_only_facts(earlier):
                self.reading.start(afresh=True)

    def release(self) -> None:
        self.reading.retire()
        self._services.contexts.forget(self.id)
        self._services.backoff.forget(self.id)
        self._services.backoff.forget(f"lineups {self.id}")

    def _since(self, then: float) -> float:
        return (self._services.clock.monotonic() - then) / self._services.poll_seconds

    async def _read(self) -> None:
        # The listing is taken first: one newer than the balls would seem to show play that they lack.
        listed, state, match_list = self.listed, self.state, self._services.match_list
        self._idle = 0
        update = await self._balls(listed)
        if update is None:
            # The list's scores stand in for failing balls, but one failure must not mean score-only.
            self._misses, self.stale = self._misses + 1, True
            if match_list.error or not ((state and state.card) or self._misses >= PATIENCE):
                return
        else:
            self._misses = 0
        deliveries, cursor = (update.deliveries, update.cursor) if update else ((), ())
        moved = bool(deliveries) and deliveries[-1].sequence > (state.window.last if state else 0)
        if moved and state and state.pause and listed.status.pause:
            await match_list.reading.run()  # so that "play resumes" comes before the play
            listed = self.listed
        if self._lineups_due(listed, moved):
            await self._read_lineups(listed)
        toss = self._toss or listed.toss
        self._step(
            listed, replace(listed, deliveries=deliveries, cursor=cursor, toss=toss, lineups=self.lineups)
        )
        self._read_at = self._services.clock.monotonic()

    async def _balls(self, listed: Update) -> Update | None:
        state, services = self.state, self._services
        if listed.status.phase is Phase.COMING and not (listed.toss or self._toss or (state and state.card)):
            return listed
        request = partial(services.feed.balls, listed, state.cursor if state else ())
        try:
            return await services.backoff.call(self.id, request)
        except FeedError:
            return None

    def _lineups_due(self, listed: Update, moved: bool) -> bool:
        state = self.state
        if self.distant or (self._toss and len(self.lineups) == 2):
            return False
        if state and state.card:
            return self._since(self._lineups_at) >= LATE_LINEUPS_POLLS
        tossed = listed.toss is not None and not (state and state.toss)
        return moved or tossed or self._since(self._lineups_at) >= LINEUPS_POLLS

    async def _read_lineups(self, listed: Update) -> None:
        services = self._services
        self._lineups_at = services.clock.monotonic()
        with suppress(FeedError):
            request = partial(services.feed.lineups, listed)
            toss, lineups = await services.backoff.call(f"lineups {self.id}", request, essential=False)
            self._toss, self.lineups = toss or self._toss, self.lineups | lineups

    def _step(self, listed: Update, update: Update) -> None:
        services, before = self._services, self.state
        context = services.contexts(
            update.fixture, update.lineups, update.toss or (before.toss if before else None)
        )
        state, events = step(context, before, update)
        now = services.clock.now()
        late, changed = self._is_late(state, now), state != before
        # No alerts are owed for a match that nobody followed while it was on.
        silent = listed.status.phase is Phase.OVER and not (before and (self.followed or before.finished))
        try:
            if services.on_step:
                services.on_step(update, context, late, silent)
            if changed:
                services.journal.commit(state, [] if silent else events, late=late)
                self.changed = now
        except StorageError as error:
            log.warning("Match %s was not saved, and will be read again: %s", self.id, error)
            return
        self.stale = self._misses > 0
        self.state, self.stepped = state, listed
        if update.deliveries:
            self.answered = now
        elif not 0 < state.waited < PATIENCE or self.answered is None:
            self.answered = max(self.answered or 0, services.match_list.answered or 0) or now
        if before and _closed(state) > _closed(before) and not state.finished:
            services.match_list.reading.start(afresh=True)  # only the list has the target, or the result
        if services.after_commit and changed:
            services.after_commit(state, update.deliveries)

    def _is_late(self, state: MatchState, now: float) -> bool:
        if self.answered is None:
            return bool(state.card and state.card[0].overs)
        if self.state and self.state.score_only and len(state.window.spans) > 1:
            return True  # the commentary has turned up at last, with all that it had missed
        return now - self.answered > max(LATE_SECONDS, LATE_POLLS * self._services.poll_seconds)
