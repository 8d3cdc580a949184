"""The real command line, and the real bot with its history."""

import asyncio
import json
import signal
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from itertools import chain

import pytest

from core.cricket.match import Format
from core.identity.scopes import scope_with_id
from core.importers.cricsheet.files import find_matches
from storage.history import History
from tests.past import INDIA, balls_of, careers, past, runs_of
from tests.process import BotProcess, wicketbot
from tests.shared_data import SHARED, match_file, needs_shared
from tests.standins.cricsheet import CricsheetStandIn, archive, cricsheet_file
from tests.standins.espn import EspnStandIn
from tests.standins.espn_shapes import espn_id
from tests.standins.telegram import TelegramStandIn

pytestmark = pytest.mark.slow


def test_import_names_a_broken_file_keeps_the_rest_and_fails(home, tmp_path):
    (tmp_path / "good.zip").write_bytes(archive([cricsheet_file(past(1))]))
    (tmp_path / "bad.json").write_text("{")
    done = wicketbot(home, "history", "import", "good.zip", "bad.json")
    assert (done.returncode, done.stdout) == (1, "Matches: 1 added, 1 skipped. The history holds 1.\n")
    assert "bad.json: not a Cricsheet match" in done.stderr
    assert wicketbot(home, "history", "import", "good.zip").returncode == 0
    assert wicketbot(home, "history", "rebuild").stdout == "Matches rebuilt: 1.\n"


@pytest.mark.parametrize("can_be_had", [True, False])
async def test_a_career_mark_after_a_match_that_only_espn_has(home, tmp_path, can_be_had):
    now = datetime.now(UTC)
    filed, unfollowed, tonight = (
        past(seed, (now - timedelta(days=days)).date(), Format.T20) for seed, days in ((1, 9), (2, 3), (4, 0))
    )
    batter = max(tonight.lineups[INDIA.id], key=lambda each: runs_of(each, tonight))
    scoring = [ball for ball in balls_of(tonight) if ball.batter == batter and ball.bat_runs]
    total = 4000 - runs_of(batter, unfollowed) - sum(ball.bat_runs for ball in scoring[:3])
    as_of = (now - timedelta(days=6)).date()
    with CricsheetStandIn() as site:
        async with EspnStandIn() as espn, TelegramStandIn(limits=False) as telegram:
            site.publish(filed)
            previous, game = espn.add(unfollowed), espn.add(tonight, start=now)
            previous.finish()
            previous.listed, previous.score_only = False, not can_be_had
            site.register = {espn_id(each.id): each.id for side in tonight.lineups.values() for each in side}
            urls = {"cricsheet_url": site.url, "espn_url": espn.url, "poll_seconds": 0.01}
            assert (await asyncio.to_thread(wicketbot, home, "history", "sync", **urls)).returncode == 0
            (tmp_path / "totals.csv").write_text(
                f"id,format,as of,runs\n{espn_id(batter.id)},T20I,{as_of},{total}"
            )
            assert wicketbot(home, "history", "totals", "totals.csv").returncode == 0

            async with BotProcess(home, espn, telegram):
                chat = telegram.private(1)
                await telegram.ask(chat, "/follow IND-AUS")
                game.toss()
                await telegram.until(lambda: any("toss" in text for text in telegram.texts(chat)))
                game.bowl()
                await telegram.until(lambda: any("under way" in text for text in telegram.texts(chat)))
                game.finish()
                await telegram.until(lambda: any("🏆" in text for text in telegram.texts(chat)))
                marks = [text for text in telegram.texts(chat) if "T20I runs" in text]
    if can_be_had:
        over = "{}.{}".format(*divmod(scoring[2].balls, 6)).removesuffix(".0")
        assert len(marks) == 1
        after = marks[0].partition(f"4,000 T20I runs for {batter.name}")[2]
        assert f"({over})" in after.split("\n")[1]
    else:
        assert marks == []


async def test_a_first_sync_that_is_killed_half_way_is_still_loading_until_the_next_one_ends(home):
    with CricsheetStandIn() as site, closing(History(home)) as history:
        for seed in range(900):
            site.publish(past(seed % 4, date(2015, 1, 1) + timedelta(days=3 * seed), id=str(5000 + seed)))
        async with EspnStandIn() as espn, TelegramStandIn(limits=False) as telegram:
            chat = telegram.private(1)
            async with BotProcess(home, espn, telegram, cricsheet_url=site.url, history_sync="true") as bot:
                await telegram.until(history.loading, 120)
                await bot.kill(signal.SIGTERM)
                done, total = history.loading()
                assert 0 < done == history.count() < total == 900
                site.answering.clear()
                await bot.start()
                assert f"{done} of 900 matches are in" in (await telegram.ask(chat, "/h2h IND-AUS")).text
                site.answering.set()
                await telegram.until(history.is_whole, 120)
                assert "900 T20Is" in (await telegram.ask(chat, "/h2h IND-AUS")).text
                await bot.kill(signal.SIGTERM)


async def test_a_first_download_that_fails_is_tried_again_soon(home):
    with CricsheetStandIn() as site, closing(History(home)) as history:
        site.publish(past(1))
        site.status = 503
        async with (
            EspnStandIn() as espn,
            TelegramStandIn(limits=False) as telegram,
            BotProcess(home, espn, telegram, cricsheet_url=site.url, history_sync="true") as bot,
        ):
            chat = telegram.private(1)
            await telegram.until(lambda: "HTTP 503" in bot.output, 60)
            assert "download has yet to finish" in (await telegram.ask(chat, "/h2h IND-AUS")).text
            site.status = 200
            await telegram.until(lambda: history.count() and history.is_whole(), 40)
            assert "1 T20I" in (await telegram.ask(chat, "/h2h IND-AUS")).text
            await bot.kill(signal.SIGTERM)


@pytest.fixture(scope="module")
def real_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("real") / "home"
    odis, clubs = (
        find_matches([SHARED / "history" / name]) for name in ("odis_json.zip", "club_t20s_json.zip")
    )
    with closing(History(home)) as history:
        history.import_files(
            chain(odis, (each for each in clubs if b"Indian Premier League" in each.content)), print
        )
    return home


def replay(home, match, kind):
    (home.parent / f"{match}.json").write_bytes(match_file(match).content)
    events = map(json.loads, wicketbot(home, "replay", f"{match}.json", "--json").stdout.splitlines())
    return [each for each in events if each["kind"] == kind]


@needs_shared
def test_raina_reaches_5000_ipl_runs_on_the_right_ball(real_home):
    (mark,) = replay(real_home, 1175356, "career_milestone")
    assert (mark["player"], mark["value"]) == ("SK Raina", 5000)
    assert "5,000 IPL runs" in mark["text"] and "(8.5)" in mark["text"]


@needs_shared
def test_gayle_and_samuels_put_on_372(real_home):
    texts = [each["text"] for each in replay(real_home, 656427, "record") if each["value"] == 372]
    assert any("highest 2nd-wicket stand in the 159 World Cup matches on record" in each for each in texts)


@needs_shared
def test_kohlis_14000th_run_needs_his_official_total(real_home):
    assert replay(real_home, 1466426, "career_milestone") == []
    assert replay(real_home, 1466418, "career_milestone") == []
    (real_home.parent / "totals.csv").write_text(
        'Player;Format;As of;Runs\nVirat Kohli;ODI;22/02/2025;"13,985"'
    )
    assert wicketbot(real_home, "history", "totals", "totals.csv").returncode == 0
    (mark,) = replay(real_home, 1466418, "career_milestone")
    assert (mark["player"], mark["value"]) == ("V Kohli", 14000)
    assert replay(real_home, 1466426, "career_milestone") == []


@needs_shared
def test_an_ipl_career_agrees_with_the_published_one(real_home):
    with closing(History(real_home)) as history, history.lookups() as lookups:
        ipl = careers(lookups, history.players.search("V Kohli")[0].id)[scope_with_id("ipl:t20")]
    assert (ipl.runs, ipl.hundreds, ipl.fifties, ipl.best_score) == (8661, 8, 63, 113)
