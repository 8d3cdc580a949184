"""A start that moves, and a match that is postponed, as a chat hears of them."""

from datetime import timedelta

import pytest
from msgspec.structs import replace

from storage.bot.store import KEEP_SENT


@pytest.fixture
async def reminded(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match(hours_ahead=2)
    await rig.ask(chat, "/follow IND-AUS")
    rig.skip(3700)
    await rig.chat.until(lambda: rig.heard(chat, "starts soon"))
    return rig, chat, game


def move(rig, game, **by):
    fixture = game.match.fixture
    game.match = replace(game.match, fixture=replace(fixture, start=fixture.start + timedelta(**by)))
    rig.skip(10)


async def headlines(rig, chat, last):
    """The first line of each alert, once the last has those words and the bot has had time to say more."""
    await rig.chat.until(lambda: last in rig.chat.texts(chat)[-1])
    asked = len(rig.espn.asked("scorepanel"))
    await rig.chat.until(lambda: rig.skip(1) or len(rig.espn.asked("scorepanel")) > asked + 12)
    await rig.idle()
    return [each.split("\n")[0] for each in rig.chat.texts(chat)[1:]]


STRUCK = "🚫 Withdrawn: India v Australia starts soon"
MOVED = "✏️ Correction: India v Australia has a new start time"
SOON = "⏰ India v Australia starts soon"


async def test_a_reminder_is_corrected_when_the_start_moves_and_comes_again(reminded):
    rig, chat, game = reminded
    move(rig, game, hours=5)
    assert await headlines(rig, chat, "Play starts in 5 h") == [STRUCK, MOVED]
    rig.skip(5 * 3600)
    assert await headlines(rig, chat, "starts soon") == [STRUCK, MOVED, SOON]


async def test_a_start_that_moves_within_the_hour_needs_only_the_correction(reminded):
    rig, chat, game = reminded
    move(rig, game, minutes=-20)
    assert await headlines(rig, chat, "new start time") == [STRUCK, MOVED]


async def test_a_postponement_and_a_new_date_are_one_line_each(reminded):
    rig, chat, game = reminded
    postponed, back = "📅 India v Australia is postponed", "📅 India v Australia is back on"
    game.abandon("Match postponed")
    assert await headlines(rig, chat, "postponed") == [STRUCK, postponed]
    game.resume()
    move(rig, game, hours=8)
    assert await headlines(rig, chat, "Play starts in 8 h") == [STRUCK, postponed, back]
    rig.skip(8 * 3600)
    assert await headlines(rig, chat, "starts soon") == [STRUCK, postponed, back, SOON]
    await rig.wicket(game)
    assert rig.heard(chat, "WICKET")
    assert not rig.heard(chat, "not over")


async def test_a_follow_of_a_postponed_match_outlasts_that_of_a_finished_one(reminded):
    rig, chat, game = reminded
    game.abandon("Match postponed")
    await headlines(rig, chat, "postponed")
    await rig.stop()
    await rig.start()
    list(rig.bot.store.prune(rig.clock.now() + 3 * KEEP_SENT))
    assert rig.bot.outbox.is_followed(rig.bot.outbox.load(game.id).state.fixture, {})
