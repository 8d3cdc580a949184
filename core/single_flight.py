"""A job that runs in the background, once at a time however many ask for it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from core.reporting import Report

log = logging.getLogger(__name__)


class SingleFlightTask:
    """Runs `work` in the background, never twice at once, and reports an exception instead of raising it."""

    def __init__(self, name: str, work: Callable[[], Awaitable[None]], report: Report | None = None) -> None:
        self._name, self._work, self._report = name, work, report
        self.failing = False  # the last run ended in an exception
        self._task: asyncio.Task[None] | None = None
        self._again = self._stopped = False

    @property
    def running(self) -> bool:
        return self._task is not None

    def start(self, *, afresh: bool = False) -> None:
        """With `afresh`, a run that is already under way is followed by another."""
        if self._task:
            self._again |= afresh
        elif not self._stopped:
            self._task = asyncio.create_task(self._run(), name=self._name)

    async def run(self, seconds: float | None = None) -> None:
        """Start or join a run, and wait up to so long. A caller who gives up does not cancel it."""
        self.start()
        if self._task:
            await asyncio.wait([self._task], timeout=seconds)

    async def stop(self) -> None:
        self._stopped = True
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    def retire(self) -> None:
        """End an idle task for good. This breaks the reference cycle with its owner, so both are freed."""
        self._stopped = True
        del self._work
        self._forget_failure()

    def _forget_failure(self) -> None:
        if self.failing and self._report:
            self._report(self._name, None)
        self.failing = False

    def _fail(self, error: Exception) -> None:
        """The same fault is likely on every poll, so only the first in a row is reported."""
        if self.failing:
            return
        self.failing = True
        log.error("Reading %s failed", self._name, exc_info=error)
        if self._report:
            self._report(self._name, f"an unexpected {type(error).__name__}. The log has the details.")

    async def _run(self) -> None:
        self._again = True
        while self._again:
            self._again = False
            try:
                await self._work()
            except Exception as error:
                self._fail(error)
            else:
                self._forget_failure()
        self._task = None
