"""Letting waiting tasks through one at a time, so that a crowd of them never holds the event loop."""

import asyncio
from collections.abc import Awaitable, Callable
from heapq import heappop, heappush


async def _next_pass() -> None:
    await asyncio.sleep(0)


class Turnstile:
    """Tasks go through lowest ticket first, with a `pause` between: by default, one pass of the loop."""

    def __init__(self, pause: Callable[[], Awaitable[None]] = _next_pass) -> None:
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
                await self._pause()
