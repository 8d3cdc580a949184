import asyncio

from bots.chat import UnknownRefusal, Wait
from tests.delivery_rig import delivery_rig, on_a_simulated_clock


async def with_cards(rig, chats, **preferences):
    match = rig.at_a_wicket()
    rig.follow(chats)
    for chat in chats:
        rig.prefer(chat, **preferences)
        await rig.cards.open(rig.chat(chat), match.state)
    await asyncio.sleep(10)
    return match


@on_a_simulated_clock
async def test_no_card_is_edited_while_a_fan_out_has_chats_to_reach(home):
    async with delivery_rig(home, cards=True) as rig:
        match = await with_cards(rig, range(200))
        match.until("wicket")
        await asyncio.sleep(60)
        platform = rig.platform
        assert len({each.chat for each in platform.edits}) == 200
        assert platform.edits[0].at > platform.sent[-1].at
        assert not platform.refused


@on_a_simulated_clock
async def test_cards_being_edited_cost_a_fan_out_no_time(home):
    async with delivery_rig(home, cards=True) as rig:
        match = await with_cards(rig, range(300), score_overs=50)
        while match.ball():
            await rig.settled()
        await asyncio.sleep(8)
        assert 0 < len(rig.platform.edits) < 300
        began, before = rig.clock.monotonic(), len(rig.platform.sent)
        rig.follow(range(300), "news")
        rig.outbox.announce_news("story", lambda: ["A story"])
        await rig.settled()
        assert len(rig.platform.sent) == before + 300
        assert rig.platform.sent[-1].at - began < 300 / 30 * 1.05


@on_a_simulated_clock
async def test_a_card_leaves_its_chat_free_for_an_alert_that_is_about_to_fall_due(home):
    async with delivery_rig(home, cards=True) as rig:
        match = await with_cards(rig, [1], delay=30)
        rig.follow([1], "news")
        await asyncio.sleep(30.99 - rig.clock.monotonic() % 1)
        match.ball()
        await asyncio.sleep(0.1)
        rig.outbox.announce_news("story", lambda: ["A story"])
        due = rig.clock.monotonic() + 30
        await asyncio.sleep(40)
        assert rig.platform.edits
        assert rig.platform.sent[-1].at - due < 0.1


@on_a_simulated_clock
async def test_a_card_does_not_tell_of_a_wicket_whose_alert_is_held_up(home):
    async with delivery_rig(home, cards=True) as rig:
        match = await with_cards(rig, [1])
        rig.platform.faults.extend([Wait(1.5, everywhere=False)] * 5)
        match.until("wicket")
        await asyncio.sleep(30)
        assert rig.platform.edits[0].at > rig.platform.sent[-1].at


@on_a_simulated_clock
async def test_a_banned_chats_card_is_not_edited(home):
    async with delivery_rig(home, cards=True) as rig:
        match = await with_cards(rig, [1, 2])
        rig.banned.add("2")
        match.ball()
        await asyncio.sleep(10)
        assert [each.chat for each in rig.platform.edits] == ["1"]


@on_a_simulated_clock
async def test_a_card_keeps_up_when_the_clock_is_set_back(home):
    async with delivery_rig(home, cards=True) as rig:
        match = await with_cards(rig, [1])
        rig.clock.jumped = -3600
        match.ball()
        await asyncio.sleep(10)
        assert rig.platform.edits


@on_a_simulated_clock
async def test_an_alert_raised_just_after_an_edit_goes_at_once_and_the_next_keeps_its_distance(home):
    async with delivery_rig(home, cards=True) as rig:
        match = await with_cards(rig, [1])
        rig.follow([1], "news")
        match.ball()
        while not rig.platform.edits:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        raised = rig.clock.monotonic()
        rig.outbox.announce_news("one", lambda: ["A story"])
        rig.outbox.announce_news("two", lambda: ["Another"])
        await rig.settled()
        first, second = rig.platform.sent[-2:]
        assert first.at - raised < 0.1
        assert second.at - first.at >= 1
        assert not rig.platform.refused


@on_a_simulated_clock
async def test_a_card_whose_edit_is_refused_in_unfamiliar_words_is_kept_and_tried_seldom(home):
    async with delivery_rig(home, cards=True) as rig:
        match, tries = await with_cards(rig, [1]), []

        async def refuse(*edit):
            tries.append(edit)
            raise UnknownRefusal("odd")

        edit, rig.platform.edit = rig.platform.edit, refuse
        match.until("wicket")
        await asyncio.sleep(300)
        assert 0 < len(tries) <= 5
        rig.platform.edit, before = edit, len(rig.platform.edits)
        await asyncio.sleep(70)
        assert len(rig.platform.edits) == before + 1
