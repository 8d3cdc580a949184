"""The scheduled crawl, as the bot sees it."""

import asyncio
import time
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING

from bots.wording.news import breaking_lines
from core.news.model import HOUR, Story
from core.reporting import Report
from storage.news import News
from wicketbot.jobs.background import BackgroundJob

if TYPE_CHECKING:
    from apscheduler.schedulers.asyncio import AsyncIOScheduler

    from wicketbot.app.settings import Settings

INTERVAL = timedelta(minutes=20)
_WORTH_TELLING = HOUR  # after the crawl that found it, in case the bot was stopped in between

Announce = Callable[[str, Callable[[], tuple[str, ...]]], object]  # a key, and what words the alert


class BackgroundCrawl(BackgroundJob):
    """Runs a crawl in a child process, then announces any story that it found to be breaking."""

    def __init__(self, settings: "Settings", report: Report, announce: Announce) -> None:
        super().__init__("wicketbot.jobs.news_sync", "news crawl", settings, report)
        self._announce = announce

    async def run(self) -> None:
        await super().run()
        if not self._stopped:
            for key, at, story in await asyncio.to_thread(self._announced):
                self._announce(key, partial(breaking_lines, story, at))

    def _announced(self) -> list[tuple[str, float, Story]]:
        with closing(News(self._settings.home)) as news:
            return news.stories.announced(time.time() - _WORTH_TELLING)


def schedule(
    scheduler: "AsyncIOScheduler", settings: "Settings", report: Report, announce: Announce
) -> BackgroundJob:
    """Await the result's `stop` when the bot stops. `announce` must ignore a key that it has had before."""
    crawl = BackgroundCrawl(settings, report, announce)
    if settings.news_sync:
        crawl.repeat(scheduler, INTERVAL)
    return crawl
