"""From the feed's reply to the first message reaching the platform, through the real `wicketbot run`."""

import asyncio
import itertools
from datetime import UTC, datetime

from benchmarks.figures import scratch, spread
from core.match import Format
from core.simulation import simulate
from tests.process import BotProcess
from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn

MATCHES, SAMPLES = 3, 200


def is_news(ball):
    return any(out.kind != "retired hurt" for out in ball.dismissals) or (ball.balls % 30 == 0 and ball.legal)


async def measure(home, standin):
    async with EspnStandIn() as espn, standin, BotProcess(home, espn, standin, poll_seconds=0.1):
        seeds = itertools.count(900)

        async def begin(chat):
            seed = next(seeds)
            game = espn.add(simulate(seed, Format.ONE_DAY), id=str(seed), start=datetime.now(UTC))
            game.bowl(1)
            await asyncio.sleep(0.4)
            await standin.ask(chat, f"/follow match:{game.id}")
            await asyncio.sleep(1.1)
            return game

        games = {chat: await begin(chat) for chat in map(standin.private, range(MATCHES))}
        lags = []
        for chat in itertools.cycle(games):
            game = games[chat]
            ahead = next((n for n, ball in enumerate(game.balls[game.bowled : -1]) if is_news(ball)), None)
            if ahead is None:
                game.finish()
                await asyncio.sleep(3)
                games[chat] = await begin(chat)
                continue
            # The quiet balls go first, with time for what they raise, so the next message is this ball's.
            game.bowl(ahead)
            await asyncio.sleep(0.25)
            await asyncio.sleep(max(standin.messages[chat][-1].at + 1.1 - datetime.now(UTC).timestamp(), 0))
            seen = len(standin.messages[chat])
            game.bowl(1)
            (message, *_) = await standin.until(lambda chat=chat, seen=seen: standin.messages[chat][seen:])
            if (lag := message.at - game.served.get(game.bowled - 1, float("inf"))) > 0:
                lags.append(lag)
            if len(lags) == SAMPLES:
                break
        return lags


def main():
    for kind in (TelegramStandIn, DiscordStandIn):
        with scratch() as folder:
            print(f"{kind.name}: {spread(asyncio.run(measure(folder / 'home', kind(checks=False))))}")
    print("The paper's system took 2 to 4 s, over a real network.")


if __name__ == "__main__":
    main()
