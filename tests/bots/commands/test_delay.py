"""What lookups may show a chat whose stream runs behind."""

import pytest

DELAY = 300


async def watched_to_its_end(rig, **fixture):
    """A match that has just ended, and a chat that follows it and has yet to see that."""
    chat, game = rig.chat.private(1), rig.list_match(**{"hours_ahead": -3} | fixture)
    game.bowl(game.left - 3)
    await rig.ask(chat, "/follow IND-AUS")
    await rig.caught_up(game)
    await rig.ask(chat, f"/delay {DELAY}")
    rig.skip(DELAY + 1)
    await rig.ask(chat, "/matches")
    game.finish()
    await rig.caught_up(game, finished=True)
    return chat, game


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("/matches", "1 live"),
        ("/schedule", "In play"),
        ("/follow India", "Live now"),
        ("/follow match:1", "Live now"),
        ("/mute IND-AUS", "Muted India v Australia"),
        ("who won india v australia", "behind, as this chat asked"),
    ],
)
async def test_a_match_is_in_play_until_the_chats_stream_has_shown_its_end(on_telegram, command, shown):
    chat, game = await watched_to_its_end(on_telegram)
    text = (await on_telegram.ask(chat, command)).text
    assert shown in text
    assert game.match.result.summary not in text


async def test_the_match_leaves_the_list_once_the_delay_has_passed(on_telegram):
    chat, game = await watched_to_its_end(on_telegram)
    on_telegram.skip(DELAY + 1)
    await on_telegram.chat.until(lambda: on_telegram.heard(chat, game.match.result.summary))
    assert "1 live" not in (await on_telegram.ask(chat, "/matches")).text


async def test_a_restart_gives_away_no_result_of_a_match_that_ran_late(on_telegram):
    rig = on_telegram
    chat, game = await watched_to_its_end(rig, hours_ahead=-8)
    await rig.stop()
    await rig.start()
    for command in ("/results", "who won india v australia"):
        assert game.match.result.summary not in (await rig.ask(chat, command)).text


@pytest.mark.parametrize(
    ("follows", "ends_while_down"), [("IND-AUS", False), ("IPL", False), ("IND-AUS", True)]
)
async def test_a_match_is_still_in_play_after_a_restart_within_the_delay(
    on_telegram, follows, ends_while_down
):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match(hours_ahead=-8)
    game.bowl(game.left - 3)
    for text in (f"/follow {follows}", f"/delay {DELAY}"):
        await rig.ask(chat, text)
    rig.skip(DELAY + 1)
    rig.bot.tournaments.review()
    assert "1 live" in (await rig.ask(chat, "/matches")).text
    if not ends_while_down:
        game.finish()
        await rig.chat.until(lambda: rig.bot.tracker.listed[0].status.result)
        assert "1 live" in (await rig.ask(chat, "/matches")).text
    await rig.stop()
    game.finish()
    await rig.start()
    assert "1 live" in (await rig.ask(chat, "/matches")).text
    assert game.match.result.summary not in (await rig.ask(chat, "/results india")).text
    if follows == "IND-AUS":
        await rig.caught_up(game, finished=True)
    rig.skip(DELAY + 1)
    await rig.idle()
    assert "1 live" not in (await rig.ask(chat, "/matches")).text


async def test_the_result_of_a_match_that_nobody_followed_is_held_back_no_longer_than_the_delay(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    await rig.ask(chat, f"/delay {DELAY}")
    rig.list_match(hours_ahead=-4).finish()
    assert "1 live" not in (await rig.ask(chat, "/matches")).text
    assert " won by " not in (await rig.ask(chat, "who won india v australia")).text
    rig.skip(DELAY + 1)
    assert " won by " in (await rig.ask(chat, "who won india v australia")).text


async def test_the_toss_waits_for_the_delay_in_lookups_as_in_alerts(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match(hours_ahead=0.5)
    await rig.ask(chat, "/follow IND-AUS")
    await rig.caught_up(game)
    await rig.ask(chat, f"/delay {DELAY}")
    rig.skip(DELAY + 1)
    game.toss()
    await rig.chat.until(lambda: rig.bot.outbox.load(game.id).state.toss)
    for command in ("/score", "/summary", "/xi"):
        assert "won the toss" not in (await rig.ask(chat, command)).text
    rig.skip(DELAY + 1)
    await rig.chat.until(lambda: rig.heard(chat, "won the toss"))
    assert "won the toss" in (await rig.ask(chat, "/score")).text


async def test_a_score_from_a_much_earlier_lookup_says_how_old_it_is(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match()
    game.bowl(12)
    await rig.ask(chat, "/score IND")
    await rig.ask(chat, f"/delay {DELAY}")
    game.bowl(150)
    rig.skip(2 * 3600)
    assert "it is at least 2 h old" in (await rig.ask(chat, "/score IND")).text
