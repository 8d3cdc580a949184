"""Messages a second, outbox included, to stand-ins in another process that answer in 100 ms."""

import asyncio
import multiprocessing
from contextlib import contextmanager

import httpx
from msgspec.structs import replace
from telegram import Bot
from telegram.request import HTTPXRequest

from benchmarks.figures import scratch
from bots.commands.desk import FrontDesk
from bots.commands.gatekeeper import Gatekeeper
from bots.platforms.discord import DiscordPlatform
from bots.platforms.telegram import TelegramPlatform
from core.clock import Clock
from tests.post_office import post_office
from tests.standins.discord import DiscordStandIn
from tests.standins.telegram import TelegramStandIn

TEXT = "🔴 WICKET · Opener 1 c Keeper b Bowler 1 54 (10)\nIND 54/1 (1.4) · stand of 54 ends"


def _serve(kind, limits, pipe):
    async def serve():
        async with kind(limits=limits, checks=False, latency=0.1) as standin:
            pipe.send(standin.url)
            await asyncio.to_thread(pipe.recv)
            # Whole seconds only: a window that opens empty lets any sender exceed the rate for a moment.
            times = [each.at for each in standin.received]
            span = int(times[-1] - times[0])
            rate = sum(at < times[0] + span for at in times) / span
            pipe.send(f"{rate:,.1f} a second over {len(times):,} messages, with {standin.rate_limited} 429s")

    asyncio.run(serve())


@contextmanager
def standin(title, kind, *, limits):
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(
        target=_serve, args=(kind, limits, theirs), daemon=True
    )
    process.start()
    yield ours.recv()
    ours.send("stop")
    print(f"{title}: {ours.recv()}", flush=True)
    process.join()


async def fan_out(platform, kind, chats, paid_daily=0):
    with scratch() as folder:
        async with post_office(
            folder, platform=platform, paid_daily=paid_daily, clock=Clock(), durable=True
        ) as office:
            await platform.start(FrontDesk(None, (), Gatekeeper(), office.monitor))
            match = office.play()
            match.until("wicket")
            office.follow(map(kind().private, range(chats)))
            await office.settled()
            while not any(each.fact.kind == "wicket" for each in match.ball()):
                office.store._db.execute("UPDATE chats SET served = (SELECT max(id) FROM alerts)")
            await office.settled()
            await platform.stop()


async def stock(url, in_flight, keep_alive):
    limits = httpx.Limits(max_connections=256, max_keepalive_connections=keep_alive)
    request = HTTPXRequest(pool_timeout=60, httpx_kwargs={"limits": limits})
    chats = iter(range(1000, 4000))
    async with Bot(TelegramStandIn.token, f"{url}/bot", request=request) as bot:

        async def send():
            for chat in chats:
                await bot.send_message(chat, TEXT, parse_mode="HTML")

        await asyncio.gather(*(send() for _ in range(in_flight)))


def main():
    token = TelegramStandIn.token
    with standin("Telegram, free (limit 30)", TelegramStandIn, limits=True) as url:
        asyncio.run(fan_out(TelegramPlatform(token, url), TelegramStandIn, 900))
    with standin("Discord (limit 50)", DiscordStandIn, limits=True) as url:
        asyncio.run(fan_out(DiscordPlatform(DiscordStandIn.token, url), DiscordStandIn, 1500))
    with standin("Telegram, paid (limit 1,000)", TelegramStandIn, limits=True) as url:
        asyncio.run(fan_out(TelegramPlatform(token, url, paid=True), TelegramStandIn, 20_000, 10**6))
    with standin("Telegram, limits off", TelegramStandIn, limits=False) as url:
        platform = TelegramPlatform(token, url, paid=True)
        platform.limits = replace(platform.limits, overall=(), paid=None)
        asyncio.run(fan_out(platform, TelegramStandIn, 20_000))
    for in_flight, keep_alive in ((32, 256), (64, 20), (256, 20), (256, 0)):
        title = f"One stock Bot, {in_flight} in flight, {keep_alive} kept alive"
        with standin(title, TelegramStandIn, limits=False) as url:
            asyncio.run(stock(url, in_flight, keep_alive))


if __name__ == "__main__":
    main()
