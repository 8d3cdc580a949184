import asyncio
import time
from contextlib import closing

from tests.process import NOWHERE
from tests.wicketbot.cluster.memory_bus import MemoryBus
from wicketbot.app.knowledge import Knowledge
from wicketbot.cluster.crawl import Crawler
from wicketbot.cluster.messages import HEARTBEAT_KEY, Heartbeat, NodeFollows, Topic
from wicketbot.cluster.settings import ClusterSettings
from wicketbot.ops.monitor import Monitor


class BrokenFeed:
    async def matches(self, day=None, notes=None):
        raise KeyError("events")


async def until(is_true):
    async with asyncio.timeout(20):
        while not is_true():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def test_a_crawler_that_stops_leading_drops_the_problems_that_it_had_as_leader(tmp_path):
    bus, monitor = MemoryBus(), Monitor()
    settings = ClusterSettings.model_construct(
        home=tmp_path, espn_url=NOWHERE, poll_seconds=0.05, takeover_seconds=60
    )
    bus.send(Topic.REQUESTS, "node", NodeFollows("node", time.time(), anything=True))
    with closing(Knowledge(tmp_path)) as knowledge:
        task = asyncio.create_task(Crawler(settings, bus, BrokenFeed(), knowledge, monitor).run())
        try:
            await until(lambda: "the match list" in monitor.problems)
            bus.send(Topic.BOARD, HEARTBEAT_KEY, Heartbeat(2**62))
            await until(lambda: not monitor.problems)
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
