"""What the tracker's tests share."""

import asyncio
from datetime import UTC, datetime, timedelta

from tests.core.scripts import scripted

MATCH = scripted("1 1 W " + "1 " * 40 + "W " + "1 " * 76, "1 W 1")


def soon(**interval):
    return datetime.now(UTC) + timedelta(**interval)


async def live(rig, balls=10, match=MATCH, **fixture):
    game = await rig.follow(match, **fixture)
    game.bowl(balls)
    await rig.poll(3)
    rig.espn.requests.clear()
    return game


def lists(rig):
    return [each for each in rig.espn.asked("scorepanel") if "dates" not in each.query]


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)
