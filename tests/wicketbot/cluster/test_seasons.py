"""A real crawler and a real node, with Kafka's topics as lists in memory."""

import asyncio
from contextlib import asynccontextmanager, closing
from datetime import UTC
from functools import partial

import pytest
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bots.platforms.telegram import TelegramPlatform
from core.clock import Clock
from core.feeds.espn import EspnFeed
from tests.process import NOWHERE
from tests.standins.espn_series import SeriesStandIn
from tests.standins.telegram import TelegramStandIn
from tests.wicketbot.cluster.memory_bus import MemoryBus
from wicketbot.app.bot import Bot
from wicketbot.app.knowledge import Knowledge
from wicketbot.cluster.crawl import Crawler
from wicketbot.cluster.deliver import StreamedScores
from wicketbot.cluster.offsets import Offsets
from wicketbot.cluster.settings import ClusterSettings
from wicketbot.ops.monitor import Monitor


def settings(home, url):
    return ClusterSettings.model_construct(home=home, espn_url=url, poll_seconds=0.05, takeover_seconds=2)


@asynccontextmanager
async def crawling(home, bus, espn):
    feed = EspnFeed(espn.url)
    with closing(Knowledge(home)) as knowledge:
        task = asyncio.create_task(Crawler(settings(home, espn.url), bus, feed, knowledge, Monitor()).run())
        yield
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
    await feed.close()


@asynccontextmanager
async def delivering(home, bus, chat):
    own, clock, knowledge = settings(home, NOWHERE), Clock(), Knowledge(home)
    with closing(Offsets(home, clock.now())) as offsets:
        source = partial(StreamedScores, own, bus, offsets, knowledge.context, clock)
        platform = TelegramPlatform(chat.token, chat.url)
        bot = Bot(own, source, [platform], knowledge, clock, seasons=lambda scores, _: scores.seasons)
        bot.start(AsyncIOScheduler(timezone=UTC))
        yield bot
        await bot.stop()


@pytest.mark.slow
async def test_a_node_has_tables_and_verdicts_through_the_crawler_and_its_successor(tmp_path):
    bus = MemoryBus()
    async with SeriesStandIn() as espn, TelegramStandIn(limits=False) as chat:
        games, fan = espn.last_week(minutes_ahead=300), chat.private(1)
        async with delivering(tmp_path / "node", bus, chat) as node:
            async with crawling(tmp_path / "first", bus, espn):
                await chat.until(lambda: node.connected and not node.tracker.failing)
                await chat.ask(fan, "/follow KKR")
                await chat.until(lambda: node.tournaments.seasons.kept("8048").verdicts)
                assert "KKR need to win their last match" in (await chat.ask(fan, "/table")).text
            async with crawling(tmp_path / "second", bus, espn):
                games[12].abandon()
                await chat.until(lambda: "Kolkata Knight Riders are through" in "".join(chat.texts(fan)))
        first = f"{games[1].match.fixture.start:%Y%m%d}"
        assert sum(each.query.get("dates") == first for each in espn.asked("scoreboard")) == 1
