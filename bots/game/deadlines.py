"""Whether a pick is in time. Picks close at the first ball by the feed, not by the timetable."""

import asyncio
from enum import Enum, auto
from math import inf

from core.clock import Clock
from core.cricket.match import Update
from core.game import PickStage, stage_of
from core.single_flight import SingleFlightTask
from core.tracker.live_scores import LiveScores
from storage.bot.game_matches import GameMatch
from storage.bot.store import Store

# How long picks wait for the feed. After a restart they have nothing else to go by.
_FIRST_WAIT, _LATER_WAIT = 6.0, 1.5
_FRESH_POLLS = 7  # the list of a match that is about to start is read more often than this


class Timing(Enum):
    """How a pick stands to the first ball."""

    IN_TIME = auto()
    LATE = auto()
    UNKNOWN = auto()  # play is due to have begun, and the feed does not say


class _MatchRead:
    """A read of one match that all its picks share, so that a crowd of them does not wait in turn."""

    def __init__(self, match: str, scores: LiveScores, clock: Clock) -> None:
        self._match, self._scores, self._clock = match, scores, clock
        self.task = SingleFlightTask(f"match {match} for its picks", self._read)
        self.has_ended = False  # at least once since the bot started
        self.seen_open = 0.0  # when the feed was last known to show no ball
        self._began = -inf

    async def _read(self) -> None:
        await self._scores.look(self._match)
        self.has_ended = True

    def start(self) -> None:
        if not self.task.running:
            self._began = self._clock.monotonic()
            self.task.start()

    async def freshen(self, every: float) -> None:
        if self._clock.monotonic() - self._began > every:
            self.start()
        left = self._began + (_LATER_WAIT if self.has_ended else _FIRST_WAIT) - self._clock.monotonic()
        if self.task.running and left > 0:
            await self.task.run(left)


class Deadlines:
    """Closes each match's picks, and judges each pick against that."""

    def __init__(self, store: Store, scores: LiveScores, clock: Clock, poll_seconds: float) -> None:
        self._store, self._scores, self._clock, self._poll_seconds = store, scores, clock, poll_seconds
        self._reads: dict[str, _MatchRead] = {}
        self._stopped = False

    async def stop(self) -> None:
        self._stopped = True
        await asyncio.gather(*(each.task.stop() for each in self._reads.values()))

    async def release(self, match: str) -> None:
        if read := self._reads.pop(match, None):
            await read.task.stop()

    def _read(self, match: str) -> _MatchRead:
        if match not in self._reads:
            self._reads[match] = _MatchRead(match, self._scores, self._clock)
            if not self._stopped:
                self._reads[match].start()
        return self._reads[match]

    def _listing(self, match: str) -> Update | None:
        return next((each for each in self._scores.listed if each.fixture.id == match), None)

    @property
    def feed_is_fresh(self) -> bool:
        age = self._scores.list_age
        return (
            not self._scores.failing
            and (inf if age is None else age) <= _FRESH_POLLS * self._poll_seconds + 2
        )

    def _is_watched(self, match: str) -> bool:
        """Whether a ball would have been seen. A match that has left the list may have been played out."""
        if not (self._read(match).has_ended and self.feed_is_fresh):
            return False
        saved = self._store.states.as_of(match)
        return bool(self._listing(match) or (saved and saved.state.postponed))

    def review(self, match: GameMatch) -> GameMatch:
        """The match at the stage that the feed now shows, which is stored."""
        if match.stage is PickStage.BEGUN:  # a stale page must not open it again
            return match
        now, saved, listed = self._clock.now(), self._store.states.as_of(match.id), self._listing(match.id)
        stage, read = stage_of(saved.state if saved else None, listed), self._read(match.id)
        if stage is PickStage.OPEN and self._is_watched(match.id):
            read.seen_open = now
        if stage is match.stage:
            return match
        # If the bot was not watching, all it knows is that play does not begin before its time.
        start = (listed or match.terms).fixture.start.timestamp()
        deadline = max(read.seen_open, start if start <= now else 0)
        self._store.game_matches.set_stage(match.id, stage, deadline)
        return match._replace(stage=stage, deadline=deadline)

    async def timing(self, match: GameMatch, sent: float) -> Timing:
        if match.stage is not PickStage.BEGUN:
            await self._read(match.id).freshen(max(self._poll_seconds, 1))
            match = self.review(self._store.game_matches.get(match.id) or match)
        if match.stage is not PickStage.OPEN:
            return Timing.IN_TIME if match.opened <= sent <= match.deadline else Timing.LATE
        start = (self._listing(match.id) or match.terms).fixture.start.timestamp()
        return Timing.IN_TIME if self._is_watched(match.id) or self._clock.now() < start else Timing.UNKNOWN
