"""The faults that users of other bots reported from real chats."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from core.cricket.match import Format, Team


def wickets_in(balls):
    return [out.player.name for ball in balls for out in ball.dismissals]


def wickets_told(rig, chat):
    return [re.search(r"WICKET · (.+?) (c|b|lbw|st|run|hit) ", line)[1] for line in rig.heard(chat, "WICKET")]


def to_wicket(game, count):
    for _ in range(count):
        game.bowl_until(lambda ball: ball.dismissals)


async def test_a_restart_repeats_and_loses_nothing(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    game = rig.list_match(173, Format.ONE_DAY)
    await rig.ask(chat, "/follow IND-AUS")
    for _ in range(4):
        await rig.wicket(game)
    await rig.stop()
    to_wicket(game, 1)
    await rig.start()
    await rig.wicket(game)
    assert wickets_told(rig, chat) == wickets_in(game.balls[: game.bowled])


async def test_a_long_outage_ends_in_one_catch_up_message(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    game = rig.list_match(173, Format.ONE_DAY)
    await rig.ask(chat, "/follow IND-AUS")
    await rig.wicket(game)
    await rig.stop()
    before = len(rig.chat.texts(chat))
    game.finish()
    rig.skip(6 * 3600)
    await rig.start()
    await rig.caught_up(game, finished=True)
    (catch_up,) = rig.chat.texts(chat)[before:]
    assert catch_up.startswith("⏩")
    assert game.match.result.summary in catch_up
    assert catch_up.count("📈") == 1
    assert wickets_told(rig, chat) == wickets_in(game.balls)


async def test_following_in_mid_match_gives_the_score_and_no_backlog(anywhere):
    rig, early, late = anywhere, anywhere.chat.private(1), anywhere.chat.private(2)
    game = rig.list_match(173, Format.ONE_DAY)
    to_wicket(game, 4)
    for chat in (early, late):  # the first finds the match unwatched, the second already followed
        assert "/4 (" in (await rig.ask(chat, "/follow IND-AUS")).text
    ball = await rig.wicket(game)
    assert wickets_told(rig, early) == wickets_told(rig, late) == wickets_in([ball])
    assert not rig.heard(early, "toss")


async def test_overlapping_follows_give_each_alert_once(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match()
    for target in ("IND", "IND-AUS", "AUS"):
        await rig.ask(chat, f"/follow {target}")
    await rig.wicket(game)
    assert len(rig.heard(chat, "WICKET")) == len(rig.heard(chat, "won the toss")) == 1


async def test_a_delay_covers_alerts_the_card_and_lookups_and_survives_a_restart(on_telegram):
    rig, behind, prompt = on_telegram, on_telegram.chat.private(1), on_telegram.chat.private(2)
    game = rig.list_match()
    game.bowl(1)
    await rig.ask(prompt, "/follow IND-AUS")
    await rig.ask(behind, "/follow IND-AUS")
    await rig.ask(behind, "/delay 90")
    rig.skip(100)
    card = await rig.ask(behind, "/live")
    await rig.chat.until(lambda: rig.heard(behind, "/live off"))
    before = [(await rig.ask(behind, command)).text for command in ("/score", "/predict", "/scorecard")]
    await rig.wicket(game)
    await rig.stop()
    rig.skip(30)
    await rig.start()
    assert [
        (await rig.ask(behind, command)).text for command in ("/score", "/predict", "/scorecard")
    ] == before
    assert "/1" not in (await rig.ask(behind, "/matches")).text
    assert rig.heard(prompt, "WICKET")
    assert not rig.heard(behind, "WICKET")
    assert not card.edits

    rig.skip(61)
    await rig.chat.until(lambda: rig.heard(behind, "WICKET") and card.edits)
    assert "/1 (" in card.text
    assert "/1 (" in (await rig.ask(behind, "/score")).text


async def test_each_chat_sees_its_own_dates_and_times(on_telegram):
    rig = on_telegram
    game = rig.list_match(hours_ahead=20)
    for number, zone in enumerate(("Asia/Kolkata", "Australia/Sydney"), 1):
        chat, local = rig.chat.private(number), game.match.fixture.start.astimezone(ZoneInfo(zone))
        await rig.ask(chat, f"/timezone {zone.partition('/')[2]}")
        assert f"({local:%a} {local.day} {local:%b, %H:%M}" in (await rig.ask(chat, "/matches")).text


async def test_quiet_hours_make_no_sound_and_leave_no_flood(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    now = datetime.now(UTC).astimezone(ZoneInfo("Asia/Kolkata"))
    rig.skip(((23.5 - now.hour - now.minute / 60) % 24) * 3600)
    game = rig.list_match()
    for command in ("/follow IND-AUS", "/timezone Kolkata", "/quiet 23:00-07:00"):
        await rig.ask(chat, command)
    await rig.wicket(game)
    night = rig.chat.messages[chat][3:]
    assert rig.heard(chat, "WICKET")
    assert all(message.silent for message in night)
    rig.skip(8 * 3600)
    await rig.idle()
    assert rig.chat.messages[chat][3:] == night
    await rig.wicket(game)
    assert not rig.chat.messages[chat][-1].silent


async def test_alerts_stay_in_the_forum_topic(on_telegram):
    rig, group = on_telegram, on_telegram.chat.group(1)
    game = rig.list_match()
    await rig.ask(group, "/follow IND-AUS", thread="42")
    await rig.wicket(game)
    assert rig.heard(group, "WICKET")
    assert {message.thread for message in rig.chat.messages[group]} == {"42"}


async def test_alerts_stay_in_the_discord_thread(on_discord):
    rig, channel = on_discord, on_discord.chat.group(1)
    game, thread = rig.list_match(), rig.chat.thread(channel)
    await rig.ask(thread, "/follow IND-AUS")
    await rig.wicket(game)
    assert rig.heard(thread, "WICKET")
    assert not rig.chat.texts(channel)


async def test_a_group_that_becomes_a_supergroup_keeps_its_follows_and_gets_the_message(on_telegram):
    rig, old, new = on_telegram, on_telegram.chat.group(1), on_telegram.chat.group(2)
    game = rig.list_match()
    await rig.ask(old, "/follow IND-AUS")
    await rig.wicket(game)
    await rig.chat.migrate(old, new, announce=False)
    ball = await rig.wicket(game)
    assert wickets_told(rig, new) == wickets_in([ball])
    assert "India v Australia" in (await rig.ask(new, "/following")).text


async def test_follow_is_refused_where_the_bot_may_not_post(on_discord):
    rig, channel = on_discord, on_discord.chat.group(1)
    rig.chat.closed.add(channel)
    assert "Send Messages" in (await rig.ask(channel, "/follow IND-AUS")).text
    assert rig.bot.store.chats.count_follows() == 0


async def test_a_chat_that_blocks_the_bot_is_dropped_and_holds_up_nobody(anywhere):
    rig, chats = anywhere, [anywhere.chat.private(number) for number in range(1, 5)]
    game = rig.list_match()
    for chat in chats:
        await rig.ask(chat, "/follow IND-AUS")
    rig.chat.blocked.add(chats[0])
    await rig.wicket(game)
    assert all(rig.heard(chat, "WICKET") for chat in chats[1:])
    await rig.chat.until(lambda: rig.bot.store.chats.count_follows() == 3)


async def test_a_burst_of_429s_is_waited_out_with_none_lost_and_order_kept(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    game = rig.list_match()
    await rig.ask(chat, "/follow IND-AUS")
    await rig.wicket(game)
    sent, asked_at = len(rig.chat.texts(chat)), datetime.now(UTC).timestamp()
    rig.chat.fail("429", "429")
    for _ in range(3):
        await rig.wicket(game)
    await rig.chat.until(lambda: len(rig.heard(chat, "WICKET")) == 4)
    assert wickets_told(rig, chat) == wickets_in(game.balls[: game.bowled])
    assert rig.chat.messages[chat][sent].at >= asked_at + 2 * rig.chat.retry_after


async def test_a_name_full_of_markup_shows_as_typed_and_pings_nobody(anywhere):
    rig, chat, name = anywhere, anywhere.chat.group(1), "<b>A*B*</b> _x_ @everyone <@1>"
    game = rig.list_match(teams=(Team("india", "India", "IND"), Team("odd", name, "O*D")))
    await rig.ask(chat, "/follow IND")
    await rig.wicket(game)
    assert name in rig.heard(chat, " v ")[-2].replace("\u200b", "") + rig.chat.texts(chat)[1].replace(
        "\u200b", ""
    )
    assert not any(message.pings for message in rig.chat.received)


async def test_an_amended_wicket_is_edited_in_place(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    game = rig.list_match()
    await rig.ask(chat, "/follow IND-AUS")
    (out,) = (await rig.wicket(game)).dismissals
    game.rewrite(-1, dismissals=(type(out)(out.player, "run out"),))
    await rig.chat.until(lambda: rig.heard(chat, "run out"))
    assert len(rig.heard(chat, "WICKET")) == 1


async def test_an_overturned_wicket_is_corrected_and_struck_out(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    game = rig.list_match()
    await rig.ask(chat, "/follow IND-AUS")
    (out,) = (await rig.wicket(game)).dismissals
    game.rewrite(-1, dismissals=())
    game.bowl(1)
    await rig.chat.until(lambda: rig.heard(chat, "Withdrawn"))
    (correction,) = rig.heard(chat, "Correction")
    assert re.fullmatch(rf"✏️ Correction: {out.player.name} is not out\. \w+ \d+/0 \(.+\)", correction)


async def test_a_fault_in_the_forecaster_does_not_stop_the_wickets(on_telegram, monkeypatch):
    class Broken:
        similar = None

        def forecast(self, card, brief=False):
            raise ZeroDivisionError

    monkeypatch.setattr("predictor.load.match_model", lambda *_: Broken())
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match()
    await rig.ask(chat, "/follow IND-AUS")
    game.bowl(100)
    await rig.wicket(game)
    assert wickets_told(rig, chat) == wickets_in(game.balls[: game.bowled])
