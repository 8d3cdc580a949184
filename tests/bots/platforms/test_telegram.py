import asyncio
import itertools
import shutil

import pytest

from bots.chat import (
    ChatClosed,
    ChatGone,
    ChatMoved,
    Message,
    NoAnswer,
    Rate,
    Rejected,
    Table,
    TryAgain,
    UnknownRefusal,
    Wait,
)
from bots.platforms.telegram import listener, requests
from bots.platforms.telegram.listener import PART
from tests.bots.platforms.rig import CHART, FakeDispatcher, adapter, rigged
from tests.bots.platforms.test_conversation import MENU
from tests.standins.chat import respond
from tests.standins.telegram import error
from tests.standins.telegram_updates import chat_json, message_json

RESULT = Message("India won", picture=CHART)


@pytest.fixture
async def rig():
    async with rigged("telegram") as rig:
        yield rig


def privates(rig, count):
    return [rig.standin.place(rig.standin.private(number)) for number in range(count)]


async def test_the_headline_is_bold_and_links_have_no_preview(rig):
    sent = (await rig.send(Message("A & B", ("<c>", Table("d  1"))))).raw
    assert sent["text"] == "<b>A &amp; B</b>\n&lt;c&gt;\n<pre>d  1</pre>"
    assert sent["link_preview_options"] == '{"is_disabled":true}'


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("group", "/FOLLOW Ind-Aus", ("follow", "Ind-Aus")),
        ("group", "/follow@Wicket_Test_Bot\nIND", ("follow", "IND")),
        ("group", "/start@wicket_test_bot IND-AUS", ("start", "IND-AUS")),
        ("group", "/folow@wicket_test_bot", ("folow", "")),
        ("private", "/folow IND", ("folow", "IND")),
        ("private", "/start IND-AUS", ("start", "IND-AUS")),
        ("private", "india v australia", ("", "india v australia")),
        ("channel", "/follow IND", ("follow", "IND")),
    ],
)
async def test_what_is_typed_becomes_a_command(rig, kind, text, expected):
    request = await rig.request(text, getattr(rig.standin, kind)(2))
    assert (request.command, request.argument) == expected


async def test_what_is_meant_for_others_in_a_group_is_ignored(rig):
    for text in ("/follow@other_bot IND", "/weather", "what a catch"):
        await rig.standin.say(rig.chat, text)
    await rig.standin.say(rig.chat, "/follow IND", is_automatic_forward=True)
    assert (await rig.request("/help")).command == "help"


async def test_an_unreadable_update_is_skipped(rig):
    rig.standin.push(message={"text": "/follow IND"})
    assert (await rig.request("/help")).command == "help"


async def test_replies_and_presses_stay_in_their_topic(rig):
    rig.dispatcher.answer = lambda request: request.reply(MENU)
    menu = await rig.standin.ask(rig.chat, "/help", thread="7")
    await rig.standin.press(menu, "Fewer")
    await rig.standin.until(lambda: len(rig.standin.received) == 2)
    assert [each.thread for each in rig.standin.received] == ["7", "7"]


async def test_a_reply_thread_is_not_a_topic(rig):
    assert (await rig.request("/help", message_thread_id=7)).place.thread == ""


async def test_a_deleted_topic_does_not_take_its_chat(rig):
    rig.standin.deleted_topics.add((rig.chat, "7"))
    with pytest.raises(ChatGone) as caught:
        await rig.send(MENU, rig.standin.place(rig.chat, "7"))
    assert caught.value.thread_only


async def test_anonymous_admins_and_channel_posters_are_admins(rig):
    assert await (await rig.request("/follow IND", anonymous=True)).is_admin()
    assert await (await rig.request("/follow IND", rig.standin.channel(1))).is_admin()


async def test_posting_as_ones_own_channel_proves_nothing(rig):
    channel = {"id": int(rig.standin.channel(1)), "type": "channel"}
    assert not await (await rig.request("/follow IND", sender_chat=channel)).is_admin()


async def test_a_channels_reader_who_presses_a_button_is_no_admin(rig):
    await rig.standin.press(
        await rig.send(MENU, rig.standin.place(rig.standin.channel(1))), "Fewer", admin=False
    )
    (request,) = await rig.standin.until(lambda: rig.dispatcher.requests)
    assert not await request.is_admin()


async def test_a_channel_needs_the_right_to_post(rig):
    rig.standin.closed.add(channel := rig.standin.channel(1))
    assert await (await rig.request("/follow IND", channel)).missing_permission() == "Post Messages"


@pytest.mark.parametrize(("kind", "patience"), [("private", 600), ("group", 0.05)])
async def test_a_press_is_acknowledged_before_a_slow_dispatcher_answers(rig, monkeypatch, kind, patience):
    monkeypatch.setattr(requests, "TAP_SECONDS", patience)
    rig.chat = getattr(rig.standin, kind)(1)
    release = asyncio.Event()
    rig.dispatcher.answer = lambda request: release.wait()
    await rig.standin.press(await rig.send(MENU), "Fewer")
    await rig.standin.until(lambda: not rig.standin.unanswered)
    release.set()
    assert len(rig.standin.received) == 1


async def test_an_in_place_reply_is_sent_anew_if_its_message_was_deleted(rig):
    rig.dispatcher.answer = lambda request: request.reply(Message("Saved", in_place=True))
    rig.standin.delete(menu := await rig.send(MENU))
    await rig.standin.press(menu, "Fewer")
    assert await rig.standin.until(lambda: rig.standin.texts(rig.chat)[1:]) == ["Saved"]


async def test_a_slow_command_holds_up_its_own_chat_only(rig):
    release = asyncio.Event()

    async def answer(request):
        if request.argument == "slow":
            await release.wait()
        await request.reply(Message(request.argument))

    rig.dispatcher.answer = answer
    await rig.standin.say(rig.chat, "/score slow")
    await rig.standin.say(rig.chat, "/score next")
    await rig.standin.ask(rig.standin.private(1), "/score elsewhere")
    release.set()
    await rig.standin.until(lambda: len(rig.standin.received) == 3)
    assert [each.text for each in rig.standin.received] == ["elsewhere", "slow", "next"]


async def test_a_command_typed_while_the_bot_was_down_is_answered():
    async with rigged("telegram", start=False) as rig:
        await rig.standin.say(rig.chat, "/score IND")
        await rig.platform.start(rig.dispatcher)
        assert await rig.standin.until(lambda: rig.standin.texts(rig.chat)) == ["score|IND"]


async def test_a_migration_is_learnt_from_its_notice_and_from_a_send(rig):
    await rig.standin.migrate(rig.chat, supergroup := rig.standin.group(2))
    assert await rig.standin.until(lambda: rig.dispatcher.events) == [("moved", rig.place, supergroup)]
    with pytest.raises(ChatMoved) as caught:
        await rig.send(MENU)
    assert caught.value.chat == supergroup


async def test_a_second_poller_is_reported(rig):
    await rig.standin.until(lambda: rig.standin.polls)
    rival = adapter(rig.standin)
    await rival.start(FakeDispatcher())
    problem = await rig.standin.until(lambda: rig.dispatcher.problems.get(PART))
    await rival.stop()
    assert "another program" in problem


async def test_an_outage_is_reported_and_so_is_its_end(rig):
    rig.standin.outage = True
    await rig.standin.say(rig.chat, "hello")  # ends the poll that is open
    await rig.standin.until(lambda: rig.dispatcher.problems.get(PART))
    rig.standin.outage = False
    await rig.standin.ask(rig.chat, "/help")
    assert rig.dispatcher.problems == {PART: None}


async def test_a_failed_upload_fails_only_its_own_chat(rig):
    places = privates(rig, 5)
    rig.standin.blocked.add(places[0].chat)
    first, *_ = await asyncio.gather(*(rig.send(RESULT, place) for place in places), return_exceptions=True)
    assert isinstance(first, ChatGone)
    assert (len(rig.standin.received), rig.standin.uploads) == (4, 1)


async def test_a_picture_that_telegram_forgot_is_uploaded_again(rig):
    await rig.send(RESULT)
    rig.standin.files.clear()
    assert (await rig.send(RESULT)).picture == CHART.png


@pytest.mark.parametrize("kind", ["private", "group"])
async def test_a_chats_rate_limit_holds_up_only_that_chat(rig, kind):
    rig.standin.fail("429")
    with pytest.raises(Wait) as caught:
        await rig.send(MENU, rig.standin.place(getattr(rig.standin, kind)(2)))
    assert not caught.value.everywhere


@pytest.mark.parametrize(
    ("status", "words", "meaning"),
    [
        (403, "Forbidden: user is deactivated", ChatGone),
        (403, "Forbidden: bot is not a member of the channel chat", ChatGone),
        (403, "Forbidden: the group chat was deleted", ChatGone),
        (400, "Bad Request: CHANNEL_PRIVATE", ChatGone),
        (400, "Bad Request: have no write access to the chat", ChatClosed),
        (400, "Bad Request: CHAT_SEND_PLAIN_FORBIDDEN", ChatClosed),
        (400, "Bad Request: TOPIC_CLOSED", ChatClosed),
        (400, "Bad Request: need administrator rights in the channel chat", ChatClosed),
        (400, "Bad Request: FLOODSKIP_NOT_ALLOWED", UnknownRefusal),
        (400, "Bad Request: SOMETHING_NEW", UnknownRefusal),
        (403, "Forbidden: something new", UnknownRefusal),
    ],
)
async def test_only_known_words_are_evidence_about_a_chat(rig, status, words, meaning):
    rig.standin.refuse = lambda chat, body: error(status, words)
    with pytest.raises(meaning):
        await rig.send(MENU)


@pytest.mark.slow
async def test_after_a_silence_the_next_send_to_that_chat_waits_longer_for_its_answer():
    async with rigged("telegram") as rig:
        await rig.platform.stop()
        rig.platform = adapter(rig.standin, timeout=1)
        await rig.platform.check()
        rig.standin.send_latency = 2.1
        with pytest.raises(NoAnswer):
            await rig.send(MENU)
        assert await rig.send(MENU)


async def test_an_oversize_message_is_rejected_for_good(rig):
    with pytest.raises(Rejected):
        await rig.send(Message("a" * 4097))


@pytest.mark.parametrize("allowed", [True, False])
async def test_a_send_is_paid_only_if_the_operator_allows_it_and_it_asks(allowed):
    async with rigged("telegram", paid_daily=int(allowed)) as rig:
        assert rig.platform.limits.paid == (Rate(1000, 1) if allowed else None)
        assert (await rig.send(MENU, paid=True)).paid is allowed
        assert not (await rig.send(MENU)).paid


async def test_a_passing_failure_does_not_say_that_an_admin_is_none(rig):
    request = await rig.request("/follow IND")
    rig.standin.refusals["getChatMember"] = error(502, "Bad Gateway")
    with pytest.raises(TryAgain):
        await request.is_admin()


async def test_a_groups_chatter_crowds_out_no_command(rig, monkeypatch):
    monkeypatch.setattr(listener, "MAX_IN_HAND", 10)
    release = asyncio.Event()
    rig.dispatcher.answer = lambda request: release.wait()
    await rig.request("/score")
    for _ in range(100):
        await rig.standin.say(rig.chat, "what a catch")
    await rig.standin.say(rig.chat, "/help")
    await rig.request("/follow IND", rig.standin.private(1))
    release.set()
    await rig.standin.until(lambda: rig.dispatcher.requests[-1].command == "help")


async def test_polling_waits_as_long_as_a_rate_limit_says(rig, monkeypatch):
    waits, sleep = [], asyncio.sleep

    async def noted(seconds):
        waits.append(seconds)
        await sleep(min(seconds, 0.01))

    monkeypatch.setattr(asyncio, "sleep", noted)
    await rig.standin.until(lambda: rig.standin.polls)
    rig.standin.refusals["getUpdates"] = rig.standin.too_many(77, everywhere=True)
    await rig.request("/help")
    await rig.standin.until(lambda: 77 in waits)


async def test_polling_outlasts_an_answer_that_is_not_telegrams(rig):
    await rig.standin.until(lambda: rig.standin.polls)
    rig.standin.refusals["getUpdates"] = respond({"signed_in": False})
    await rig.request("/help")
    await rig.standin.until(lambda: not rig.standin.refusals)
    assert (await rig.request("/score")).command == "score"


async def test_commands_are_heard_when_their_ids_start_again_lower(monkeypatch):
    monkeypatch.setattr(listener, "HOLD_SECONDS", 0)
    async with rigged("telegram") as rig:
        rig.standin.update_ids = itertools.count(5000)
        await rig.request("/help")
        polls = rig.standin.polls
        await rig.standin.until(lambda: rig.standin.polls > polls + 1)
        rig.standin.update_ids = itertools.count(7)
        assert (await rig.request("/score")).command == "score"


@pytest.mark.parametrize("confirmed", [True, False])
async def test_a_command_in_hand_at_a_kill_is_answered_once_by_the_next_process(tmp_path, confirmed):
    async with rigged("telegram", home=tmp_path / "killed") as rig:
        release = asyncio.Event()
        rig.dispatcher.answer = lambda request: release.wait()
        await rig.request("/follow IND")
        shutil.copytree(tmp_path / "killed", home := tmp_path / "as it was left")
        await rig.standin.until(lambda: not rig.standin.unconfirmed)
        release.set()
        await rig.platform.stop()
        if not confirmed:
            rig.standin.update_ids = itertools.count(1)
            await rig.standin.say(rig.chat, "/follow IND")

        rig.platform = adapter(rig.standin, home=home)
        await rig.platform.start(FakeDispatcher())
        await rig.standin.say(rig.chat, "/help")
        await rig.standin.until(lambda: "help|" in rig.standin.texts(rig.chat))
        assert rig.standin.texts(rig.chat) == ["follow|IND", "help|"]
        await rig.standin.until(lambda: not list(tmp_path.rglob("*.json")))


async def test_a_message_to_a_channels_inbox_is_no_command(rig):
    inbox = chat_json(rig.standin.group(9)) | {"is_direct_messages": True}
    rig.standin.push(message=message_json(inbox["id"], 1) | {"chat": inbox, "text": "/score@wicket_test_bot"})
    assert (await rig.request("/help", str(inbox["id"]))).command == "help"


@pytest.mark.parametrize("result", [None, True, [{}]])
async def test_polling_outlives_an_answer_that_is_no_list_of_updates(result):
    async with rigged("telegram", start=False) as rig:
        rig.standin.refusals["getUpdates"] = respond({"ok": True, "result": result})
        await rig.platform.start(rig.dispatcher)
        async with asyncio.timeout(5):
            assert (await rig.request("/follow IND")).command == "follow"


async def test_a_webhook_that_could_not_be_removed_at_the_start_is_removed_later():
    async with rigged("telegram", start=False) as rig:
        rig.standin.has_webhook, rig.standin.refusals["deleteWebhook"] = True, error(502, "Bad Gateway")
        await rig.platform.start(rig.dispatcher)
        assert (await rig.standin.ask(rig.chat, "/help")).text == "help|"
        assert not any(rig.dispatcher.problems.values())


async def test_a_webhook_that_another_program_sets_later_is_reported_and_left(rig):
    await rig.standin.ask(rig.chat, "/help")
    rig.standin.has_webhook = True
    await rig.standin.say(rig.chat, "/help")
    assert "webhook" in await rig.standin.until(lambda: rig.dispatcher.problems.get(PART))
    assert rig.standin.has_webhook
