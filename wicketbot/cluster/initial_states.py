"""The states that a new job takes over, so that it need not work through two weeks of updates."""

import asyncio
from contextlib import suppress

from wicketbot.cluster.bus import Bus
from wicketbot.cluster.messages import UNREADABLE, LazyProgress, Origin, Topic
from wicketbot.cluster.processor import initial_state


async def read_initial_states(bus: Bus) -> dict[str, bytes]:
    """Each match's last state on the events topic, as `Processor` takes it."""
    latest: dict[str, LazyProgress] = {}

    async def note(progress: LazyProgress, origin: Origin) -> None:
        if progress.supersedes(latest.get(progress.match)):
            latest[progress.match] = progress

    caught_up = asyncio.Event()
    reading = asyncio.create_task(bus.read(Topic.EVENTS, LazyProgress, note, caught_up=caught_up))
    reading.add_done_callback(lambda _: caught_up.set())
    await caught_up.wait()
    if not reading.cancel():
        reading.result()  # it can only have failed
    found = {}
    for match, last in latest.items():
        with suppress(*UNREADABLE):
            found[match] = initial_state(last)
    return found
