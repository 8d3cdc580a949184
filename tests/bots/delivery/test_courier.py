import asyncio
import random

import pytest
from msgspec.structs import replace

from bots.chat import ChatClosed, Rejected, TryAgain, Wait
from core.cricket.match import Format
from core.errors import StorageError
from storage.bot.place import Place
from storage.bot.preferences import Preferences
from tests.delivery_rig import (
    OTHERS,
    TELEGRAM,
    StrictPlatform,
    delivery_rig,
    on_a_simulated_clock,
    to_the_first_wicket,
    wicket_lines,
)


@on_a_simulated_clock
async def test_one_ball_makes_one_message_and_only_the_big_ones_sound(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        match = rig.play(173, Format.ONE_DAY)
        while (events := match.ball()) is not None:
            before = len(rig.platform.sent)
            await asyncio.sleep(30)
            assert len(rig.platform.sent) - before <= 1 + any(not each.fact.of_ball for each in events)
        for each in rig.platform.sent:
            assert each.message.sound == any(icon in each.message.text for icon in "🔴💯🔥🏆")
        assert wicket_lines(each.message.headline for each in rig.platform.sent) == rig.wickets(match)


@on_a_simulated_clock
async def test_after_an_outage_what_waited_comes_merged_with_only_the_latest_forecast(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        match = await to_the_first_wicket(rig)
        before, rig.platform.down = len(rig.platform.sent), TryAgain("502")
        for _ in range(150):
            match.ball()
            await asyncio.sleep(30)
        assert "strict" in rig.monitor.problems
        assert len(rig.platform.attempts) < 150 * 30 / 10
        rig.platform.down = None
        await rig.settled()
        fixed, merged = rig.platform.texts()[before:]
        assert {each.message.text for each in rig.platform.attempts} == {fixed}
        assert merged.count("📈") == 1
        assert rig.platform.wickets() == rig.wickets(match)
        assert not rig.monitor.problems


@on_a_simulated_clock
async def test_a_backlog_too_long_for_one_message_is_split_with_nothing_lost(home):
    async with delivery_rig(home, replace(TELEGRAM, length=280)) as rig:
        rig.follow([1])
        match = rig.play(3, Format.MULTI_DAY)
        while match.ball() is not None:
            pass
        await rig.settled()
        assert max(map(len, rig.platform.texts())) <= 280
        assert rig.platform.wickets() == rig.wickets(match)


@on_a_simulated_clock
async def test_a_message_in_doubt_at_a_crash_goes_again_unchanged(home):
    platform = StrictPlatform(TELEGRAM)
    platform.down = TryAgain("timed out")
    async with delivery_rig(home, platform=platform) as rig:
        rig.follow([1])
        match = rig.play()
        match.until("toss")
        await asyncio.sleep(1)
        match.until("wicket")
    platform.down = None
    async with delivery_rig(home, platform=platform) as rig:
        await rig.settled()
        tried, sent = platform.attempts[0], platform.sent[0]
        assert (sent.nonce, sent.message) == (tried.nonce, tried.message)
        assert len({each.nonce for each in platform.sent}) == len(platform.sent)
        assert platform.wickets() == rig.wickets(match)


@on_a_simulated_clock
async def test_a_full_disk_loses_and_repeats_nothing(home):
    async with delivery_rig(home) as rig:
        rig.follow(range(200))
        match, db = rig.play(), rig.store._db
        match.until("wicket")
        await asyncio.sleep(1)
        db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0]}")
        with pytest.raises(StorageError, match="full"):
            for number in range(1000):
                rig.outbox.commit(
                    replace(match.state, fixture=replace(match.state.fixture, id=str(number))), [], late=False
                )
        await asyncio.sleep(30)
        assert "storage" in rig.monitor.problems
        assert rig.courier.backlog()
        db.execute("PRAGMA max_page_count = 1000000")
        match.until("wicket")
        await rig.settled()
        assert not rig.monitor.problems
        for chat in range(200):
            assert rig.platform.wickets(str(chat)) == rig.wickets(match)


@on_a_simulated_clock
async def test_a_closed_chat_is_tried_seldom_and_catches_up_when_it_opens(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.platform.down = ChatClosed("not enough rights")
        match = rig.play()
        for _ in range(3):
            match.until("wicket")
            await asyncio.sleep(200)
        assert len(rig.platform.attempts) <= 3
        assert not rig.monitor.problems
        rig.platform.down = None
        await rig.settled()
        assert rig.platform.wickets() == rig.wickets(match)


@on_a_simulated_clock
async def test_a_message_that_can_never_be_sent_does_not_block_the_next(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.platform.faults.append(Rejected("blocked by a filter"))
        match = rig.play()
        match.until("toss")
        await rig.settled()
        match.until("wicket")
        await rig.settled()
        assert len(rig.platform.attempts) == len(rig.platform.wickets()) == 1


@on_a_simulated_clock
async def test_an_alert_taken_back_while_it_waits_is_never_sent(home):
    async with delivery_rig(home) as rig:
        rig.follow(["prompt", "delayed"])
        rig.store.set_preferences(rig.store.chats.find(Place("strict", "delayed")), Preferences(delay=90))
        match = rig.play()
        match.until("wicket")
        await asyncio.sleep(20)
        match.overturn()
        await rig.settled()
        prompt, delayed = ("\n".join(rig.platform.texts(chat)) for chat in ("prompt", "delayed"))
        assert "Correction" in prompt
        assert "Withdrawn" in prompt
        assert "under way" in delayed
        assert "WICKET" not in delayed
        assert "Correction" not in delayed


@on_a_simulated_clock
async def test_the_same_events_committed_twice_are_sent_once(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        match = await to_the_first_wicket(rig)
        sent = len(rig.platform.sent)
        rig.outbox.commit(match.state, match.events, late=False)
        await rig.settled()
        assert len(rig.platform.sent) == sent


@pytest.mark.parametrize("seed", range(12))
@on_a_simulated_clock
async def test_whatever_the_faults_restarts_and_pace_each_wicket_arrives_once_in_order(home, seed):
    chance, platform = random.Random(seed), StrictPlatform(replace(TELEGRAM, length=600), jitter=0.05)
    match, over = None, False
    while not over:
        async with delivery_rig(home, platform=platform) as rig:
            if not match:
                rig.follow(range(4))
                rig.store.set_preferences(rig.store.chats.get(1), Preferences(delay=45, score_overs=1))
                match = rig.play(seed)
            match.outbox = rig.outbox
            for _ in range(chance.randrange(1, 120)):
                over = over or match.ball() is None
                if chance.random() < 0.1:
                    platform.faults.append(
                        chance.choice([TryAgain("502"), Wait(3, everywhere=chance.random() < 0.5)])
                    )
                await asyncio.sleep(chance.choice([0, 0, 0.3, 20]))
            await (rig.settled() if over else rig.courier.drain(1))
            raised = rig.wickets(match)
    for chat in "0123":
        assert platform.wickets(chat) == raised


@on_a_simulated_clock
async def test_pruning_clears_old_rows_but_not_what_is_owed(home):
    async with delivery_rig(home) as rig:
        match = rig.play()
        rig.follow(["served"], f"match:{match.match.fixture.id}")
        while match.ball() is not None:
            pass
        await rig.settled()
        rig.follow(["closed"], "team:england")
        rig.platform.down = ChatClosed("closed")
        other = rig.play(2, teams=OTHERS)
        other.until("wicket", 2)
        await asyncio.sleep(2 * 86_400)

        def rows(table):
            list(rig.store.prune(rig.clock.now()))
            return rig.store._db[table].count

        assert (rows("follows"), rows("outgoing_messages"), rows("states")) == (1, 1, 2)
        rig.platform.down = None
        await rig.settled(60)
        assert rig.platform.wickets("closed") == rig.wickets(other)
        await asyncio.sleep(15 * 86_400)
        assert (rows("alerts"), rows("alert_topics"), rows("outgoing_messages"), rows("states")) == (
            0,
            0,
            0,
            0,
        )
