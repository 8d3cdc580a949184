import asyncio
import time
from contextlib import closing
from datetime import UTC, datetime

from core.cricket.match import Format, Phase
from core.simulation.match import simulate
from tests.process import NOWHERE
from tests.standins.espn import EspnStandIn
from tests.wicketbot.cluster.memory_bus import MemoryBus
from tests.wicketbot.cluster.test_seasons import crawling
from wicketbot.app.knowledge import Knowledge
from wicketbot.cluster.crawl import Crawler
from wicketbot.cluster.messages import (
    HEARTBEAT_KEY,
    Heartbeat,
    MatchListSnapshot,
    NodeFollows,
    Reading,
    Topic,
)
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


class OrderedBus(MemoryBus):
    def __init__(self):
        super().__init__()
        self.sent = []

    def send(self, topic, key, message):
        self.sent.append(message)
        super().send(topic, key, message)


async def test_a_result_goes_out_only_after_the_list_that_has_the_other_results(tmp_path):
    bus = OrderedBus()

    def readings(phase):
        updates = ((at, each.update) for at, each in enumerate(bus.sent) if isinstance(each, Reading))
        return [at for at, each in updates if each and each.status.phase is phase]

    async with EspnStandIn() as espn:
        games = [espn.add(simulate(n, Format.T20), id=str(n), start=datetime.now(UTC)) for n in (1, 2)]
        games[0].bowl(1)
        bus.send(Topic.REQUESTS, "node", NodeFollows("node", time.time(), anything=True, matches=("1",)))
        async with crawling(tmp_path, bus, espn):
            await until(lambda: readings(Phase.LIVE))
            for each in games:
                each.finish()
            await until(lambda: readings(Phase.OVER))
    *_, latest = (each for each in bus.sent[: readings(Phase.OVER)[0]] if isinstance(each, MatchListSnapshot))
    assert [each.status.phase for each in latest.listed] == [Phase.OVER] * 2
