"""Chats that change their minds or their address, and alerts that change, while something is owed."""

import asyncio
from datetime import UTC, datetime

import pytest

from bots.chat import ChatClosed, Rejected, Wait
from core.events import Change
from storage.alerts import Content, NewAlert
from storage.chats import Follow
from tests.post_office import on_a_simulated_clock, post_office


def tell(office, key, text, change=Change.RAISE, topics=("team:india",), revision=1, late=False):
    alerts, now = [NewAlert(key, revision, change, Content((text,), late=late), topics)], office.clock.now()
    office.courier.announce(office.store.alerts.add(alerts, now), now)


@pytest.mark.parametrize("change", ["mute", "unfollow"])
@on_a_simulated_clock
async def test_a_message_waiting_to_be_tried_again_is_dropped_by(home, change):
    async with post_office(home) as office:
        office.follow([1])
        office.follow([1], "team:england")
        office.platform.faults.append(Wait(30, everywhere=False))
        office.at_a_wicket().until("wicket")
        await asyncio.sleep(1)
        if change == "mute":
            office.prefer(1, muted_until=office.clock.now() + 3600)
        else:
            office.store.chats.unfollow(office.chat(1).id, ["team:india"])
        await office.settled()
        assert not office.platform.sent


@on_a_simulated_clock
async def test_a_delayed_alert_that_falls_due_after_an_early_unmute_is_sent(home):
    async with post_office(home) as office:
        office.follow([1])
        office.prefer(1, delay=90, muted_until=office.clock.now() + 3600)
        match = office.at_a_wicket()
        await asyncio.sleep(60)
        match.until("wicket")
        await asyncio.sleep(60)
        office.prefer(1, muted_until=office.clock.now())
        await office.settled()
        assert office.platform.wickets() == office.wickets(match)[1:]


@on_a_simulated_clock
async def test_a_message_held_into_quiet_hours_makes_no_sound(home):
    async with post_office(home) as office:
        office.follow([1])
        now = datetime.fromtimestamp(office.clock.now(), UTC)
        office.prefer(1, role="7", quiet=((now.hour + 1) * 60, (now.hour + 5) * 60))
        office.platform.faults.append(Wait(7200, everywhere=False))
        office.at_a_wicket()
        await office.settled(5)
        (tried,), (sent,) = office.platform.attempts, office.platform.sent
        assert (tried.message.sound, tried.message.role) == (True, "7")
        assert (sent.message.sound, sent.message.role) == (False, "")


@on_a_simulated_clock
async def test_no_correction_goes_for_a_message_that_was_refused(home):
    async with post_office(home) as office:
        office.follow([1])
        office.platform.faults.append(Rejected("blocked by a filter"))
        match = office.at_a_wicket()
        await office.settled()
        match.overturn()
        await office.settled()
        assert "Correction" not in "".join(office.platform.texts())


@pytest.mark.parametrize("moved_after", [0.07, 5], ids=["in flight", "once sent"])
@on_a_simulated_clock
async def test_a_chat_that_moved_is_corrected_but_no_id_from_its_old_address_is_edited(home, moved_after):
    async with post_office(home) as office:
        office.follow(["old"])
        match = office.at_a_wicket()
        await asyncio.sleep(moved_after)
        office.courier.recheck(*office.store.chats.move(office.chat("old").place, "new"))
        await office.settled()
        match.overturn()
        await office.settled()
        assert office.platform.wickets("old")
        assert "Correction" in office.platform.texts("new")[0]
        assert not office.platform.edits


@pytest.mark.parametrize("after", [0, 0.02, 0.07, 0.5, 5])
@pytest.mark.parametrize("delay", [0, 3])
@on_a_simulated_clock
async def test_amendments_racing_a_send_leave_one_message_in_the_last_words(home, after, delay):
    async with post_office(home) as office:
        office.follow([1])
        office.prefer(1, delay=delay)
        tell(office, "wicket", "Caught")
        await asyncio.sleep(after)
        tell(office, "wicket", "Caught behind", Change.AMEND)
        await office.settled()
        assert office.platform.texts() == ["Caught behind"]


@on_a_simulated_clock
async def test_an_amendment_reaches_the_followers_of_a_player_whom_it_no_longer_names(home):
    async with post_office(home) as office:
        office.follow([1], "player:bowler")
        tell(office, "wicket", "Stumped", topics=("player:batter", "player:bowler"))
        await office.settled()
        tell(office, "wicket", "Run out", Change.AMEND, ("player:batter",))
        await office.settled()
        assert office.platform.texts() == ["Run out"]


NAMED = ("team:india", "player:batter")


@pytest.mark.parametrize("after", [0, 5])
@on_a_simulated_clock
async def test_a_wicket_named_by_an_amendment_reaches_the_players_followers_once(home, after):
    async with post_office(home) as office:
        office.follow(["player", "both"], "player:batter")
        office.follow(["team", "both"])
        tell(office, "wicket", "India lose their 1st")
        await asyncio.sleep(after)
        office.follow(["latecomer"])
        tell(office, "wicket", "Opener 1 bowled", Change.AMEND, NAMED)
        await office.settled()
        for chat in ("player", "team", "both"):
            assert office.platform.texts(chat) == ["Opener 1 bowled"]
        assert not office.platform.texts("latecomer")


@on_a_simulated_clock
async def test_a_wicket_first_heard_from_an_amendment_is_edited_and_corrected_like_any_other(home):
    async with post_office(home) as office:
        office.follow([1], "player:batter")
        tell(office, "wicket", "India lose their 1st")
        tell(office, "wicket", "Opener 1 bowled", Change.AMEND, NAMED, 2)
        await office.settled()
        tell(office, "wicket", "Opener 2 run out", Change.AMEND, revision=3)
        await office.settled()
        tell(office, "wicket", "Not out", Change.RETRACT, revision=4)
        await office.settled()
        assert office.platform.texts() == ["Opener 2 run out", "Not out"]


@on_a_simulated_clock
async def test_a_muted_chat_does_not_hear_of_its_player_through_an_amendment(home):
    async with post_office(home) as office:
        office.follow([1], "player:batter")
        office.prefer(1, muted_until=office.clock.now() + 60)
        tell(office, "wicket", "India lose their 1st")
        tell(office, "wicket", "Opener 1 bowled", Change.AMEND, NAMED)
        await office.settled()
        assert not office.platform.sent


def follow_now(office, topic="team:india"):
    chat = office.store.follow(office.chat(1).place, Follow(topic, topic), office.clock.now())
    office.courier.recheck(chat.id)


@pytest.mark.parametrize(("late", "heard"), [(False, ["Still to come"]), (True, [])])
@on_a_simulated_clock
async def test_a_delayed_chat_that_follows_gets_what_its_stream_has_yet_to_show(home, late, heard):
    async with post_office(home) as office:
        tell(office, "old", "Seen")
        await asyncio.sleep(60)
        tell(office, "recent", "Still to come", late=late)
        due = office.clock.monotonic() + 90
        await asyncio.sleep(40)
        office.follow([1], "team:england")
        office.prefer(1, delay=90)
        follow_now(office)
        await office.settled()
        assert office.platform.texts() == heard
        assert all(each.at >= due for each in office.platform.sent)


@on_a_simulated_clock
async def test_a_new_delay_and_an_overlapping_follow_repeat_nothing(home):
    async with post_office(home) as office:
        office.follow([1])
        tell(office, "wicket", "Bowled", topics=NAMED)
        await office.settled()
        office.prefer(1, delay=90)
        follow_now(office, "player:batter")
        await office.settled()
        assert office.platform.texts() == ["Bowled"]


@on_a_simulated_clock
async def test_a_message_can_be_amended_after_its_oldest_alert_is_pruned(home):
    async with post_office(home) as office:
        office.follow([1])
        office.running.pop().cancel()
        tell(office, "first", "Old")
        await asyncio.sleep(14 * 86_400 - 60)
        tell(office, "second", "Caught")
        office.running.append(asyncio.create_task(office.courier.run()))
        await office.settled()
    async with post_office(home, platform=office.platform) as office:
        await asyncio.sleep(120)
        list(office.store.prune(office.clock.now()))
        tell(office, "second", "Caught behind", Change.AMEND)
        await asyncio.sleep(5)
        assert "Caught behind" in office.platform.texts()[0]


@on_a_simulated_clock
async def test_pruning_keeps_a_follow_of_a_match_until_its_result_is_sent(home):
    async with post_office(home) as office:
        match = office.play()
        office.follow([1], f"match:{match.match.fixture.id}")
        office.platform.down = ChatClosed("closed")
        match.until("result")
        await asyncio.sleep(2 * 86_400)
        list(office.store.prune(office.clock.now()))
        office.platform.down = None
        await office.settled(60)
        assert "🏆" in office.platform.texts()[-1]


@on_a_simulated_clock
async def test_the_past_of_a_match_stays_as_old_as_it_is_when_the_clock_is_set_back(home):
    async with post_office(home) as office:
        match, states = office.at_a_wicket(), office.store.states
        office.clock.jumped = -3600
        match.ball()
        shown = match.state
        await asyncio.sleep(100)
        match.ball()
        assert states.as_of(shown.fixture.id, office.clock.now() - 90).state == shown
