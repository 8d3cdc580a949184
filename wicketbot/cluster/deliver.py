"""`wicketbot cluster deliver`: a whole bot, whose live scores come from the stream."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import partial
from typing import cast

from msgspec.structs import replace

from bots.delivery.outbox import Outbox
from core.clock import Clock, wait_for
from core.cricket.match import Fixture, Lineups, Phase, Update
from core.engine.context import ContextSource, MatchContext
from core.engine.state import MatchState
from core.errors import FeedError, StorageError
from core.reporting import Report
from core.tracker.context_cache import ContextCache
from core.tracker.live_scores import MatchFilter, any_match
from core.tracker.match_poller import AfterCommit
from core.tracker.pollers import LOST_SECONDS
from wicketbot.app.serve import serve
from wicketbot.cluster.bus import Bus
from wicketbot.cluster.intake import Intake
from wicketbot.cluster.leader_election import LeaderElection
from wicketbot.cluster.messages import (
    BoardMessage,
    MatchListSnapshot,
    NodeFollows,
    Origin,
    Progress,
    RefreshAnswer,
    SeasonSnapshot,
    Subject,
    Topic,
)
from wicketbot.cluster.offsets import Offsets
from wicketbot.cluster.refresh_requests import RefreshRequests
from wicketbot.cluster.settings import ClusterSettings
from wicketbot.cluster.streamed_seasons import StreamedSeasons

log = logging.getLogger(__name__)

REVIEW_SECONDS = 10
RESEND_SECONDS = 3600  # a node that has said nothing for a day is taken to be gone
TAKEOVERS_TO_REPORT = 3


class StreamedScores:
    """`LiveScores` for a delivery node: states come from Flink, and the match list from a crawler."""

    def __init__(
        self,
        settings: ClusterSettings,
        bus: Bus,
        offsets: Offsets,
        contexts: ContextSource,
        clock: Clock,
        outbox: Outbox,
        report: Report,
        after_commit: AfterCommit,
    ) -> None:
        self._settings, self._bus, self._offsets, self._clock = settings, bus, offsets, clock
        self._contexts = ContextCache.for_live_play(contexts, clock, settings.poll_seconds)
        self._outbox, self._report = outbox, report
        self._intake = Intake(outbox, offsets, clock, after_commit)
        self._refresh = RefreshRequests(bus, clock, settings.poll_seconds)
        self._election = LeaderElection(clock, TAKEOVERS_TO_REPORT * settings.takeover_seconds)
        self.seasons = StreamedSeasons(self._ask, lambda: self._election.vacant)
        self._snapshot: MatchListSnapshot | None = None
        self._listed_at: float | None = None
        self._unfinished: dict[str, MatchState] = {}  # the list may drop a match that goes on
        self._follows = NodeFollows(offsets.node, 0)
        self._reported: set[str] = set()
        self._woken, self._board_caught_up = asyncio.Event(), asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    def start(self) -> None:
        oldest = self._clock.now() - LOST_SECONDS
        self._unfinished = {
            each.state.fixture.id: each.state for each in self._outbox.unfinished() if each.at > oldest
        }
        jobs = (self._read_board, self._read_events, self._publish_follows)
        self._tasks = [asyncio.create_task(_restarting(each)) for each in jobs]

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def wake(self, gained: MatchFilter = any_match) -> None:
        self._woken.set()

    @property
    def tracked(self) -> int:
        return sum(
            each.status.phase is Phase.LIVE and each.fixture.id in self._follows.matches
            for each in self.listed
        )

    @property
    def failing(self) -> bool:
        return self._cut_off or self._election.latest.failing

    @property
    def overdue(self) -> float:
        """A node makes no polls. The crawler reports its own, in its heartbeats."""
        return 0

    @property
    def _cut_off(self) -> bool:
        return self._election.vacant or "flink" in self._election.latest.problems

    @property
    def listed(self) -> list[Update]:
        return list(self._snapshot.listed) if self._snapshot else []

    @property
    def list_age(self) -> float | None:
        return self._seconds_since(self._listed_at)

    async def matches(self) -> list[Update]:
        await self._ask(Subject.LIST)
        if not self._snapshot:
            raise FeedError("no crawler has given the match list")
        return self.listed

    async def lineups(self) -> dict[str, Lineups]:
        await self._ask(Subject.LINEUPS)
        return self._snapshot.lineups if self._snapshot else {}

    async def look(self, match_id: str) -> MatchState | None:
        if not self._has_heard_of(match_id):
            await self._ask(Subject.LIST)
        if self._has_heard_of(match_id) and not self._cut_off:  # a fan can type any id
            await self._ask(Subject.MATCH, match_id)
        saved = self._outbox.load(match_id)
        return saved.state if saved else None

    def age(self, match_id: str) -> float | None:
        answer, saved = self._refresh.answer(match_id), self._outbox.load(match_id)
        return self._seconds_since((answer and answer.answered_at) or (saved.at if saved else None))

    def is_stale(self, match_id: str) -> bool:
        answer = self._refresh.answer(match_id)
        return not answer or answer.stale or self._cut_off

    def context(self, state: MatchState) -> MatchContext:
        return self._contexts(state.fixture, state.lineups, state.toss)

    def _has_heard_of(self, match: str) -> bool:
        return match in self._unfinished or any(each.fixture.id == match for each in self.listed)

    async def _ask(self, about: Subject, match: str = "") -> None:
        await wait_for(self._board_caught_up, self._settings.takeover_seconds)
        if not self._election.vacant:
            await self._refresh.ask(about, match)

    def _seconds_since(self, then: float | None) -> float | None:
        return None if then is None else max(self._clock.now() - then, 0)

    async def _read_board(self) -> None:
        await self._bus.read(Topic.BOARD, BoardMessage, self._on_board, caught_up=self._board_caught_up)

    async def _on_board(self, message: BoardMessage, origin: Origin) -> None:
        if isinstance(message, SeasonSnapshot):
            self.seasons.hear(message)
            return
        if isinstance(message, MatchListSnapshot):
            if not self._snapshot or message.epoch >= self._snapshot.epoch:
                self._snapshot = message
                self.wake()
            return
        self._election.hear(replace(message, leaving=False))  # the next leader gets the usual time to appear
        self._listed_at = self._election.latest.listed_at or self._listed_at
        for ask in message.answers:
            self._refresh.hear(RefreshAnswer(ask))

    async def _read_events(self) -> None:
        offsets = self._offsets.positions(
            Topic.EVENTS.under(self._settings.kafka_prefix), self._bus.ends[Topic.EVENTS]
        )
        await self._bus.read(Topic.EVENTS, Progress, self._on_progress, offsets=offsets)

    async def _on_progress(self, progress: Progress, origin: Origin) -> None:
        await self._intake.take(progress, origin)
        if progress.state:
            # A match that was only looked up is never seen to finish, so old ones are dropped too.
            oldest = self._clock.now() - 2 * LOST_SECONDS
            self._unfinished = {
                match: each
                for match, each in (self._unfinished | {progress.match: progress.state}).items()
                if not each.finished and each.fixture.start.timestamp() > oldest
            }
        if progress.answer:
            self._refresh.hear(progress.answer)

    async def _publish_follows(self) -> None:
        # Until the match list has come, the follows would leave out every match that is yet to start.
        await self._board_caught_up.wait()
        while True:
            self._woken.clear()
            now, outbox = self._clock.now(), self._outbox
            follows = NodeFollows(
                self._follows.node,
                now,
                anything=outbox.has_follows(),
                players=outbox.follows_players(),
                matches=self._followed(),
            )
            if replace(self._follows, at=now) != follows or now - self._follows.at > RESEND_SECONDS:
                with suppress(StorageError):
                    self._bus.send(Topic.REQUESTS, follows.node, follows)
                    self._follows = follows
            await wait_for(self._woken, REVIEW_SECONDS)
            self._pass_on_problems()

    def _followed(self) -> frozenset[str]:
        by_match = self._snapshot.lineups if self._snapshot else {}
        matches: list[tuple[Fixture, Lineups]] = [
            (each.fixture, by_match.get(each.fixture.id, {})) for each in self.listed
        ]
        matches += [(each.fixture, each.lineups) for each in self._unfinished.values()]
        return frozenset(
            fixture.id for fixture, lineups in matches if self._outbox.is_followed(fixture, lineups)
        )

    def _pass_on_problems(self) -> None:
        """Report the crawler's problems here, since a crawler has no chat to tell the operator in."""
        latest = self._election.latest
        problems = {
            part if part == "flink" else f"crawler's {part}": (each, part not in latest.inessential)
            for part, each in latest.problems.items()
            if part != "kafka"  # the heartbeat came through Kafka, so Kafka is back
        }
        if self._election.vacant:
            problems["cluster"] = ("no crawler is heard. Either none is running, or Kafka is down.", True)
        for part in self._reported | problems.keys():
            problem, essential = problems.get(part, (None, True))
            self._report(part, problem, essential=essential)
        self._reported = set(problems)


async def _restarting(job: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await job()
        except Exception:
            log.exception("Following the cluster failed, and starts again")
            await asyncio.sleep(1)


async def deliver(settings: ClusterSettings) -> None:
    with closing(Bus(settings)) as bus, closing(Offsets(settings.home, Clock().now())) as offsets:
        await serve(
            settings,
            lambda knowledge, clock: partial(
                StreamedScores, settings, bus, offsets, knowledge.context, clock
            ),
            lambda scores, report: cast(StreamedScores, scores).seasons,
        )
