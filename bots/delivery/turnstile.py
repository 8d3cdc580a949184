"""Letting waiting tasks through one at a time, so that a crowd of them never holds the event loop."""

import asyncio
from collections.abc import Awaitable, Callable
from heapq import heappop, heappush

# A send or a deferral takes several passes of the event loop. With a command in each, it would crawl.
_PASSES_BETWEEN = 8


class Turnstile:
    """Tasks go through lowest ticket first. Between two, other work runs and any `pause` is awaited."""

    def __init__(self, pause: Callable[[], Awaitable[None]] | None = None) -> None:
        self._pause = pause
        self._waiting: list[tuple[int, asyncio.Future[None]]] = []
        self._turning: asyncio.Task[None] | None = None

    async def enter(self, ticket: int) -> None:
        """No two tasks may wait with the same ticket."""
        turn = asyncio.get_running_loop().create_future()
        heappush(self._waiting, (ticket, turn))
        if not self._turning or self._turning.done():
            self._turning = asyncio.create_task(self._turn())
        await turn

    async def _turn(self) -> None:
        while self._waiting:
            _, turn = heappop(self._waiting)
            if not turn.cancelled():
                turn.set_result(None)
                for _ in range(_PASSES_BETWEEN):
                    await asyncio.sleep(0)
                if self._pause:
                    await self._pause()
