"""`wicketbot cluster deliver`: a whole bot, whose live scores come from the stream."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import partial

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from msgspec.structs import replace

from bots.delivery.outbox import Outbox
from core.clock import Clock, wait_for
from core.cricket.match import Fixture, Lineups, Phase, Update
from core.engine.context import ContextSource, MatchContext
from core.engine.state import MatchState
from core.errors import FeedError, StorageError
from core.reporting import Report
from core.tracker.match_poller import AfterCommit
from core.tracker.tracker import LOST_SECONDS
from wicketbot.app.serve import serve
from wicketbot.cluster.bus import Bus
from wicketbot.cluster.intake import Intake
from wicketbot.cluster.leader_election import LeaderElection
from wicketbot.cluster.messages import (
    Answer,
    Heartbeat,
    MatchListSnapshot,
    Origin,
    Progress,
    Subject,
    Topic,
    Wants,
)
from wicketbot.cluster.offsets import Offsets
from wicketbot.cluster.refresh_requests import RefreshRequests
from wicketbot.cluster.settings import ClusterSettings

log = logging.getLogger(__name__)

REVIEW_SECONDS = 10
RESEND_SECONDS = 3600  # a node that has said nothing for a day is taken to be gone
TAKEOVERS_TO_REPORT = 3


class Stream:
    """Meets `LiveScores`."""

    def __init__(
        self,
        settings: ClusterSettings,
        bus: Bus,
        bookmarks: Offsets,
        contexts: ContextSource,
        clock: Clock,
        outbox: Outbox,
        report: Report,
        after_commit: AfterCommit,
    ) -> None:
        self._settings, self._bus, self._bookmarks, self._clock = settings, bus, bookmarks, clock
        self._contexts, self._outbox, self._report = contexts, outbox, report
        self._intake = Intake(outbox, bookmarks, clock, after_commit)
        self._asking = RefreshRequests(bus, clock, settings.poll_seconds)
        self._duty = LeaderElection(clock, TAKEOVERS_TO_REPORT * settings.takeover_seconds)
        self._board: MatchListSnapshot | None = None
        self._listed_at: float | None = None
        self._unfinished: dict[str, MatchState] = {}  # the list may drop a match that goes on
        self._known: dict[str, tuple[object, MatchContext]] = {}
        self._wants = Wants(bookmarks.node, 0)
        self._reported: set[str] = set()
        self._woken, self._board_read = asyncio.Event(), asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    def start(self, scheduler: AsyncIOScheduler) -> None:
        oldest = self._clock.now() - LOST_SECONDS
        self._unfinished = {
            each.state.fixture.id: each.state for each in self._outbox.unfinished() if each.at > oldest
        }
        jobs = (self._read_board, self._read_events, self._tell_wants)
        self._tasks = [asyncio.create_task(_keep_up(each)) for each in jobs]

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def wake(self) -> None:
        self._woken.set()

    @property
    def tracked(self) -> int:
        return sum(
            each.status.phase is Phase.LIVE and each.fixture.id in self._wants.matches for each in self.listed
        )

    @property
    def failing(self) -> bool:
        return self._cut_off or self._duty.latest.failing

    @property
    def _cut_off(self) -> bool:
        return self._duty.vacant or "flink" in self._duty.latest.problems

    @property
    def listed(self) -> list[Update]:
        return list(self._board.listed) if self._board else []

    @property
    def list_age(self) -> float | None:
        return self._seconds_since(self._listed_at)

    async def matches(self) -> list[Update]:
        await self._ask(Subject.LIST)
        if not self._board:
            raise FeedError("no crawler has given the match list")
        return self.listed

    async def lineups(self) -> dict[str, Lineups]:
        await self._ask(Subject.LINEUPS)
        return self._board.lineups if self._board else {}

    async def look(self, match_id: str) -> MatchState | None:
        if not self._has_heard_of(match_id):
            await self._ask(Subject.LIST)
        if self._has_heard_of(match_id) and not self._cut_off:  # a fan can type any id
            await self._ask(Subject.MATCH, match_id)
        saved = self._outbox.load(match_id)
        return saved.state if saved else None

    def age(self, match_id: str) -> float | None:
        answer, saved = self._asking.answer(match_id), self._outbox.load(match_id)
        return self._seconds_since((answer and answer.answered_at) or (saved.at if saved else None))

    def is_stale(self, match_id: str) -> bool:
        answer = self._asking.answer(match_id)
        return not answer or answer.stale or self._cut_off

    def context(self, state: MatchState) -> MatchContext:
        match, known = state.fixture.id, (state.fixture, state.lineups, state.toss)
        if match not in self._known or self._known[match][0] != known:
            self._known = {key: each for key, each in self._known.items() if key in self._unfinished}
            self._known[match] = known, self._contexts(*known)
        return self._known[match][1]

    def _has_heard_of(self, match: str) -> bool:
        return match in self._unfinished or any(each.fixture.id == match for each in self.listed)

    async def _ask(self, about: Subject, match: str = "") -> None:
        await wait_for(self._board_read, self._settings.takeover_seconds)
        if not self._duty.vacant:
            await self._asking.ask(about, match)

    def _seconds_since(self, then: float | None) -> float | None:
        return None if then is None else max(self._clock.now() - then, 0)

    async def _read_board(self) -> None:
        await self._bus.read(
            Topic.BOARD, Heartbeat | MatchListSnapshot, self._on_board, caught_up=self._board_read
        )

    async def _on_board(self, message: Heartbeat | MatchListSnapshot, origin: Origin) -> None:
        if isinstance(message, MatchListSnapshot):
            if not self._board or message.epoch >= self._board.epoch:
                self._board = message
                self.wake()
            return
        self._duty.hear(replace(message, leaving=False))  # its relief gets the usual time
        self._listed_at = self._duty.latest.listed_at or self._listed_at
        for ask in message.answers:
            self._asking.hear(Answer(ask))

    async def _read_events(self) -> None:
        offsets = self._bookmarks.offsets(
            Topic.EVENTS.under(self._settings.kafka_prefix), self._bus.ends[Topic.EVENTS]
        )
        await self._bus.read(Topic.EVENTS, Progress, self._on_progress, offsets=offsets)

    async def _on_progress(self, progress: Progress, origin: Origin) -> None:
        await self._intake.take(progress, origin)
        if progress.state:
            # One that was only looked at is never seen to finish, so age ends it too.
            oldest = self._clock.now() - 2 * LOST_SECONDS
            self._unfinished = {
                match: each
                for match, each in (self._unfinished | {progress.match: progress.state}).items()
                if not each.finished and each.fixture.start.timestamp() > oldest
            }
        if progress.answer:
            self._asking.hear(progress.answer)

    async def _tell_wants(self) -> None:
        # Until the board has been read, the wants would leave out every match that is yet to start.
        await self._board_read.wait()
        while True:
            self._woken.clear()
            now, outbox = self._clock.now(), self._outbox
            wants = Wants(
                self._wants.node, now, outbox.has_follows(), outbox.follows_players(), self._followed()
            )
            if replace(self._wants, at=now) != wants or now - self._wants.at > RESEND_SECONDS:
                with suppress(StorageError):
                    self._bus.send(Topic.REQUESTS, wants.node, wants)
                    self._wants = wants
            await wait_for(self._woken, REVIEW_SECONDS)
            self._pass_on_problems()

    def _followed(self) -> frozenset[str]:
        sheets = self._board.lineups if self._board else {}
        matches: list[tuple[Fixture, Lineups]] = [
            (each.fixture, sheets.get(each.fixture.id, {})) for each in self.listed
        ]
        matches += [(each.fixture, each.lineups) for each in self._unfinished.values()]
        return frozenset(
            fixture.id for fixture, lineups in matches if self._outbox.is_followed(fixture, lineups)
        )

    def _pass_on_problems(self) -> None:
        """The crawler has no chat to tell the operator in."""
        latest = self._duty.latest
        problems = {
            part if part == "flink" else f"crawler's {part}": (each, part not in latest.inessential)
            for part, each in latest.problems.items()
            if part != "kafka"  # since the pulse came, that is over
        }
        if self._duty.vacant:
            problems["cluster"] = ("no crawler is heard. Either none is running, or Kafka is down.", True)
        for part in self._reported | problems.keys():
            problem, essential = problems.get(part, (None, True))
            self._report(part, problem, essential=essential)
        self._reported = set(problems)


async def _keep_up(job: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await job()
        except Exception:
            log.exception("Following the cluster failed, and starts again")
            await asyncio.sleep(1)


async def deliver(settings: ClusterSettings) -> None:
    with closing(Bus(settings)) as bus, closing(Offsets(settings.home, Clock().now())) as bookmarks:
        await serve(
            settings,
            lambda knowledge, clock: partial(Stream, settings, bus, bookmarks, knowledge.context, clock),
        )
