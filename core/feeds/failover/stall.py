"""Judging the first feed: when it has failed or gone stale, and when it is well again."""

from dataclasses import dataclass

from core.cricket.match import Pause, Phase, Update
from core.engine.step import PATIENCE
from core.errors import FeedError, FeedRefused
from core.feeds.cricbuzz.matches import progress_of
from core.feeds.failover.handover import BallPosition

FAILURES = 2  # in a row; a lone 502 is routine
RECOVERIES = 3  # good answers in a row, so that a feed that comes and goes is not handed a match
TRAILING_READS = PATIENCE - 3  # just before the engine gives up on the balls
# For how long nothing may happen in a live match before the other feed is asked whether that is so.
QUIET_SECONDS = 300
BREAK_SECONDS = 3600
STUMPS_SECONDS = 20 * 3600


@dataclass(slots=True)
class FeedHealth:
    trouble: str = ""  # why the feed is being passed over
    covered: bool = False  # the other feed has answered in its place
    _failures: int = 0
    _recoveries: int = 0

    def failed(self, error: FeedError) -> None:
        self._failures, self._recoveries = self._failures + 1, 0
        if self._failures >= FAILURES or isinstance(error, FeedRefused):
            self.trouble = self.trouble or str(error)

    def answered(self) -> None:
        self._failures, self._recoveries = 0, self._recoveries + 1
        if self._recoveries >= RECOVERIES:
            self.trouble, self.covered = "", False

    def fell_behind(self, trouble: str) -> None:
        self.trouble, self._recoveries = trouble, 0


class StallTimer:
    """For how long one match has not moved. A feed that has stopped looks like a match that has."""

    def __init__(self) -> None:
        self._told, self._listed = BallPosition(), (False, (0, 0), False)
        self._pause: Pause | None = None
        self._since = 0.0
        self._trailing = self._checks = 0

    def is_suspect(self, listed: Update, told: BallPosition, now: float) -> bool:
        """Whether to ask the other feed. Each time that it is asked in vain, the wait doubles."""
        progress, pause = progress_of(listed), listed.status.pause
        if told != self._told:
            self._trailing = self._checks = 0
        if (told, progress, pause) != (self._told, self._listed, self._pause) or not self._since:
            self._told, self._listed, self._pause, self._since = told, progress, pause, now
        # Many lesser matches have no commentary, which is no fault of the feed's.
        self._trailing += progress[1] > told[:2] and bool(told.innings or listed.fixture.international)
        patience = 2**self._checks
        suspect = self._trailing >= TRAILING_READS * patience or (
            listed.status.phase is not Phase.OVER and now - self._since >= _quiet_seconds(listed) * patience
        )
        self._checks += suspect
        return suspect


def _quiet_seconds(listed: Update) -> int:
    pause, last = listed.status.pause, listed.scores[-1] if listed.scores else None
    if pause is Pause.STUMPS:
        return STUMPS_SECONDS
    in_play = pause in (None, Pause.DRINKS) and last and last.balls and not last.closure
    return QUIET_SECONDS if in_play else BREAK_SECONDS
