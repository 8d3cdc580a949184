"""Judging the first feed: when it has failed or gone stale, and when it is well again."""

from dataclasses import dataclass

from core.cricket.match import Pause, Phase, Update
from core.engine.step import PATIENCE
from core.errors import FeedError, FeedRefused
from core.feeds.cricbuzz.matches import progress_of
from core.feeds.failover.handover import BallPosition

FAILURES = 2  # in a row; a lone 502 is routine
RECOVERIES = 3  # good answers in a row, so that a feed that comes and goes is not handed a match
TRAILING_POLLS = PATIENCE - 3  # just before the engine gives up on the balls
# For how long nothing may happen in a live match before the other feed is asked whether that is so.
QUIET_POLLS = 30
BREAK_POLLS = 360
STUMPS_POLLS = 7200


@dataclass(slots=True)
class FeedHealth:
    """Whether a provider is being passed over, from its recent failures and good answers."""

    problem: str = ""  # why the feed is being passed over
    replaced: bool = False  # the other feed has answered in its place
    _failures: int = 0
    _recoveries: int = 0

    def failed(self, error: FeedError) -> None:
        self._failures, self._recoveries = self._failures + 1, 0
        if self._failures >= FAILURES or isinstance(error, FeedRefused):
            self.problem = self.problem or str(error)

    def answered(self) -> None:
        self._failures, self._recoveries = 0, self._recoveries + 1
        if self._recoveries >= RECOVERIES:
            self.problem, self.replaced = "", False

    def fell_behind(self, problem: str) -> None:
        self.problem, self._recoveries = problem, 0


class StallTimer:
    """Times how long a match has not moved, since a frozen feed looks just like a pause in play."""

    def __init__(self, poll_seconds: float) -> None:
        self._poll = poll_seconds
        self._count_at = 0.0  # reads can be more frequent than polls, and only one a poll is counted
        self._latest, self._listed = BallPosition(), (False, (0, 0), False)
        self._pause: Pause | None = None
        self._since = 0.0
        self._trailing = self._checks = 0

    def is_suspect(self, listed: Update, latest: BallPosition, now: float) -> bool:
        """Whether to ask the other feed. The wait doubles each time that it has nothing newer."""
        progress, pause = progress_of(listed), listed.status.pause
        if latest != self._latest:
            self._trailing = self._checks = 0
        if (latest, progress, pause) != (self._latest, self._listed, self._pause) or not self._since:
            self._latest, self._listed, self._pause, self._since = latest, progress, pause, now
        # Many lesser matches have no commentary, which is no fault of the feed's.
        trailing = progress[1] > latest[:2] and bool(latest.innings or listed.fixture.international)
        if trailing and now >= self._count_at:
            self._trailing, self._count_at = self._trailing + 1, max(self._count_at + self._poll, now)
        patience = 2**self._checks
        suspect = self._trailing >= TRAILING_POLLS * patience or (
            listed.status.phase is not Phase.OVER
            and now - self._since >= _quiet_polls(listed) * self._poll * patience
        )
        self._checks += suspect
        return suspect


def _quiet_polls(listed: Update) -> int:
    pause, last = listed.status.pause, listed.scores[-1] if listed.scores else None
    if pause is Pause.STUMPS:
        return STUMPS_POLLS
    in_play = pause in (None, Pause.DRINKS) and last and last.balls and not last.closure
    return QUIET_POLLS if in_play else BREAK_POLLS
