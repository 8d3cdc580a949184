"""Which matches are watched, and when each thing is read."""

import asyncio
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from core.clock import Clock
from core.cricket.match import Lineups, Pause, Phase, Update
from core.engine.context import ContextSource, MatchContext
from core.engine.state import MatchState
from core.errors import FeedError
from core.feeds.backoff import Backoff
from core.feeds.feed import Feed
from core.reporting import Report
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

_TIE = re.compile(r"\btied?\b", re.IGNORECASE)


class Tracker:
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
        self._board = MatchList(feed, self._backoff, clock, poll_seconds, self._choose)
        self._services = PollerServices(
            feed, self._backoff, self._board, contexts, journal, clock, poll_seconds, after_commit, on_step
        )
        self._scout = LineupFetcher(self._services, self._choose)
        self._watches: dict[str, MatchPoller] = {}
        self._settled: dict[str, Update] = {}  # finished matches, by the listing that they ended on
        self._tie_polls = 0
        self._job: Job | None = None

    def start(self, scheduler: "AsyncIOScheduler") -> None:
        for saved in self._journal.unfinished():
            state = saved.state
            recent = self._clock.now() - saved.at < LOST_SECONDS
            if recent and self._journal.is_followed(state.fixture, state.lineups):
                self._watch(Update(state.fixture, state.status, state.scores)).followed = True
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
        errands = [self._board.reading, self._board.reading_days, self._scout.reading]
        errands += [each.reading for each in self._watches.values()]
        await asyncio.gather(*(each.stop() for each in errands))

    def wake(self) -> None:
        """Follows have changed."""
        board = self._board
        # An old list may show a match as live that is long over. It serves only if no other can be had.
        if board.error or not board.older_than(LIVE_POLLS):
            self._choose()
            return
        self._drop_unfollowed()
        if self._job and self._journal.has_follows():
            board.reading.start()

    @property
    def tracked(self) -> int:
        return sum(not each.distant for each in self._followed())

    @property
    def failing(self) -> bool:
        """Whether the feed as a whole is refusing or down. One match's trouble shows in its `age`."""
        return self._backoff.failing

    @property
    def listed(self) -> list[Update]:
        return sorted(self._board.matches.values(), key=lambda each: (each.fixture.start, each.fixture.id))

    @property
    def list_age(self) -> float | None:
        return self._seconds_since(self._board.answered)

    async def matches(self) -> list[Update]:
        """Live, coming and just finished, by start. If the feed is down, the last list that it gave."""
        board = self._board
        await self._freshen_list()
        if board.answered is None:
            raise FeedError(str(board.error or "the match list cannot be read"))
        if not board.error and board.days_due():
            board.reading_days.start()
            if board.lacks_days():  # fixtures change slowly, so only a day never read is worth the wait
                await board.reading_days.run(ANSWER_SECONDS)
        return self.listed

    async def look(self, match_id: str) -> MatchState | None:
        """The match as it stands, or as last known if the feed is down. None if it has never been read."""
        await self._freshen_list()
        watch = self._watches.get(match_id)
        if not watch:
            listed = self._board.matches.get(match_id)
            if not listed:
                saved = self._journal.load(match_id)
                return saved.state if saved else None
            watch = self._watch(listed)
        return await watch.look(ANSWER_SECONDS)

    async def lineups(self) -> dict[str, Lineups]:
        """The team sheets of the matches in play, by match id, as far as the feed has them."""
        await self._freshen_list()
        if self._scout.cover(self._in_play()):
            await self._scout.reading.run(ANSWER_SECONDS)
        known = {each.fixture.id: self._lineups_of(each.fixture.id) for each in self._in_play()}
        return {match: each for match, each in known.items() if each}

    def is_stale(self, match_id: str) -> bool:
        """Whether the last attempt to read the match, or the list, failed."""
        watch = self._watches.get(match_id)
        return self._board.error is not None or bool(watch and (watch.stale or watch.reading.failing))

    def age(self, match_id: str) -> float | None:
        """Seconds since the feed last answered for the match."""
        if watch := self._watches.get(match_id):
            return self._seconds_since(watch.answered)
        saved = self._journal.load(match_id)
        return self._seconds_since(saved.at if saved else None)

    def context(self, state: MatchState) -> MatchContext:
        watch = self._watches.get(state.fixture.id)
        source = watch.context if watch else self._services.contexts
        return source(state.fixture, state.lineups, state.toss)

    async def _freshen_list(self) -> None:
        board = self._board
        if board.older_than(LIVE_POLLS):
            await board.reading.run(None if board.answered is None else ANSWER_SECONDS)

    def _seconds_since(self, then: float | None) -> float | None:
        return None if then is None else max(self._clock.now() - then, 0)

    def _followed(self) -> list[MatchPoller]:
        return [each for each in self._watches.values() if each.followed and not each.done]

    def _watch(self, listed: Update) -> MatchPoller:
        match = listed.fixture.id
        if match not in self._watches:
            self._watches[match] = MatchPoller(self._services, listed, self._journal.load(match))
        return self._watches[match]

    async def _poll(self) -> None:
        if not self._job:
            return
        self._tie_polls = max(self._tie_polls - 1, 0)
        self._release()
        self._read_lists()
        board = self._board
        # After a restart the lists come first, so that one look catches up on both the balls and the result.
        if board.answered is not None or board.error:
            sure = not board.reading_days.running
            due = [each for each in self._followed() if sure or each.stepped or each.id in board.matches]
            for index, watch in enumerate(due):
                if delay := index // READS_AT_ONCE * READS_AT_ONCE / len(due) * self._poll_seconds / 2:
                    asyncio.get_running_loop().call_later(delay, watch.poll)
                else:
                    watch.poll()

    def _read_lists(self) -> None:
        board = self._board
        if not self._journal.has_follows():
            for watch in self._watches.values():
                watch.followed = False
            return
        # Half a poll's slack, since the last reply came a little after the poll that asked for it.
        pace = self._list_pace()
        if pace == 1 or board.older_than(pace - 0.5):
            board.reading.start()
        if board.answered is not None and not board.error and board.days_due():
            board.reading_days.start()

    def _list_pace(self) -> int:
        paces = [LIVE_POLLS if self._tie_polls else IDLE_POLLS]
        for watch in self._followed():
            pause = watch.listed.status.pause
            if watch.id in self._board.in_doubt:
                paces.append(1)
            elif watch.distant:
                paces.append(DISTANT_POLLS)
            elif pause is Pause.STUMPS:
                paces.append(STUMPS_POLLS)
            else:
                paces.append(1 if watch.state and watch.state.score_only and not pause else LIVE_POLLS)
        return min(paces)

    def _release(self) -> None:
        for watch in list(self._watches.values()):
            if watch.reading.running:
                continue
            if watch.done:
                self._settled[watch.id] = watch.listed
                if watch.followed and _TIE.search(watch.listed.status.summary):
                    self._tie_polls = TIE_POLLS
                watch.followed = False
            if not watch.followed and watch.older_than(KEPT_POLLS):
                del self._watches[watch.id]
                watch.release()

    def _choose(self) -> None:
        """Square the watches with the list and the follows."""
        board = self._board
        self._settled = {key: each for key, each in self._settled.items() if board.matches.get(key) == each}
        self._drop_unfollowed()
        for watch in self._watches.values():
            watch.relist(board.matches.get(watch.id, watch.listed))
        if not self._job:
            return
        for listed in board.matches.values():
            self._consider(listed)
        if board.answered is not None:
            board.seek(each.listed.fixture for each in self._followed() if each.id not in board.current)
        self._scout.keep(in_play := self._in_play())
        if in_play and self._journal.follows_players():
            self._scout.cover(in_play)

    def _drop_unfollowed(self) -> None:
        for watch in self._watches.values():
            if watch.followed:
                lost = (
                    watch.id not in self._board.matches and self._clock.now() - watch.changed > LOST_SECONDS
                )
                followed = self._journal.is_followed(watch.listed.fixture, self._lineups_of(watch.id))
                watch.followed = followed and not lost

    def _lineups_of(self, match: str) -> Lineups:
        watch = self._watches.get(match)
        return self._scout.lineups.get(match, {}) | (watch.lineups if watch else {})

    def _in_play(self) -> list[Update]:
        return [each for each in self._board.matches.values() if is_on(each, self._clock.now())]

    def _consider(self, listed: Update) -> None:
        match, over = listed.fixture.id, listed.status.phase is Phase.OVER
        watch = self._watches.get(match)
        # A current match is watched whatever its date, as it may start early or be called off.
        due = over or match in self._board.current or is_on(listed, self._clock.now())
        if (watch and watch.followed) or match in self._settled or not due:
            return
        if over:
            # Nothing is polled, but a match that has a state takes in the list's last word.
            self._settled[match] = listed
            saved = self._journal.load(match)
            if saved and self._journal.is_followed(listed.fixture, saved.state.lineups):
                self._watch(listed).reading.start()
        elif self._journal.is_followed(listed.fixture, self._lineups_of(match)):
            watch = self._watch(listed)
            watch.followed = True
            if watch.older_than(1):
                watch.reading.start()
