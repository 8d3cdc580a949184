import asyncio

import pytest
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from core.news.model import DAY, HOUR, Item
from tests.process import BotProcess
from tests.rig import Rig
from tests.standins.news_sites import Served
from wicketbot.jobs.news_sync import schedule
from wicketbot.jobs.news_sync.newsroom import Newsroom

STORIES = (
    "Opener One retires from Tests after hamstring surgery",
    "Board bans Spinner Two over doping sample",
    "Floodlight collapse halts county derby",
    "Broadcaster pays billions for league rights",
)


def spread(room, sites, headline, hours_ago=0):
    for each in sites:
        each.post(headline, room.clock.now() - hours_ago * HOUR)
    room.crawl()


def announced(room):
    return [story.headline for *_, story in room.news.stories.breaks(0)]


@pytest.fixture
def watched(room, sites):
    """Sites that have had their first crawl."""
    room.crawl()
    return sites


def test_a_story_is_announced_when_it_reaches_enough_sites(room, watched):
    spread(room, watched[:2], STORIES[0])
    assert announced(room) == []
    spread(room, watched[2:3], STORIES[0])
    assert announced(room) == [STORIES[0]]


def test_a_story_is_announced_once_however_it_grows(room, watched):
    spread(room, watched[:3], STORIES[0])
    spread(room, watched[3:], f"Breaking: {STORIES[0]}", hours_ago=2)
    room.crawl()
    assert announced(room) == [STORIES[0]]


def test_a_story_that_is_run_again_days_later_is_not_announced_again(room, watched):
    spread(room, watched, STORIES[0])
    room.clock.skipped += 2.5 * DAY
    spread(room, watched, f"Tributes as {STORIES[0]}")
    assert announced(room) == [STORIES[0]]


def test_a_first_crawl_announces_nothing(room, sites):
    spread(room, sites, STORIES[0])
    room.crawl()
    assert announced(room) == []


def test_an_import_announces_nothing(room, watched):
    now = room.clock.now()
    room.take([Item(STORIES[0], f"https://{each}.example/1", now, each) for each in "abcdef"])
    room.crawl()
    assert announced(room) == []


def test_an_old_story_is_not_announced(room, watched):
    spread(room, watched, STORIES[0], hours_ago=20)
    assert announced(room) == []


def test_there_are_at_most_three_a_day(room, watched):
    for each in STORIES:
        spread(room, watched, each)
    assert announced(room) == list(STORIES[:3])
    room.clock.skipped += DAY
    spread(room, watched, "Umpire Three wins lifetime award")
    assert len(announced(room)) == 4


def run_in_the_background(room):
    reports, alerts = {}, {}

    async def run():
        await schedule(
            AsyncIOScheduler(),
            room.settings,
            lambda *told, essential: reports.update([told]),
            alerts.__setitem__,
        ).run()

    asyncio.run(run())
    return reports, list(alerts.values())


def test_the_scheduled_crawl_hands_the_bot_its_alert(room, sites):
    room.clock.skipped = -HOUR
    room.crawl()
    for minutes, each in enumerate(sites):
        each.post(STORIES[0], room.clock.now() + minutes * 60)
    reports, (lines,) = run_in_the_background(room)
    assert reports == {"news crawl": None}
    assert lines[:2] == (f"📰 {STORIES[0]}", "4 outlets · first: Outlet 1, 1 h ago")
    assert lines[2].startswith("http://127.0.0.1:")


def test_the_operator_hears_when_no_source_can_be_read(room, site):
    site.pages["/robots.txt"] = Served(status=500)
    reports, _ = run_in_the_background(room)
    assert reports["news crawl"] == f"no source could be read; {site.feed} answered HTTP 500 for robots.txt"


@pytest.mark.parametrize("wanted", [True, False])
def test_the_setting_decides_whether_crawls_are_scheduled(room, wanted):
    scheduler = AsyncIOScheduler()
    schedule(scheduler, room.settings.model_copy(update={"news_sync": wanted}), print, print)
    assert len(scheduler.get_jobs()) == wanted


async def test_the_running_bot_crawls_and_alerts_the_chats_that_follow_the_news(room, sites, home):
    async with Rig(home) as rig:
        await rig.ask("1", "/follow news")
        await rig.stop()
        room.clock.skipped = -HOUR
        await asyncio.to_thread(first_crawl, room)
        for each in sites:
            each.post(STORIES[0], room.clock.now())
        async with BotProcess(home, rig.espn, rig.chat, news_sync="true", news_defaults="false"):
            await rig.chat.until(lambda: rig.heard("1", f"📰 {STORIES[0]}"), 120)
            assert STORIES[0] in (await rig.chat.ask("2", "/trending")).text
        assert len(rig.chat.texts("2")) == 1


def first_crawl(room):
    with Newsroom.open(room.settings) as own:  # a connection serves only the thread that opened it
        own.clock, own.limits = room.clock, room.limits
        own.crawl()
