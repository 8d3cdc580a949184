"""When each thing is read, and the answers to lookups."""

import asyncio
import logging
from math import inf

from core.clock import Clock, Moment, Timer
from core.cricket.match import Lineups, Pause, Phase, Update
from core.engine.context import ContextSource, MatchContext
from core.engine.state import MatchState
from core.errors import FeedError
from core.feeds.backoff import Backoff
from core.feeds.feed import Feed
from core.reporting import Report
from core.tracker.context_cache import ContextCache
from core.tracker.feed_alarms import FeedAlarms
from core.tracker.journal import Journal
from core.tracker.live_scores import MatchFilter, any_match
from core.tracker.match_list import MatchList
from core.tracker.match_poller import AfterCommit, MatchPoller, OnStep, PollerServices
from core.tracker.pollers import Pollers
from core.tracker.rhythm import RHYTHM, Rhythm

log = logging.getLogger(__name__)

ANSWER_SECONDS = 5  # how long a user waits on a slow feed, when there is an older answer to give
READS_AT_ONCE = 4  # more are spread over half a poll, so that commands do not queue behind them
# Polls between reads of the match list.
LIVE_POLLS = 3
DISTANT_POLLS = 6
STUMPS_POLLS = 12
IDLE_POLLS = 30
TIE_POLLS = 90  # for how long a tie may yet go to a super over


class Tracker:
    """Polls each followed match once, however many chats follow it, and answers lookups of the rest."""

    def __init__(
        self,
        feed: Feed,
        contexts: ContextSource,
        journal: Journal,
        clock: Clock,
        poll_seconds: float,
        report: Report,
        after_commit: AfterCommit | None = None,
        on_step: OnStep | None = None,
        rhythm: Rhythm = RHYTHM,
    ) -> None:
        """`after_commit` is given each new state, with all the balls of the reply that led to it.

        `on_step` is given every update before its commit, and may raise `StorageError` to have it read again.
        """
        self._journal, self._clock, self._poll_seconds = journal, clock, poll_seconds
        self._alarms = FeedAlarms(clock, poll_seconds, report)
        self._backoff = Backoff(clock, poll_seconds, report)
        self._list = MatchList(
            feed, self._backoff, clock, poll_seconds, rhythm.least, self._reconcile, self._poll_soon
        )
        self._services = PollerServices(
            feed=feed,
            backoff=self._backoff,
            match_list=self._list,
            contexts=ContextCache.for_live_play(contexts, clock, poll_seconds),
            journal=journal,
            clock=clock,
            poll_seconds=poll_seconds,
            rhythm=rhythm,
            after_commit=after_commit,
            on_step=on_step,
            on_read_end=self._poll_soon,
        )
        self._pollers = Pollers(self._services)
        self._timer: Timer | None = None  # None unless it has been started
        self._next_batch_at = -inf
        self._due_at = inf  # of the earliest thing that is still to be done
        self._broken = False

    def start(self) -> None:
        self._pollers.restore()
        self._due_at = self._clock.monotonic()
        self._timer = self._clock.call_later(0, self._poll)

    async def stop(self) -> None:
        """Stop polling. The feed stays open, for its owner to close."""
        if self._timer:
            self._timer.cancel()
        self._timer, self._due_at = None, inf
        tasks = [self._list.reading.task, self._list.reading_days, self._pollers.lineup_fetcher.reading]
        tasks += [each.reading.task for each in self._pollers]
        await asyncio.gather(*(each.stop() for each in tasks))

    def wake(self, gained: MatchFilter = any_match) -> None:
        """Follows have changed. Only the matches that `gained` passes can have a new follower."""
        # An old list may show a match as live that is long over. It serves only if no other can be had.
        if self._list.error or not self._list.older_than(LIVE_POLLS):
            self._reconcile(gained)
            return
        self._pollers.drop_unfollowed()
        if self._timer and self._journal.has_follows():
            self._list.reading.request()

    @property
    def tracked(self) -> int:
        return sum(not each.distant for each in self._pollers.followed())

    @property
    def failing(self) -> bool:
        """Whether the feed as a whole is refusing or down. One match's trouble shows in its `age`."""
        return self._backoff.failing

    @property
    def overdue(self) -> float:
        """Seconds by which polling is behind: a read has not started when due, or has not ended."""
        return max(self._clock.monotonic() - self._due_at, 0)

    @property
    def listed(self) -> list[Update]:
        # A live match that the list has dropped is still polled, and fans may still ask for it.
        polled = {
            each.id: each.listed
            for each in self._pollers.followed()
            if each.listed.status.phase is Phase.LIVE
        }
        return sorted(
            (polled | self._list.matches).values(), key=lambda each: (each.fixture.start, each.fixture.id)
        )

    @property
    def list_age(self) -> float | None:
        return self._seconds_since(self._list.answered)

    async def matches(self) -> list[Update]:
        """Live, coming and just finished, by start. If the feed is down, the last list that it gave."""
        await self._freshen_list()
        if self._list.answered is None:
            raise FeedError(str(self._list.error or "the match list cannot be read"))
        if not self._list.error and self._list.days_due():
            self._list.reading_days.start()
            if self._list.lacks_days():  # fixtures change slowly, so only a day never read is worth the wait
                await self._list.reading_days.run(ANSWER_SECONDS)
        return self.listed

    async def look(self, match_id: str) -> MatchState | None:
        """The match as it stands, or as last known if the feed is down. None if it has never been read."""
        await self._freshen_list()
        poller = self._pollers.get(match_id)
        if not poller:
            listed = self._list.matches.get(match_id)
            if not listed:
                saved = self._journal.load(match_id)
                return saved.state if saved else None
            poller = self._pollers.get_or_add(listed)
        return await poller.look(ANSWER_SECONDS)

    async def lineups(self) -> dict[str, Lineups]:
        """The line-ups of the matches in play, by match id, as far as the feed has them."""
        await self._freshen_list()
        pollers = self._pollers
        if pollers.lineup_fetcher.fetch_missing(pollers.in_play()):
            await pollers.lineup_fetcher.reading.run(ANSWER_SECONDS)
        known = {each.fixture.id: pollers.lineups_of(each.fixture.id) for each in pollers.in_play()}
        return {match: each for match, each in known.items() if each}

    def is_stale(self, match_id: str) -> bool:
        """Whether the state that `look` gave may be behind play, so that fans should see its age."""
        poller = self._pollers.get(match_id)
        return self._list.error is not None or not poller or poller.stale

    def age(self, match_id: str) -> float | None:
        """Seconds since the match's state was last known to be right."""
        if poller := self._pollers.get(match_id):
            return poller.age
        saved = self._journal.load(match_id)
        return self._seconds_since(self._clock.moment(saved.at) if saved else None)

    def context(self, state: MatchState) -> MatchContext:
        return self._services.contexts(state.fixture, state.lineups, state.toss)

    async def _freshen_list(self) -> None:
        if self._list.older_than(LIVE_POLLS):
            await self._list.reading.run(None if self._list.answered is None else ANSWER_SECONDS)

    def _seconds_since(self, then: Moment | None) -> float | None:
        return None if then is None else self._clock.since(then)

    def _reconcile(self, gained: MatchFilter = any_match) -> None:
        if self._timer:
            self._pollers.reconcile(gained)
            self._poll_soon()

    def _poll_soon(self, seconds: float = 0) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = self._clock.call_later(seconds, self._poll)

    def _poll(self) -> None:
        """Start the reads that are due. It runs again when the next is due, and after each read."""
        now = self._clock.monotonic()
        wake_at = now + self._poll_seconds
        try:
            # Before the release, so that faults in a match's last read are told too.
            self._alarms.update(self._list.fields.faults, [each for each in self._pollers if each.followed])
            self._pollers.release_idle()
            times = [self._poll_list(now), *self._poll_matches(now)]
        except Exception:
            if not self._broken:  # the same fault is likely on every poll, and `overdue` will show it
                log.exception("Polling failed, and will be tried again")
            self._broken = True
        else:
            self._broken, self._due_at = False, min(wake_at, *times)
            wake_at = min([wake_at, *(each for each in times if each > now)])
        self._poll_soon(wake_at - now)

    def _poll_list(self, now: float) -> float:
        """Read the lists if they are due, and return when the current one is next due."""
        reading, interval = self._list.reading, inf
        if self._journal.has_follows():
            interval = self._list_pace(now) * self._poll_seconds
            if self._list.answered is not None and not self._list.error and self._list.days_due():
                self._list.reading_days.start()
        else:
            self._pollers.unfollow_all()
        if reading.due_at(interval) <= now:
            reading.start()
        return reading.due_at(interval)

    def _list_pace(self, now: float) -> float:
        if self._list.error or self._list.answered is None:
            return 1  # `Backoff` spaces out the requests themselves
        after_a_tie = now - self._pollers.tied_at < TIE_POLLS * self._poll_seconds
        paces = [LIVE_POLLS if after_a_tie else IDLE_POLLS]
        for poller in self._pollers.followed():
            pause = poller.listed.status.pause
            if poller.id in self._list.unconfirmed:
                paces.append(1)
            elif poller.distant:
                paces.append(DISTANT_POLLS)
            elif pause is Pause.STUMPS:
                paces.append(STUMPS_POLLS)
            else:
                paces.append(1 if poller.state and poller.state.score_only and not pause else LIVE_POLLS)
        return min(paces)

    def _poll_matches(self, now: float) -> list[float]:
        """Read the matches that are due, a few at a time, and return when each is next due."""
        pollers = sorted(filter(self._is_ready, self._pollers), key=lambda each: each.due_at)
        due = [each for each in pollers if each.due_at <= now and not each.reading.task.running]
        if due and now >= self._next_batch_at:
            for poller in due[:READS_AT_ONCE]:
                poller.reading.start()
            if len(due) > READS_AT_ONCE:
                self._next_batch_at = now + READS_AT_ONCE / len(pollers) * self._poll_seconds / 2
        return [
            each.due_at if each.reading.task.running else max(each.due_at, self._next_batch_at)
            for each in pollers
        ]

    def _is_ready(self, poller: MatchPoller) -> bool:
        """After a restart the lists come first, so that one read catches up on the balls and the result."""
        if self._list.answered is None and not self._list.error:
            return False
        return bool(poller.stepped) or poller.id in self._list.matches or not self._list.reading_days.running
