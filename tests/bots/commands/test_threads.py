"""On Discord, those in a thread are watching with its channel."""

import pytest

from tests.game_rig import ASHA, arrival, ask


@pytest.fixture
async def watching(on_discord):
    """A channel that runs behind, and a match with a wicket that it has yet to see."""
    rig, channel = on_discord, on_discord.chat.group(1)
    game = rig.list_match()
    for text in ("/follow IND-AUS", "/settings threads on", "/delay 90"):
        await rig.ask(channel, text)
    game.bowl(1)
    await rig.caught_up(game)
    rig.skip(100)
    await rig.chat.until(lambda: rig.chat.threads)
    await rig.wicket(game)
    return rig, channel


def thread_in(rig, channel, maker):
    return next(iter(rig.chat.threads)) if maker == "the bot" else rig.chat.thread(channel)


@pytest.mark.parametrize("maker", ["the bot", "a member"])
async def test_nothing_asked_in_a_thread_is_ahead_of_the_channels_delay(watching, maker):
    rig, channel = watching
    thread = thread_in(rig, channel, maker)
    seen = len(rig.chat.messages[thread])
    await rig.ask(thread, "/score", admin=False)
    await rig.chat.write(thread, "<@424242424242424242> score")
    await rig.chat.until(lambda: len(rig.heard(thread, "behind")) == 2)
    await ask(rig.chat, thread, "/live", "keep itself up to date")
    await rig.ask(thread, "/score", admin=False)
    replies = [each for each in rig.chat.texts(thread)[seen:] if "keep itself" not in each]
    assert len(replies) == 4
    assert all("/0 (0.1)" in each for each in replies)


async def test_a_mute_in_a_matchs_thread_stops_the_alerts_that_come_there(watching):
    rig, channel = watching
    assert "admin" in (await rig.ask(thread_in(rig, channel, "the bot"), "/mute 2h", admin=False)).text
    assert "Not muted" in (await rig.ask(channel, "/settings")).text
    await rig.ask(thread_in(rig, channel, "the bot"), "/mute 2h")
    assert "Not muted" not in (await rig.ask(channel, "/settings")).text


async def test_a_members_thread_keeps_its_own_settings(watching):
    rig, channel = watching
    thread = rig.chat.thread(channel)
    await rig.ask(thread, "/delay off")
    assert "behind" not in (await rig.ask(thread, "/score IND-AUS")).text
    assert "behind" in (await rig.ask(channel, "/score")).text


async def test_the_channels_game_is_played_from_a_members_thread_in_the_channels_language(on_discord):
    rig, channel = on_discord, on_discord.chat.group(1)
    for text in ("/follow IND-AUS result", "/language hindi", "/game on"):
        await rig.ask(channel, text)
    game, thread = rig.list_match(hours_ahead=0.5), rig.chat.thread(channel)
    await arrival(rig.chat, channel, "🤖")
    assert "आप" in (await ask(rig.chat, thread, "/guess 160", "160", ASHA)).text
    game.finish()
    await arrival(rig.chat, channel, "Asha (160)")
    assert "Asha" in (await ask(rig.chat, thread, "/leaderboard", "🏅", ASHA)).text


@pytest.mark.parametrize(("maker", "delay"), [("the bot", "90"), ("a member", "90"), ("a member", "off")])
async def test_a_threads_card_obeys_a_later_change_of_the_channels_delay(watching, maker, delay):
    rig, channel = watching
    thread, cards = thread_in(rig, channel, maker), rig.bot.store.cards
    await rig.ask(channel, f"/delay {delay}")
    await ask(rig.chat, thread, "/live", "keep itself up to date")
    await ask(rig.chat, channel, "/delay 600", "10 min")
    assert cards.views("discord") == [("1", 600, "en")]
    await ask(rig.chat, thread, "/score", "runs behind")
    await ask(rig.chat, channel, "/language hindi", "हिंदी")
    assert cards.views("discord") == [("1", 600, "hi")]


@pytest.mark.parametrize(("typed", "delay"), [("/delay 30", 30), ("/follow IND", 90)])
async def test_a_thread_with_its_own_delay_or_follows_does_not_change_with_its_channel(
    watching, typed, delay
):
    rig, channel = watching
    thread = rig.chat.thread(channel)
    await ask(rig.chat, thread, "/live", "keep itself up to date")
    await rig.ask(thread, typed)
    await ask(rig.chat, channel, "/delay 600", "10 min")
    assert rig.bot.store.cards.views("discord") == [("1", delay, "en")]


async def test_unfollow_in_a_thread_suggests_only_what_it_could_drop(watching):
    rig, channel = watching
    assert await rig.chat.suggest(rig.chat.thread(channel), "/unfollow") == []
