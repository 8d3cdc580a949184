"""A flood of inline keystrokes through the real `wicketbot run`: its cost to alerts and to the feed."""

import asyncio
import itertools
import time
from datetime import UTC, datetime

from benchmarks.figures import scratch, spread
from benchmarks.latency import is_news, until_quiet
from core.cricket.match import Format
from core.simulation.match import simulate
from tests.process import BotProcess
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn

SAMPLES, USERS, KEYSTROKES_A_SECOND = 10, 1000, 500


async def type_away(telegram):
    for count in itertools.count():
        telegram.type_inline(telegram.private(10 + count % USERS), "india v aus"[: 1 + count % 11])
        if count % 10 == 0:
            await asyncio.sleep(10 / KEYSTROKES_A_SECOND)


async def alert_lags(telegram, game, chat):
    lags = []
    for index in [n for n, ball in enumerate(game.balls) if n > game.bowled and is_news(ball)][:SAMPLES]:
        game.bowl(index - game.bowled)
        await asyncio.sleep(0.6)
        await until_quiet(telegram, chat)
        seen = len(telegram.messages[chat])
        game.bowl(1)
        (message, *_) = await telegram.until(lambda seen=seen: telegram.messages[chat][seen:])
        if index in game.served:  # else it told of an earlier ball
            lags.append(message.at - game.served[index])
    return lags


async def measure(home):
    async with EspnStandIn() as espn, TelegramStandIn(checks=False) as telegram:
        game = espn.add(simulate(900, Format.ONE_DAY), id="900", start=datetime.now(UTC))
        game.bowl(1)
        async with BotProcess(home, espn, telegram, poll_seconds=0.25):
            await telegram.ask(chat := telegram.private(1), "/follow IND")
            for name in ("Quiet", "Flood"):
                typing = asyncio.create_task(type_away(telegram)) if name == "Flood" else None
                began, reads = time.monotonic(), len(espn.requests)
                lags = await alert_lags(telegram, game, chat)
                took, answers = time.monotonic() - began, telegram.inline_answers.values()
                print(f"{name}: from the feed's reply to the alert, {spread(lags)}")
                print(
                    f"  a second: {len(answers) / took:.0f} keystrokes, "
                    f"{sum(map(bool, answers)) / took:.0f} answers, "
                    f"{(len(espn.requests) - reads) / took:.1f} reads of the feed"
                )
            typing.cancel()


if __name__ == "__main__":
    with scratch() as folder:
        asyncio.run(measure(folder / "home"))
