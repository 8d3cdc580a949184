"""From the feed's reply to the first message reaching the platform, through the real `wicketbot run`."""

import asyncio
import itertools
import math
import time
from datetime import UTC, datetime

from benchmarks.figures import scratch, spread
from core.cricket.match import Format
from core.simulation.match import simulate
from tests.process import BotProcess
from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn

MATCHES, SAMPLES = 4, 200


def is_news(ball):
    return any(out.kind != "retired hurt" for out in ball.dismissals) or (ball.balls % 30 == 0 and ball.legal)


async def until_quiet(standin, chat):
    """Or the next message would wait for the chat's rate limit, and that is what would be timed."""
    await asyncio.sleep(0.25)
    while (wait := standin.messages[chat][-1].at + 1.2 - time.time()) > 0:  # noqa: ASYNC110
        await asyncio.sleep(wait)


async def follow_matches(espn, standin, chat, seeds, lags):
    for seed in seeds:
        game = espn.add(simulate(seed, Format.ONE_DAY), id=str(seed), start=datetime.now(UTC))
        game.bowl(1)
        await asyncio.sleep(0.4)
        await standin.ask(chat, f"/follow match:{game.id}")
        for index in [n for n, ball in enumerate(game.balls[:-1]) if n and is_news(ball)]:
            # The balls between go first, with time for what they raise, so the next message is this ball's.
            game.bowl(index - game.bowled)
            await until_quiet(standin, chat)
            seen = len(standin.messages[chat])
            game.bowl(1)
            (message, *_) = await standin.until(lambda seen=seen: standin.messages[chat][seen:])
            if (lag := message.at - game.served.get(index, math.inf)) > 0:  # else it told of an earlier ball
                lags.append(lag)
            if len(lags) >= SAMPLES:
                return
        game.finish()
        await standin.until(lambda: standin.messages[chat][-1].picture)


async def measure(home, standin):
    seeds, lags = itertools.count(900), []
    async with EspnStandIn() as espn, standin, BotProcess(home, espn, standin, poll_seconds=0.1):
        chats = map(standin.private, range(MATCHES))
        await asyncio.gather(*(follow_matches(espn, standin, chat, seeds, lags) for chat in chats))
    print(f"{standin.name}: {spread(lags)}", flush=True)


async def measure_both(folder):
    """Side by side, since nearly all of the time goes in waiting out a chat's rate limit."""
    standins = TelegramStandIn(checks=False), DiscordStandIn(checks=False)
    await asyncio.gather(*(measure(folder / each.name, each) for each in standins))


def main():
    with scratch() as folder:
        asyncio.run(measure_both(folder))
    print("The paper's system took 2 to 4 s, over a real network.")


if __name__ == "__main__":
    main()
