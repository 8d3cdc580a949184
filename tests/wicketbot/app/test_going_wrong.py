"""Refusals and faults, met by a whole bot through the platforms' real libraries."""

import asyncio
import signal
import subprocess
from contextlib import closing

import httpx
import pytest

from storage.bot.chats import Follow
from storage.bot.store import Store
from tests.process import COMMAND, BotProcess, environment, listed, wicketbot
from tests.rig import Rig
from tests.standins.x import ACCOUNT, XStandIn
from wicketbot.app import bot as bot_module

pytestmark = pytest.mark.slow

INDIA = Follow("team:india", "India")


def follow(home, standin, chats):
    with closing(Store(home)) as store:
        for chat in chats:
            store.chats.follow(standin.place(chat), INDIA)


def on_x(x):
    names = ("x_api_key", "x_api_secret", "x_access_token", "x_access_secret")
    return dict(zip(names, x.keys, strict=True)) | {"x_url": x.url, "x_follow": "India"}


def wickets(standin, chat):
    return "".join(standin.texts(chat)).count("WICKET")


def next_wicket(game):
    return game.bowl_until(lambda ball: ball.dismissals).dismissals[0].player.name


async def health_becomes(home, status, words):
    async with httpx.AsyncClient(trust_env=False) as http, asyncio.timeout(60):
        while True:
            reply = await http.get(f"{(home / 'health.url').read_text()}/healthz")
            if reply.status_code == status and words in reply.text:
                return
            await asyncio.sleep(0.05)


async def under_way(espn, game, standin):
    game.toss()
    await standin.until(lambda: espn.asked("playbyplay"))


async def test_one_unfamiliar_refusal_from_every_chat_is_an_outage(anywhere):
    rig, game = anywhere, anywhere.list_match()
    chats = [rig.chat.group(number) for number in range(6)]
    for chat in chats:
        await rig.ask(chat, "/follow IND")
    rig.chat.refuse = rig.chat.bot_refused
    next_wicket(game)
    await rig.chat.until(lambda: not rig.bot.monitor.is_healthy)
    assert list(rig.bot.monitor.problems) == [rig.chat.name]
    rig.chat.refuse = lambda chat, body: None
    await rig.chat.until(lambda: all(wickets(rig.chat, chat) == 1 for chat in chats))
    assert not rig.bot.monitor.problems


async def test_one_private_chats_long_429_for_a_pin_holds_up_no_other(on_telegram):
    rig, game = on_telegram, on_telegram.list_match()
    pinner, other, pins = rig.chat.private(1), rig.chat.private(2), []
    await rig.ask(other, "/follow IND")
    await rig.wicket(game)

    def refuse(chat, body):
        if "message_id" in body:
            pins.append(chat)
            return rig.chat.too_many(110, everywhere=False)
        return None

    rig.chat.refuse = refuse
    await rig.chat.say(pinner, "/live")
    await rig.chat.until(lambda: pins)
    next_wicket(game)
    await rig.chat.until(lambda: wickets(rig.chat, other) == 2)
    assert pins == [pinner]


async def test_a_server_that_removed_the_bot_while_it_was_down_is_forgotten_at_the_next_start(on_discord):
    rig = on_discord
    rig.list_match()
    left, kept, private = rig.chat.group(1, server=1), rig.chat.group(1, server=2), rig.chat.private(1)
    for chat in (left, kept, private):
        await rig.ask(chat, "/follow IND")
    await rig.stop()
    rig.chat.kicked.add(rig.chat.place(left).server)
    await rig.start()
    chats = rig.bot.store.chats
    await rig.chat.until(lambda: not chats.find(rig.chat.place(left)))
    assert chats.count_follows() == 2


async def test_an_operators_channel_that_first_hears_a_notice_is_a_channel(home):
    rig = Rig(home, "discord")
    channel = rig.chat.group(1)
    rig.settings.operator_chat = f"discord:{channel}"
    async with rig:
        game = rig.list_match()
        rig.bot.monitor.report("something", "it broke", essential=False)
        await rig.chat.until(lambda: rig.chat.texts(channel))
        await rig.ask(channel, "/follow IND")
        assert rig.bot.store.chats.find(rig.chat.place(channel)).place == rig.chat.place(channel)
        await rig.ask(channel, "/settings threads on")
        await rig.wicket(game)
        (thread,) = rig.chat.threads
        assert wickets(rig.chat, thread) == 1


async def test_polls_that_have_stopped_are_unhealthy(home, monkeypatch):
    monkeypatch.setattr(bot_module, "HEALTH_SECONDS", 0.01)
    async with Rig(home) as rig:
        game = rig.list_match()
        await rig.ask(rig.chat.private(1), "/follow IND")
        await rig.wicket(game)
        assert rig.bot.monitor.is_healthy
        rig.clock.call_later = lambda seconds, callback, call_later=rig.clock.call_later: call_later(
            seconds if callback.__module__ == bot_module.__name__ else 1e6, callback
        )
        await asyncio.sleep(0.3)
        rig.skip(120)
        await rig.chat.until(lambda: "polling" in rig.bot.monitor.problems)
        assert not rig.bot.monitor.is_healthy


async def test_another_bots_token_is_refused_until_the_chats_are_handed_over(home, espn, telegram):
    game, chat = listed(espn), telegram.private(1)
    async with BotProcess(home, espn, telegram):
        await telegram.ask(chat, "/follow IND")
    telegram.token = "777:another"
    settings = {"espn_url": espn.url, "telegram_url": telegram.url, "telegram_token": telegram.token}
    for command in ("run", "doctor"):
        result = await asyncio.to_thread(wicketbot, home, command, **settings)
        assert result.returncode == 1
        assert "belong to Telegram bot 4242" in result.stdout + result.stderr
        assert "wicketbot change-bot telegram" in result.stdout + result.stderr
    assert wicketbot(home, "change-bot", "x").returncode == 2
    assert wicketbot(home, "change-bot", "Telegram").returncode == 0
    async with BotProcess(home, espn, telegram):
        await telegram.ask(chat, "/score")
        next_wicket(game)
        await telegram.until(lambda: wickets(telegram, chat))


async def test_refused_paid_sends_go_at_the_free_rate(home, espn, telegram):
    game, chats = listed(espn), [telegram.private(number) for number in range(60)]
    follow(home, telegram, chats)
    telegram.may_pay = False
    async with BotProcess(home, espn, telegram, poll_seconds=1, telegram_paid_daily=1000):
        await under_way(espn, game, telegram)
        next_wicket(game)
        await telegram.until(lambda: all(wickets(telegram, chat) == 1 for chat in chats))
        await health_becomes(home, 200, "telegram paid rate")
    assert not telegram.rate_limited


@pytest.mark.parametrize("slow", ["latency", "send_latency"])
async def test_a_post_that_is_answered_after_16_seconds_comes_once(home, espn, telegram, slow):
    game, chat = listed(espn), telegram.private(1)
    async with BotProcess(home, espn, telegram) as bot:
        game.bowl(1)
        await telegram.ask(chat, "/follow IND")
        await telegram.ask(chat, "/settings key")
        setattr(telegram, slow, 16)
        first = next_wicket(game)
        await asyncio.sleep(25)
        setattr(telegram, slow, 0)
        second = next_wicket(game)
        await telegram.until(lambda: f"WICKET · {second}" in telegram.texts(chat)[-1], 90)
        assert await bot.kill(signal.SIGTERM) == 0
    assert "".join(telegram.texts(chat)).count(f"WICKET · {first}") == 1


async def test_sends_that_are_swallowed_while_get_me_answers_arrive_once_afterwards(home, espn, telegram):
    game, chat, serve = listed(espn), telegram.private(1), telegram.serve

    async def swallow(request):
        if "/send" in request.path:
            await asyncio.sleep(600)
        return await serve(request)

    async with BotProcess(home, espn, telegram) as bot:
        game.bowl(1)
        await telegram.ask(chat, "/follow IND")
        await telegram.ask(chat, "/settings key")
        telegram.serve = swallow
        next_wicket(game)
        await health_becomes(home, 503, "a probe got no answer")
        telegram.serve = serve
        await telegram.until(lambda: wickets(telegram, chat), 60)
        await telegram.until(lambda: "telegram works again" in bot.output)
    assert wickets(telegram, chat) == 1


async def test_x_goes_on_after_one_refused_post_and_keys_that_cannot_post_are_an_outage(home, espn):
    game = listed(espn)
    async with XStandIn() as x:
        settings = on_x(x)
        doctor = await asyncio.to_thread(wicketbot, home, "doctor", espn_url=espn.url, **settings)
        assert "?    x: signs in as @wicketbot. That cannot prove that it may post" in doctor.stdout
        async with BotProcess(home, espn, poll_seconds=1, **settings):
            await under_way(espn, game, x)
            x.refuse = x.bot_refused
            refused = next_wicket(game)
            await health_becomes(home, 503, "not permitted")
            x.refuse = lambda chat, body: (
                x.bot_refused(chat, body) if f"WICKET · {refused}" in body["text"] else None
            )
            next_wicket(game)
            await x.until(lambda: wickets(x, ACCOUNT) == 1)
            await health_becomes(home, 200, "x posting")


@pytest.mark.parametrize("lines", [0, 1, 10])
def test_a_demo_whose_reader_goes_away_ends_quietly(home, lines):
    with subprocess.Popen(
        [*COMMAND, "demo", "--speed", "50"],
        env=environment(home),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as demo:
        for _ in range(lines):
            demo.stdout.readline()
        demo.stdout.close()
        assert demo.stderr.read() == b""
        assert demo.wait() in (0, 1)


async def test_a_platform_that_hangs_does_not_keep_the_bot_from_stopping(home, espn):
    game = listed(espn)
    async with XStandIn(hang_seconds=600) as x:
        async with BotProcess(home, espn, **on_x(x)) as bot:
            await under_way(espn, game, x)
            x.fail("hang")
            next_wicket(game)
            await x.until(lambda: x.received)
            assert await bot.kill(signal.SIGTERM) == 0
        assert "Not all had stopped" in bot.output
