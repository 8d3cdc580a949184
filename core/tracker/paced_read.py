"""A read that is made again and again, and never sooner than the feed allows."""

from collections.abc import Awaitable, Callable
from math import inf

from core.clock import Clock
from core.feeds.reply_notes import ReplyNotes
from core.reporting import Report
from core.single_flight import SingleFlightTask

LONGEST_SECONDS = 120  # for one read, which may be several requests of up to 15 s


class PacedRead:
    """Runs `read` once at a time, keeping to the least interval and to the last reply's `max-age`."""

    def __init__(
        self,
        name: str,
        read: Callable[[ReplyNotes], Awaitable[None]],
        clock: Clock,
        least_seconds: float,
        report: Report,
        on_end: Callable[[], None],
    ) -> None:
        self._read, self._clock, self._least, self._on_end = read, clock, least_seconds, on_end
        self.task = SingleFlightTask(name, self._run, report)
        self.started_at = -inf
        self._allowed_at = clock.monotonic()
        self.requested = False  # a read is wanted as soon as one is allowed

    def due_at(self, interval: float) -> float:
        """When the next read should start if they are so many seconds apart, or when this one should end."""
        if self.task.running:
            return self.started_at + LONGEST_SECONDS
        if self.requested:
            return self._allowed_at
        return inf if interval == inf else max(self._allowed_at, self.started_at + interval)

    def start(self) -> None:
        """Read now, unless a read is under way or it is too soon."""
        now = self._clock.monotonic()
        if not self.task.running and now >= self._allowed_at:
            self.started_at, self.requested = now, False
            self.task.start()

    def request(self) -> None:
        """Read now or, failing that, as soon as it is allowed."""
        self.requested = True
        self.start()

    async def run(self, seconds: float | None = None) -> bool:
        """Start or join a read, if one is allowed, and wait up to so long. False if it is still going."""
        self.start()
        started_at = self.started_at
        if self.task.running:
            await self.task.run(seconds)
        return not self.task.running or self.started_at != started_at

    def retire(self) -> None:
        """End it for good. This breaks the reference cycle with its owner, so both are freed."""
        self.task.retire()
        del self._read

    async def _run(self) -> None:
        notes = ReplyNotes()
        try:
            await self._read(notes)
        finally:
            self._allowed_at = self._clock.monotonic() + max(self._least, notes.max_age)
            self._on_end()
