"""Time, passed in so that tests of delays and pacing need not sleep."""

import asyncio
import time
from contextlib import suppress


class Clock:
    """The wall clock and the monotonic one."""

    def now(self) -> float:
        """Seconds since the epoch."""
        return time.time()

    def monotonic(self) -> float:
        """The event loop's time, for intervals that a change of the system clock must not stretch."""
        return asyncio.get_running_loop().time()


async def wait_for(signal: asyncio.Event, seconds: float | None) -> None:
    """Return when the signal is set or the time is up, whichever is first."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await signal.wait()
