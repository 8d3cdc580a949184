"""Ending the requests that a listener has in hand."""

import asyncio

_GRACE_SECONDS = 2


async def wind_up(tasks: set[asyncio.Task[None]]) -> None:
    """Give the tasks a moment to finish, then cancel the rest. The set may change meanwhile."""
    if tasks:
        await asyncio.wait(tasks, timeout=_GRACE_SECONDS)
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
