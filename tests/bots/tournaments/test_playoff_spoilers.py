"""The sides of a final say who won the match before it."""

from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from core.identity.teams import make_team
from tests.standins.espn_series import IPL, won_by

DELAY = 300
TBA = make_team("TBA")


def list_final(rig, sides, hours_ahead):
    start = datetime.fromtimestamp(rig.clock.now(), UTC) + timedelta(hours=hours_ahead)
    final = rig.espn.add(won_by("CSK", "MI"), id="2", start=start, title="Final", dates=(), **IPL)
    named = final.match
    final.match = replace(
        named, fixture=replace(named.fixture, teams=(*named.fixture.teams[:sides], TBA, TBA)[:2])
    )
    return final, named


async def decided(rig, *, sides=1, hours_ahead=10, settings=(), chat=None):
    """MI have just won their way to the final, which had so many sides, and the chat has yet to see it."""
    chat, start = chat or rig.chat.private(1), datetime.now(UTC) - timedelta(hours=3)
    qualifier = rig.espn.add(won_by("MI", "RCB"), id="1", start=start, title="Qualifier 2", dates=(), **IPL)
    qualifier.bowl(qualifier.left - 3)
    final, named = list_final(rig, sides, hours_ahead)
    for text in ("/follow IPL", f"/delay {DELAY}"):
        await rig.ask(chat, text)
    await rig.caught_up(qualifier)
    rig.skip(DELAY + 1)
    await rig.idle()
    for text in (*settings, "/matches"):
        await rig.ask(chat, text)
    qualifier.finish()
    final.match = named
    await rig.caught_up(qualifier, finished=True)
    await rig.chat.until(
        lambda: any(each.fixture.teams == named.fixture.teams for each in rig.bot.tracker.listed)
    )
    return chat


def names_the_finalists(message):
    text = " ".join([message.text, *message.buttons])
    return "Chennai Super Kings v Mumbai Indians" in text or "CSK v MI" in text


@pytest.mark.parametrize("sides", [0, 1])
async def test_no_lookup_names_a_finalist_until_the_chat_has_seen_it_get_there(rig, sides):
    chat = await decided(rig, sides=sides)
    lookups = ("/matches", "/schedule", "/schedule MI", "/score CSK", "/summary match:2", "/follow CSK")
    assert [each for each in lookups if names_the_finalists(await rig.ask(chat, each))] == []
    assert "Final" not in (await rig.ask(chat, "/schedule MI")).text
    assert ("v TBA" in (await rig.ask(chat, "/matches")).text) == bool(sides)
    assert names_the_finalists(await rig.ask(rig.chat.private(2), "/matches"))
    rig.skip(DELAY + 1)
    await rig.idle()
    assert [each for each in lookups if not names_the_finalists(await rig.ask(chat, each))] == []


async def test_nor_does_an_inline_query_a_suggestion_or_a_follows_label(rig):
    chat = await decided(rig, settings=("/follow match:2",))
    place, dispatcher = rig.bot.store.chats.get(1).place, rig.bot.dispatcher
    (offer, *_) = (await dispatcher.share(place, "csk")).found
    assert "v TBA" in offer.message.text
    for command in ("score", "follow"):
        suggested = [label for label, _ in dispatcher.suggest(place, command, "chennai")]
        assert suggested and not any("Mumbai" in each for each in suggested)
    await rig.ask(chat, "/language hindi")
    assert "TBA" in (await rig.ask(chat, "/following")).text


async def test_nor_does_a_suggestion_in_a_thread_of_the_channel(on_discord):
    rig = on_discord
    thread = rig.chat.thread(await decided(rig, chat=rig.chat.group(1)))
    for command in ("score", "follow", "live"):
        suggested = str(await rig.chat.suggest(thread, f"/{command} chennai"))
        assert "TBA" in suggested and "Mumbai" not in suggested, command


async def test_the_reminder_and_the_picks_for_a_final_on_the_same_day_wait_for_the_delay(rig):
    chat = await decided(rig, sides=0, hours_ahead=0.9, settings=("/game on",))
    await rig.chat.until(lambda: rig.bot.store.alerts.latest("2:0:reminder"))
    await rig.bot.game.review()
    await rig.idle()
    assert not any(map(names_the_finalists, rig.chat.messages[chat]))
    rig.skip(DELAY + 1)
    await rig.chat.until(lambda: rig.heard(chat, "starts soon") and rig.heard(chat, "🤖"))


async def test_picks_for_a_final_open_only_once_it_has_both_sides(rig):
    chat, (final, named) = rig.chat.private(1), list_final(rig, sides=1, hours_ahead=0.5)
    for text in ("/follow IPL", "/game on"):
        await rig.ask(chat, text)
    rig.skip(1)
    await rig.chat.until(lambda: rig.bot.tracker.listed and rig.bot.game.deadlines.feed_is_fresh)
    await rig.bot.game.review()
    assert not rig.bot.store.game_matches.get(final.id)
    final.match = named
    opened = await rig.chat.until(lambda: rig.bot.store.game_matches.get(final.id))
    assert [each.short for each in opened.terms.fixture.teams] == ["CSK", "MI"]


async def test_a_restart_neither_names_the_finalist_nor_loses_the_final(rig):
    chat = await decided(rig)
    await rig.ask(chat, "/matches")
    await rig.stop()
    await rig.start()
    assert "Chennai Super Kings v TBA" in (await rig.ask(chat, "/matches")).text


async def test_a_final_whose_sides_were_already_known_stays_listed(rig):
    chat = await decided(rig, sides=2)
    assert names_the_finalists(await rig.ask(chat, "/matches"))
