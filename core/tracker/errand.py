"""A job that runs in the background, once at a time however many ask for it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

log = logging.getLogger(__name__)


class Errand:
    def __init__(self, name: str, work: Callable[[], Awaitable[None]]) -> None:
        self._name, self._work = name, work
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

    async def _run(self) -> None:
        self._again = True
        while self._again:
            self._again = False
            try:
                await self._work()
            except Exception:
                log.exception("Reading %s failed", self._name)
        self._task = None
