"""Health goes by how long the oldest alert has been owed, wherever it is stuck."""

import asyncio
import sqlite3

import pytest
from msgspec.structs import replace

from bots.chat import ChatClosed, Rate, Rejected, TryAgain, UnknownRefusal, Wait
from storage.bot.chats import NEWS
from tests.bots.delivery.test_changes import tell
from tests.delivery_rig import TELEGRAM, StrictPlatform, delivery_rig, on_a_simulated_clock


@pytest.mark.parametrize(
    ("error", "after"),
    [
        (TryAgain("500"), 0),
        (TryAgain("never"), 1e6),
        (UnknownRefusal("odd"), 0),
        (Wait(20, everywhere=False), 0),
    ],
    ids=["errors", "hangs", "refusals", "endless 429s"],
)
@on_a_simulated_clock
async def test_an_alert_stuck_in_one_chat_is_unhealthy_within_five_minutes(home, error, after):
    async with delivery_rig(home) as rig:
        rig.follow(range(10))
        rig.platform.broken["3"] = (error, after)
        rig.at_a_wicket()
        assert await rig.watch(120)
        await rig.watch(180)
        assert not rig.monitor.is_healthy
        assert "to chat 3 has been owed for 5 minutes" in rig.monitor.problems["strict"]
        rig.platform.broken.clear()
        await rig.watch(400)
        assert (len(rig.platform.sent), rig.monitor.problems) == (10, {})


@on_a_simulated_clock
async def test_a_delivery_loop_that_has_stopped_is_unhealthy(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        await rig.settled()
        rig.running.pop().cancel()
        rig.at_a_wicket()
        await rig.watch(300)
        assert not rig.monitor.is_healthy


@pytest.mark.parametrize("step", [0, -3600])
@on_a_simulated_clock
async def test_a_restart_does_not_hide_a_stuck_alert(home, step):
    platform = StrictPlatform(TELEGRAM)
    platform.broken["1"] = (TryAgain("never"), 1e6)
    async with delivery_rig(home, platform=platform) as rig:
        rig.follow([1])
        rig.at_a_wicket()
        await asyncio.sleep(1)
    await asyncio.sleep(600)
    async with delivery_rig(home, platform=platform) as rig:
        rig.clock.jumped = step
        await rig.watch(30)
        assert not rig.monitor.is_healthy


@on_a_simulated_clock
async def test_a_clock_set_forward_does_not_make_a_refusing_chat_count_as_closed(home):
    async with delivery_rig(home) as rig:
        rig.follow(range(10))
        rig.platform.broken["3"] = (UnknownRefusal("odd"), 0)
        match = rig.at_a_wicket()
        await rig.watch(10)
        rig.clock.jumped = 3600
        match.until("wicket")
        await rig.watch(400)
        assert not rig.monitor.is_healthy
        await rig.watch(3600)
        assert rig.monitor.is_healthy


@on_a_simulated_clock
async def test_a_fan_out_that_the_rate_limit_explains_is_healthy(home):
    async with delivery_rig(home, replace(TELEGRAM, overall=(Rate(1, 1),))) as rig:
        rig.follow(range(500))
        rig.at_a_wicket()
        assert await rig.watch(480)
        assert rig.courier.is_busy


@on_a_simulated_clock
async def test_waiting_for_a_long_window_to_open_is_healthy(home):
    async with delivery_rig(home, replace(TELEGRAM, overall=(Rate(2, 900),), chat=())) as rig:
        rig.follow([1], NEWS)
        for story in "abc":
            rig.outbox.announce_news(story, lambda story=story: [story])
            await asyncio.sleep(1)
        assert await rig.watch(1000)
        assert rig.platform.texts() == list("abc")


@pytest.mark.parametrize("cause", ["delay", "closed", "429", "clock forward", "clock back"])
@on_a_simulated_clock
async def test_a_wait_that_is_no_fault_of_the_bots_is_healthy(home, cause):
    async with delivery_rig(home) as rig:
        rig.follow(range(300))
        if cause == "delay":
            rig.prefer(1, delay=900)
        elif cause == "closed":
            rig.platform.broken["1"] = (ChatClosed("not enough rights"), 0)
        elif cause == "429":
            rig.platform.faults.append(Wait(900, everywhere=False))
        rig.at_a_wicket()
        await rig.watch(5)
        rig.clock.jumped = {"clock forward": 3600, "clock back": -3600}.get(cause, 0)
        assert await rig.watch(1000)


@on_a_simulated_clock
async def test_chats_that_have_long_been_closed_are_no_outage_after_a_restart(home):
    platform = StrictPlatform(TELEGRAM)
    platform.broken = {str(chat): (ChatClosed("not enough rights"), 0) for chat in range(8)}
    async with delivery_rig(home, platform=platform) as rig:
        rig.follow(range(10))
        rig.at_a_wicket()
        await asyncio.sleep(600)
    async with delivery_rig(home, platform=platform) as rig:
        assert await rig.watch(1000)


@on_a_simulated_clock
async def test_many_closed_chats_being_tried_again_are_not_stuck(home):
    async with delivery_rig(home) as rig:
        rig.follow(range(700))
        rig.platform.broken = {str(chat): (ChatClosed("not enough rights"), 0) for chat in range(0, 700, 2)}
        rig.at_a_wicket()
        assert await rig.watch(700)


@pytest.mark.parametrize(("chats", "alerts", "is_healthy"), [(5, 3, False), (5, 1, True), (1, 5, True)])
@on_a_simulated_clock
async def test_giving_up_every_alert_in_every_chat_is_unhealthy(home, chats, alerts, is_healthy):
    async with delivery_rig(home) as rig:
        rig.follow(range(chats))
        rig.platform.down = Rejected("Invalid Form Body")
        for key in range(alerts):
            tell(rig, str(key), "WICKET")
            await rig.watch(10)
        assert rig.monitor.is_healthy == is_healthy
        rig.platform.down = None
        tell(rig, "result", "India won")
        assert await rig.watch(10)
        assert list(rig.monitor.problems) == ["strict posting"]


@on_a_simulated_clock
async def test_a_read_that_fails_after_a_send_does_not_strand_the_chats_next_alert(home, monkeypatch):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.platform.faults.append(TryAgain("502"))
        tell(rig, "wicket", "WICKET")
        tell(rig, "result", "India won")

        def fail_once(*arguments):
            monkeypatch.undo()
            raise sqlite3.OperationalError("disk I/O error")

        rig.platform.refuse = lambda chat, message, paid: (
            monkeypatch.setattr(rig.store.alerts, "amended", fail_once) if message.text == "WICKET" else None
        )
        await rig.watch(60)
        assert (rig.platform.texts(), rig.monitor.problems) == (["WICKET", "India won"], {})
