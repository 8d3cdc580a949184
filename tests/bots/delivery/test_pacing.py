import asyncio

import pytest
from msgspec.structs import replace

from benchmarks.crowd import crowd_at_a_t20
from bots.chat import Message, Rate, Wait
from core.cricket.match import Format
from storage.bot.place import Place
from storage.bot.preferences import Preferences
from tests.delivery_rig import (
    OTHERS,
    TELEGRAM,
    delivery_rig,
    on_a_simulated_clock,
    to_the_first_wicket,
    wicket_lines,
)


@pytest.mark.parametrize("jitter", [0, 0.03])
@on_a_simulated_clock
async def test_a_fan_out_runs_near_the_limit_and_earns_no_429(home, jitter):
    async with delivery_rig(home, jitter=jitter) as rig:
        match = rig.play()
        match.until("wicket")
        rig.follow(range(900))
        match.until("wicket")
        await rig.settled()
        sent = rig.platform.sent
        assert (len(rig.platform.by_chat), rig.platform.refused) == (900, 0)
        assert (len(sent) - 1) / (sent[-1].at - sent[0].at) > 0.95 * 30


@on_a_simulated_clock
async def test_a_slow_request_costs_only_its_own_place_in_the_window(home):
    limits = replace(TELEGRAM, paid=Rate(1000, 1), in_flight=256)
    async with delivery_rig(home, limits, paid_daily=5000, jitter=0.03, stragglers=0.01) as rig:
        rig.follow(range(5000))
        rig.at_a_wicket()
        await rig.settled()
        sent = rig.platform.sent
        assert 4000 / (sent[4000].at - sent[0].at) > 950
        assert not rig.platform.refused


@on_a_simulated_clock
async def test_a_group_keeps_to_its_own_limit_by_merging(home):
    async with delivery_rig(home) as rig:
        rig.follow([1], group=True)
        match = rig.play(173, Format.ONE_DAY)
        while match.ball() is not None:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        await rig.settled()
        assert not rig.platform.refused
        assert rig.platform.wickets() == rig.wickets(match)


@on_a_simulated_clock
async def test_a_reply_goes_ahead_of_a_fan_out(home):
    async with delivery_rig(home) as rig:
        rig.follow(range(600))
        rig.play().until("wicket")
        place, waits = Place("strict", "asker"), []
        for _ in range(10):
            await asyncio.sleep(1.37)
            asked = rig.clock.monotonic()
            await rig.courier.pacer.first(place, lambda: rig.platform.send(place, Message("Hi"), ""))
            waits.append(rig.platform.by_chat["asker"][-1].at - asked - 0.05)
        assert rig.courier.is_busy
        assert max(waits) < 0.05
        assert not rig.platform.refused


@on_a_simulated_clock
async def test_a_wicket_overtakes_forecasts_that_are_waiting(home):
    async with delivery_rig(home) as rig:
        dull, exciting = rig.play(1), rig.play(2, teams=OTHERS)
        dull.until("start")
        exciting.until("start")
        await rig.settled()
        rig.follow(range(600))
        rig.follow(["keen"], "team:england")
        for chat in range(600):
            store = rig.store
            store.set_preferences(store.chats.find(Place("strict", str(chat))), Preferences(score_overs=1))
        dull.until("score")
        await asyncio.sleep(2)
        exciting.until("wicket")
        await asyncio.sleep(4)
        assert rig.courier.is_busy
        assert rig.platform.wickets("keen")


@on_a_simulated_clock
async def test_the_same_chats_are_not_always_last(home):
    async with delivery_rig(home) as rig:
        last = []
        rig.follow(range(100), "news")
        for number in range(12):
            rig.outbox.announce_news(str(number), lambda: ["A story"])
            await rig.settled()
            last.append({each.chat for each in rig.platform.sent[-10:]})
        assert not set.intersection(*last)


@on_a_simulated_clock
async def test_a_crowd_hears_every_wicket_within_one_round_and_a_bit(home):
    crowd = await crowd_at_a_t20(home, 200)
    assert (crowd.whole, crowd.refused) == (200, 0)
    assert crowd.behind < 200 / 30 * 2


@on_a_simulated_clock
async def test_a_429_holds_everything_for_as_long_as_it_says(home):
    async with delivery_rig(home) as rig:
        rig.follow(range(50))
        rig.platform.faults.append(Wait(7, everywhere=True))
        rig.play().until("toss")
        await rig.settled()
        refused = rig.platform.attempts[0].at
        assert not [each for each in rig.platform.sent if refused + 0.06 < each.at < refused + 7]
        assert len(rig.platform.sent) == 50


@on_a_simulated_clock
async def test_paid_sends_are_only_for_a_crowd_and_stop_at_the_daily_cap(home):
    limits = replace(TELEGRAM, paid=Rate(1000, 1), in_flight=256)
    async with delivery_rig(home, limits, paid_daily=1500) as rig:
        rig.follow(range(20))
        match = await to_the_first_wicket(rig)
        assert not any(each.paid for each in rig.platform.sent)
        rig.follow(range(20, 2000))
        match.until("wicket")
        await rig.settled()
        paid = [each for each in rig.platform.sent if each.paid]
        assert len(paid) == 1500
        assert paid[-1].at - paid[0].at < 1.6
        assert (len(rig.platform.by_chat), rig.platform.refused) == (2000, 0)


@on_a_simulated_clock
async def test_a_daily_cap_skips_alerts_until_the_next_day(home):
    async with delivery_rig(home, replace(TELEGRAM, daily=3)) as rig:
        rig.follow([1])
        match = rig.play()
        for _ in range(5):
            match.until("wicket")
            await rig.settled()
        assert len(rig.platform.sent) == 3
        assert "strict daily cap" in rig.monitor.problems
        await asyncio.sleep(86_400)
        match.until("wicket")
        await rig.settled()
        assert wicket_lines(rig.platform.texts()[3:]) == rig.wickets(match)[-1:]
