import asyncio
import functools
import random

import pytest
from msgspec.structs import replace

from bots.chat import ChatClosed, Message, Rate, Rejected, TryAgain, Wait
from core.errors import StorageError
from core.match import Format, Phase, Status, Update
from core.teams import make_team
from storage.place import Place
from storage.preferences import Preferences
from tests.post_office import TELEGRAM, StrictPlatform, crowd_at_a_t20, post_office, simulated

OTHERS = (make_team("England"), make_team("Pakistan"))


def on_a_simulated_clock(test):
    @functools.wraps(test)
    def run(*arguments, **named):
        simulated(test(*arguments, **named))

    return run


def wicket_lines(texts):
    return [line for text in texts for line in text.split("\n") if "WICKET" in line]


def wickets_raised(office, match):
    fallen = (each for each in match.events if each.fact.kind == "wicket")
    return [office.store.alerts.last_words(each.key).lines[0] for each in fallen]


async def to_the_first_wicket(office):
    match = office.play()
    match.until("wicket")
    await office.settled()
    return match


@on_a_simulated_clock
async def test_one_ball_makes_one_message_and_only_the_big_ones_sound(home):
    async with post_office(home) as office:
        office.follow([1])
        match = office.play(173, Format.ONE_DAY)
        while (events := match.ball()) is not None:
            before = len(office.platform.sent)
            await asyncio.sleep(30)
            assert len(office.platform.sent) - before <= 1 + any(not each.fact.of_ball for each in events)
        for each in office.platform.sent:
            assert each.message.sound == any(icon in each.message.text for icon in "🔴💯🏆")
        assert wicket_lines(each.message.headline for each in office.platform.sent) == wickets_raised(
            office, match
        )


@pytest.mark.parametrize("jitter", [0, 0.03])
@on_a_simulated_clock
async def test_a_fan_out_runs_near_the_limit_and_earns_no_429(home, jitter):
    async with post_office(home, jitter=jitter) as office:
        match = office.play()
        match.until("wicket")
        office.follow(range(900))
        match.until("wicket")
        await office.settled()
        sent = office.platform.sent
        assert (len(office.platform.by_chat), office.platform.refused) == (900, 0)
        assert (len(sent) - 1) / (sent[-1].at - sent[0].at) > 0.95 * 30


@on_a_simulated_clock
async def test_a_group_keeps_to_its_own_limit_by_merging(home):
    async with post_office(home) as office:
        office.follow([1], group=True)
        match = office.play(173, Format.ONE_DAY)
        while match.ball() is not None:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        await office.settled()
        assert not office.platform.refused
        assert wicket_lines(office.platform.texts()) == wickets_raised(office, match)


@on_a_simulated_clock
async def test_a_reply_goes_ahead_of_a_fan_out(home):
    async with post_office(home) as office:
        office.follow(range(600))
        office.play().until("wicket")
        place, waits = Place("strict", "asker"), []
        for _ in range(10):
            await asyncio.sleep(1.37)
            asked = office.clock.monotonic()
            await office.courier.pacer.first(place, lambda: office.platform.send(place, Message("Hi"), ""))
            waits.append(office.platform.by_chat["asker"][-1].at - asked - 0.05)
        assert office.courier.is_busy
        assert max(waits) < 0.05
        assert not office.platform.refused


@on_a_simulated_clock
async def test_a_wicket_overtakes_forecasts_that_are_waiting(home):
    async with post_office(home) as office:
        dull, exciting = office.play(1), office.play(2, teams=OTHERS)
        dull.until("start")
        exciting.until("start")
        await office.settled()
        office.follow(range(600))
        office.follow(["keen"], "team:england")
        for chat in range(600):
            store = office.store
            store.set_preferences(store.chats.find(Place("strict", str(chat))), Preferences(score_overs=1))
        dull.until("score")
        await asyncio.sleep(2)
        exciting.until("wicket")
        await asyncio.sleep(4)
        assert office.courier.is_busy
        assert wicket_lines(office.platform.texts("keen"))


@on_a_simulated_clock
async def test_the_same_chats_are_not_always_last(home):
    async with post_office(home) as office:
        match, last = office.play(), []
        office.follow(range(100))
        for _ in range(4):
            match.until("wicket")
            await office.settled()
            last.append({each.chat for each in office.platform.sent[-10:]})
        assert not set.intersection(*last)


@on_a_simulated_clock
async def test_a_crowd_hears_every_wicket_within_one_round_and_a_bit(home):
    office, fell, lags = await crowd_at_a_t20(home, 450)
    assert len(lags) == 450
    assert all(len(each) == len(fell) for each in lags.values())
    assert max(map(max, lags.values())) < 450 / 30 * 2
    assert not office.platform.refused


@on_a_simulated_clock
async def test_after_an_outage_what_waited_comes_merged_with_only_the_latest_forecast(home):
    async with post_office(home) as office:
        office.follow([1])
        match = await to_the_first_wicket(office)
        before, office.platform.down = len(office.platform.sent), TryAgain("502")
        for _ in range(150):
            match.ball()
            await asyncio.sleep(30)
        assert "strict" in office.monitor.problems
        assert len(office.platform.attempts) < 150 * 30 / 10
        office.platform.down = None
        await office.settled()
        fixed, merged = office.platform.texts()[before:]
        assert {each.message.text for each in office.platform.attempts} == {fixed}
        assert merged.count("📈") == 1
        assert wicket_lines(office.platform.texts()) == wickets_raised(office, match)
        assert not office.monitor.problems


@on_a_simulated_clock
async def test_a_backlog_too_long_for_one_message_is_split_with_nothing_lost(home):
    async with post_office(home, replace(TELEGRAM, length=280)) as office:
        office.follow([1])
        match = office.play(3, Format.MULTI_DAY)
        while match.ball() is not None:
            pass
        await office.settled()
        assert max(map(len, office.platform.texts())) <= 280
        assert wicket_lines(office.platform.texts()) == wickets_raised(office, match)


@on_a_simulated_clock
async def test_a_message_in_doubt_at_a_crash_goes_again_unchanged(home):
    platform = StrictPlatform(TELEGRAM)
    platform.down = TryAgain("timed out")
    async with post_office(home, platform=platform) as office:
        office.follow([1])
        match = office.play()
        match.until("toss")
        await asyncio.sleep(1)
        match.until("wicket")
    platform.down = None
    async with post_office(home, platform=platform) as office:
        await office.settled()
        tried, sent = platform.attempts[0], platform.sent[0]
        assert (sent.nonce, sent.message) == (tried.nonce, tried.message)
        assert len({each.nonce for each in platform.sent}) == len(platform.sent)
        assert wicket_lines(platform.texts()) == wickets_raised(office, match)


@on_a_simulated_clock
async def test_a_429_holds_everything_for_as_long_as_it_says(home):
    async with post_office(home) as office:
        office.follow(range(50))
        office.platform.faults.append(Wait(7, everywhere=True))
        office.play().until("toss")
        await office.settled()
        refused = office.platform.attempts[0].at
        assert not [each for each in office.platform.sent if refused + 0.06 < each.at < refused + 7]
        assert len(office.platform.sent) == 50


@on_a_simulated_clock
async def test_a_full_disk_loses_and_repeats_nothing(home):
    async with post_office(home) as office:
        office.follow(range(200))
        match, db = office.play(), office.store._db
        match.until("wicket")
        await asyncio.sleep(1)
        db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0]}")
        with pytest.raises(StorageError, match="full"):
            for number in range(1000):
                office.outbox.commit(
                    replace(match.state, fixture=replace(match.state.fixture, id=str(number))), [], late=False
                )
        await asyncio.sleep(30)
        assert "storage" in office.monitor.problems
        assert office.courier.backlog()
        db.execute("PRAGMA max_page_count = 1000000")
        match.until("wicket")
        await office.settled()
        assert not office.monitor.problems
        for chat in range(200):
            assert wicket_lines(office.platform.texts(str(chat))) == wickets_raised(office, match)


@on_a_simulated_clock
async def test_a_closed_chat_is_tried_seldom_and_catches_up_when_it_opens(home):
    async with post_office(home) as office:
        office.follow([1])
        office.platform.down = ChatClosed("not enough rights")
        match = office.play()
        for _ in range(3):
            match.until("wicket")
            await asyncio.sleep(200)
        assert len(office.platform.attempts) <= 3
        assert not office.monitor.problems
        office.platform.down = None
        await office.settled()
        assert wicket_lines(office.platform.texts()) == wickets_raised(office, match)


@on_a_simulated_clock
async def test_a_message_that_can_never_be_sent_does_not_block_the_next(home):
    async with post_office(home) as office:
        office.follow([1])
        office.platform.faults.append(Rejected("blocked by a filter"))
        match = office.play()
        match.until("toss")
        await office.settled()
        match.until("wicket")
        await office.settled()
        assert len(office.platform.attempts) == len(wicket_lines(office.platform.texts())) == 1


@on_a_simulated_clock
async def test_an_alert_taken_back_while_it_waits_is_never_sent(home):
    async with post_office(home) as office:
        office.follow(["prompt", "delayed"])
        office.store.set_preferences(
            office.store.chats.find(Place("strict", "delayed")), Preferences(delay=90)
        )
        match = office.play()
        match.until("wicket")
        await asyncio.sleep(20)
        wicket = match.state.window.balls[-1]
        reprieved = replace(wicket, dismissals=())
        match.take(
            Update(
                match.state.fixture,
                Status(Phase.LIVE),
                (),
                (reprieved, replace(reprieved, sequence=wicket.sequence + 1)),
            )
        )
        await office.settled()
        prompt, delayed = ("\n".join(office.platform.texts(chat)) for chat in ("prompt", "delayed"))
        assert "Correction" in prompt
        assert "Withdrawn" in prompt
        assert "under way" in delayed
        assert "WICKET" not in delayed
        assert "Correction" not in delayed


@on_a_simulated_clock
async def test_the_same_events_committed_twice_are_sent_once(home):
    async with post_office(home) as office:
        office.follow([1])
        match = await to_the_first_wicket(office)
        sent = len(office.platform.sent)
        office.outbox.commit(match.state, match.events, late=False)
        await office.settled()
        assert len(office.platform.sent) == sent


@on_a_simulated_clock
async def test_paid_sends_are_only_for_a_crowd_and_stop_at_the_daily_cap(home):
    limits = replace(TELEGRAM, paid=Rate(1000, 1), in_flight=256)
    async with post_office(home, limits, paid_daily=1500) as office:
        office.follow(range(20))
        match = await to_the_first_wicket(office)
        assert not any(each.paid for each in office.platform.sent)
        office.follow(range(20, 2000))
        match.until("wicket")
        await office.settled()
        paid = [each for each in office.platform.sent if each.paid]
        assert len(paid) == 1500
        assert paid[-1].at - paid[0].at < 1.6
        assert (len(office.platform.by_chat), office.platform.refused) == (2000, 0)


@on_a_simulated_clock
async def test_a_daily_cap_skips_alerts_until_the_next_day(home):
    async with post_office(home, replace(TELEGRAM, daily=3)) as office:
        office.follow([1])
        match = office.play()
        for _ in range(5):
            match.until("wicket")
            await office.settled()
        assert len(office.platform.sent) == 3
        assert "strict daily cap" in office.monitor.problems
        await asyncio.sleep(86_400)
        match.until("wicket")
        await office.settled()
        assert wicket_lines(office.platform.texts()[3:]) == wickets_raised(office, match)[-1:]


@pytest.mark.parametrize("seed", range(12))
@on_a_simulated_clock
async def test_whatever_the_faults_restarts_and_pace_each_wicket_arrives_once_in_order(home, seed):
    chance, platform = random.Random(seed), StrictPlatform(replace(TELEGRAM, length=600), jitter=0.05)
    match, over = None, False
    while not over:
        async with post_office(home, platform=platform) as office:
            if not match:
                office.follow(range(4))
                office.store.set_preferences(office.store.chats.get(1), Preferences(delay=45, score_overs=1))
                match = office.play(seed)
            match.outbox = office.outbox
            for _ in range(chance.randrange(1, 120)):
                over = over or match.ball() is None
                if chance.random() < 0.1:
                    platform.faults.append(
                        chance.choice([TryAgain("502"), Wait(3, everywhere=chance.random() < 0.5)])
                    )
                await asyncio.sleep(chance.choice([0, 0, 0.3, 20]))
            await (office.settled() if over else office.courier.drain(1))
            raised = wickets_raised(office, match)
    for chat in "0123":
        assert wicket_lines(platform.texts(chat)) == raised


@on_a_simulated_clock
async def test_pruning_clears_old_rows_but_not_what_is_owed(home):
    async with post_office(home) as office:
        match = office.play()
        office.follow(["served"], f"match:{match.match.fixture.id}")
        while match.ball() is not None:
            pass
        await office.settled()
        office.follow(["closed"], "team:england")
        office.platform.down = ChatClosed("closed")
        other = office.play(2, teams=OTHERS)
        other.until("wicket", 2)
        await asyncio.sleep(2 * 86_400)

        def rows(table):
            list(office.store.prune(office.clock.now()))
            return office.store._db[table].count

        assert (rows("follows"), rows("letters"), rows("states")) == (1, 1, 2)
        office.platform.down = None
        await office.settled(60)
        assert wicket_lines(office.platform.texts("closed")) == wickets_raised(office, other)
        await asyncio.sleep(15 * 86_400)
        assert (rows("alerts"), rows("alert_topics"), rows("letters"), rows("states")) == (0, 0, 0, 0)
