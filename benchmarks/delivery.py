"""Messages a second, outbox included, to stand-ins in another process that answer in 100 ms.

`python -m benchmarks.delivery languages` runs only the comparison of two languages with one.
"""

import asyncio
import multiprocessing
import sys
import time
from functools import partial
from itertools import cycle
from statistics import median

import httpx
from msgspec.structs import replace
from telegram import Bot
from telegram.request import HTTPXRequest

from benchmarks.figures import scratch
from bots.commands.dispatcher import CommandDispatcher
from bots.commands.gatekeeper import Gatekeeper
from bots.platforms.discord import DiscordPlatform
from bots.platforms.telegram import TelegramPlatform
from core.clock import Clock
from tests.delivery_rig import delivery_rig
from tests.standins.discord import DiscordStandIn
from tests.standins.telegram import TelegramStandIn

TEXT = "<b>🔴 WICKET · Opener 1 c Keeper b Bowler 1 54 (10)</b>\nIND 54/1 (1.4) · stand of 54 ends"
# In flight, and kept alive: the settings at which the stock transport does best.
STOCK_SETTINGS = ((32, 256), (48, 20), (64, 20), (128, 20), (256, 20), (256, 0), (400, 20))


def _serve(kind, limits, pipe):
    async def serve():
        async with kind(limits=limits, checks=False, latency=0.1) as standin:
            pipe.send(standin.url)
            await asyncio.to_thread(pipe.recv)
            pipe.send(([each.at for each in standin.received], len(standin.messages), standin.rate_limited))

    asyncio.run(serve())


def measure(title, kind, chats, send, *, limits):
    """Run `send(url, chats)`, which gives the CPU time that it spent, and return the rate of arrival."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(
        target=_serve, args=(kind, limits, theirs), daemon=True
    )
    process.start()
    theirs.close()
    cpu = asyncio.run(send(ours.recv(), chats))
    ours.send("stop")
    times, reached, refused = ours.recv()
    process.join()
    assert len(times) == reached == chats, f"{title}: {len(times)} messages to {reached} of {chats} chats"
    # Whole seconds only: a window that opens empty lets any sender exceed the rate for a moment.
    span = int(times[-1] - times[0])
    rate = sum(at < times[0] + span for at in times) / span
    cost = f"{cpu / chats * 1000:.2f} ms of CPU each"
    print(f"{title}: {rate:,.1f} a second over {chats:,} messages, {refused} 429s, {cost}", flush=True)
    return rate


async def fan_out(platform, kind, chats, languages=("en",)):
    """One wicket to every chat. The chats take the languages in turn."""
    with scratch() as folder:
        async with delivery_rig(
            folder, platform=platform, paid_daily=chats, clock=Clock(), durable=True
        ) as rig:
            await platform.start(CommandDispatcher(None, (), Gatekeeper(), rig.monitor))
            rig.follow(map(kind().private, range(chats)))
            with rig.store.transaction():
                for number, language in zip(range(chats), cycle(languages)):
                    rig.prefer(kind().private(number), language=language)
            rig.at_a_wicket()
            began = time.process_time()
            await rig.settled()
            await platform.stop()
            return time.process_time() - began


async def free(url, chats):
    return await fan_out(TelegramPlatform(TelegramStandIn.token, url), TelegramStandIn, chats)


async def on_discord(url, chats):
    return await fan_out(DiscordPlatform(DiscordStandIn.token, url), DiscordStandIn, chats)


async def paid(url, chats):
    return await fan_out(TelegramPlatform(TelegramStandIn.token, url, paid_daily=1), TelegramStandIn, chats)


async def unlimited(url, chats, languages=("en",)):
    platform = TelegramPlatform(TelegramStandIn.token, url, paid_daily=1)
    platform.limits = replace(platform.limits, overall=(), paid=None)
    return await fan_out(platform, TelegramStandIn, chats, languages)


def stock(in_flight, keep_alive):
    async def send_all(url, chats):
        limits = httpx.Limits(max_connections=max(in_flight, 256), max_keepalive_connections=keep_alive)
        request = HTTPXRequest(
            pool_timeout=120,
            connect_timeout=120,
            read_timeout=120,
            write_timeout=120,
            httpx_kwargs={"limits": limits},
        )
        waiting = map(TelegramStandIn().private, range(chats))
        async with Bot(TelegramStandIn.token, f"{url}/bot", request=request) as bot:

            async def send():
                for chat in waiting:
                    await bot.send_message(chat, TEXT, parse_mode="HTML")

            began = time.process_time()
            await asyncio.gather(*(send() for _ in range(in_flight)))
            return time.process_time() - began

    return send_all


def two_languages(rounds=3):
    """Limits are off, so that any cost of a second language shows. The runs alternate, to share the noise."""
    rates = {("en",): [], ("en", "hi"): []}
    for languages in [*rates] * rounds:
        title, send = (
            f"Telegram, limits off, {' and '.join(languages)}",
            partial(unlimited, languages=languages),
        )
        rates[languages].append(measure(title, TelegramStandIn, 10_000, send, limits=False))
    one, two = map(median, rates.values())
    print(f"In two languages: {two / one:.2f} times the rate in one, by the median of {rounds} runs")


def main():
    measure("Telegram, free (limit 30)", TelegramStandIn, 630, free, limits=True)
    measure("Discord (limit 50)", DiscordStandIn, 1050, on_discord, limits=True)
    measure("Telegram, paid (limit 1,000)", TelegramStandIn, 12_000, paid, limits=True)
    ours = measure("Telegram, limits off", TelegramStandIn, 20_000, unlimited, limits=False)
    best = max(
        measure(
            f"One stock Bot, {in_flight} in flight, {kept} kept alive",
            TelegramStandIn,
            2000,
            stock(in_flight, kept),
            limits=False,
        )
        for in_flight, kept in STOCK_SETTINGS
    )
    print(f"With limits off: {ours / best:.1f} times the stock Bot at its best")
    two_languages()


if __name__ == "__main__":
    two_languages() if sys.argv[1:] == ["languages"] else main()
