"""Nothing is discarded but on evidence about that one message or chat."""

import asyncio
import random

import pytest
from msgspec.structs import replace

from bots.chat import ChatClosed, ChatGone, Rate, Rejected, TryAgain, UnknownRefusal, Wait
from bots.delivery.planner import Planner
from storage.bot.chats import NEWS
from storage.bot.place import Place
from tests.delivery_rig import TELEGRAM, delivery_rig, on_a_simulated_clock

ODD = UnknownRefusal("SOMETHING_NEW")


def refusing(words, error=ODD):
    return lambda chat, message, paid: error if words in message.text else None


async def tell(rig, *stories, apart=10):
    for story in stories:
        rig.outbox.announce_news(story, lambda story=story: [story])
        if apart is not None:
            await asyncio.sleep(apart)


def stories_heard(rig, chat):
    return [line for text in rig.platform.texts(str(chat)) for line in text.split("\n") if "story" in line]


@pytest.mark.parametrize("chats", [3, 40])
@pytest.mark.parametrize(
    "error", [ODD, ChatGone("chat not found"), ChatClosed("missing access")], ids=lambda each: str(each)
)
@on_a_simulated_clock
async def test_one_refusal_from_every_chat_is_an_outage_and_all_is_kept(home, error, chats):
    async with delivery_rig(home) as rig:
        rig.follow(range(chats))
        rig.platform.down = error
        match = rig.at_a_wicket()
        await asyncio.sleep(20)
        assert rig.monitor.problems == {"strict": str(error)}
        for _ in range(3):
            match.until("wicket")
            await asyncio.sleep(201)
        assert not rig.monitor.is_healthy
        assert len(rig.platform.attempts) < 20 + 623 / 5 + 5  # only probes
        rig.platform.down = None
        await asyncio.sleep(40)
        assert all(rig.platform.wickets(str(chat)) == rig.wickets(match) for chat in range(chats))
        assert not rig.monitor.problems


@on_a_simulated_clock
async def test_the_operator_hears_of_an_outage_at_once_and_that_does_not_end_it(home):
    async with delivery_rig(home) as rig:
        rig.monitor.tell_operator = lambda text: asyncio.get_running_loop().call_soon(
            rig.outbox.tell_operator, Place("strict", "operator"), text
        )
        rig.follow(range(500))
        rig.platform.refuse = lambda chat, message, paid: None if chat == "operator" else ODD
        rig.at_a_wicket()
        await asyncio.sleep(15)
        assert rig.platform.texts("operator") == ["⚠️ Strict is failing: SOMETHING_NEW"]
        await asyncio.sleep(300)
        assert (len(rig.platform.sent), rig.monitor.is_healthy) == (1, False)


@pytest.mark.parametrize(("blocked", "others"), [(1, 0), (2, 0), (1, 5), (30, 3)])
@on_a_simulated_clock
async def test_chats_that_have_blocked_the_bot_are_forgotten(home, blocked, others):
    async with delivery_rig(home) as rig:
        rig.follow(range(blocked + others))
        rig.platform.broken = {str(chat): (ChatGone("blocked"), 0) for chat in range(blocked)}
        match = rig.at_a_wicket()
        for _ in range(3):
            await asyncio.sleep(100)
            match.until("wicket")
        await rig.settled()
        assert (rig.store.chats.count_follows(), len(rig.platform.by_chat)) == (others, others)
        assert not rig.monitor.problems


@on_a_simulated_clock
async def test_a_chat_that_alone_is_refused_loses_nothing(home):
    async with delivery_rig(home) as rig:
        rig.follow(range(5), NEWS)
        rig.platform.broken["0"] = (ODD, 0)
        await tell(rig, "one", "two", "three", apart=60)
        assert not rig.monitor.problems
        rig.platform.broken.clear()
        await rig.settled()
        assert rig.platform.texts("0") == ["one", "⏩ 2 updates\ntwo\n\nthree"]


@pytest.mark.parametrize(("chats", "tries"), [(1, range(1, 9)), (4, range(25, 45))], ids=["alone", "outage"])
@on_a_simulated_clock
async def test_order_is_kept_whichever_try_the_refusals_end_after(tmp_path, chats, tries):
    for last in tries:
        async with delivery_rig(tmp_path / str(last)) as rig:
            rig.follow(range(chats), NEWS)
            rig.platform.down = ODD
            await tell(rig, "one", "two", apart=0.5)
            while len(rig.platform.attempts) < last:  # noqa: ASYNC110
                await asyncio.sleep(0.04)
            rig.platform.down = None
            await rig.settled(1)
            assert all(rig.platform.texts(str(chat)) == ["one", "two"] for chat in range(chats))


@on_a_simulated_clock
async def test_where_no_probe_is_refused_a_later_message_follows_the_refusal_at_once(home):
    async with delivery_rig(home, latency=0.01) as rig:
        rig.follow([1], NEWS)
        rig.platform.refuse = refusing("bad")
        await tell(rig, "bad", "good")
        (good,) = rig.platform.sent
        assert good.at - max(each.at for each in rig.platform.attempts if each.at < good.at) < 0.05


@pytest.mark.parametrize("bad", [["bad"], ["bad", "bad too"]])
@on_a_simulated_clock
async def test_a_refused_message_is_given_up_once_a_later_one_is_accepted(home, bad):
    async with delivery_rig(home) as rig:
        rig.follow([1], NEWS)
        rig.platform.refuse = refusing("bad")
        await tell(rig, *bad, apart=100)
        assert not rig.monitor.is_healthy
        await tell(rig, "good", apart=2)
        assert rig.platform.texts() == ["good"]
        await rig.settled()
        await tell(rig, "next")
        assert rig.platform.texts() == ["good", "next"]
        assert rig.monitor.is_healthy
        assert "SOMETHING_NEW" in rig.monitor.problems["strict posting"]
        await rig.watch(3700)
        assert not rig.monitor.problems


@on_a_simulated_clock
async def test_one_alert_that_every_chat_refuses_does_not_stop_the_rest_for_ever(home):
    async with delivery_rig(home) as rig:
        rig.follow(range(200), NEWS)
        rig.platform.refuse = refusing("bad")
        await tell(rig, "bad", "good", apart=150)
        assert {rig.platform.texts(str(chat))[-1] for chat in range(200)} == {"good"}
        assert rig.monitor.is_healthy


@on_a_simulated_clock
async def test_a_message_refused_for_a_known_fault_of_its_own_is_reported(home):
    async with delivery_rig(home) as rig:
        rig.follow(range(10), NEWS)
        rig.platform.refuse = refusing("bad", Rejected("can't parse entities"))
        await tell(rig, "bad", "good")
        assert (len(rig.platform.attempts), len(rig.platform.sent)) == (10, 10)
        assert (list(rig.monitor.problems), rig.monitor.is_healthy) == (["strict posting"], True)


@pytest.mark.parametrize("seed", range(6))
@on_a_simulated_clock
async def test_a_filter_that_rejects_a_catch_up_costs_only_the_alerts_with_its_word(home, seed):
    chance = random.Random(seed)
    stories = [f"story {number}" for number in range(chance.randint(5, 25))]
    for number in chance.sample(range(len(stories)), 1 + seed % 3):
        stories[number] += " bad"
    async with delivery_rig(home) as rig:
        rig.follow([1], NEWS)
        rig.platform.refuse = refusing("bad", Rejected("blocked by a filter"))
        await tell(rig, *stories, apart=None)
        await asyncio.sleep(200)
        assert stories_heard(rig, 1) == [each for each in stories if "bad" not in each]
        assert (list(rig.monitor.problems), rig.monitor.is_healthy) == (["strict posting"], True)


@pytest.mark.parametrize("chats", [1, 30, 200])
@pytest.mark.parametrize("seed", range(4))
@on_a_simulated_clock
async def test_an_unfamiliar_refusal_of_a_catch_up_costs_only_the_alerts_at_fault(home, seed, chats):
    chance = random.Random(seed)
    stories = [f"story {number}" for number in range(chance.randint(5, 15))]
    for number in chance.sample(range(len(stories)), 1 + seed % 2):
        stories[number] += " bad"
    async with delivery_rig(home) as rig:
        rig.follow(range(chats), NEWS)
        rig.platform.refuse = refusing("bad")
        await tell(rig, *stories, apart=None)
        await asyncio.sleep(400)
        await tell(rig, "story 99", apart=400)
        good = [each for each in (*stories, "story 99") if "bad" not in each]
        assert [chat for chat in range(chats) if stories_heard(rig, chat) != good] == []
        assert (list(rig.monitor.problems), rig.monitor.is_healthy) == (["strict posting"], True)


@pytest.mark.parametrize("apart", [None, 10])
@pytest.mark.parametrize("seed", range(10))
@on_a_simulated_clock
async def test_an_unfamiliar_refusal_that_comes_and_goes_is_no_evidence_against_an_alert(home, seed, apart):
    stories, chance = [f"story {number}" for number in range(8)], random.Random(seed)
    async with delivery_rig(home) as rig:
        rig.follow(range(20), NEWS)
        rig.platform.refuse = lambda *_: ODD if chance.random() < 0.6 else None
        await tell(rig, *stories, apart=apart)
        await asyncio.sleep(100)
        rig.platform.refuse = lambda *_: None
        await asyncio.sleep(900)
        assert [chat for chat in range(20) if stories_heard(rig, chat) != stories] == []


@pytest.mark.parametrize("chats", [1, 30])
@pytest.mark.parametrize("after", ["story 0", "story 1", "story 4"])
@on_a_simulated_clock
async def test_an_outage_while_a_refused_catch_up_is_looked_into_loses_nothing(home, chats, after):
    stories = [f"story {number}" for number in range(8)]
    async with delivery_rig(home) as rig:
        rig.follow(range(chats), NEWS)
        rig.platform.refuse = refusing("bad")
        await tell(rig, "bad", *stories, apart=None)
        while not any(after in each.message.text for each in rig.platform.sent):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        rig.platform.down = UnknownRefusal("FROZEN_METHOD_INVALID")
        await asyncio.sleep(120)
        rig.platform.down = None
        await asyncio.sleep(900)
        assert [chat for chat in range(chats) if stories_heard(rig, chat) != stories] == []


@pytest.mark.parametrize("error", [ODD, Rejected("blocked by a filter")], ids=str)
@on_a_simulated_clock
async def test_a_refused_message_that_has_outlived_some_of_its_alerts_holds_up_nobody(home, error):
    async with delivery_rig(home) as rig:
        rig.follow([1, 2], NEWS)
        rig.platform.refuse = lambda chat, *_: TryAgain("down") if chat == "1" else None
        await tell(rig, *(f"story {number}" for number in range(7)), "bad", apart=None)
        await asyncio.sleep(60)
        rig.store._db.execute("DELETE FROM alerts WHERE id <= 5")
        rig.platform.refuse = refusing("bad", error)
        await asyncio.sleep(1000)
        await tell(rig, "story 7", apart=400)
        assert stories_heard(rig, 1) == ["story 5", "story 6", "story 7"]
        assert stories_heard(rig, 2)[-1] == "story 7"


@on_a_simulated_clock
async def test_a_fault_in_storing_one_chats_outcome_holds_only_that_chat(home, monkeypatch):
    monkeypatch.setattr(Planner, "halve", lambda *_: 1 / 0)
    async with delivery_rig(home) as rig:
        rig.follow([1, 2], NEWS)
        rig.platform.refuse = lambda chat, *_: Rejected("blocked by a filter") if chat == "1" else None
        await tell(rig, *"ABCDEF", apart=None)
        await asyncio.sleep(60)
        await tell(rig, "story 1")
        assert stories_heard(rig, 2) == ["story 1"]


@on_a_simulated_clock
async def test_the_parts_of_a_refused_catch_up_count_towards_a_daily_cap(home):
    async with delivery_rig(home, replace(TELEGRAM, daily=4)) as rig:
        rig.follow([1], NEWS)
        rig.platform.refuse = refusing("bad")
        await tell(rig, *"ABCD", "bad", *"EFGH", apart=None)
        await asyncio.sleep(400)
        assert 0 < len(rig.platform.sent) <= 4


@on_a_simulated_clock
async def test_a_catch_up_that_is_rejected_only_as_a_whole_arrives_in_parts(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.platform.refuse = lambda chat, message, paid: (
            Rejected("too long") if message.text.count("WICKET") > 2 else None
        )
        match = rig.play()
        for _ in range(8):
            match.until("wicket")
        await rig.settled()
        assert rig.platform.attempts
        assert rig.platform.wickets() == rig.wickets(match)
        assert not rig.monitor.problems


@on_a_simulated_clock
async def test_a_wicket_overturned_while_it_is_refused_arrives_struck_out(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.platform.down = ODD
        match = rig.at_a_wicket()
        await asyncio.sleep(60)
        match.overturn()
        await asyncio.sleep(60)
        rig.platform.down = None
        await rig.settled()
        wicket, correction = rig.platform.texts()[:2]
        assert ("Withdrawn" in wicket, "Correction" in correction) == (True, True)


@on_a_simulated_clock
async def test_an_edit_that_is_always_refused_is_given_up(home):
    async def refuse(*_):
        raise ODD

    async with delivery_rig(home) as rig:
        rig.follow([1])
        match = rig.at_a_wicket()
        await rig.settled()
        rig.platform.edit = refuse
        match.overturn()
        assert await rig.watch(600)
        assert not rig.courier.backlog()


@on_a_simulated_clock
async def test_refused_paid_sends_go_at_the_free_rate_and_cost_nothing(home):
    async with delivery_rig(
        home, replace(TELEGRAM, paid=Rate(1000, 1), in_flight=400), paid_daily=999
    ) as rig:
        rig.follow(range(600))
        rig.platform.refuse = lambda chat, message, paid: ODD if paid else None
        rig.at_a_wicket()
        await asyncio.sleep(600 / 30 + 3)
        assert (len(rig.platform.sent), rig.platform.refused) == (600, 0)
        assert (list(rig.monitor.problems), rig.monitor.is_healthy) == (["strict paid rate"], True)
        assert rig.store.outgoing.spent("strict", rig.clock.now()) == 0

        rig.platform.refuse = lambda *_: None
        await asyncio.sleep(600)
        rig.follow(range(600), NEWS)
        await tell(rig, "story")
        assert any(each.paid for each in rig.platform.sent)
        assert not rig.monitor.problems


@on_a_simulated_clock
async def test_a_few_chats_long_429s_hold_only_those_chats(home):
    async with delivery_rig(home) as rig:
        rig.follow(range(300))
        rig.platform.faults.extend([Wait(110, everywhere=False)] * 5)
        rig.at_a_wicket()
        await asyncio.sleep(13)
        assert len(rig.platform.sent) == 295
        assert await rig.watch(110)
        assert all(each.at > 110 for each in rig.platform.sent[295:])
        assert len(rig.platform.sent) == 300


@on_a_simulated_clock
async def test_a_429_from_every_chat_slows_sending_to_probes_and_is_reported_if_it_lasts(home):
    async with delivery_rig(home) as rig:
        rig.follow(range(300))
        rig.platform.down = Wait(30, everywhere=False)
        rig.at_a_wicket()
        assert await rig.watch(100)
        assert len(rig.platform.attempts) < 35
        assert not await rig.watch(30)
        rig.platform.down = None
        await rig.settled()
        assert (len(rig.platform.sent), rig.monitor.problems) == (300, {})


@on_a_simulated_clock
async def test_an_outage_is_over_once_the_chats_that_failed_have_left(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.platform.down = TryAgain("502")
        rig.at_a_wicket()
        assert not await rig.watch(60)
        rig.store.chats.forget(rig.chat(1).place)
        await rig.watch(60)
        assert not rig.monitor.problems


@on_a_simulated_clock
async def test_blocked_chats_scattered_through_a_crowd_cost_little_time_and_raise_no_alarm(home):
    async with delivery_rig(home) as rig:
        told, blocked = [], random.Random(1).sample(range(900), 180)
        rig.monitor.tell_operator = told.append
        rig.follow(range(900))
        rig.platform.broken = {str(chat): (ChatGone("blocked"), 0) for chat in blocked}
        rig.at_a_wicket()
        await rig.settled()
        assert (len(rig.platform.sent), rig.store.chats.count_follows(), told) == (720, 720, [])
        assert rig.platform.sent[-1].at < 1.1 * 900 / 30
