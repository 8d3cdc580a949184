import asyncio
import sqlite3

import pytest
from msgspec.structs import replace

from bots.chat import Message, TryAgain, Wait
from core.engine.events import Change
from core.errors import StorageError
from storage.bot.chats import NEWS
from storage.bot.place import Place
from tests.delivery_rig import TELEGRAM, delivery_rig, on_a_simulated_clock


@on_a_simulated_clock
async def test_one_chat_that_always_fails_is_not_taken_for_an_outage(home):
    async with delivery_rig(home) as rig:
        told = []
        rig.monitor.tell_operator = told.append
        rig.follow([1, "bad"])
        rig.platform.broken["bad"] = (TryAgain("500"), 0)
        match = rig.at_a_wicket()
        for _ in range(3):
            await asyncio.sleep(300)
            match.until("wicket")
        assert not told


@on_a_simulated_clock
async def test_chats_whose_sends_always_hang_hold_up_no_other(home):
    async with delivery_rig(home) as rig:
        rig.follow(range(8))
        rig.platform.broken = {str(chat): (TryAgain("timed out"), 15) for chat in range(8)}
        match = rig.at_a_wicket()
        await asyncio.sleep(600)
        rig.follow(["good"])
        match.until("wicket")
        await asyncio.sleep(8)
        assert rig.platform.wickets("good")


@on_a_simulated_clock
async def test_one_chat_that_always_earns_a_429_does_not_keep_stopping_the_rest(home):
    async with delivery_rig(home) as rig:
        rig.follow(["bad"])
        rig.platform.broken["bad"] = (Wait(10, everywhere=True), 0)
        match = rig.at_a_wicket()
        rig.follow(range(300))
        match.until("wicket")
        await asyncio.sleep(60)
        assert len(rig.platform.by_chat) == 300


@on_a_simulated_clock
async def test_a_long_429_is_told_to_the_operator_and_obeyed_and_no_reply_waits_it_out(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.platform.faults.append(Wait(3600, everywhere=True))
        match, place = rig.at_a_wicket(), Place("strict", "asker")
        await asyncio.sleep(1)
        assert "strict" in rig.monitor.problems
        with pytest.raises(Wait):
            await rig.courier.pacer.first(place, lambda: rig.platform.send(place, Message("Hi"), ""))
        await rig.settled(1)
        assert rig.platform.sent[0].at > 3600
        assert (rig.platform.wickets(), rig.monitor.problems) == (rig.wickets(match), {})


@on_a_simulated_clock
async def test_an_outage_does_not_use_up_the_daily_cap(home):
    async with delivery_rig(home, replace(TELEGRAM, daily=3)) as rig:
        rig.follow([1])
        rig.platform.down = TryAgain("502")
        match = rig.at_a_wicket()
        await asyncio.sleep(600)
        rig.platform.down = None
        await rig.settled()
        assert rig.platform.wickets() == rig.wickets(match)


@on_a_simulated_clock
async def test_a_chat_whose_message_cannot_be_made_stops_no_other_and_loses_nothing(home):
    async with delivery_rig(home) as rig:
        rig.follow(range(20))
        rig.prefer(7, zone="Nowhere/At_All", quiet=(0, 1))
        match = rig.at_a_wicket()
        await asyncio.sleep(10)
        assert len(rig.platform.sent) == 19
        rig.prefer(7, zone=None)
        await rig.settled()
        assert rig.platform.wickets("7") == rig.wickets(match)


@pytest.mark.parametrize("part", ["followers", "get"])
@on_a_simulated_clock
async def test_a_courier_run_again_after_an_exception_owes_all_that_it_did(home, monkeypatch, part):
    async with delivery_rig(home) as rig:
        rig.follow(range(20))
        await rig.settled()

        def fail(*_):
            raise sqlite3.DatabaseError("unreadable")

        with monkeypatch.context() as patch:
            patch.setattr(rig.store.alerts if part == "followers" else rig.store.chats, part, fail)
            match = rig.at_a_wicket()
            with pytest.raises(sqlite3.DatabaseError):
                await rig.running.pop()
            for _ in range(30 if part == "get" else 0):
                await asyncio.gather(rig.courier.run(), return_exceptions=True)
        rig.running.append(asyncio.create_task(rig.courier.run()))
        await rig.settled()
        assert all(rig.platform.wickets(str(chat)) == rig.wickets(match) for chat in range(20))


@on_a_simulated_clock
async def test_words_from_a_commit_that_failed_never_reach_a_chat(home):
    async with delivery_rig(home) as rig:
        rig.follow(["reader"], NEWS)
        match = rig.at_a_wicket()
        wicket = replace(match.events[-1], key="unsaved")
        with pytest.raises(StorageError), rig.store.transaction():
            amended = replace(wicket, revision=2, change=Change.AMEND)
            rig.outbox.commit(match.state, [wicket, amended], late=False)
            raise sqlite3.OperationalError("database or disk is full")
        rig.outbox.announce_news("story", lambda: ["A story"])
        await rig.settled()
        assert rig.platform.texts("reader") == ["A story"]


@on_a_simulated_clock
async def test_a_full_disk_does_not_open_one_thread_after_another(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.prefer(1, threads=True)
        match = rig.at_a_wicket()
        await asyncio.sleep(0.05)
        with rig.full_disk():
            await asyncio.sleep(120)
        await rig.settled()
        match.until("wicket")
        await rig.settled()
        assert len(rig.platform.threads) == 1
        assert rig.platform.wickets("thread 1") == rig.wickets(match)


@on_a_simulated_clock
async def test_a_result_goes_without_its_chart_if_that_cannot_be_drawn(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.chart = asyncio.get_running_loop().create_future()
        rig.play().until("result")
        await asyncio.sleep(5)
        rig.chart.set_exception(ImportError("matplotlib"))
        await asyncio.sleep(5)
        assert "🏆" in rig.platform.texts()[-1]


@pytest.mark.parametrize("jump", [-3600, -20, 3600])
@pytest.mark.parametrize("delay", [0, 90])
@on_a_simulated_clock
async def test_a_system_clock_that_jumps_loses_repeats_and_holds_back_nothing(home, jump, delay):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.prefer(1, delay=delay)
        match = rig.at_a_wicket()
        match.until("wicket")
        rig.clock.jumped = jump
        match.until("wicket")
        await asyncio.sleep(2 * delay + 10)
        assert rig.platform.wickets() == rig.wickets(match)


@on_a_simulated_clock
async def test_a_platform_that_never_connects_keeps_a_bounded_list_of_work(home):
    async with delivery_rig(home) as rig:
        rig.running.pop().cancel()
        rig.follow([1], NEWS)
        for number in range(1500):
            rig.outbox.announce_news(str(number), lambda n=number: [f"Story {n}"])
        assert len(rig.courier._audiences) <= 1000
        rig.running.append(asyncio.create_task(rig.courier.run()))
        await rig.settled()
        assert "\n".join(rig.platform.texts()).count("Story") == 1500
