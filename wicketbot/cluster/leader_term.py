"""One crawler's term as leader."""

import asyncio
import itertools
from collections.abc import Callable, Mapping
from contextlib import suppress
from math import inf
from typing import Any

from core.clock import Clock
from core.cricket.match import Lineups, Phase, Update
from core.engine.context import MatchContext
from core.errors import FeedError, StorageError
from core.single_flight import SingleFlightTask
from core.tournaments.season import Season, SeasonSource
from core.tracker import Tracker
from core.tracker.lineup_fetcher import RETRY_LINEUPS_POLLS
from predictor.regression.matchup import MatchRatings
from wicketbot.cluster.bus import Bus
from wicketbot.cluster.messages import (
    HEARTBEAT_KEY,
    MATCH_LIST_KEY,
    SEASON_KEY,
    Heartbeat,
    MatchListSnapshot,
    Reading,
    RefreshAnswer,
    RefreshRequest,
    SeasonSnapshot,
    Stamp,
    Subject,
    Topic,
)
from wicketbot.ops.monitor import Monitor

PROBE = "probe"  # the key of a reading that only shows whether Flink answers


class LeaderTerm:
    """Runs a tracker, publishes its every reading, and answers the nodes' refresh requests."""

    def __init__(
        self,
        epoch: int,
        bus: Bus,
        clock: Clock,
        poll_seconds: float,
        tracker: Callable[..., Tracker],
        ratings: Callable[[Update], MatchRatings | None],
        season_source: Callable[[Tracker], SeasonSource],
        published: Mapping[str, Season],
    ) -> None:
        self.epoch, self._bus, self._clock, self._poll_seconds = epoch, bus, clock, poll_seconds
        self.tracker, self._ratings = tracker(on_step=self._publish), ratings
        self._seasons, self._published = season_source(self.tracker), published
        self._serials = itertools.count(1)
        self._snapshot: MatchListSnapshot | None = None
        self._lineups: dict[str, Lineups] = {}
        self._reading_lineups = SingleFlightTask("the line-ups", self._read_lineups)
        self._lineups_at = -inf
        self._answering: set[asyncio.Task[None]] = set()

    async def stop(self) -> None:
        for task in self._answering:
            task.cancel()
        await asyncio.gather(self.tracker.stop(), self._reading_lineups.stop(), self._seasons.close())

    def heartbeat(self, monitor: Monitor, answers: tuple[str, ...] = ()) -> None:
        """Send the match list if it has changed, and then a heartbeat."""
        self._publish_list()
        age = self.tracker.list_age
        self._bus.send(
            Topic.BOARD,
            HEARTBEAT_KEY,
            Heartbeat(
                self.epoch,
                listed_at=None if age is None else self._clock.now() - age,
                failing=self.tracker.failing,
                problems=monitor.problems,
                inessential=tuple(monitor.inessential),
                answers=answers,
            ),
        )

    def probe(self) -> None:
        self._send(PROBE, answer=RefreshAnswer(PROBE))

    def refresh_lineups(self) -> None:
        """Keep up the line-ups, from which the nodes learn where their chats' players are playing."""
        if self._clock.monotonic() - self._lineups_at >= RETRY_LINEUPS_POLLS * self._poll_seconds:
            self._lineups_at = self._clock.monotonic()
            self._reading_lineups.start()

    def take(self, ask: RefreshRequest, monitor: Monitor) -> None:
        task = asyncio.create_task(self._answer(ask, monitor))
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)

    async def _answer(self, ask: RefreshRequest, monitor: Monitor) -> None:
        tracker = self.tracker
        with suppress(StorageError):  # the node goes on with what it has
            if ask.about is Subject.MATCH:
                await tracker.look(ask.match)
                age = tracker.age(ask.match)
                answered_at = None if age is None else self._clock.now() - age
                # By way of Flink, so that the answer reaches the node behind all the events before it.
                self._send(ask.match, answer=RefreshAnswer(ask.id, answered_at, tracker.is_stale(ask.match)))
                return
            if ask.about is Subject.SEASON:
                await self._publish_season(ask.match)
            else:
                with suppress(FeedError):
                    await (tracker.matches() if ask.about is Subject.LIST else self._reading_lineups.run())
            self.heartbeat(monitor, (ask.id,))

    async def _publish_season(self, league: str) -> None:
        season = await self._seasons.season(league, self._published.get(league))
        if season and season != self._published.get(league):
            self._bus.send(Topic.BOARD, SEASON_KEY + league, SeasonSnapshot(self.epoch, season))

    async def _read_lineups(self) -> None:
        with suppress(FeedError):
            self._lineups = dict(await self.tracker.lineups())

    def _publish_list(self) -> None:
        snapshot = MatchListSnapshot(self.epoch, tuple(self.tracker.listed), self._lineups)
        if self.tracker.list_age is not None and snapshot != self._snapshot:
            self._bus.send(Topic.BOARD, MATCH_LIST_KEY, snapshot)
            self._snapshot = snapshot

    def _publish(self, update: Update, context: MatchContext, late: bool, silent: bool) -> None:
        if update.status.phase is Phase.OVER:  # a result's place in the table counts the other results too
            self._publish_list()
        ratings = self._ratings(update)
        self._send(
            update.fixture.id, update=update, book=context.book, ratings=ratings, late=late, silent=silent
        )

    def _send(self, match: str, **parts: Any) -> None:
        stamp = Stamp(self.epoch, next(self._serials))
        self._bus.send(Topic.UPDATES, match, Reading(match, stamp, self._clock.now(), **parts))
