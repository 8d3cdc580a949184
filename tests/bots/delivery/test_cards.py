import asyncio

from bots.chat import Wait
from tests.post_office import on_a_simulated_clock, post_office


async def with_cards(office, chats, **preferences):
    match = office.at_a_wicket()
    office.follow(chats)
    for chat in chats:
        office.prefer(chat, **preferences)
        await office.cards.open(office.chat(chat), match.state)
    await asyncio.sleep(10)
    return match


@on_a_simulated_clock
async def test_no_card_is_edited_while_a_fan_out_has_chats_to_reach(home):
    async with post_office(home, cards=True) as office:
        match = await with_cards(office, range(200))
        match.until("wicket")
        await asyncio.sleep(60)
        platform = office.platform
        assert len({each.chat for each in platform.edits}) == 200
        assert platform.edits[0].at > platform.sent[-1].at
        assert not platform.refused


@on_a_simulated_clock
async def test_cards_being_edited_cost_a_fan_out_no_time(home):
    async with post_office(home, cards=True) as office:
        match = await with_cards(office, range(300), score_overs=50)
        while match.ball():
            await office.settled()
        await asyncio.sleep(8)
        assert 0 < len(office.platform.edits) < 300
        began, before = office.clock.monotonic(), len(office.platform.sent)
        office.follow(range(300), "news")
        office.outbox.announce_news("story", ["A story"])
        await office.settled()
        assert len(office.platform.sent) == before + 300
        assert office.platform.sent[-1].at - began < 300 / 30 * 1.05


@on_a_simulated_clock
async def test_a_card_leaves_its_chat_free_for_an_alert_that_is_about_to_fall_due(home):
    async with post_office(home, cards=True) as office:
        match = await with_cards(office, [1], delay=30)
        office.follow([1], "news")
        await asyncio.sleep(30.99 - office.clock.monotonic() % 1)
        match.ball()
        await asyncio.sleep(0.1)
        office.outbox.announce_news("story", ["A story"])
        due = office.clock.monotonic() + 30
        await asyncio.sleep(40)
        assert office.platform.edits
        assert office.platform.sent[-1].at - due < 0.1


@on_a_simulated_clock
async def test_a_card_does_not_tell_of_a_wicket_whose_alert_is_held_up(home):
    async with post_office(home, cards=True) as office:
        match = await with_cards(office, [1])
        office.platform.faults.extend([Wait(1.5, everywhere=False)] * 5)
        match.until("wicket")
        await asyncio.sleep(30)
        assert office.platform.edits[0].at > office.platform.sent[-1].at


@on_a_simulated_clock
async def test_a_banned_chats_card_is_not_edited(home):
    async with post_office(home, cards=True) as office:
        match = await with_cards(office, [1, 2])
        office.banned.add("2")
        match.ball()
        await asyncio.sleep(10)
        assert [each.chat for each in office.platform.edits] == ["1"]


@on_a_simulated_clock
async def test_a_card_keeps_up_when_the_clock_is_set_back(home):
    async with post_office(home, cards=True) as office:
        match = await with_cards(office, [1])
        office.clock.jumped = -3600
        match.ball()
        await asyncio.sleep(10)
        assert office.platform.edits


@on_a_simulated_clock
async def test_an_alert_raised_just_after_an_edit_goes_at_once_and_the_next_keeps_its_distance(home):
    async with post_office(home, cards=True) as office:
        match = await with_cards(office, [1])
        office.follow([1], "news")
        match.ball()
        while not office.platform.edits:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        raised = office.clock.monotonic()
        office.outbox.announce_news("one", ["A story"])
        office.outbox.announce_news("two", ["Another"])
        await office.settled()
        first, second = office.platform.sent[-2:]
        assert first.at - raised < 0.1
        assert second.at - first.at >= 1
        assert not office.platform.refused
