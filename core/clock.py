"""Time, passed in so that tests of delays and pacing need not sleep."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, Protocol


class Moment(NamedTuple):
    """A time by both clocks."""

    wall: float
    monotonic: float


class Timer(Protocol):
    """A call that is still to be made."""

    def cancel(self) -> None: ...


class Clock:
    """The wall clock and the monotonic one."""

    def now(self) -> float:
        """Seconds since the epoch."""
        return time.time()

    def monotonic(self) -> float:
        """The event loop's time, for intervals that a change of the system clock must not stretch."""
        return asyncio.get_running_loop().time()

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Timer:
        """By the monotonic clock."""
        return asyncio.get_running_loop().call_later(seconds, callback)

    def moment(self, wall: float | None = None) -> Moment:
        """Now, or a time in the past that was stored by the wall clock."""
        now = self.now()
        ago = 0 if wall is None else max(now - wall, 0)
        return Moment(now - ago, self.monotonic() - ago)

    def since(self, then: Moment) -> float:
        """The longer of the clocks' answers: one can be set back, and the other stops in a suspend."""
        return max(self.now() - then.wall, self.monotonic() - then.monotonic)


async def wait_for(signal: asyncio.Event, seconds: float | None) -> None:
    """Return when the signal is set or the time is up, whichever is first."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await signal.wait()
