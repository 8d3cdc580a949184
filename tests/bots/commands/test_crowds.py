"""A whole bot among many fans: who is answered, and who sees the answer."""

import asyncio
import time

import pytest

from bots.commands import runner
from bots.commands.gatekeeper import BURST
from tests.past import load, past
from tests.standins.discord_gateway import APPLICATION, BOT
from tests.standins.telegram import error


def playing(rig):
    game = rig.list_match()
    game.bowl(40)
    return game


async def test_40_members_of_one_discord_channel_are_all_answered(on_discord):
    rig, channel = on_discord, on_discord.chat.group(1)
    playing(rig)
    for member in range(40):
        await rig.chat.say(channel, "/score", user=str(100 + member))
    await rig.chat.until(lambda: len(rig.chat.texts(channel)) == 40)
    assert all("Simulated T20" in each.text and not each.private for each in rig.chat.received)


@pytest.mark.parametrize("at_once", [True, False])
async def test_a_discord_user_over_the_limit_is_answered_each_time_and_privately(on_discord, at_once):
    rig, channel = on_discord, on_discord.chat.group(1)
    for _ in range(BURST + 5):
        await (rig.chat.say if at_once else rig.chat.ask)(channel, "/help")
    await rig.chat.until(lambda: len(rig.chat.received) == BURST + 5)
    assert ["a lot of commands" in each.text for each in rig.chat.received if each.private] == [True] * 5
    assert not any(each.thinking for each in rig.chat.interactions.values())


async def test_80_delayed_chats_asking_for_records_are_all_acknowledged_before_the_slow_work(
    on_discord, monkeypatch
):
    rig, chats = on_discord, [on_discord.chat.group(number) for number in range(80)]
    load(rig.bot._knowledge.history, past(1))
    playing(rig)
    await rig.ask(chats[0], "/follow IND-AUS")
    for chat in chats:
        await rig.chat.say(chat, "/delay 90")
    await rig.chat.until(lambda: len(rig.chat.received) == 81)
    run, unacknowledged = runner.CommandRunner.run, []

    async def slowly(self, request):
        unacknowledged.append(sum(not each.answered for each in rig.chat.interactions.values()))
        time.sleep(0.002)  # noqa: ASYNC251
        return await run(self, request)

    monkeypatch.setattr(runner.CommandRunner, "run", slowly)
    await asyncio.gather(*(rig.chat.say(chat, "/records T20I") for chat in chats))
    await rig.chat.until(lambda: len(rig.chat.received) == 161)
    assert all("records" in rig.chat.texts(chat)[-1] for chat in chats)
    assert len(unacknowledged) == 80 and max(unacknowledged) <= 20


async def test_a_chart_is_deferred_before_it_is_uploaded(on_discord):
    rig = on_discord
    playing(rig)
    await rig.ask(rig.chat.private(1), "/chart IND")  # so that the next needs no drawing
    reply = await rig.ask(rig.chat.private(2), "/chart IND")
    assert reply.picture and all(each.deferred for each in rig.chat.interactions.values())


@pytest.mark.parametrize("label", ["Fewer alerts", "Unfollow"])
async def test_a_subscribers_tap_in_a_telegram_channel_is_seen_by_nobody_else(on_telegram, label):
    rig, channel = on_telegram, on_telegram.chat.channel(1)
    followed = await rig.ask(channel, "/follow IND")
    seen = await rig.tap(followed, label, admin=False)
    assert ("Only admins" if label == "Unfollow" else "Settings for this chat") in seen
    assert rig.chat.received == [followed] and not followed.edits and not rig.chat.unanswered
    assert "India" in (await rig.ask(channel, "/following")).text


@pytest.mark.parametrize("admin", [True, False])
async def test_a_tap_on_a_lookup_in_a_group_is_seen_only_by_the_presser(anywhere, admin):
    rig, group = anywhere, anywhere.chat.group(1)
    playing(rig)
    score = await rig.ask(group, "/score")
    assert "Win chance" in await rig.tap(score, "Predict", admin=admin)
    assert [each for each in rig.chat.received if not each.private] == [score]


async def test_an_admins_tap_that_changes_something_is_seen_by_all(anywhere):
    rig, group = anywhere, anywhere.chat.group(1)
    followed = await rig.ask(group, "/follow IND")
    panel = await rig.press(followed, "Fewer alerts")
    assert await rig.press(panel, "Result only") is panel and "Alerts: result only" in panel.text
    reply = await rig.press(followed, "Unfollow")
    assert "Unfollowed" in reply.text and not (reply.private or panel.private)


async def test_what_a_toast_cannot_hold_opens_in_the_pressers_own_chat_as_the_channel_would_see_it(
    on_telegram,
):
    rig, channel, own = on_telegram, on_telegram.chat.channel(1), on_telegram.chat.private(1)
    game = playing(rig)
    await rig.ask(channel, "/follow IND")
    await rig.ask(channel, "/delay 60")
    rig.skip(70)
    score = await rig.ask(channel, "/score")
    game.bowl(12)
    await rig.caught_up(game)
    link, _, argument = (await rig.tap(score, "Scorecard", admin=False)).partition("?start=")
    assert link == "https://t.me/wicket_test_bot" and rig.chat.messages[channel][-1] is score
    card = (await rig.ask(own, f"/start {argument}")).text
    assert "Extras" in card and "60 s behind" in card
    assert "Tap the button again" in (await rig.ask(own, "/start answer-0")).text


async def test_a_private_page_turns_in_place_on_discord(on_discord):
    rig = on_discord
    followed = await rig.ask(rig.chat.group(1), "/follow IND")
    panel = await rig.press(followed, "Fewer alerts", admin=False)
    assert panel.private and await rig.press(panel, "Choose alerts ›", admin=False) is panel


async def test_a_reply_that_meets_one_502_is_tried_again(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    if rig.chat.name == "discord":
        rig.chat.callback_faults.append("5xx")
    else:
        rig.chat.fail("5xx")
    assert "/follow" in (await rig.ask(chat, "/help")).text
    assert (len(rig.chat.received), rig.chat.faults["5xx"]) == (1, 1)


async def test_an_interaction_whose_answer_arrived_unbeknown_is_not_answered_twice(on_discord):
    rig = on_discord
    rig.chat.hang_seconds, rig.chat.callback_faults = 0.01, ["hang"]
    reply = await rig.ask(rig.chat.private(1), "/help")
    await rig.chat.until(lambda: reply.edits)
    assert rig.chat.received == [reply]


async def test_a_change_is_made_though_the_check_of_its_admin_meets_one_502(on_telegram):
    rig = on_telegram
    rig.chat.refusals["getChatMember"] = error(502, "Bad Gateway")
    assert "Following" in (await rig.ask(rig.chat.group(1), "/follow IND")).text


async def test_a_change_does_not_wait_for_the_replies_ahead_of_it(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    rig.bot.outbox.couriers["telegram"].pacer.hold(3)
    for text in ("/help", "/follow IND", "/follow AUS", "/unfollow IND", "/delay 30"):
        await rig.chat.say(chat, text)
    chats = rig.bot.store.chats
    stored = await rig.chat.until(
        lambda: (it := chats.find(rig.chat.place(chat))) and it.preferences.delay and it
    )
    assert [each.topic for each in chats.follows(stored.id)] == ["team:australia"] and not rig.chat.received
    rig.skip(3)
    await rig.chat.until(lambda: len(rig.chat.received) == 5)
    assert "Unfollowed India" in rig.chat.received[3].text


async def test_plain_words_are_heard_in_a_private_chat_or_with_a_mention_and_change_nothing(anywhere):
    rig, group, private = anywhere, anywhere.chat.group(1), anywhere.chat.private(1)
    playing(rig)
    on_discord = rig.chat.name == "discord"
    write, name = (rig.chat.write, f"<@{APPLICATION}>") if on_discord else (rig.chat.say, "@Wicket_Test_Bot")
    await write(group, "score?")
    await write(group, "@wicket_test_bots score?")
    if on_discord:
        await write(private, "score?", author=BOT)
    else:
        await write(rig.chat.channel(1), f"Ask {name} score?")
    await write(group, f"{name}, score?")
    await write(private, "score?")
    await write(private, "follow IND")
    await rig.chat.until(lambda: len(rig.chat.texts(private)) == 2 and rig.chat.texts(group))
    assert "Simulated T20" in rig.chat.texts(group)[0] and "Simulated T20" in rig.chat.texts(private)[0]
    assert len(rig.chat.received) == 3 and not rig.bot.store.chats.count_follows()
