"""What release 0.1.0 stored opens whole."""

import asyncio
import csv
import json
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import msgspec
import pytest

from core.cricket.match import Format
from core.simulation.match import simulate
from tests.past import INDIA, balls_of, past, runs_of
from tests.process import BotProcess, wicketbot
from tests.standins.cricsheet import archive, cricsheet_file
from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn

pytestmark = pytest.mark.slow

OFFICIAL_RUNS = 3990
STORY = ("Opener One retires from Tests", "Opener One announces Test retirement")


async def run(home, *arguments, **settings):
    done = await asyncio.to_thread(wicketbot, home, *arguments, **settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


def with_the_real_kohli(match):
    """Under his register id, so that a follow, the history and official totals all mean one man."""
    return msgspec.json.decode(
        msgspec.json.encode(match).replace(b"sim-india-kohli", b"ba607b88"), type=type(match)
    )


def zipped(path, matches):
    path.write_bytes(archive(map(cricsheet_file, matches)))
    return path


def lines_with(words, standin, chat):
    return [line for text in standin.texts(chat) for line in text.split("\n") if words in line]


def dismissed(balls):
    return [out.player.name for ball in balls for out in ball.dismissals]


async def fill_history_and_news(home, matches, batter):
    folder, now = home.parent, datetime.now(UTC)
    await run(home, "history", "import", zipped(folder / "past.zip", matches))
    as_of = matches[-1].fixture.start.date()
    (folder / "totals.csv").write_text(
        f"player,format,as of,runs\n{batter.card_name},T20I,{as_of},{OFFICIAL_RUNS}"
    )
    await run(home, "history", "totals", "totals.csv")
    published = (now - timedelta(hours=1)).isoformat()
    rows = (f"Outlet {n},{each},https://outlet{n}.example/1,{published}" for n, each in enumerate(STORY, 1))
    (folder / "headlines.csv").write_text("\n".join(("outlet,headline,url,published", *rows)))
    await run(home, "news", "import", "headlines.csv")


@pytest.mark.parametrize("source", ["the data folder", "a backup"])
async def test_a_bot_is_upgraded_in_the_middle_of_a_match(home, as_released, source):
    now = datetime.now(UTC)
    earlier = [with_the_real_kohli(past(seed, (now - timedelta(days=5 - seed)).date())) for seed in (2, 3, 4)]
    match = with_the_real_kohli(simulate(1, Format.T20))
    kohli = next(each for each in match.lineups[INDIA.id] if "Kohli" in each.name)
    async with (
        EspnStandIn() as espn,
        TelegramStandIn(limits=False) as telegram,
        DiscordStandIn(limits=False) as discord,
    ):
        game = espn.add(match, start=now)
        fan, admirer, channel = telegram.private(1), telegram.private(2), discord.group(1)
        with as_released():
            await fill_history_and_news(home, earlier, kohli)
            async with BotProcess(home, espn, telegram, discord):
                for text in ("/follow IND-AUS", "/follow IPL", "/timezone Kolkata", "/settings scores off"):
                    await telegram.ask(fan, text)
                await telegram.ask(fan, "/quiet 23:00-07:00")
                await telegram.ask(admirer, "/follow Virat Kohli")
                await discord.ask(channel, "/follow IND")
                game.toss()
                await telegram.until(lambda: lines_with("toss", telegram, fan))
                game.bowl_until(lambda ball: ball.dismissals)
                await telegram.until(lambda: lines_with("WICKET", telegram, fan))
                await asyncio.sleep(0.5)  # for the send to be recorded, or it would rightly go again
                telegram.outage = True
                for count in (2, 3):
                    game.bowl_until(lambda ball: ball.dismissals)
                    await discord.until(lambda n=count: len(lines_with("WICKET", discord, channel)) == n)
                await run(home, "backup", "backup")
        if source == "a backup":
            home = home.with_name("restored")
            await run(home, "restore", "backup")

        telegram.outage = False
        async with BotProcess(home, espn, telegram, discord) as bot:
            await telegram.until(lambda: len(lines_with("WICKET", telegram, fan)) == 3)
            game.finish()
            for standin, chat in ((telegram, fan), (discord, channel)):
                await standin.until(lambda s=standin, c=chat: lines_with("🏆", s, c))
                told = zip(dismissed(balls_of(match)), lines_with("WICKET", standin, chat), strict=True)
                assert all(name in line for name, line in told)
                assert len(lines_with("won the toss", standin, chat)) == 1
            assert await telegram.until(lambda: lines_with("Kohli is at the crease", telegram, admirer))

            async def reply(text):
                return (await telegram.ask(fan, text)).text

            assert re.search("India v Australia(?s:.*)Indian Premier League", await reply("/following"))
            settings = await telegram.ask(fan, "/settings")
            assert all(each in settings.text for each in ("Kolkata", "23:00", "07:00", "all but scores"))
            assert f"{OFFICIAL_RUNS + runs_of(kohli, match):,}" in await reply("/stats Virat Kohli")
            assert "4 " in await reply("/h2h india australia")
            first = earlier[0].innings[0].score
            assert str(first.runs) in await reply(f"/scorecard ind aus {earlier[0].fixture.start.date()}")
            assert re.search("|".join(STORY), await reply("/trending"))
            assert not re.search("Traceback|WARNING.*(ratings|model)", bot.output)
    for path in home.glob("*.db"):
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert not db.execute("PRAGMA foreign_key_check").fetchall()


@pytest.mark.parametrize("model", ["default", "knn"])
async def test_a_trained_model_forecasts_the_totals_that_it_did(home, tmp_path, as_released, model):
    matches = [past(seed) for seed in range(10)]
    later = zipped(tmp_path / "later.zip", matches[8:])

    async def totals():
        await run(home, "backtest", later, "--weights", "trial", "--model", model, "--csv", "out.csv")
        rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
        return {(each["match_id"], each["over"]): each["total"] for each in rows if each["innings"] == "1"}

    with as_released():
        await run(home, "history", "import", zipped(tmp_path / "earlier.zip", matches[:8]))
        await run(home, "train", "--out", "trial")
        before = await totals()
    assert len(before) >= 6
    assert await totals() == before


async def test_a_recording_replays(home, as_released):
    async with EspnStandIn() as espn:
        game = espn.add(simulate(1, Format.T20), id="1234567", start=datetime.now(UTC))
        game.finish()
        with as_released():
            await run(home, "record", game.id, "--out", "match.gz", espn_url=espn.url, poll_seconds=0.01)
            before = await run(home, "replay", "match.gz", "--json")

    def keys(output):
        return [json.loads(line)["key"] for line in output.splitlines()]

    after = keys(await run(home, "replay", "match.gz", "--json"))
    assert sum(":wicket:" in key for key in after) == len(dismissed(game.balls))
    assert [key for key in after if key in keys(before)] == keys(before)
