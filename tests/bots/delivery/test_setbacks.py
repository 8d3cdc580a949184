import asyncio
import sqlite3

import pytest
from msgspec.structs import replace

from bots.chat import Message, TryAgain, Wait
from core.errors import StorageError
from core.events import Change
from storage.chats import NEWS
from storage.place import Place
from tests.post_office import TELEGRAM, on_a_simulated_clock, post_office


@on_a_simulated_clock
async def test_one_chat_that_always_fails_is_not_taken_for_an_outage(home):
    async with post_office(home) as office:
        told = []
        office.monitor.tell_operator = told.append
        office.follow([1, "bad"])
        office.platform.broken["bad"] = (TryAgain("500"), 0)
        match = office.at_a_wicket()
        for _ in range(3):
            await asyncio.sleep(300)
            match.until("wicket")
        assert not told


@on_a_simulated_clock
async def test_chats_whose_sends_always_hang_hold_up_no_other(home):
    async with post_office(home) as office:
        office.follow(range(8))
        office.platform.broken = {str(chat): (TryAgain("timed out"), 15) for chat in range(8)}
        match = office.at_a_wicket()
        await asyncio.sleep(600)
        office.follow(["good"])
        match.until("wicket")
        await asyncio.sleep(8)
        assert office.platform.wickets("good")


@on_a_simulated_clock
async def test_one_chat_that_always_earns_a_429_does_not_keep_stopping_the_rest(home):
    async with post_office(home) as office:
        office.follow(["bad"])
        office.platform.broken["bad"] = (Wait(10, everywhere=True), 0)
        match = office.at_a_wicket()
        office.follow(range(300))
        match.until("wicket")
        await asyncio.sleep(60)
        assert len(office.platform.by_chat) == 300


@on_a_simulated_clock
async def test_a_long_429_is_told_to_the_operator_and_obeyed_and_no_reply_waits_it_out(home):
    async with post_office(home) as office:
        office.follow([1])
        office.platform.faults.append(Wait(3600, everywhere=True))
        match, place = office.at_a_wicket(), Place("strict", "asker")
        await asyncio.sleep(1)
        assert "strict" in office.monitor.problems
        with pytest.raises(Wait):
            await office.courier.pacer.first(place, lambda: office.platform.send(place, Message("Hi"), ""))
        await office.settled(1)
        assert office.platform.sent[0].at > 3600
        assert (office.platform.wickets(), office.monitor.problems) == (office.wickets(match), {})


@on_a_simulated_clock
async def test_an_outage_does_not_use_up_the_daily_cap(home):
    async with post_office(home, replace(TELEGRAM, daily=3)) as office:
        office.follow([1])
        office.platform.down = TryAgain("502")
        match = office.at_a_wicket()
        await asyncio.sleep(600)
        office.platform.down = None
        await office.settled()
        assert office.platform.wickets() == office.wickets(match)


@on_a_simulated_clock
async def test_a_chat_whose_message_cannot_be_made_stops_no_other_and_loses_nothing(home):
    async with post_office(home) as office:
        office.follow(range(20))
        office.prefer(7, zone="Nowhere/At_All", quiet=(0, 1))
        match = office.at_a_wicket()
        await asyncio.sleep(10)
        assert len(office.platform.sent) == 19
        office.prefer(7, zone=None)
        await office.settled()
        assert office.platform.wickets("7") == office.wickets(match)


@pytest.mark.parametrize("part", ["followers", "get"])
@on_a_simulated_clock
async def test_a_courier_run_again_after_an_exception_owes_all_that_it_did(home, monkeypatch, part):
    async with post_office(home) as office:
        office.follow(range(20))
        await office.settled()

        def fail(*_):
            raise sqlite3.DatabaseError("unreadable")

        with monkeypatch.context() as patch:
            patch.setattr(office.store.alerts if part == "followers" else office.store.chats, part, fail)
            match = office.at_a_wicket()
            with pytest.raises(sqlite3.DatabaseError):
                await office.running.pop()
            for _ in range(30 if part == "get" else 0):
                await asyncio.gather(office.courier.run(), return_exceptions=True)
        office.running.append(asyncio.create_task(office.courier.run()))
        await office.settled()
        assert all(office.platform.wickets(str(chat)) == office.wickets(match) for chat in range(20))


@on_a_simulated_clock
async def test_words_from_a_commit_that_failed_never_reach_a_chat(home):
    async with post_office(home) as office:
        office.follow(["reader"], NEWS)
        match = office.at_a_wicket()
        wicket = replace(match.events[-1], key="unsaved")
        with pytest.raises(StorageError), office.store.transaction():
            amended = replace(wicket, revision=2, change=Change.AMEND)
            office.outbox.commit(match.state, [wicket, amended], late=False)
            raise sqlite3.OperationalError("database or disk is full")
        office.outbox.announce_news("story", ["A story"])
        await office.settled()
        assert office.platform.texts("reader") == ["A story"]


@on_a_simulated_clock
async def test_a_full_disk_does_not_open_one_thread_after_another(home):
    async with post_office(home) as office:
        office.follow([1])
        office.prefer(1, threads=True)
        match = office.at_a_wicket()
        await asyncio.sleep(0.05)
        with office.full_disk():
            await asyncio.sleep(120)
        await office.settled()
        match.until("wicket")
        await office.settled()
        assert len(office.platform.threads) == 1
        assert office.platform.wickets("thread 1") == office.wickets(match)


@on_a_simulated_clock
async def test_a_result_goes_without_its_chart_if_that_cannot_be_drawn(home):
    async with post_office(home) as office:
        office.follow([1])
        office.chart = asyncio.get_running_loop().create_future()
        office.play().until("result")
        await asyncio.sleep(5)
        office.chart.set_exception(ImportError("matplotlib"))
        await asyncio.sleep(5)
        assert "🏆" in office.platform.texts()[-1]


@pytest.mark.parametrize("jump", [-3600, -20, 3600])
@pytest.mark.parametrize("delay", [0, 90])
@on_a_simulated_clock
async def test_a_system_clock_that_jumps_loses_repeats_and_holds_back_nothing(home, jump, delay):
    async with post_office(home) as office:
        office.follow([1])
        office.prefer(1, delay=delay)
        match = office.at_a_wicket()
        match.until("wicket")
        office.clock.jumped = jump
        match.until("wicket")
        await asyncio.sleep(2 * delay + 10)
        assert office.platform.wickets() == office.wickets(match)


@on_a_simulated_clock
async def test_a_platform_that_never_connects_keeps_a_bounded_list_of_work(home):
    async with post_office(home) as office:
        office.running.pop().cancel()
        office.follow([1], NEWS)
        for number in range(1500):
            office.outbox.announce_news(str(number), [f"Story {number}"])
        assert len(office.courier._audiences) <= 1000
        office.running.append(asyncio.create_task(office.courier.run()))
        await office.settled()
        assert "\n".join(office.platform.texts()).count("Story") == 1500
