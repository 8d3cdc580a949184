"""Backing off from a feed that fails or refuses, and telling the operator once."""

import logging
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

from core.clock import Clock
from core.errors import FeedError, FeedRefused, UnreadableReply, record_hint
from core.reporting import Report

log = logging.getLogger(__name__)

LIST = "list"
FAILURES_TO_REPORT = 3
LONGEST_WAIT = 12  # polls, after errors
LONGEST_HOLD = 60  # polls, after refusals

T = TypeVar("T")


class _Failures(NamedTuple):
    in_a_row: int = 0
    until: float = 0
    error: str = ""
    serious: bool = False
    unreadable: bool = False


class Backoff:
    """Waits longer after each failure. An error holds up only its own source; a refusal holds up all."""

    def __init__(self, clock: Clock, poll_seconds: float, report: Report) -> None:
        self._clock, self._poll, self.report = clock, poll_seconds, report
        self._failures: dict[str, _Failures] = {}
        self._refusal = _Failures()
        self._reported = False

    @property
    def failing(self) -> bool:
        return bool(self._refusal.in_a_row) or self._failures.get(LIST, _Failures()).serious

    async def call(self, source: str, request: Callable[[], Awaitable[T]], *, essential: bool = True) -> T:
        """The request's answer, or `FeedError`. The operator hears only of sources that are essential."""
        for record in (self._refusal, self._failures.get(source)):
            if record and record.in_a_row and self._clock.monotonic() < record.until:
                raise FeedError(record.error)
        try:
            answer = await request()
        except FeedError as error:
            self._failed(source, error, essential)
            raise
        # A request that was already on its way says nothing about a refusal that came meanwhile.
        if self._clock.monotonic() >= self._refusal.until:
            self._refusal = _Failures()
        self.forget(source)
        return answer

    def forget(self, source: str) -> None:
        if self._failures.pop(source, None):
            self._update_report()

    def _failed(self, source: str, error: FeedError, essential: bool) -> None:
        log.info("Feed request for %s failed: %s", source, error)
        now, earlier = self._clock.monotonic(), self._failures.get(source, _Failures())
        if isinstance(error, FeedRefused):
            # Requests that were refused together count once.
            refusals = self._refusal.in_a_row + (now >= self._refusal.until)
            wait = max(error.retry_after, self._poll * min(2**refusals, LONGEST_HOLD))
            self._refusal = _Failures(refusals, max(now + wait, self._refusal.until), str(error))
        in_a_row = earlier.in_a_row + 1
        serious = earlier.serious or in_a_row >= FAILURES_TO_REPORT or isinstance(error, FeedRefused)
        # A lone 502 is routine and clears on the next poll.
        wait = self._poll * min(2 ** (in_a_row - 1) - 1, LONGEST_WAIT)
        self._failures[source] = _Failures(
            in_a_row, now + wait, str(error), essential and serious, isinstance(error, UnreadableReply)
        )
        self._update_report()

    def _update_report(self) -> None:
        serious = [(source, each) for source, each in self._failures.items() if each.serious]
        if serious and not self._reported:
            source, record = serious[0]
            what = "The match list" if source == LIST else f"Match {source}"
            hint = f" {record_hint('' if source == LIST else source)}" * record.unreadable
            self.report("feed", f"{what} cannot be read: {record.error}. Trying again, less often.{hint}")
        elif self._reported and not serious:
            self.report("feed", None)
        self._reported = bool(serious)
