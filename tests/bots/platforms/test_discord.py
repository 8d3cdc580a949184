import asyncio
import gc
from datetime import UTC, datetime
from urllib.parse import parse_qs

import discord
import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Ratelimit, Route
from hypothesis import given, settings
from hypothesis import strategies as st
from yarl import URL

from bots.chat import ChatLink, Message, NoAnswer, Rejected, Timed, UnknownRefusal, Wait
from bots.delivery.reply_queue import with_retries
from bots.platforms.discord import DiscordPlatform, gateway, interactions
from bots.platforms.discord.gateway import PART
from bots.platforms.discord.markup import escape
from bots.platforms.discord.platform import MENU_PART
from tests.bots.platforms.rig import CHART, rigged
from tests.bots.platforms.test_conversation import MENU
from tests.standins.chat import respond
from tests.standins.discord_messages import rendered


@pytest.fixture
async def rig():
    async with rigged("discord") as rig:
        yield rig


@pytest.fixture
def slow_dispatcher(rig, monkeypatch):
    """Makes the dispatcher give these replies only once the interaction has been deferred."""
    monkeypatch.setattr(interactions, "DEFER_SECONDS", 0)

    def script(*messages):
        async def answer(request):
            await rig.standin.until(lambda: all(each.answered for each in rig.standin.interactions.values()))
            for message in messages:
                await request.reply(message)

        rig.dispatcher.answer = answer

    return script


@settings(derandomize=True, deadline=None)
@given(st.text("a1 \n.\\*_~|`<>@#-+[]():t&", max_size=20))
def test_escaped_text_reads_as_typed(text):
    assert rendered(escape(text)) == text


def test_a_link_stays_whole_and_has_no_preview():
    assert escape("See https://example.org/a_b.") == "See <https://example.org/a_b>."


async def test_the_invite_asks_only_for_what_is_used(rig):
    query = parse_qs(rig.greeting.partition("?")[2])
    granted = {name for name, on in discord.Permissions(int(query["permissions"][0])) if on}
    posting = {"read_messages", "send_messages", "send_messages_in_threads", "embed_links", "attach_files"}
    assert granted == posting | {"create_public_threads", "pin_messages"}
    assert query["scope"] == ["bot applications.commands"]


async def test_only_follow_and_unfollow_take_a_channel(rig):
    options = {name: [each["name"] for each in it["options"]] for name, it in rig.standin.commands.items()}
    assert options == {
        "follow": ["team", "channel"],
        "unfollow": ["team", "channel"],
        "score": ["match"],
        "help": [],
    }


async def test_the_headline_and_role_are_in_the_content_and_only_that_role_is_pinged(rig):
    arrived = await rig.send(Message("WICKET <@&6>", ("IND 243/4",), role="5"))
    assert arrived.raw["content"] == "WICKET \\<@&6> <@&5>"
    assert arrived.raw["embeds"][0]["description"] == "IND 243/4"
    assert arrived.pings == ["5"]


async def test_times_and_channels_use_discords_own_markup(rig):
    body = (Timed("Starts ", datetime.fromtimestamp(1800000000, UTC), "in 3 h"), ChatLink("7", "club"))
    embed = (await rig.send(Message("Next", body))).raw["embeds"][0]
    assert embed["description"] == "Starts <t:1800000000:f> (<t:1800000000:R>)\n<#7>"


async def test_one_nonce_reaches_two_chats(rig):
    for number in (1, 2):
        await rig.platform.send(rig.standin.place(rig.standin.group(number)), MENU, "long nonce " * 9)
    assert len(rig.standin.received) == 2


async def test_suggestions_come_from_the_dispatcher(rig):
    rig.dispatcher.suggestions = [("India", "IND"), ("Australia", "AUS"), ("Too long", "I" * 101)]
    assert await rig.standin.suggest(rig.chat, "/follow I") == [("India", "IND")]


async def test_the_channel_option_moves_the_request_but_not_the_reply(rig):
    other = rig.standin.group(2)
    await rig.standin.ask(rig.chat, "/follow IND", channel=other)
    (request,) = rig.dispatcher.requests
    assert (request.place, await request.missing_permission()) == (rig.standin.place(other), "")


async def test_rights_are_those_of_the_named_channel(rig):
    rig.standin.closed.add(other := rig.standin.group(2))
    request = await rig.request("/follow IND", channel=other, admin=True, admin_there=False)
    assert (await request.is_admin(), await request.missing_permission()) == (False, "Send Messages")


async def test_a_thread_is_a_chat_with_a_permission_of_its_own(rig):
    thread = rig.standin.thread(rig.chat)
    rig.standin.closed |= {thread, rig.chat}
    for request in (
        await rig.request("/follow IND", thread),
        await rig.request("/follow IND", channel=thread),
    ):
        assert request.place == rig.standin.place(thread)
        assert await request.missing_permission() == "Send Messages in Threads"


async def test_a_thread_is_opened_under_a_channel(rig):
    place = await rig.platform.open_thread(rig.place, "India v Australia")
    assert rig.standin.threads == {place.chat: (rig.chat, "India v Australia")}
    assert place.server == rig.place.server


async def test_no_thread_is_opened_where_there_can_be_none(rig):
    rig.standin.closed.add(rig.chat)
    for chat in (rig.chat, rig.standin.private(1), rig.standin.thread(rig.chat)):
        assert await rig.platform.open_thread(rig.standin.place(chat), "Match") == rig.standin.place(chat)


async def test_a_reply_is_private_where_the_dispatcher_says_so(rig):
    rig.dispatcher.private = {"score"}
    assert (await rig.standin.ask(rig.chat, "/score")).private
    assert not (await rig.standin.ask(rig.chat, "/help")).private


async def test_a_slow_answer_is_deferred_and_stays_private(rig, slow_dispatcher):
    rig.dispatcher.private = {"score"}
    slow_dispatcher(Message("IND 243/4", picture=CHART))
    reply = await rig.standin.ask(rig.chat, "/score")
    assert (reply.text, reply.private, reply.picture) == ("IND 243/4", True, CHART.png)


async def test_a_slow_answer_to_a_button_still_edits_in_place(rig, slow_dispatcher):
    slow_dispatcher(Message("Saved", in_place=True), Message("And more"))
    await rig.standin.press(await rig.send(MENU), "Fewer")
    await rig.standin.until(lambda: len(rig.standin.received) == 2)
    assert rig.standin.texts(rig.chat) == ["Saved", "And more"]


async def test_a_dispatcher_that_says_nothing_leaves_no_thinking_notice(rig, slow_dispatcher):
    slow_dispatcher()
    interaction = await rig.standin.say(rig.chat, "/score")
    await rig.standin.until(lambda: interaction.answered and not interaction.thinking)
    assert not rig.standin.received


async def test_the_dispatcher_hears_of_a_deleted_thread(rig):
    await rig.standin.remove(thread := rig.standin.thread(rig.chat))
    assert await rig.standin.until(lambda: rig.dispatcher.events) == [("gone", rig.standin.place(thread))]


async def test_a_server_that_removed_the_bot_is_gone_but_one_that_is_down_is_not(rig):
    await rig.standin.remove_server(rig.standin.group(1, server=2), unavailable=True)
    await rig.standin.remove_server(rig.chat)
    assert await rig.standin.until(lambda: rig.dispatcher.events) == [
        ("server gone", "discord", rig.place.server)
    ]


async def test_a_dropped_connection_is_resumed_without_a_new_login(rig):
    await rig.standin.disconnect()
    await rig.standin.ask(rig.chat, "/help")
    assert rig.standin.identifies == 1


async def test_a_connection_closed_for_good_is_reported_and_made_again(rig):
    await rig.standin.disconnect(4004)
    assert "4004" in await rig.standin.until(lambda: rig.dispatcher.problems.get(PART))
    await rig.standin.ask(rig.chat, "/help")
    assert await rig.send(MENU)
    assert rig.dispatcher.problems == {PART: None}


async def test_a_crash_loop_stops_short_of_the_logins_that_reset_the_token():
    async with rigged("discord", start=False) as rig:
        rig.standin.logins_left = 99
        await rig.platform.start(rig.dispatcher)
        assert "2.0 h" in await rig.standin.until(lambda: rig.dispatcher.problems.get(PART))
        assert await rig.send(MENU)
        assert rig.standin.identifies == 0


@pytest.mark.parametrize("turns", range(0, 40, 3))
async def test_stopping_midway_through_connecting_ends_cleanly(rig, turns):
    for _ in range(turns):
        await asyncio.sleep(0)
    await asyncio.wait_for(rig.platform.stop(), 20)
    assert await rig.standin.until(lambda: not rig.standin.connected)


async def test_with_no_url_the_librarys_own_addresses_are_used_and_left_alone(monkeypatch):
    async with rigged("discord", start=False) as rig:
        address = URL(rig.standin.url).with_scheme("ws") / "socket" / "preset"
        monkeypatch.setattr(Route, "BASE", rig.standin.url)
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", address)
        rig.platform = DiscordPlatform(rig.standin.token)
        await rig.platform.start(rig.dispatcher)
        await rig.standin.ask(rig.chat, "/help")
        assert address == DiscordWebSocket.DEFAULT_GATEWAY


def test_a_link_alone_on_its_line_is_kept_whole_whatever_it_ends_in():
    assert escape("https://news.example/CBMi-") == "<https://news.example/CBMi->"
    assert escape("See https://news.example/a.") == "See <https://news.example/a>."


async def test_commands_are_offered_only_where_the_bot_can_post(rig):
    follow = rig.standin.commands["follow"]
    assert (follow["integration_types"], follow["contexts"]) == ([0], [0, 1])


async def test_an_edit_in_an_archived_thread_does_not_close_the_chat(rig):
    place = rig.standin.place(rig.standin.thread(rig.chat))
    wicket = await rig.send(Message("WICKET"), place)
    rig.standin.archived.add(place.chat)
    with pytest.raises(Rejected):
        await rig.platform.edit(place, wicket.id, Message("Not out"))


async def test_no_chats_chart_depends_on_or_names_another_chat(rig):
    private = await rig.send(Message("Won", picture=CHART), rig.standin.place(rig.standin.private(1)))
    alert = await rig.send(Message("Won", picture=CHART))
    rig.dispatcher.answer = lambda request: request.reply(Message("Won", picture=CHART))
    reply = await rig.standin.ask(rig.chat, "/score")
    await rig.platform.edit(rig.place, alert.id, Message("Won by 9", picture=CHART))
    for message in (alert, reply):
        assert message.picture == CHART.png
        assert private.chat not in str(message.raw)


@pytest.mark.parametrize(
    ("code", "meaning"), [(40333, UnknownRefusal), (99999, UnknownRefusal), (200000, Rejected)]
)
async def test_only_a_known_code_is_evidence_about_a_message(rig, code, meaning):
    rig.standin.refuse = lambda chat, body: respond({"code": code, "message": "No"}, 403)
    with pytest.raises(meaning):
        await rig.send(Message("WICKET"))


async def test_a_ban_of_the_address_holds_everything_for_as_long_as_its_header_says(rig):
    rig.standin.refuse = rig.standin.address_banned
    with pytest.raises(Wait) as caught:
        await rig.send(Message("WICKET"))
    assert (caught.value.seconds, caught.value.everywhere) == (3600, True)


async def test_rate_buckets_do_not_pile_up_in_a_fan_out(monkeypatch):
    def buckets():
        gc.collect()
        return sum(isinstance(each, Ratelimit) for each in gc.get_objects())

    monkeypatch.setattr(gateway, "RECENT_BUCKETS", 5)
    async with rigged("discord") as rig:
        before = buckets()
        for number in range(30):
            await rig.send(Message("WICKET"), rig.standin.place(rig.standin.private(number)))
        assert buckets() <= before + 5


async def test_a_deferral_that_meets_a_429_waits_as_long_as_it_is_told(rig, slow_dispatcher):
    rig.standin.callback_faults, rig.standin.retry_after = ["429"], 0.6
    slow_dispatcher(Message("IND 243/4"))
    assert (await rig.standin.ask(rig.chat, "/score")).text == "IND 243/4"
    (interaction,) = rig.standin.interactions.values()
    assert interaction.deferred and interaction.took >= 0.6


async def test_a_follow_up_whose_answer_is_late_is_not_posted_again():
    async with rigged("discord", timeout=0.5) as rig:
        rig.standin.follow_up_faults, rig.standin.hang_seconds = ["hang"] * 4, 2

        async def answer(request):
            await request.reply(Message("First"))
            with pytest.raises(NoAnswer):
                await with_retries(lambda: request.reply(Message("Second")))
            rig.dispatcher.events.append("given up")

        rig.dispatcher.answer = answer
        await rig.standin.say(rig.chat, "/score")
        await rig.standin.until(lambda: rig.dispatcher.events)
        assert rig.standin.texts(rig.chat) == ["First", "Second"]


@pytest.mark.parametrize(("faults", "is_told"), [(["5xx"], False), (["5xx", "429", "5xx"], True)])
async def test_commands_that_could_not_be_registered_at_the_start_are_registered_later(faults, is_told):
    async with rigged("discord", start=False) as rig:
        rig.standin.register_faults, rig.standin.retry_after = list(faults), 0.1
        await rig.platform.start(rig.dispatcher)
        await rig.standin.until(lambda: MENU_PART in rig.dispatcher.problems)
        assert bool(rig.dispatcher.problems[MENU_PART]) is is_told
        await rig.standin.until(lambda: not rig.dispatcher.problems[MENU_PART])
        assert (await rig.standin.ask(rig.chat, "/help")).text == "help|"
