"""What delivery may expect of every adapter."""

import logging
import traceback
from datetime import UTC, datetime

import pytest

from bots.chat import (
    Button,
    ChatClosed,
    ChatLink,
    Message,
    NoAnswer,
    SendError,
    Table,
    Timed,
    TryAgain,
    UnknownRefusal,
    Wait,
)
from bots.platforms.post_only import PostOnlyPlatform
from core.errors import WicketbotError
from tests.bots.platforms.rig import CHART, STANDINS, adapter, rigged
from tests.standins.chat import respond

WICKET = Message(
    "🔴 WICKET · Opener 1 c Keeper b Bowler 2 104 (97)", ("IND 243/4 (34.5) · stand of 56 ends",)
)


@pytest.fixture(params=STANDINS)
def name(request):
    return request.param


@pytest.fixture
async def rig(name):
    async with rigged(name) as rig:
        yield rig


async def test_a_message_arrives_once_as_written(rig):
    await rig.send(WICKET)
    assert rig.standin.texts(rig.chat) == [WICKET.text]
    assert rig.platform.name == rig.place.platform


async def test_markup_and_mentions_show_as_typed_and_ping_nobody(rig):
    name = "<b>*a*</b> _b_ `c` ||d|| \\ &amp; <@1> <@&2> @[3] @everyone [e](f)"
    message = Message(name, (name, "# 1", "- 2", "> 3", "4. Opener", Table("<i> 84* ``` @here")))
    arrived = await rig.send(message)
    assert (arrived.text, arrived.pings) == (message.text, [])


async def test_every_kind_of_part_can_be_sent(rig):
    body = (
        Timed("Starts ", datetime(2027, 1, 2, tzinfo=UTC), "in 3 h"),
        Table("a  1"),
        ChatLink("7", "club"),
    )
    buttons = ((Button("One", "follow IND"), Button("Same", "follow IND")), (Button("Two", "help"),))
    arrived = await rig.send(Message("All", body, buttons, CHART, sound=False, role="5"))
    assert arrived.picture == CHART.png
    assert "Starts " in arrived.text


@pytest.mark.parametrize("filler", ["a", "*", "<", "界", "🏏"])
@pytest.mark.parametrize("picture", [None, CHART], ids=["text", "picture"])
async def test_any_message_of_the_declared_length_can_be_sent(rig, filler, picture):
    limits = rig.platform.limits
    length = (picture and limits.caption_length) or limits.length
    count = length // (len(filler.encode("utf-16-le")) // 2)
    for message in (
        Message(filler * count, picture=picture),
        Message("a", (filler * (count - 2),), picture=picture),
    ):
        arrived = await rig.send(message)
        assert rig.platform.name == "x" or arrived.text.replace("\n", "") == message.text.replace("\n", "")


async def test_a_rate_limit_says_how_long_to_wait_and_sends_nothing(rig):
    rig.standin.retry_after = 120
    rig.standin.fail("429")
    with pytest.raises(Wait) as caught:
        await rig.send(WICKET)
    assert caught.value.seconds > 60
    assert not rig.standin.received


async def test_a_server_error_is_left_to_the_caller_to_retry(rig):
    for _ in range(4):  # the status varies
        rig.standin.fail("5xx")
        with pytest.raises(TryAgain):
            await rig.send(WICKET)
    assert not rig.standin.received


async def test_sending_works_again_after_an_outage(rig):
    rig.standin.outage = True
    with pytest.raises(TryAgain):
        await rig.send(WICKET)
    rig.standin.outage = False
    assert (await rig.send(WICKET)).text == WICKET.text


async def test_a_send_that_hangs_times_out(name):
    async with rigged(name, timeout=1) as rig:
        rig.standin.hang_seconds = 3600
        rig.standin.fail("hang")
        with pytest.raises(NoAnswer):
            await rig.send(WICKET)


async def test_a_repeat_after_a_lost_answer_is_dropped_where_the_platform_can(rig):
    rig.standin.fail("hang")
    with pytest.raises(TryAgain):
        await rig.platform.send(rig.place, WICKET, "nonce")
    await rig.platform.send(rig.place, WICKET, "nonce")
    assert len(rig.standin.received) == (2 if rig.platform.name == "telegram" else 1)


async def test_a_missing_right_closes_the_chat_unless_it_is_the_only_one(rig):
    rig.standin.closed.add(rig.chat)
    with pytest.raises(UnknownRefusal if isinstance(rig.platform, PostOnlyPlatform) else ChatClosed):
        await rig.send(WICKET)


async def test_a_refusal_of_the_whole_bot_blames_no_chat_or_message(rig):
    rig.standin.refuse = rig.standin.bot_refused
    with pytest.raises(UnknownRefusal):
        await rig.send(WICKET)


async def test_a_probe_posts_nothing(rig):
    await rig.platform.probe()
    await rig.platform.probe_chat(rig.place)
    assert not rig.standin.received


async def test_a_probe_fails_in_an_outage(rig):
    rig.standin.outage = True
    with pytest.raises(TryAgain):
        await rig.platform.probe()


@pytest.mark.parametrize("name", ["telegram", "discord"])
async def test_a_probe_of_a_chat_is_refused_in_the_same_words_as_a_send(rig):
    rig.standin.refuse = rig.standin.bot_refused
    with pytest.raises(UnknownRefusal) as probe:
        await rig.platform.probe_chat(rig.place)
    with pytest.raises(UnknownRefusal) as send:
        await rig.send(WICKET)
    assert str(probe.value) == str(send.value)


async def test_a_token_revoked_while_running_drops_no_chat(rig):
    rig.standin.token, rig.standin.keys = "new", ("new",) * 4
    with pytest.raises(TryAgain, match="refuses"):
        await rig.send(WICKET)


async def test_edits_work_if_and_only_if_declared(rig):
    arrived = await rig.send(WICKET)
    if rig.platform.limits.edits:
        await rig.platform.edit(rig.place, arrived.id, Message("Not out"))
        assert (arrived.text, arrived.edits) == ("Not out", [WICKET.text])
    else:
        with pytest.raises(SendError):
            await rig.platform.edit(rig.place, arrived.id, Message("Not out"))


async def test_a_message_can_be_sent_wherever_open_thread_points(rig):
    place = await rig.platform.open_thread(rig.place, "India v Australia")
    assert (await rig.send(WICKET, place)).chat == place.chat


async def test_check_names_the_account_that_start_greets(name):
    async with rigged(name, start=False) as rig:
        owner = await rig.platform.check()
        assert owner
        assert owner in await rig.platform.start(rig.dispatcher)


async def test_start_may_be_tried_again_after_an_outage(name):
    async with rigged(name, start=False) as rig:
        rig.standin.outage = True
        with pytest.raises(TryAgain):
            await rig.platform.start(rig.dispatcher)
        rig.standin.outage = False
        await rig.platform.start(rig.dispatcher)
        assert await rig.send(WICKET)


@pytest.mark.parametrize("token", ["1:wrong-secret", "1:wrong-secret\npasted “badly”/?"])
async def test_wrong_credentials_are_final_and_never_quoted(name, token, caplog):
    caplog.set_level(logging.INFO)
    async with STANDINS[name]() as standin:
        platform = adapter(standin, token)
        with pytest.raises(WicketbotError) as caught:
            await platform.check()
        await platform.stop()
    assert type(caught.value) is WicketbotError
    assert "wrong-secret" not in "".join(traceback.format_exception(caught.value)) + caplog.text


async def test_the_token_reaches_no_log_or_traceback(name, caplog):
    caplog.set_level(logging.DEBUG)
    async with rigged(name) as rig:
        for fault in ("429", "5xx", "hang"):
            rig.standin.fail(fault)
            with pytest.raises(SendError):
                try:
                    await rig.send(WICKET)
                except SendError:
                    logging.exception("as a caller might")
                    raise
    assert "as a caller might" in caplog.text
    assert rig.standin.token not in caplog.text


@pytest.mark.parametrize("body", [[], {}, "ok", {"error": "no"}, {"ok": True, "data": []}])
async def test_json_from_something_other_than_the_platform_is_an_outage(name, body):
    async def serve(request):
        return respond(body)

    async with rigged(name) as rig:
        rig.standin.serve = serve
        with pytest.raises(TryAgain):
            await rig.send(WICKET)
