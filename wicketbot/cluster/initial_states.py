"""The states that a new job takes over, so that it need not work through two weeks of updates."""

import asyncio
from contextlib import suppress

from wicketbot.cluster.bus import Bus
from wicketbot.cluster.messages import UNREADABLE, Origin, Skimmed, Topic
from wicketbot.cluster.processor import bequest


async def inheritance(bus: Bus) -> dict[str, bytes]:
    """Each match's last state on the events topic, as `Processor` takes it."""
    latest: dict[str, Skimmed] = {}

    async def note(progress: Skimmed, origin: Origin) -> None:
        if progress.supersedes(latest.get(progress.match)):
            latest[progress.match] = progress

    caught_up = asyncio.Event()
    reading = asyncio.create_task(bus.read(Topic.EVENTS, Skimmed, note, caught_up=caught_up))
    reading.add_done_callback(lambda _: caught_up.set())
    await caught_up.wait()
    if not reading.cancel():
        reading.result()  # it can only have failed
    found = {}
    for match, last in latest.items():
        with suppress(*UNREADABLE):
            found[match] = bequest(last)
    return found
