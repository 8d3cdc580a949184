"""Turning the game on, and picks and guesses up to the first ball."""

import time
from datetime import timedelta

import pytest
from msgspec.structs import replace

from bots.commands.gatekeeper import CHANGES_BURST
from core.cricket.match import Format
from core.identity.teams import make_team
from storage.bot.game_picks import Entry
from tests.game_rig import ASHA, BEN, private_answers, worth


def entry(group, game, member):
    store = group.rig.bot.store
    chat = store.game_rounds.chat_at(group.standin.place(group.chat))
    return store.game_picks.entry(store.game_rounds.get(chat.id, game.id), str(member[0]))


def move(game, **by):
    fixture = game.match.fixture
    game.match = replace(game.match, fixture=replace(fixture, start=fixture.start + timedelta(**by)))


async def test_the_game_is_off_until_an_admin_turns_it_on(group):
    await group.rig.ask(group.chat, "/follow IND-AUS")
    group.rig.list_match(hours_ahead=0.5)
    await group.arrival("starts soon")
    await group.ask("/game on", "Only admins", ASHA)
    for text in ("/guess 185", "/pick India", "/leaderboard", "/game"):
        await group.ask(text, "game is off", ASHA)
    await group.ask("/game maybe", "/game on or /game off")
    await group.settled()
    assert not group.heard("Who will win")
    await group.ask("/game ON", "game is on")
    assert list((await group.arrival("Who will win?")).buttons) == ["India", "Australia"]
    await group.ask("/game off", "Only admins", ASHA)


async def test_one_message_comes_an_hour_before_however_the_match_is_followed(telegram_group):
    group = telegram_group
    await group.start("/follow IND", "/delay 15m")
    game = group.rig.list_match(1, Format.MULTI_DAY, hours_ahead=1.5)
    await group.rig.caught_up(game)
    await group.settled()
    assert not group.heard("Who will win")
    group.rig.skip(31 * 60)
    message = await group.arrival("Who will win?")
    assert list(message.buttons) == ["India", "Australia", "Draw"] and message.silent
    assert sum(100 - worth(message, each) for each in message.buttons) == 100
    move(game, minutes=40)
    await group.rig.stop()
    await group.rig.start()
    await group.standin.until(lambda: group.rig.bot.tracker.listed)
    group.rig.skip(41 * 60)
    assert "You picked Draw" in await group.tap(message, "Draw", ASHA)
    await group.settled()
    assert len(group.heard("Who will win")) == 1


async def test_taps_are_answered_privately_and_the_message_shows_the_split(group):
    await group.start()
    game, message = await group.offer()
    posts = len([each for each in group.standin.received if not each.private])
    assert f"You picked India: {worth(message, 'India')} points" in await group.tap(message, "India", ASHA)
    assert "You picked India" in await group.tap(message, "India", None)  # the admin
    await group.tap(message, "India", BEN)
    await group.tap(message, "Australia", BEN)
    await group.shows(message, "1 pick (33%)")
    assert "2 picks (67%)" in message.text and message.buttons
    assert len([each for each in group.standin.received if not each.private]) == posts
    assert entry(group, game, BEN) == Entry(1)


async def test_no_limit_swallows_a_pick_or_an_erasure(telegram_group):
    group = telegram_group
    await group.start()
    game, message = await group.offer()
    for _ in range(CHANGES_BURST + 10):
        await group.standin.press(message, "India", member=ASHA)
    await group.standin.say(group.chat, "/guess 150", member=ASHA)
    await group.standin.press(message, "Australia", member=ASHA)
    await group.standin.until(lambda: len(group.standin.toasts) == CHANGES_BURST + 11)
    assert entry(group, game, ASHA) == Entry(1, 150) and not group.heard("guessed")
    await group.standin.say(group.chat, "/forget me", member=ASHA)
    await group.standin.until(lambda: entry(group, game, ASHA) == Entry())


async def test_picks_close_at_the_first_ball_and_not_at_the_toss_the_due_time_or_after_the_delay(group):
    await group.start("/delay 15m")
    game, message = await group.offer()
    game.toss()
    game.pause()
    await group.standin.until(lambda: (saved := group.rig.bot.outbox.load(game.id)) and saved.state.pause)
    group.rig.skip(2 * 3600)
    assert "You picked India" in await group.tap(message, "India", ASHA)
    await group.ask("/guess 185", "guessed 185", ASHA)
    buttons = dict(message.buttons)
    game.bowl(1)
    await group.rig.caught_up(game)
    await group.shows(message, "Picks are closed")
    assert not message.buttons
    message.buttons = buttons
    assert "Your pick stands: India" in await group.tap(message, "Australia", ASHA)
    await group.ask("/guess 200", "Your guess stands: 185", ASHA, **later(group))
    assert entry(group, game, ASHA) == Entry(0, 185)


def later(group):
    """Telegram dates a message by the real clock, which the rig's has left behind."""
    return {"date": int(group.rig.clock.now()) + 1} if group.standin.name == "telegram" else {}


@pytest.mark.parametrize("list_lag", [0, 5])
async def test_a_tap_that_waited_through_an_outage_is_late_if_play_has_begun(telegram_group, list_lag):
    group = telegram_group
    await group.start()
    game, message = await group.offer()
    await group.rig.stop()
    game.list_lag = list_lag
    game.bowl(3)
    await group.standin.press(message, "India", member=ASHA)
    await group.rig.start()
    assert "closed" in (await group.standin.until(lambda: group.standin.toasts))[0]
    assert entry(group, game, ASHA) == Entry()


async def test_a_tap_is_not_taken_for_a_match_that_was_played_and_unlisted_during_an_outage(telegram_group):
    group = telegram_group
    await group.start()
    game, message = await group.offer()
    await group.rig.stop()
    game.finish()
    del group.rig.espn.games[game.id]
    group.rig.skip(20 * 3600)
    await group.standin.press(message, "India", member=ASHA)
    await group.rig.start()
    assert "have not taken that" in (await group.standin.until(lambda: group.standin.toasts))[0]
    assert entry(group, game, ASHA) == Entry()


async def test_a_guess_typed_before_the_start_counts_though_the_bot_was_down(telegram_group):
    group = telegram_group
    await group.start()
    game, _ = await group.offer()
    await group.rig.stop()
    await group.standin.say(group.chat, "/guess 170", member=ASHA, date=int(time.time()) + 600)
    await group.standin.say(group.chat, "/guess 171", member=BEN, date=int(time.time()) + 1900)
    game.bowl(30)
    group.rig.skip(3600)
    await group.rig.start()
    await group.arrival("guesses are closed")
    assert (entry(group, game, ASHA), entry(group, game, BEN)) == (Entry(None, 170), Entry())


async def test_with_the_feed_down_picks_are_taken_only_until_play_is_due(telegram_group):
    group = telegram_group
    await group.start()
    game, message = await group.offer()
    group.rig.espn.fail()
    group.rig.skip(600)
    assert "You picked India" in await group.tap(message, "India", ASHA)
    group.rig.skip(1800)
    assert "can't see whether play has begun" in await group.tap(message, "Australia", ASHA)
    assert entry(group, game, ASHA) == Entry(0)


async def test_turned_on_during_a_match_it_starts_with_the_next(telegram_group):
    group = telegram_group
    game = group.rig.list_match()
    game.bowl(5)
    await group.start()
    await group.settled()
    assert group.heard("IND v AUS has begun") and not group.heard("Who will win")
    await group.ask("/guess 185", "No match is open", ASHA)


async def test_stale_or_made_up_buttons_store_nothing(group):
    await group.start()
    game, message = await group.offer()
    real = dict(message.buttons)
    for data in ("pick match:1 2", "pick match:1 -1", "pick match:1", "pick match:9 0", "guess 5 match:9"):
        message.buttons = {"India": data}
        answer = await group.tap(message, "India", ASHA)
        assert "Who will win?" in answer or "not open" in answer
    await group.ask("/game off", "now off")
    await group.shows(message, "Picks are closed")
    message.buttons = real
    assert "game is off" in await group.tap(message, "India", ASHA)
    assert entry(group, game, ASHA) == Entry()
    await group.ask("/game on", "game is on")
    await group.shows(message, "Who will win?")


async def test_typed_picks_and_guesses_find_their_match_or_ask(group):
    await group.start("/follow England")
    first, _ = await group.offer()
    for typed, runs in (("185", 185), ("186/4", 186), ("187 runs", 187), ("१८८", 188), ("ind 189", 189)):
        await group.ask(f"/guess {typed}", f"guessed {runs}", ASHA)
    for typed in ("", "0", "-5", "1201", "1.5", "many", "9" * 50, "150 160"):
        await group.ask(f"/guess {typed}".strip(), "Give a total from 1 to 1,200", ASHA)
    second, _ = await group.offer(2, Format.T20, teams=(make_team("England"), make_team("Pakistan")))
    question = await group.ask("/guess 140", "Which match?", ASHA)
    await group.tap(question, "ENG v PAK · 140", ASHA)
    await group.ask("/guess 150 for IND v AUS", "guessed 150", ASHA)
    await group.ask("/pick austrlia", "picked Australia", ASHA)
    await group.ask("/pick ENG", "picked England", ASHA)
    for typed in ("draw", "Nepal", "IND-AUS"):
        assert len((await group.ask(f"/pick {typed}", "Who will win?", ASHA)).buttons) == 4
    assert (entry(group, first, ASHA), entry(group, second, ASHA)) == (Entry(1, 150), Entry(0, 140))


async def test_what_is_meant_for_a_match_that_has_just_begun_does_not_land_on_another(telegram_group):
    group, women = telegram_group, (make_team("India Women"), make_team("England Women"))
    await group.start("/follow India Women")
    mens, _ = await group.offer(hours_ahead=0)
    womens, _ = await group.offer(2, Format.T20, teams=women, women=True)
    await group.ask("/guess 150 India Women", "guessed 150", ASHA)
    mens.bowl(1)
    await group.rig.caught_up(mens)
    await group.settled()
    for text in ("/pick India", "/pick India men", "/guess 187 India", "/guess 186 IND v AUS"):
        await group.ask(text, "closed for IND v AUS", ASHA, **later(group))
    for text in ("/guess 185", "/guess 185 India Women v Australia Women"):
        await group.ask(text, "Which match?", ASHA, **later(group))
    assert entry(group, womens, ASHA) == Entry(None, 150)
    group.rig.skip(1000)
    await group.ask("/guess 160", "guessed 160", ASHA, **later(group))


async def test_nor_does_a_draw(telegram_group):
    group = telegram_group
    await group.start("/follow England")
    first, _ = await group.offer(1, Format.MULTI_DAY, hours_ahead=0)
    second, _ = await group.offer(2, Format.MULTI_DAY, teams=(make_team("England"), make_team("Pakistan")))
    first.bowl(1)
    await group.rig.caught_up(first)
    await group.settled()
    await group.ask("/pick draw", "Who will win?", ASHA, **later(group))
    assert entry(group, second, ASHA) == Entry()


async def test_a_forum_plays_in_one_topic_and_an_anonymous_admin_can_run_it_but_not_play(telegram_group):
    group = telegram_group
    await group.start(thread="7", anonymous=True)
    game, message = await group.offer()
    assert message.thread == "7"
    await group.ask("/guess 185", "can't tell who you are", thread="7", anonymous=True)
    assert "Asha guessed 160" in (await group.ask("/guess 160", "guessed", ASHA, thread="8")).text
    assert entry(group, game, ASHA) == Entry(None, 160)


async def test_a_channel_and_a_private_chat_can_play(on_telegram, group_in):
    channel, private = group_in(on_telegram, on_telegram.chat.channel(1)), group_in(on_telegram, "1001")
    await channel.start()
    await private.start()
    _, message = await channel.offer()
    assert "You picked India" in await channel.tap(message, "India", ASHA)
    own = await private.arrival("Who will win?")
    assert own.text == (message.edits or [message.text])[0]
    assert "You picked Australia" in (await on_telegram.press(own, "Australia")).text
    await private.ask("/forgetme", "no record of you in this chat", ASHA)
    await private.ask("/forgetme all", "erased your name, picks and points in every chat", ASHA)


async def test_a_group_that_becomes_a_supergroup_keeps_its_picks_and_gets_a_message_to_tap(telegram_group):
    group = telegram_group
    await group.start()
    game, message = await group.offer()
    await group.tap(message, "India", ASHA)
    await group.standin.migrate(group.chat, new := group.standin.group(2))
    group.chat = new
    again = await group.arrival("Who will win?")
    assert "1 pick (100%)" in again.text
    await group.tap(again, "Australia", BEN)
    assert (entry(group, game, ASHA), entry(group, game, BEN)) == (Entry(0), Entry(1))
    assert len(private_answers(group.standin)) == 2


async def test_a_muted_match_is_not_offered(telegram_group):
    group = telegram_group
    await group.start("/mute 2h")
    await group.rig.caught_up(group.rig.list_match(hours_ahead=0.5))
    await group.settled()
    assert not group.heard("Who will win")
    await group.rig.ask(group.chat, "/mute off")
    await group.arrival("Who will win?")
