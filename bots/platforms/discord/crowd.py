"""Keeping a crowd of interactions within the three seconds that Discord allows each for its first answer."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from core.clock import wait_for

MAX_REQUESTS = 256  # at once
_FEW = 16
_MANY = 100
_LONGEST_YIELD = 3.0


class Crowd:
    """Counts the interactions that have had no answer yet, on all shards, and bounds their connections."""

    def __init__(self) -> None:
        self.requests = asyncio.Semaphore(MAX_REQUESTS)
        self._unanswered = 0
        self._thin = asyncio.Event()
        self._thin.set()

    @property
    def is_thick(self) -> bool:
        return not self._thin.is_set()

    @property
    def is_overwhelming(self) -> bool:
        return self._unanswered > _MANY

    @contextmanager
    def unanswered(self) -> Iterator[None]:
        self._count(1)
        try:
            yield
        finally:
            self._count(-1)

    def _count(self, change: int) -> None:
        self._unanswered += change
        if self._unanswered > _FEW:
            self._thin.clear()
        else:
            self._thin.set()

    async def thinned(self) -> None:
        """Wait here before a command's work, which would take the event loop from the others' deferrals."""
        await wait_for(self._thin, _LONGEST_YIELD)
