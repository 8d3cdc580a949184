import asyncio
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from filelock import FileLock

from core.errors import WicketbotError
from core.importers.cricsheet.files import MatchFile
from storage.history import History, coverage
from storage.history.coverage import ARCHIVE_THROUGH, MAX_TRIES
from tests.past import OTHERS, follow, past
from tests.standins.cricsheet import EVERYTHING, NAMES, RECENT, REGISTER, CricsheetStandIn, archive
from tests.standins.espn import EspnStandIn
from wicketbot.app.settings import Settings
from wicketbot.jobs import history_sync
from wicketbot.jobs.history_sync import gap
from wicketbot.jobs.history_sync.display import Display
from wicketbot.jobs.history_sync.run import Sync

pytestmark = pytest.mark.slow

TODAY = datetime.now(UTC).date()


def ago(days):
    return TODAY - timedelta(days=days)


class World:
    def __init__(self, home, site, espn):
        self.home, self.site, self.espn = home, site, espn
        urls = {"cricsheet_url": site.url, "espn_url": espn.url}
        self.settings = Settings.model_construct(home=home, poll_seconds=0.001, **urls)
        site.publish(past(1, ago(6)))

    async def sync(self, today=TODAY, **how):
        job = Sync(self.settings, Display())
        await asyncio.to_thread(job.run, today, **how)
        return job

    def played(self, seed, days_ago, **fixture):
        game = self.espn.add(past(seed, ago(days_ago), **fixture))
        game.finish()
        return game

    def ask(self, question):
        with closing(History(self.home)) as history:
            return question(history)

    def holds(self, game):
        return self.ask(lambda history: history.coverage.holds(game.id))


@pytest.fixture
async def world(home):
    with CricsheetStandIn() as site:
        async with EspnStandIn() as espn:
            yield World(home, site, espn)


async def test_a_name_that_the_register_gains_finds_its_player(world):
    world.site.names += "\nba607b88,Virat Prem Quohlee"
    await world.sync()
    assert world.ask(lambda history: history.players.find("Quohlee").people[0].name) == "Virat Kohli"


async def test_a_site_without_the_registers_names_does_not_fail_the_sync(world, capsys):
    world.site.names = "<html>Not here</html>"
    assert not (await world.sync()).failed
    assert "other names were not updated" in capsys.readouterr().err


async def test_the_first_sync_takes_everything_and_the_next_only_what_is_recent(world):
    world.site.publish(past(2, ago(400)), recent=False)
    world.site.register["7"] = "ba607b88"
    assert (await world.sync()).imported.added == 2
    world.site.publish(past(3, ago(5)))
    assert (await world.sync()).imported.added == 1
    assert world.site.requests == [EVERYTHING, REGISTER, NAMES, RECENT, REGISTER, NAMES]
    assert world.ask(lambda history: history.players.person("cricinfo:7")) == "ba607b88"
    assert not list(world.home.glob("*.zip"))


async def test_after_a_long_gap_it_takes_everything_again(world):
    await world.sync(ago(45))
    world.site.publish(past(2, ago(40)), recent=False)
    assert (await world.sync()).imported.added == 1


async def test_in_the_background_cricsheet_is_asked_once_a_day(world):
    for _ in range(2):
        await world.sync(when_due=True)
    assert world.site.requests == [EVERYTHING, REGISTER, NAMES]


async def test_a_register_that_failed_is_asked_for_again_and_is_a_failure_until_it_comes(world):
    whole, world.site.register = world.site.register, {}
    assert [(await world.sync(when_due=True)).failed for _ in range(2)] == [True, True]
    world.site.register = whole
    assert not (await world.sync(when_due=True)).failed
    assert world.site.requests == [EVERYTHING, REGISTER, REGISTER, REGISTER, NAMES]


@pytest.mark.parametrize(
    ("fault", "value", "cause"),
    [
        ("cut_short", True, "cannot download"),
        ("status", 503, "HTTP 503"),
        ("spoil", lambda body: b"<html>Moved</html>", "came damaged"),
        ("spoil", lambda body: body[:-900] + bytes(99) + body[-801:], "came damaged"),
    ],
)
async def test_a_bad_download_leaves_the_old_history_whole(world, capsys, fault, value, cause):
    await world.sync()
    world.site.publish(past(2, ago(4)))
    world.site.publish(past(3, ago(2)))
    setattr(world.site, fault, value)
    assert (await world.sync()).failed
    assert cause in capsys.readouterr().err
    assert world.ask(History.count) == 1
    assert not list(world.home.glob("*.zip"))


async def test_an_archive_with_an_unreadable_match_vouches_for_nothing(world):
    world.site.publish(MatchFile("9", "9.json", b"{}"), recent=False)
    assert (await world.sync()).imported.broken == 1
    await world.sync()
    assert world.ask(lambda history: history.coverage.noted(ARCHIVE_THROUGH)) is None


async def test_the_lists_make_up_for_an_archive_that_vouches_for_nothing(world, monkeypatch):
    monkeypatch.setattr(coverage, "SEASONS_THROUGH", ago(40))
    world.site.publish(MatchFile("9", "9.json", b"{}"))
    game = world.played(2, 35)
    await world.sync()
    assert world.holds(game)


async def test_a_match_that_cricsheet_lacks_is_fetched_once_and_no_other(world):
    game = world.played(2, 3)
    world.played(1, 6)
    world.played(3, 3, teams=OTHERS, international=False)
    assert (await world.sync()).filled.fetched == 1
    assert world.holds(game)
    assert {each.match for each in world.espn.asked("playbyplay")} == {game.id}
    world.espn.requests.clear()
    await world.sync()
    assert [each.what for each in world.espn.requests] == ["scorepanel"] * 3  # yesterday to tomorrow


async def test_a_match_that_was_followed_in_part_is_made_whole(world):
    game = world.played(2, 3)
    world.ask(lambda history: follow(history, game.match, until=3))
    await world.sync()
    assert world.holds(game)


async def test_the_gap_is_filled_even_while_cricsheet_is_down(world):
    game, world.site.status = world.played(2, 3), 502
    assert (await world.sync()).failed
    assert world.holds(game)


async def test_a_first_download_that_fails_asks_nothing_more_since_it_is_soon_repeated(world):
    world.site.status = 502
    assert (await world.sync(when_due=True)).failed
    assert (world.site.requests, world.espn.requests) == ([EVERYTHING], [])


async def test_a_first_archive_with_no_readable_match_is_a_failure_and_is_fetched_again(world):
    world.site.spoil = lambda body: archive([MatchFile("9", "9.json", b"{}")])
    assert (await world.sync(when_due=True)).failed
    world.site.spoil = None
    world.site.publish(past(2, ago(400)), recent=False)
    assert (await world.sync(when_due=True)).imported.added == 2


async def test_a_match_with_no_balls_is_missing_and_in_the_end_left_alone(world):
    world.played(2, 3).score_only = True
    assert (await world.sync()).filled.missing == 1
    for _ in range(MAX_TRIES + 1):
        await world.sync(when_due=True)
    assert len(world.espn.asked("playbyplay")) == MAX_TRIES


async def test_a_refusal_ends_the_asking_at_once(world, capsys):
    world.espn.fail(403)
    assert (await world.sync()).failed
    assert len(world.espn.requests) == 1
    assert "refused" in capsys.readouterr().err


async def test_a_long_gap_is_read_a_part_at_a_time(world, monkeypatch):
    monkeypatch.setattr(gap, "MAX_DAYS", 15)
    game = world.played(2, 18)
    assert (await world.sync()).filled.days_left == 7
    assert not world.holds(game)
    await world.sync()
    assert world.holds(game)


async def test_two_syncs_do_not_run_at_once(world):
    world.home.mkdir()
    with FileLock(world.home / "history.lock"), pytest.raises(WicketbotError, match="under way"):
        await world.sync()


async def test_the_background_sync_reports_a_failure_and_the_recovery(world):
    reports, world.site.status = [], 500
    sync = history_sync.schedule(
        AsyncIOScheduler(), world.settings, lambda *told, essential: reports.append(told), bool
    )
    await sync.run()
    world.site.status = 200
    await sync.run()
    assert "HTTP 500" in reports[0][1] and reports[1] == ("history sync", None)


async def test_the_background_sync_reports_its_failure_and_not_a_later_warning(world):
    await world.sync(ago(1))
    reports, world.site.spoil, world.site.names = [], lambda body: b"", "<html>Not here</html>"
    sync = history_sync.schedule(
        AsyncIOScheduler(), world.settings, lambda *told, essential: reports.append(told), bool
    )
    await sync.run()
    assert "came damaged" in reports[0][1]


async def test_the_background_sync_reports_a_match_that_it_cannot_read_and_keeps_the_rest(world):
    reports = []
    world.site.publish(MatchFile("9", "9.json", b"{}"))
    sync = history_sync.schedule(
        AsyncIOScheduler(), world.settings, lambda *told, essential: reports.append((*told, essential)), bool
    )
    await sync.run()
    ((_, problem, essential),) = reports
    assert "skipped 1 of Cricsheet's matches" in problem and "9.json" in problem
    assert (essential, world.ask(History.count)) == (False, 1)


async def test_the_background_sync_moves_the_ratings_on_once_for_each_download(world):
    sync = history_sync.schedule(AsyncIOScheduler(), world.settings, lambda *_, essential: None, bool)
    await sync.run()
    (ratings,) = (world.home / "models").iterdir()
    written = ratings.stat().st_mtime_ns
    await sync.run()
    assert ratings.stat().st_mtime_ns == written


async def test_the_background_sync_starts_by_itself_and_stops_with_the_bot(world):
    world.site.answering.clear()
    scheduler, reports = AsyncIOScheduler(timezone=UTC), []
    sync = history_sync.schedule(
        scheduler, world.settings, lambda *told, essential: reports.append(told), bool
    )
    scheduler.start()
    async with asyncio.timeout(120):
        while not world.site.requests:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    await sync.stop()
    scheduler.shutdown(wait=False)
    world.site.answering.set()
    assert not reports
    assert (await world.sync()).imported.added == 1


async def test_the_background_sync_can_be_turned_off(world):
    scheduler = AsyncIOScheduler()
    history_sync.schedule(scheduler, world.settings.model_copy(update={"history_sync": False}), print, bool)
    assert not scheduler.get_jobs()


async def test_matches_that_answer_code_2404_do_not_stall_the_sync(world):
    for seed in (2, 3, 4, 5):
        world.espn.fail(500, match=world.played(seed, 2).id, body=b'{"code":2404}')
    game = world.played(6, 3)
    job = await world.sync()
    assert (job.failed, job.filled.missing, world.holds(game)) == (False, 4, True)


@pytest.mark.parametrize("blanks", [1, 2])
async def test_a_day_with_a_blank_entry_is_asked_for_again_and_is_not_complete_until_then(world, blanks):
    game, left = world.played(2, 3), [{}] * blanks

    def blank(what, body):
        if what == "scorepanel" and body["scores"] and left:
            body["scores"][0]["events"] = [left.pop()]

    world.espn.rewrite = blank
    await world.sync()
    assert world.holds(game) == (blanks == 1)
    await world.sync()
    assert world.holds(game)
