from types import SimpleNamespace

import pytest

from core.feeds.cricbuzz import CricbuzzFeed, Quota
from storage.bot.feeds import FeedStore
from tests.core.rig import POLL, SetClock
from tests.standins.cricbuzz import KEY, CricbuzzStandIn


@pytest.fixture
async def api(tmp_path):
    """The real client against the stand-in."""
    clock, store, notices = SetClock(), FeedStore(tmp_path), []
    async with CricbuzzStandIn() as server:
        quota = Quota(20_000, store, clock)
        feed = CricbuzzFeed(
            server.url, KEY, quota, clock, POLL, lambda _, text, essential=True: notices.append(text)
        )
        yield SimpleNamespace(server=server, feed=feed, clock=clock, notices=notices)
        await feed.close()
    store.close()
