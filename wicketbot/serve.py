"""`wicketbot run`: one bot, until it is told to stop."""

import asyncio
import logging
import signal
from contextlib import suppress
from datetime import UTC

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bots.platforms.terminal import TerminalPlatform
from core.clock import Clock
from core.feeds.espn import EspnFeed
from wicketbot.bot import Bot, polling
from wicketbot.health import serve_health
from wicketbot.knowledge import Knowledge
from wicketbot.platforms import configured_platforms, follow_on_pages
from wicketbot.settings import Settings

log = logging.getLogger(__name__)


def stop_signal() -> asyncio.Future[None]:
    """Done on SIGTERM or Ctrl-C."""
    loop = asyncio.get_running_loop()
    stopped: asyncio.Future[None] = loop.create_future()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # on Windows, Ctrl-C cancels the main task instead
            loop.add_signal_handler(number, lambda: None if stopped.done() else stopped.set_result(None))
    return stopped


async def serve(settings: Settings) -> None:
    stopped = stop_signal()
    platforms = configured_platforms(settings)
    if not platforms:
        print("No token is set, so the chat is this terminal. docs/setup.md shows how to get one.")
        logging.getLogger().setLevel(logging.WARNING)
        terminal = TerminalPlatform()
        terminal.read_keyboard()
        platforms = [terminal]
    feed = EspnFeed(settings.espn_url, settings.contact_url)
    knowledge, clock = Knowledge(settings.home), Clock()
    bot = Bot(settings, polling(feed, knowledge, clock, settings.poll_seconds), platforms, knowledge, clock)
    scheduler = AsyncIOScheduler(timezone=UTC)
    try:
        follow_on_pages(settings, bot.store)
        async with serve_health(bot.monitor, settings.health_port, settings.home):
            bot.start(scheduler)
            scheduler.start()
            log.info("Running on %s", settings.home)
            await asyncio.wait([stopped, bot.failure], return_when=asyncio.FIRST_COMPLETED)
            scheduler.shutdown(wait=False)
    finally:
        await bot.stop()
        await feed.close()
    if bot.failure.done():
        bot.failure.result()
    log.info("Stopped")
