import asyncio

import pytest
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from core.news.model import DAY, HOUR, Item
from tests.process import BotProcess
from tests.rig import Rig
from tests.standins.news_sites import Served
from wicketbot.jobs.news_sync import schedule
from wicketbot.jobs.news_sync.pipeline import NewsPipeline

STORIES = (
    "Opener One retires from Tests after hamstring surgery",
    "Board bans Spinner Two over doping sample",
    "Floodlight collapse halts county derby",
    "Broadcaster pays billions for league rights",
)


def spread(pipeline, sites, headline, hours_ago=0):
    for each in sites:
        each.post(headline, pipeline.clock.now() - hours_ago * HOUR)
    pipeline.crawl()


def announced(pipeline):
    return [story.headline for *_, story in pipeline.news.stories.announced(0)]


@pytest.fixture
def watched(pipeline, sites):
    """Sites that have had their first crawl."""
    pipeline.crawl()
    return sites


def test_a_story_is_announced_when_it_reaches_enough_sites(pipeline, watched):
    spread(pipeline, watched[:2], STORIES[0])
    assert announced(pipeline) == []
    spread(pipeline, watched[2:3], STORIES[0])
    assert announced(pipeline) == [STORIES[0]]


def test_a_story_is_announced_once_however_it_grows(pipeline, watched):
    spread(pipeline, watched[:3], STORIES[0])
    spread(pipeline, watched[3:], f"Breaking: {STORIES[0]}", hours_ago=2)
    pipeline.crawl()
    assert announced(pipeline) == [STORIES[0]]


def test_a_story_that_is_run_again_days_later_is_not_announced_again(pipeline, watched):
    spread(pipeline, watched, STORIES[0])
    pipeline.clock.skipped += 2.5 * DAY
    spread(pipeline, watched, f"Tributes as {STORIES[0]}")
    assert announced(pipeline) == [STORIES[0]]


def test_a_first_crawl_announces_nothing(pipeline, sites):
    spread(pipeline, sites, STORIES[0])
    pipeline.crawl()
    assert announced(pipeline) == []


def test_an_import_announces_nothing(pipeline, watched):
    now = pipeline.clock.now()
    pipeline.import_items([Item(STORIES[0], f"https://{each}.example/1", now, each) for each in "abcdef"])
    pipeline.crawl()
    assert announced(pipeline) == []


def test_an_old_story_is_not_announced(pipeline, watched):
    spread(pipeline, watched, STORIES[0], hours_ago=20)
    assert announced(pipeline) == []


def test_there_are_at_most_three_a_day(pipeline, watched):
    for each in STORIES:
        spread(pipeline, watched, each)
    assert announced(pipeline) == list(STORIES[:3])
    pipeline.clock.skipped += DAY
    spread(pipeline, watched, "Umpire Three wins lifetime award")
    assert len(announced(pipeline)) == 4


def run_in_the_background(pipeline):
    reports, alerts = {}, {}

    async def run():
        await schedule(
            AsyncIOScheduler(),
            pipeline.settings,
            lambda *told, essential: reports.update([told]),
            alerts.__setitem__,
        ).run()

    asyncio.run(run())
    return reports, [word() for word in alerts.values()]


def test_the_scheduled_crawl_hands_the_bot_its_alert(pipeline, sites):
    pipeline.clock.set_back = HOUR
    pipeline.crawl()
    for minutes, each in enumerate(sites):
        each.post(STORIES[0], pipeline.clock.now() + minutes * 60)
    reports, (lines,) = run_in_the_background(pipeline)
    assert reports == {"news crawl": None}
    assert lines[:2] == (f"📰 {STORIES[0]}", "seen at Outlet 1, 1 h ago")
    assert lines[2].startswith("http://127.0.0.1:")


def test_the_operator_hears_when_no_source_can_be_read(pipeline, site):
    site.pages["/robots.txt"] = Served(status=500)
    reports, _ = run_in_the_background(pipeline)
    assert reports["news crawl"] == f"no source could be read; {site.feed} answered HTTP 500 for robots.txt"


@pytest.mark.parametrize("wanted", [True, False])
def test_the_setting_decides_whether_crawls_are_scheduled(pipeline, wanted):
    scheduler = AsyncIOScheduler()
    schedule(scheduler, pipeline.settings.model_copy(update={"news_sync": wanted}), print, print)
    assert len(scheduler.get_jobs()) == wanted


async def test_the_running_bot_crawls_and_alerts_the_chats_that_follow_the_news(pipeline, sites, home):
    async with Rig(home) as rig:
        await rig.ask("1", "/follow news")
        await rig.stop()
        pipeline.clock.set_back = HOUR
        await asyncio.to_thread(first_crawl, pipeline)
        for each in sites:
            each.post(STORIES[0], pipeline.clock.now())
        async with BotProcess(home, rig.espn, rig.chat, news_sync="true", news_defaults="false"):
            await rig.chat.until(lambda: rig.heard("1", f"📰 {STORIES[0]}"), 120)
            assert STORIES[0] in (await rig.chat.ask("2", "/trending")).text
        assert len(rig.chat.texts("2")) == 1


def first_crawl(pipeline):
    with NewsPipeline.open(pipeline.settings) as own:  # a connection serves only the thread that opened it
        own.clock, own.limits = pipeline.clock, pipeline.limits
        own.crawl()
