"""What commands may expect of both Telegram and Discord."""

import asyncio

import pytest

from bots.chat import Button, ChatGone, Message, MessageGone, Wait
from bots.delivery.pictures import send_picture_or_words
from bots.platforms import stopping
from tests.bots.platforms.rig import CHART, adapter, rigged

MENU = Message("Settings", ("Everything",), ((Button("Fewer", "settings key moments"),),))


@pytest.fixture(params=["telegram", "discord"])
async def rig(request):
    async with rigged(request.param) as rig:
        yield rig


async def test_the_dispatchers_commands_are_offered(rig):
    assert list(rig.standin.commands) == ["follow", "unfollow", "score", "help"]


@pytest.mark.parametrize("kind", ["private", "group"])
async def test_a_command_is_answered_where_it_was_typed(rig, kind):
    chat = getattr(rig.standin, kind)(2)
    reply = await rig.standin.ask(chat, "/follow ind v aus ")
    assert reply.text == "follow|ind v aus"
    assert rig.dispatcher.requests[0].place == rig.standin.place(chat)
    assert rig.dispatcher.requests[0].place.group is (kind == "group")


@pytest.mark.parametrize(("kind", "admin", "expected"), [("group", 1, 1), ("group", 0, 0), ("private", 0, 1)])
async def test_admins_are_told_from_members(rig, kind, admin, expected):
    request = await rig.request("/follow IND", getattr(rig.standin, kind)(2), admin=admin)
    assert await request.is_admin() is bool(expected)


async def test_a_missing_permission_is_named(rig):
    assert await (await rig.request("/follow IND")).missing_permission() == ""
    rig.standin.closed.add(rig.chat)
    assert await (await rig.request("/follow IND")).missing_permission() == "Send Messages"


async def test_a_button_runs_its_command_even_after_a_restart(rig):
    menu = await rig.send(MENU)
    await rig.platform.stop()
    rig.platform = adapter(rig.standin)
    await rig.platform.start(rig.dispatcher)
    await rig.standin.press(menu, "Fewer", admin=False)
    await rig.standin.until(lambda: rig.standin.texts(rig.chat)[1:] == ["settings|key moments"])
    assert rig.dispatcher.requests[0].pressed
    assert not await rig.dispatcher.requests[0].is_admin()


async def test_an_in_place_reply_replaces_the_buttons_message(rig):
    rig.dispatcher.answer = lambda request: request.reply(Message("Saved", in_place=True))
    menu = await rig.send(MENU)
    await rig.standin.press(menu, "Fewer")
    await rig.standin.until(lambda: menu.edits)
    assert (rig.standin.texts(rig.chat), menu.buttons) == (["Saved"], {})


async def test_an_in_place_reply_to_a_typed_command_is_a_new_message(rig):
    rig.dispatcher.answer = lambda request: request.reply(Message("Saved", in_place=True))
    assert (await rig.standin.ask(rig.chat, "/help")).text == "Saved"


async def test_a_request_still_waiting_does_not_outlive_the_adapter(rig, monkeypatch):
    monkeypatch.setattr(stopping, "_GRACE_SECONDS", 0.01)
    waiting = asyncio.get_running_loop().create_future()
    rig.dispatcher.answer = lambda request: waiting
    await rig.request("/score")
    await rig.platform.stop()
    assert waiting.cancelled()


async def test_a_command_may_be_answered_twice(rig):
    async def answer(request):
        await request.reply(Message("One"))
        await request.reply(Message("Two", picture=CHART))

    rig.dispatcher.answer = answer
    await rig.standin.say(rig.chat, "/help")
    await rig.standin.until(lambda: rig.standin.texts(rig.chat) == ["One", "Two"])
    assert rig.standin.received[1].picture == CHART.png


@pytest.mark.parametrize("sound", [True, False])
async def test_only_a_message_with_sound_makes_one(rig, sound):
    assert (await rig.send(Message("Fifty", sound=sound))).silent is not sound


async def test_a_message_is_pinned_and_unpinned(rig):
    card = await rig.send(MENU)
    await rig.platform.pin(rig.place, card.id)
    assert card.pinned
    await rig.platform.pin(rig.place, card.id, pinned=False)
    assert not card.pinned


async def test_an_edit_that_changes_nothing_succeeds(rig):
    card = await rig.send(MENU)
    await rig.platform.edit(rig.place, card.id, MENU)
    assert card.text == MENU.text


@pytest.mark.parametrize("picture", [CHART, None])
async def test_an_edit_keeps_the_picture_without_uploading_it_again(rig, picture):
    result = await rig.send(Message("Won by 9", picture=CHART))
    await rig.platform.edit(rig.place, result.id, Message("Won by 99", picture=picture))
    assert (result.text, result.picture, rig.standin.uploads) == ("Won by 99", CHART.png, 1)


async def test_racing_sends_all_get_the_picture_and_edits_keep_it(rig):
    places = [rig.standin.place(rig.standin.private(number)) for number in range(2, 22)]
    arrived = await asyncio.gather(*(rig.send(Message("Won by 9", picture=CHART), each) for each in places))
    for place, message in zip(places, arrived, strict=True):
        await rig.platform.edit(place, message.id, Message("Won by 99", picture=CHART))
    assert {each.picture for each in arrived} == {CHART.png}
    assert rig.standin.uploads == (1 if rig.platform.name == "telegram" else len(places))


async def test_a_chat_that_allows_no_pictures_still_gets_the_words(rig):
    rig.standin.text_only.add(rig.chat)
    result = await send_picture_or_words(rig.send, Message("Won by 9", picture=CHART))
    await rig.platform.edit(rig.place, result.id, Message("Won by 99", picture=CHART))
    assert (result.text, result.picture) == ("Won by 99", None)


async def test_a_deleted_message_is_gone(rig):
    card = await rig.send(MENU)
    rig.standin.delete(card)
    with pytest.raises(MessageGone):
        await rig.platform.edit(rig.place, card.id, Message("New"))
    with pytest.raises(MessageGone):
        await rig.platform.pin(rig.place, card.id)


@pytest.mark.parametrize("kind", ["private", "group"])
async def test_a_chat_that_blocked_the_bot_is_gone(rig, kind):
    chat = getattr(rig.standin, kind)(2)
    rig.standin.blocked.add(chat)
    with pytest.raises(ChatGone) as caught:
        await rig.send(MENU, rig.standin.place(chat))
    assert not caught.value.thread_only


async def test_the_dispatcher_hears_when_the_bot_loses_a_chat(rig):
    await rig.standin.remove(rig.chat)
    assert await rig.standin.until(lambda: rig.dispatcher.events) == [("gone", rig.place)]


async def test_exceeding_the_overall_rate_stops_sends_everywhere_if_the_platform_says_so(rig):
    rig.standin.clock = lambda: 0
    rig.standin.limits, rig.standin.checks = True, False
    for number in range(rig.platform.limits.overall[0].count):
        await rig.send(MENU, rig.standin.place(rig.standin.private(number)))
    with pytest.raises(Wait) as caught:
        await rig.send(MENU, rig.standin.place(rig.standin.private(99)))
    assert (caught.value.everywhere, rig.standin.rate_limited) == (rig.platform.name == "discord", 1)
