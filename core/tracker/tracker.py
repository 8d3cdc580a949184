"""Which matches are polled, and when each thing is read."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from core.clock import Clock
from core.cricket.match import Lineups, Pause, Phase, Update
from core.cricket.result import Outcome
from core.engine.context import ContextSource, MatchContext
from core.engine.state import MatchState
from core.errors import FeedError
from core.feeds.backoff import Backoff
from core.feeds.feed import Feed
from core.reporting import Report
from core.tracker.context_cache import ContextCache
from core.tracker.journal import Journal
from core.tracker.lineup_fetcher import LineupFetcher
from core.tracker.match_list import MatchList
from core.tracker.match_poller import AfterCommit, MatchPoller, OnStep, PollerServices, is_on

if TYPE_CHECKING:
    from apscheduler.job import Job
    from apscheduler.schedulers.asyncio import AsyncIOScheduler

LOST_SECONDS = 7 * 86_400  # a match that no list has shown for this long is given up
ANSWER_SECONDS = 5  # how long a user waits on a slow feed, when there is an older answer to give
READS_AT_ONCE = 4  # more are spread over half a poll, so that commands do not queue behind them
# Polls between reads of the match list.
LIVE_POLLS = 3
DISTANT_POLLS = 6
STUMPS_POLLS = 12
IDLE_POLLS = 30
TIE_POLLS = 90  # for how long a tie may yet go to a super over
KEPT_POLLS = 6  # for how long a match that was only looked at stays in memory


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
    ) -> None:
        """`after_commit` is given each new state, with all the balls of the reply that led to it.

        `on_step` is given every update before its commit, and may raise `StorageError` to have it read again.
        """
        self._journal, self._clock, self._poll_seconds = journal, clock, poll_seconds
        self._backoff = Backoff(clock, poll_seconds, report)
        self._match_list = MatchList(feed, self._backoff, clock, poll_seconds, self._reconcile)
        self._services = PollerServices(
            feed=feed,
            backoff=self._backoff,
            match_list=self._match_list,
            contexts=ContextCache.for_live_play(contexts, clock, poll_seconds),
            journal=journal,
            clock=clock,
            poll_seconds=poll_seconds,
            after_commit=after_commit,
            on_step=on_step,
        )
        self._lineup_fetcher = LineupFetcher(self._services, self._reconcile)
        self._pollers: dict[str, MatchPoller] = {}
        self._finished: dict[str, Update] = {}  # each finished match's last list entry
        self._tie_polls = 0
        self._job: Job | None = None

    def start(self, scheduler: "AsyncIOScheduler") -> None:
        for saved in self._journal.unfinished():
            state = saved.state
            recent = self._clock.now() - saved.at < LOST_SECONDS
            if recent and self._journal.is_followed(state.fixture, state.lineups):
                self._poller_for(Update(state.fixture, state.status, state.scores)).followed = True
        self._job = scheduler.add_job(
            self._poll,
            "interval",
            seconds=self._poll_seconds,
            timezone=UTC,
            next_run_time=datetime.now(UTC),
            name="poll the feed",
            # A poll only starts reads, so one that is late or overlaps another does no harm.
            coalesce=True,
            misfire_grace_time=None,
            max_instances=100,
        )

    async def stop(self) -> None:
        """Stop polling. The feed stays open, for its owner to close."""
        job, self._job = self._job, None
        if job:
            with suppress(LookupError):  # the scheduler has already been shut down
                job.remove()
        tasks = [self._match_list.reading, self._match_list.reading_days, self._lineup_fetcher.reading]
        tasks += [each.reading for each in self._pollers.values()]
        await asyncio.gather(*(each.stop() for each in tasks))

    def wake(self) -> None:
        """Follows have changed."""
        match_list = self._match_list
        # An old list may show a match as live that is long over. It serves only if no other can be had.
        if match_list.error or not match_list.older_than(LIVE_POLLS):
            self._reconcile()
            return
        self._drop_unfollowed()
        if self._job and self._journal.has_follows():
            match_list.reading.start()

    @property
    def tracked(self) -> int:
        return sum(not each.distant for each in self._followed())

    @property
    def failing(self) -> bool:
        """Whether the feed as a whole is refusing or down. One match's trouble shows in its `age`."""
        return self._backoff.failing

    @property
    def listed(self) -> list[Update]:
        return sorted(
            self._match_list.matches.values(), key=lambda each: (each.fixture.start, each.fixture.id)
        )

    @property
    def list_age(self) -> float | None:
        return self._seconds_since(self._match_list.answered)

    async def matches(self) -> list[Update]:
        """Live, coming and just finished, by start. If the feed is down, the last list that it gave."""
        match_list = self._match_list
        await self._freshen_list()
        if match_list.answered is None:
            raise FeedError(str(match_list.error or "the match list cannot be read"))
        if not match_list.error and match_list.days_due():
            match_list.reading_days.start()
            if match_list.lacks_days():  # fixtures change slowly, so only a day never read is worth the wait
                await match_list.reading_days.run(ANSWER_SECONDS)
        return self.listed

    async def look(self, match_id: str) -> MatchState | None:
        """The match as it stands, or as last known if the feed is down. None if it has never been read."""
        await self._freshen_list()
        poller = self._pollers.get(match_id)
        if not poller:
            listed = self._match_list.matches.get(match_id)
            if not listed:
                saved = self._journal.load(match_id)
                return saved.state if saved else None
            poller = self._poller_for(listed)
        return await poller.look(ANSWER_SECONDS)

    async def lineups(self) -> dict[str, Lineups]:
        """The line-ups of the matches in play, by match id, as far as the feed has them."""
        await self._freshen_list()
        if self._lineup_fetcher.fetch_missing(self._in_play()):
            await self._lineup_fetcher.reading.run(ANSWER_SECONDS)
        known = {each.fixture.id: self._lineups_of(each.fixture.id) for each in self._in_play()}
        return {match: each for match, each in known.items() if each}

    def is_stale(self, match_id: str) -> bool:
        """Whether the last attempt to read the match, or the list, failed."""
        poller = self._pollers.get(match_id)
        return self._match_list.error is not None or bool(poller and (poller.stale or poller.reading.failing))

    def age(self, match_id: str) -> float | None:
        """Seconds since the feed last answered for the match."""
        if poller := self._pollers.get(match_id):
            return self._seconds_since(poller.answered)
        saved = self._journal.load(match_id)
        return self._seconds_since(saved.at if saved else None)

    def context(self, state: MatchState) -> MatchContext:
        return self._services.contexts(state.fixture, state.lineups, state.toss)

    async def _freshen_list(self) -> None:
        match_list = self._match_list
        if match_list.older_than(LIVE_POLLS):
            await match_list.reading.run(None if match_list.answered is None else ANSWER_SECONDS)

    def _seconds_since(self, then: float | None) -> float | None:
        return None if then is None else max(self._clock.now() - then, 0)

    def _followed(self) -> list[MatchPoller]:
        return [each for each in self._pollers.values() if each.followed and not each.done]

    def _poller_for(self, listed: Update) -> MatchPoller:
        match = listed.fixture.id
        if match not in self._pollers:
            self._pollers[match] = MatchPoller(self._services, listed, self._journal.load(match))
        return self._pollers[match]

    async def _poll(self) -> None:
        if not self._job:
            return
        self._tie_polls = max(self._tie_polls - 1, 0)
        self._release()
        self._read_lists()
        match_list = self._match_list
        # After a restart the lists come first, so that one look catches up on both the balls and the result.
        if match_list.answered is not None or match_list.error:
            sure = not match_list.reading_days.running
            due = [each for each in self._followed() if sure or each.stepped or each.id in match_list.matches]
            for index, poller in enumerate(due):
                if delay := index // READS_AT_ONCE * READS_AT_ONCE / len(due) * self._poll_seconds / 2:
                    asyncio.get_running_loop().call_later(delay, poller.poll)
                else:
                    poller.poll()

    def _read_lists(self) -> None:
        match_list = self._match_list
        if not self._journal.has_follows():
            for poller in self._pollers.values():
                poller.followed = False
            return
        # Half a poll's slack, since the last reply came a little after the poll that asked for it.
        pace = self._list_pace()
        if pace == 1 or match_list.older_than(pace - 0.5):
            match_list.reading.start()
        if match_list.answered is not None and not match_list.error and match_list.days_due():
            match_list.reading_days.start()

    def _list_pace(self) -> int:
        paces = [LIVE_POLLS if self._tie_polls else IDLE_POLLS]
        for poller in self._followed():
            pause = poller.listed.status.pause
            if poller.id in self._match_list.unconfirmed:
                paces.append(1)
            elif poller.distant:
                paces.append(DISTANT_POLLS)
            elif pause is Pause.STUMPS:
                paces.append(STUMPS_POLLS)
            else:
                paces.append(1 if poller.state and poller.state.score_only and not pause else LIVE_POLLS)
        return min(paces)

    def _release(self) -> None:
        for poller in list(self._pollers.values()):
            if poller.reading.running:
                continue
            if poller.done:
                self._finished[poller.id] = poller.listed
                if poller.followed and poller.listed.status.outcome is Outcome.TIE:
                    self._tie_polls = TIE_POLLS
                poller.followed = False
            if not poller.followed and poller.older_than(KEPT_POLLS):
                del self._pollers[poller.id]
                poller.release()

    def _reconcile(self) -> None:
        """Start and stop pollers, so that they agree with the list and the follows."""
        match_list = self._match_list
        self._finished = {
            key: each for key, each in self._finished.items() if match_list.matches.get(key) == each
        }
        self._drop_unfollowed()
        for poller in self._pollers.values():
            poller.relist(match_list.matches.get(poller.id, poller.listed))
        if not self._job:
            return
        for listed in match_list.matches.values():
            self._consider(listed)
        if match_list.answered is not None:
            match_list.seek(
                each.listed.fixture for each in self._followed() if each.id not in match_list.current
            )
        self._lineup_fetcher.keep_only(in_play := self._in_play())
        if in_play and self._journal.follows_players():
            self._lineup_fetcher.fetch_missing(in_play)

    def _drop_unfollowed(self) -> None:
        for poller in self._pollers.values():
            if poller.followed:
                lost = (
                    poller.id not in self._match_list.matches
                    and self._clock.now() - poller.changed > LOST_SECONDS
                )
                followed = self._journal.is_followed(poller.listed.fixture, self._lineups_of(poller.id))
                poller.followed = followed and not lost

    def _lineups_of(self, match: str) -> Lineups:
        poller = self._pollers.get(match)
        return self._lineup_fetcher.lineups.get(match, {}) | (poller.lineups if poller else {})

    def _in_play(self) -> list[Update]:
        return [each for each in self._match_list.matches.values() if is_on(each, self._clock.now())]

    def _consider(self, listed: Update) -> None:
        match, over = listed.fixture.id, listed.status.phase is Phase.OVER
        poller = self._pollers.get(match)
        # A current match is polled whatever its date, as it may start early or be called off.
        due = over or match in self._match_list.current or is_on(listed, self._clock.now())
        if (poller and poller.followed) or match in self._finished or not due:
            return
        if over:
            # Nothing is polled, but a match that has a state is stepped once more, with the list's result.
            self._finished[match] = listed
            saved = self._journal.load(match)
            if saved and self._journal.is_followed(listed.fixture, saved.state.lineups):
                self._poller_for(listed).reading.start()
        elif self._journal.is_followed(listed.fixture, self._lineups_of(match)):
            poller = self._poller_for(listed)
            poller.followed = True
            if poller.older_than(1):
                poller.reading.start()
