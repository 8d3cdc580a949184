"""Chats that change their minds or their address, and alerts that change, while something is owed."""

import asyncio
from datetime import UTC, datetime

import pytest

from bots.chat import ChatClosed, Rejected, Wait
from core.engine.events import Change
from storage.bot.alerts import Content, NewAlert
from storage.bot.chats import Follow
from tests.delivery_rig import delivery_rig, on_a_simulated_clock


def tell(rig, key, text, change=Change.RAISE, topics=("team:india",), revision=1, late=False):
    alerts, now = [NewAlert(key, revision, change, Content((text,), late=late), topics)], rig.clock.now()
    rig.courier.announce(rig.store.alerts.add(alerts, now), now)


@pytest.mark.parametrize("change", ["mute", "unfollow"])
@on_a_simulated_clock
async def test_a_message_waiting_to_be_tried_again_is_dropped_by(home, change):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.follow([1], "team:england")
        rig.platform.faults.append(Wait(30, everywhere=False))
        rig.at_a_wicket().until("wicket")
        await asyncio.sleep(1)
        if change == "mute":
            rig.prefer(1, muted_until=rig.clock.now() + 3600)
        else:
            rig.store.chats.unfollow(rig.chat(1).id, ["team:india"])
        await rig.settled()
        assert not rig.platform.sent


@on_a_simulated_clock
async def test_a_delayed_alert_that_falls_due_after_an_early_unmute_is_sent(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.prefer(1, delay=90, muted_until=rig.clock.now() + 3600)
        match = rig.at_a_wicket()
        await asyncio.sleep(60)
        match.until("wicket")
        await asyncio.sleep(60)
        rig.prefer(1, muted_until=rig.clock.now())
        await rig.settled()
        assert rig.platform.wickets() == rig.wickets(match)[1:]


@on_a_simulated_clock
async def test_a_message_held_into_quiet_hours_makes_no_sound(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        now = datetime.fromtimestamp(rig.clock.now(), UTC)
        rig.prefer(1, role="7", quiet=((now.hour + 1) * 60, (now.hour + 5) * 60))
        rig.platform.faults.append(Wait(7200, everywhere=False))
        rig.at_a_wicket()
        await rig.settled(5)
        (tried,), (sent,) = rig.platform.attempts, rig.platform.sent
        assert (tried.message.sound, tried.message.role) == (True, "7")
        assert (sent.message.sound, sent.message.role) == (False, "")


@on_a_simulated_clock
async def test_no_correction_goes_for_a_message_that_was_refused(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.platform.faults.append(Rejected("blocked by a filter"))
        match = rig.at_a_wicket()
        await rig.settled()
        match.overturn()
        await rig.settled()
        assert "Correction" not in "".join(rig.platform.texts())


@pytest.mark.parametrize("moved_after", [0.07, 5], ids=["in flight", "once sent"])
@on_a_simulated_clock
async def test_a_chat_that_moved_is_corrected_but_no_id_from_its_old_address_is_edited(home, moved_after):
    async with delivery_rig(home) as rig:
        rig.follow(["old"])
        match = rig.at_a_wicket()
        await asyncio.sleep(moved_after)
        rig.courier.recheck(*rig.store.chats.move(rig.chat("old").place, "new"))
        await rig.settled()
        match.overturn()
        await rig.settled()
        assert rig.platform.wickets("old")
        assert "Correction" in rig.platform.texts("new")[0]
        assert not rig.platform.edits


@pytest.mark.parametrize("after", [0, 0.02, 0.07, 0.5, 5])
@pytest.mark.parametrize("delay", [0, 3])
@on_a_simulated_clock
async def test_amendments_racing_a_send_leave_one_message_in_the_last_words(home, after, delay):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.prefer(1, delay=delay)
        tell(rig, "wicket", "Caught")
        await asyncio.sleep(after)
        tell(rig, "wicket", "Caught behind", Change.AMEND)
        await rig.settled()
        assert rig.platform.texts() == ["Caught behind"]


@on_a_simulated_clock
async def test_an_amendment_reaches_the_followers_of_a_player_whom_it_no_longer_names(home):
    async with delivery_rig(home) as rig:
        rig.follow([1], "player:bowler")
        tell(rig, "wicket", "Stumped", topics=("player:batter", "player:bowler"))
        await rig.settled()
        tell(rig, "wicket", "Run out", Change.AMEND, ("player:batter",))
        await rig.settled()
        assert rig.platform.texts() == ["Run out"]


NAMED = ("team:india", "player:batter")


@pytest.mark.parametrize("after", [0, 5])
@on_a_simulated_clock
async def test_a_wicket_named_by_an_amendment_reaches_the_players_followers_once(home, after):
    async with delivery_rig(home) as rig:
        rig.follow(["player", "both"], "player:batter")
        rig.follow(["team", "both"])
        tell(rig, "wicket", "India lose their 1st")
        await asyncio.sleep(after)
        rig.follow(["latecomer"])
        tell(rig, "wicket", "Opener 1 bowled", Change.AMEND, NAMED)
        await rig.settled()
        for chat in ("player", "team", "both"):
            assert rig.platform.texts(chat) == ["Opener 1 bowled"]
        assert not rig.platform.texts("latecomer")


@on_a_simulated_clock
async def test_a_wicket_first_heard_from_an_amendment_is_edited_and_corrected_like_any_other(home):
    async with delivery_rig(home) as rig:
        rig.follow([1], "player:batter")
        tell(rig, "wicket", "India lose their 1st")
        tell(rig, "wicket", "Opener 1 bowled", Change.AMEND, NAMED, 2)
        await rig.settled()
        tell(rig, "wicket", "Opener 2 run out", Change.AMEND, revision=3)
        await rig.settled()
        tell(rig, "wicket", "Not out", Change.RETRACT, revision=4)
        await rig.settled()
        assert rig.platform.texts() == ["Opener 2 run out", "Not out"]


@on_a_simulated_clock
async def test_a_muted_chat_does_not_hear_of_its_player_through_an_amendment(home):
    async with delivery_rig(home) as rig:
        rig.follow([1], "player:batter")
        rig.prefer(1, muted_until=rig.clock.now() + 60)
        tell(rig, "wicket", "India lose their 1st")
        tell(rig, "wicket", "Opener 1 bowled", Change.AMEND, NAMED)
        await rig.settled()
        assert not rig.platform.sent


def follow_now(rig, topic="team:india"):
    chat = rig.store.follow(rig.chat(1).place, Follow(topic, topic), rig.clock.now())
    rig.courier.recheck(chat.id)


@pytest.mark.parametrize(("late", "heard"), [(False, ["Still to come"]), (True, [])])
@on_a_simulated_clock
async def test_a_delayed_chat_that_follows_gets_what_its_stream_has_yet_to_show(home, late, heard):
    async with delivery_rig(home) as rig:
        tell(rig, "old", "Seen")
        await asyncio.sleep(60)
        tell(rig, "recent", "Still to come", late=late)
        due = rig.clock.monotonic() + 90
        await asyncio.sleep(40)
        rig.follow([1], "team:england")
        rig.prefer(1, delay=90)
        follow_now(rig)
        await rig.settled()
        assert rig.platform.texts() == heard
        assert all(each.at >= due for each in rig.platform.sent)


@on_a_simulated_clock
async def test_a_new_delay_and_an_overlapping_follow_repeat_nothing(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        tell(rig, "wicket", "Bowled", topics=NAMED)
        await rig.settled()
        rig.prefer(1, delay=90)
        follow_now(rig, "player:batter")
        await rig.settled()
        assert rig.platform.texts() == ["Bowled"]


@on_a_simulated_clock
async def test_a_message_can_be_amended_after_its_oldest_alert_is_pruned(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.running.pop().cancel()
        tell(rig, "first", "Old")
        await asyncio.sleep(14 * 86_400 - 60)
        tell(rig, "second", "Caught")
        rig.running.append(asyncio.create_task(rig.courier.run()))
        await rig.settled()
    async with delivery_rig(home, platform=rig.platform) as rig:
        await asyncio.sleep(120)
        list(rig.store.prune(rig.clock.now()))
        tell(rig, "second", "Caught behind", Change.AMEND)
        await asyncio.sleep(5)
        assert "Caught behind" in rig.platform.texts()[0]


@on_a_simulated_clock
async def test_pruning_keeps_a_follow_of_a_match_until_its_result_is_sent(home):
    async with delivery_rig(home) as rig:
        match = rig.play()
        rig.follow([1], f"match:{match.match.fixture.id}")
        rig.platform.down = ChatClosed("closed")
        match.until("result")
        await asyncio.sleep(2 * 86_400)
        list(rig.store.prune(rig.clock.now()))
        rig.platform.down = None
        await rig.settled(60)
        assert "🏆" in rig.platform.texts()[-1]


@on_a_simulated_clock
async def test_the_past_of_a_match_stays_as_old_as_it_is_when_the_clock_is_set_back(home):
    async with delivery_rig(home) as rig:
        match, states = rig.at_a_wicket(), rig.store.states
        rig.clock.jumped = -3600
        match.ball()
        shown = match.state
        await asyncio.sleep(100)
        match.ball()
        assert states.as_of(shown.fixture.id, rig.clock.now() - 90).state == shown
