"""`wicketbot cluster crawl`: poll the feed while leader, and otherwise stand by."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import AsyncExitStack, suppress
from datetime import UTC
from functools import partial

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from core.clock import Clock, wait_for
from core.cricket.match import Update
from core.errors import StorageError
from core.feeds.failover import FailoverFeed
from core.feeds.feed import Feed
from core.tournaments.season import Season
from core.tracker import Tracker
from predictor.regression.matchup import MatchRatings
from wicketbot.app.bot import reading_seasons
from wicketbot.app.feeds import open_feed
from wicketbot.app.knowledge import Knowledge
from wicketbot.app.serve import stop_signal
from wicketbot.cluster.bus import Bus
from wicketbot.cluster.crawler_journal import CrawlerJournal
from wicketbot.cluster.leader_election import LeaderElection
from wicketbot.cluster.leader_term import PROBE, LeaderTerm
from wicketbot.cluster.messages import (
    HEARTBEAT_KEY,
    BoardMessage,
    Heartbeat,
    LazyProgress,
    NodeFollows,
    Origin,
    RefreshRequest,
    SeasonSnapshot,
    Topic,
)
from wicketbot.cluster.settings import ClusterSettings
from wicketbot.jobs import history_sync
from wicketbot.ops.health import serve_health
from wicketbot.ops.monitor import Monitor
from wicketbot.ops.polling import check_polling

log = logging.getLogger(__name__)

HEARTBEATS_TO_TAKE_OVER = 5
PROBE_SECONDS = 20
PROBES_TO_REPORT = 3


class Crawler:
    """Takes part in the leader election, and runs a `LeaderTerm` whenever it wins."""

    def __init__(
        self, settings: ClusterSettings, bus: Bus, feed: Feed, knowledge: Knowledge, monitor: Monitor
    ) -> None:
        self._settings, self._bus, self._feed, self._monitor = settings, bus, feed, monitor
        self._knowledge = knowledge
        self._clock = clock = Clock()
        self._election, self._journal = (
            LeaderElection(clock, settings.takeover_seconds),
            CrawlerJournal(clock),
        )
        self._tracker = partial(
            Tracker,
            *(feed, knowledge.context, self._journal, clock, settings.poll_seconds),
            *(self._report_as_leader, knowledge.learn),
        )
        self._seasons: dict[str, Season] = {}  # as last published, so that a new leader need not read them
        self._term: LeaderTerm | None = None
        self._leaders_problems: set[str] = set()  # the failing parts that only this term can clear
        self._leader_changed = asyncio.Event()
        self._probed_at = self._flink_heard_at = clock.monotonic()
        monitor.matches.set_function(lambda: self._term.tracker.tracked if self._term else 0)

    async def run(self) -> None:
        caught_up = requests, board, events = asyncio.Event(), asyncio.Event(), asyncio.Event()
        jobs = (
            self._bus.read(
                Topic.REQUESTS, NodeFollows | RefreshRequest, self._on_request, caught_up=requests
            ),
            self._bus.read(Topic.BOARD, BoardMessage, self._on_board, caught_up=board),
            self._bus.read(Topic.EVENTS, LazyProgress, self._on_progress, caught_up=events),
            self._run_election(caught_up),
        )
        tasks = [asyncio.create_task(each) for each in jobs]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            if term := self._term:
                await term.stop()
                with suppress(StorageError):
                    self._bus.send(Topic.BOARD, HEARTBEAT_KEY, Heartbeat(term.epoch, leaving=True))

    async def _run_election(self, caught_up: Iterable[asyncio.Event]) -> None:
        for each in caught_up:
            await each.wait()
        log.info("Standing by")
        while True:
            self._leader_changed.clear()
            self._journal.prune()
            self._election.claim_if_vacant()
            await self._change_term()
            with suppress(StorageError):  # Kafka is away, which the missing heartbeats will show
                if self._term:
                    self._lead(self._term)
                elif self._election.claimed:
                    self._bus.send(Topic.BOARD, HEARTBEAT_KEY, Heartbeat(self._election.claimed))
            await wait_for(self._leader_changed, self._settings.takeover_seconds / HEARTBEATS_TO_TAKE_OVER)
            unheard = self._election.claimed and self._election.vacant
            self._monitor.report("kafka", "it does not answer" if unheard else None)

    async def _change_term(self) -> None:
        if (term := self._term) and term.epoch != self._election.epoch:
            self._term = None
            await term.stop()
            self._journal.forget_own()
            for part in list(self._leaders_problems):
                self._report_as_leader(part, None)
            log.info("Another crawler leads now. Standing by")
        if not self._term and (epoch := self._election.epoch):
            if isinstance(self._feed, FailoverFeed):  # it must know the matches by the ids that they have had
                for saved in self._journal.unfinished():
                    self._feed.adopt(saved.state)
            self._term = LeaderTerm(
                epoch,
                self._bus,
                self._clock,
                self._settings.poll_seconds,
                self._tracker,
                self._ratings,
                lambda scores: reading_seasons(self._settings, self._clock)(scores, self._report_as_leader),
                self._seasons,
            )
            self._term.tracker.start()
            self._flink_heard_at = self._clock.monotonic()
            log.info("Leading, with epoch %d", epoch)

    def _report_as_leader(self, part: str, problem: str | None, /, *, essential: bool = True) -> None:
        (self._leaders_problems.discard if problem is None else self._leaders_problems.add)(part)
        self._monitor.report(part, problem, essential=essential)

    def _ratings(self, update: Update) -> MatchRatings | None:
        saved = self._journal.load(update.fixture.id)
        return self._knowledge.ratings(saved.state if saved else None, update)

    def _lead(self, term: LeaderTerm) -> None:
        now = self._clock.monotonic()
        check_polling(term.tracker.overdue, self._settings.poll_seconds, self._report_as_leader)
        term.heartbeat(self._monitor)
        if self._journal.follows_players():
            term.refresh_lineups()
        if now - self._probed_at >= PROBE_SECONDS:
            self._probed_at = now
            term.probe()
        if self._election.vacant:
            self._flink_heard_at = now  # while Kafka is down, Flink's silence proves nothing
        else:
            silent = now - self._flink_heard_at > PROBE_SECONDS * PROBES_TO_REPORT
            self._report_as_leader(
                "flink", "the job does not answer, so alerts are held up" if silent else None
            )

    async def _on_request(self, request: NodeFollows | RefreshRequest, origin: Origin) -> None:
        if isinstance(request, NodeFollows):
            self._journal.set_follows(request)
            if self._term:
                self._term.tracker.wake()
        elif self._term:
            self._term.take(request, self._monitor)

    async def _on_board(self, message: BoardMessage, origin: Origin) -> None:
        if isinstance(message, SeasonSnapshot):
            self._seasons[message.season.league] = message.season
            return
        self._journal.note_board(message)
        if isinstance(message, Heartbeat):
            before = self._election.epoch
            self._election.hear(message)
            if self._election.epoch != before or message.leaving:
                self._leader_changed.set()

    async def _on_progress(self, progress: LazyProgress, origin: Origin) -> None:
        self._journal.note(progress)
        if progress.match == PROBE:
            self._flink_heard_at = self._clock.monotonic()


async def crawl(settings: ClusterSettings) -> None:
    bus, monitor = Bus(settings), Monitor(settings.secrets)
    stopped = stop_signal()
    async with AsyncExitStack() as stack:
        stack.callback(bus.close)
        knowledge = Knowledge(settings.home, expects_sync=settings.history_sync)
        stack.callback(knowledge.close)
        feed = open_feed(settings, monitor.report)
        stack.push_async_callback(feed.close)
        await stack.enter_async_context(serve_health(monitor, settings.health_port, settings.home))
        scheduler = AsyncIOScheduler(timezone=UTC)
        sync = history_sync.schedule(scheduler, settings, monitor.report, knowledge.history.loading)
        stack.push_async_callback(sync.stop)
        scheduler.start()
        stack.callback(scheduler.shutdown, wait=False)
        running = asyncio.create_task(Crawler(settings, bus, feed, knowledge, monitor).run())
        stopped.add_done_callback(lambda _: running.cancel())
        with suppress(asyncio.CancelledError):
            await running
    log.info("Stopped")
