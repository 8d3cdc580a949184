"""Backing off from a feed that fails or refuses, and telling the operator once."""

import logging
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

from core.clock import Clock
from core.errors import FeedError, FeedRefused
from core.reporting import Report

log = logging.getLogger(__name__)

LIST = "list"
FAILURES_TO_REPORT = 3
LONGEST_WAIT = 12  # polls, after errors
LONGEST_HOLD = 60  # polls, after refusals

T = TypeVar("T")


class _Trouble(NamedTuple):
    failures: int = 0
    until: float = 0
    error: str = ""
    serious: bool = False


class Backoff:
    """An error holds up only the source that gave it, such as one match's balls. A refusal holds up all."""

    def __init__(self, clock: Clock, poll_seconds: float, report: Report) -> None:
        self._clock, self._poll, self.report = clock, poll_seconds, report
        self._troubles: dict[str, _Trouble] = {}
        self._refusal = _Trouble()
        self._reported = False

    @property
    def failing(self) -> bool:
        return bool(self._refusal.failures) or self._troubles.get(LIST, _Trouble()).serious

    async def call(self, source: str, request: Callable[[], Awaitable[T]], *, vital: bool = True) -> T:
        """The request's answer, or `FeedError`. The operator hears only of sources that are vital."""
        for trouble in (self._refusal, self._troubles.get(source)):
            if trouble and trouble.failures and self._clock.monotonic() < trouble.until:
                raise FeedError(trouble.error)
        try:
            answer = await request()
        except FeedError as error:
            self._failed(source, error, vital)
            raise
        # A request that was already on its way says nothing about a refusal that came meanwhile.
        if self._clock.monotonic() >= self._refusal.until:
            self._refusal = _Trouble()
        self.forget(source)
        return answer

    def forget(self, source: str) -> None:
        if self._troubles.pop(source, None):
            self._tell()

    def _failed(self, source: str, error: FeedError, vital: bool) -> None:
        log.info("Feed request for %s failed: %s", source, error)
        now, earlier = self._clock.monotonic(), self._troubles.get(source, _Trouble())
        if isinstance(error, FeedRefused):
            # Requests that were refused together count once.
            refusals = self._refusal.failures + (now >= self._refusal.until)
            wait = max(error.retry_after, self._poll * min(2**refusals, LONGEST_HOLD))
            self._refusal = _Trouble(refusals, max(now + wait, self._refusal.until), str(error))
        failures = earlier.failures + 1
        serious = earlier.serious or failures >= FAILURES_TO_REPORT or isinstance(error, FeedRefused)
        # A lone 502 is routine and clears on the next poll.
        wait = self._poll * min(2 ** (failures - 1) - 1, LONGEST_WAIT)
        self._troubles[source] = _Trouble(failures, now + wait, str(error), vital and serious)
        self._tell()

    def _tell(self) -> None:
        serious = [(source, each.error) for source, each in self._troubles.items() if each.serious]
        if serious and not self._reported:
            source, error = serious[0]
            what = "The match list" if source == LIST else f"Match {source}"
            self.report("feed", f"{what} cannot be read: {error}. Trying again, less often.")
        elif self._reported and not serious:
            self.report("feed", None)
        self._reported = bool(serious)
