"""`wicketbot run`: one bot, until it is told to stop."""

import asyncio
import gc
import logging
import os
import signal
import sqlite3
import threading
import time
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack, suppress
from datetime import UTC
from typing import Any

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bots.chat import Platform
from bots.platforms.terminal import TerminalPlatform
from core.clock import Clock
from core.errors import WicketbotError
from core.memory import give_back_memory, keep_heap_small
from wicketbot.app.bot import Bot, ScoreSource, SeasonsFactory, polling, reading_seasons
from wicketbot.app.feeds import open_feed
from wicketbot.app.knowledge import Knowledge
from wicketbot.app.platforms import configured_platforms, follow_on_pages
from wicketbot.app.settings import Settings
from wicketbot.jobs import history_sync, news_sync
from wicketbot.jobs.history_upgrade import upgrading
from wicketbot.ops.health import serve_health
from wicketbot.ops.home import exclusive
from wicketbot.ops.logs import redacted, start_logging
from wicketbot.ops.monitor import Monitor

log = logging.getLogger(__name__)

TRIM_SECONDS = 10
STOP_SECONDS = 9.5  # Docker allows ten

_stop_asked = threading.Event()


def stop_signal() -> asyncio.Future[None]:
    """Done on SIGTERM or Ctrl-C."""
    loop = asyncio.get_running_loop()
    stopped: asyncio.Future[None] = loop.create_future()

    def stop() -> None:
        _stop_asked.set()
        if not stopped.done():
            stopped.set_result(None)

    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # on Windows, Ctrl-C cancels the main task instead
            loop.add_signal_handler(number, stop)
    return stopped


def _exit_if_stopping_hangs() -> None:
    """An abrupt exit loses nothing, since all that is owed is stored."""
    _stop_asked.wait()
    time.sleep(STOP_SECONDS)
    log.warning("Not all had stopped after %g s, so the bot exits without waiting", STOP_SECONDS)
    os._exit(0)


def run_until_stopped(settings: Settings, main: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """Run a long-lived process: alone on its data folder, and with no token in anything that it prints."""
    keep_heap_small()
    start_logging(settings.secrets)
    logging.getLogger("apscheduler.executors.default").addFilter(_is_a_fault)
    threading.Thread(target=_exit_if_stopping_hangs, daemon=True).start()
    with exclusive(settings.home):
        try:
            asyncio.run(main())
        except WicketbotError as error:
            raise WicketbotError(redacted(str(error), settings.secrets)) from None
        except (sqlite3.DatabaseError, BrokenPipeError):
            raise  # the command line says these in one line
        except Exception:
            log.exception("The bot has crashed")
            raise SystemExit(1) from None


async def serve(
    settings: Settings,
    source: Callable[[Knowledge, Clock], ScoreSource] | None = None,
    seasons: SeasonsFactory | None = None,
) -> None:
    """With no `source` of scores or of `seasons`, the bot polls the feed itself."""
    stopped = stop_signal()
    platforms = configured_platforms(settings) or [_terminal(settings)]
    knowledge = Knowledge(settings.home, expects_sync=settings.history_sync)
    clock, monitor = Clock(), Monitor(settings.secrets)
    async with AsyncExitStack() as stack:
        if source:
            scores = source(knowledge, clock)
        else:
            feed = open_feed(settings, monitor.report, clock)
            stack.push_async_callback(feed.close)
            scores = polling(feed, knowledge, clock, settings.poll_seconds)
        bot = Bot(
            settings,
            scores,
            platforms,
            knowledge,
            clock,
            monitor,
            seasons or reading_seasons(settings, clock),
        )
        await stack.enter_async_context(serve_health(monitor, settings.health_port, settings.home))
        stack.push_async_callback(bot.stop)
        follow_on_pages(settings, bot.store)
        scheduler = AsyncIOScheduler(timezone=UTC)
        bot.start(scheduler)
        await stack.enter_async_context(upgrading(knowledge.history, settings, monitor.report))
        crawl = news_sync.schedule(scheduler, settings, monitor.report, bot.outbox.announce_news)
        stack.push_async_callback(crawl.stop)
        # Second, since the jobs take turns and a first sync is long.
        sync = history_sync.schedule(scheduler, settings, monitor.report, knowledge.history.loading)
        stack.push_async_callback(sync.stop)
        scheduler.add_job(_give_back_memory, "interval", seconds=TRIM_SECONDS, misfire_grace_time=None)
        scheduler.start()
        stack.callback(scheduler.shutdown, wait=False)
        gc.freeze()  # or each full collection walks all the libraries, and stalls replies
        gc.enable()
        log.info("Running on %s", settings.home)
        await asyncio.wait([stopped, bot.failure], return_when=asyncio.FIRST_COMPLETED)
    if bot.failure.done():
        bot.failure.result()
    log.info("Stopped")


def _is_a_fault(record: logging.LogRecord) -> bool:
    """The scheduler logs a traceback for a job that its own shutdown has cancelled."""
    return not (record.exc_info and record.exc_info[0] is asyncio.CancelledError)


async def _give_back_memory() -> None:
    """Or each fan-out would leave the bot larger. As a coroutine, it needs no thread of the scheduler's."""
    give_back_memory()


def _terminal(settings: Settings) -> Platform:
    print("No token is set, so the chat is this terminal. docs/setup.md shows how to get one.")
    logging.getLogger().setLevel(logging.WARNING)
    terminal = TerminalPlatform(settings.home)
    terminal.read_keyboard()
    return terminal
