"""The real `wicketbot run`, in a process of its own."""

import asyncio
import signal
import sqlite3
from contextlib import closing

import httpx
import pytest

from core.cricket.match import Format
from core.simulation.match import simulate
from tests.fault_run import fault_run, headlines, owed_headlines
from tests.process import BotProcess, listed, wicketbot
from tests.shared_data import needs_shared, real_match
from tests.standins.facebook import FacebookStandIn
from tests.standins.telegram import TelegramStandIn
from tests.standins.x import XStandIn

pytestmark = pytest.mark.slow


async def command(home, *arguments, **settings):
    return await asyncio.to_thread(wicketbot, home, *arguments, **settings)


@pytest.mark.parametrize(
    "match",
    [
        pytest.param(lambda: real_match(1384439), marks=needs_shared, id="1384439"),
        lambda: simulate(1, Format.T20),
    ],
)
async def test_both_chats_get_each_alert_of_a_match_once_and_in_order(home, espn, telegram, discord, match):
    match = match()
    game, chats = listed(espn, match), {telegram: telegram.private(1), discord: discord.group(1)}
    async with BotProcess(home, espn, telegram, discord, poll_seconds=0.02) as bot:
        for standin, chat in chats.items():
            assert (await standin.ask(chat, "/follow IND-AUS")).text.startswith("Following India v Australia")
        game.toss()
        await telegram.until(lambda: espn.asked("playbyplay"))
        while game.left:
            game.bowl()
            await telegram.until(lambda: game.bowled - 1 in game.served)
        game.finish()
        expected = owed_headlines(match, home.with_name("reference"))
        for standin, chat in chats.items():
            await standin.until(
                lambda standin=standin, chat=chat: expected[-1] in headlines(standin.texts(chat))
            )
        assert await bot.kill(signal.SIGTERM) == 0

    fallen = [
        out.player.name for innings in match.innings for ball in innings.deliveries for out in ball.dismissals
    ]
    for standin, chat in chats.items():
        heard = headlines(standin.texts(chat))
        assert heard == expected
        wickets = [line for line in heard if "WICKET" in line]
        assert all(name in line for name, line in zip(fallen, wickets, strict=True))
        lines = [line for text in standin.texts(chat) for line in text.split("\n")]
        once = [line for line in lines if line.startswith(("📈", "🏁", "▶️"))]
        assert len(once) == len(set(once))
        assert sum(line.startswith("🏁") for line in once) == 1
        assert sum(line.startswith("📈") for line in once) >= 2
        assert standin.messages[chat][-1].picture.startswith(b"\x89PNG")
        assert not standin.violations
        assert not standin.rate_limited
        assert standin.token not in bot.output
    assert "discord.com/oauth2/authorize" in bot.output
    assert "Traceback" not in bot.output


async def test_random_kills_and_platform_faults_lose_and_reorder_nothing(tmp_path):
    verdicts, _ = await fault_run(tmp_path, kills=8, seed=1)
    for verdict in verdicts.values():
        assert verdict.owed > 40
        assert (verdict.lost, verdict.reordered) == (0, 0)
    assert verdicts["discord"].repeated == 0


async def test_sigterm_drains_what_is_owed_and_exits(home, espn, telegram):
    game, chats = listed(espn), [telegram.private(number) for number in range(45)]
    async with BotProcess(home, espn, telegram) as bot:
        await asyncio.gather(*(telegram.ask(chat, "/follow IND") for chat in chats))
        game.toss()
        await telegram.until(lambda: len(telegram.received) > len(chats))
        assert await bot.kill(signal.SIGTERM) == 0
    assert all(len(telegram.texts(chat)) == 2 for chat in chats)


async def test_a_second_process_on_the_same_folder_is_refused(home, espn, telegram):
    async with BotProcess(home, espn, telegram):
        await telegram.ask(telegram.private(1), "/start")
        second = await command(home, "run")
    assert second.returncode == 1
    assert second.stderr.startswith("wicketbot: another wicketbot is running")


async def test_with_no_token_the_chat_is_the_terminal(home, espn):
    game = listed(espn)
    async with BotProcess(home, espn) as bot, TelegramStandIn() as waiter:
        bot.process.stdin.write(b"/follow IND-AUS\n")
        await waiter.until(lambda: "Following India v Australia" in bot.output)
        game.bowl_until(lambda ball: ball.dismissals)
        await waiter.until(lambda: "WICKET" in bot.output)


async def test_a_wrong_token_is_one_line_that_does_not_show_it(home, telegram):
    result = await command(home, "run", telegram_url=telegram.url, telegram_token="4242:wrong-secret")
    assert result.returncode == 1
    assert "token" in result.stderr.splitlines()[-1]
    assert "wrong-secret" not in result.stdout + result.stderr
    assert "Traceback" not in result.stderr


async def test_one_platforms_failure_stops_no_other_and_the_operator_hears_of_it_once(
    home, espn, telegram, discord
):
    game, fan, operator = listed(espn), discord.private(1), telegram.private(9)
    async with BotProcess(home, espn, telegram, discord, operator_chat=f"telegram:{operator}"):
        await discord.ask(fan, "/follow IND")
        await telegram.ask(telegram.private(1), "/follow IND")
        discord.outage = True
        game.bowl_until(lambda ball: ball.dismissals)
        game.pause()  # or a match that stands still for so many polls would be told of too
        await telegram.until(lambda: "WICKET" in "".join(telegram.texts(telegram.private(1))))
        await telegram.until(lambda: telegram.texts(operator), 90)
        discord.outage = False
        await discord.until(lambda: "WICKET" in "".join(discord.texts(fan)), 90)
        await telegram.until(lambda: telegram.texts(operator)[1:])
    failing, working = telegram.texts(operator)
    assert failing.startswith("⚠️ Discord is failing")
    assert working == "✅ Discord works again."


async def test_health_and_metrics_follow_the_feed(home, espn, telegram):
    game, operator = listed(espn), telegram.private(1)
    async with (
        BotProcess(home, espn, telegram, operator_chat=f"telegram:{operator}"),
        httpx.AsyncClient(trust_env=False) as http,
    ):
        await telegram.ask(operator, "/follow IND")
        game.toss()
        await telegram.until(lambda: telegram.texts(operator)[1:])
        assert (await command(home, "health")).stdout == "ok\n"
        url = (home / "health.url").read_text()
        assert url.startswith("http://127.0.0.1:")
        metrics = (await http.get(f"{url}/metrics")).text
        for name in (
            "feed_age_seconds",
            "backlog_chats",
            "errors_total",
            'lag_seconds_count{platform="telegram"} 1',
        ):
            assert name in metrics

        espn.fail(403)
        await telegram.until(lambda: "Feed is failing" in telegram.texts(operator)[-1])
        assert (await http.get(f"{url}/healthz")).status_code == 503
        espn.recover()
        await telegram.until(lambda: "Feed works again" in telegram.texts(operator)[-1])
        assert len(telegram.texts(operator)) == 4
    assert (await command(home, "health")).returncode == 1


async def test_a_backup_taken_while_running_restores_to_a_bot_that_carries_on(home, espn, telegram):
    game, chat, saved = listed(espn), telegram.private(1), home.with_name("saved")
    async with BotProcess(home, espn, telegram):
        await telegram.ask(chat, "/follow IND-AUS")
        await telegram.ask(chat, "/settings key")
        game.bowl_until(lambda ball: ball.dismissals)
        await telegram.until(lambda: "WICKET" in telegram.texts(chat)[-1])
        # A backup made before the bot has heard Telegram's answer would rightly send the wicket again.
        with closing(sqlite3.connect(home / "wicketbot.db")) as db:
            await telegram.until(
                lambda: not db.execute("SELECT 1 FROM outgoing_messages WHERE content NOT NULL").fetchall()
            )
        assert (await command(home, "backup", saved)).returncode == 0
        assert "another wicketbot is running" in (await command(home, "restore", saved)).stderr

    fresh = home.with_name("fresh")
    assert (await command(fresh, "restore", saved)).returncode == 0
    async with BotProcess(fresh, espn, telegram):
        assert "Alerts: key moments" in (await telegram.ask(chat, "/settings")).text
        second = game.bowl_until(lambda ball: ball.dismissals).dismissals[0].player.name
        await telegram.until(lambda: f"WICKET · {second}" in telegram.texts(chat)[-1])
    assert "".join(telegram.texts(chat)).count("WICKET") == 2


async def test_x_and_facebook_get_the_key_moments_and_the_chart(home, espn):
    game = listed(espn)
    async with XStandIn() as x, FacebookStandIn() as facebook:
        names = ("x_api_key", "x_api_secret", "x_access_token", "x_access_secret")
        settings = dict(zip(names, x.keys, strict=True)) | {"x_url": x.url, "x_follow": "ind v aus; IPL"}
        settings |= {
            "facebook_page": facebook.page_id,
            "facebook_follow": "India",
            "facebook_alerts": "Result only",
        }
        async with BotProcess(home, espn, facebook, **settings) as bot:
            game.toss()
            await x.until(lambda: espn.asked("playbyplay") and bot.output.count("posting as") == 2)
            game.bowl(game.left - 1)
            await x.until(lambda: x.received)
            game.finish()
            for standin in (x, facebook):
                await standin.until(
                    lambda standin=standin: standin.received and standin.received[-1].picture, 90
                )
    posts = "\n".join(x.texts("account"))
    assert posts.count("WICKET") == sum(innings.score.wickets for innings in game.match.innings)
    assert "📈" not in posts
    assert [text[0] for text in facebook.texts("page")] == ["🏆"]
    assert not (x.links or x.violations or facebook.violations)


async def test_doctor_passes_a_working_set_up_and_says_what_to_do_about_a_broken_one(
    home, espn, telegram, discord
):
    listed(espn).bowl(5)
    settings = {"espn_url": espn.url, "telegram_url": telegram.url, "telegram_token": telegram.token}
    settings |= {"discord_url": discord.url, "discord_token": discord.token}
    well = await command(home, "doctor", **settings)
    assert (well.returncode, well.stdout.count("ok  ")) == (0, 4)
    assert "read 5 balls" in well.stdout

    espn.fail(403)
    ill = await command(home, "doctor", **settings | {"discord_token": "not.the.secret"})
    assert (ill.returncode, ill.stdout.count("FAIL")) == (1, 2)
    assert "another network" in ill.stdout
    assert "not.the.secret" not in ill.stdout + ill.stderr
