import pytest

from bots.commands.gatekeeper import BURST
from tests.rig import Rig


async def play_out(rig, game, step=15):
    while game.left:
        game.bowl(step)
        await rig.caught_up(game)
    game.finish()
    await rig.caught_up(game, finished=True)


async def test_presets_choose_the_alerts(anywhere):
    rig = anywhere
    game = rig.list_match()
    chats = {
        name: rig.chat.private(n) for n, name in enumerate(("Everything", "Key moments", "Result only"), 1)
    }
    for name, chat in chats.items():
        await rig.ask(chat, "/follow IND-AUS")
        panel = await rig.ask(chat, "/settings")
        if name != "Everything":
            assert f"Alerts: {name.lower()}" in (await rig.press(panel, name)).text
    await play_out(rig, game)
    wickets = sum(innings.score.wickets for innings in game.match.innings)
    everything, key_moments, result_only = chats.values()
    assert len(rig.heard(everything, "WICKET")) == len(rig.heard(key_moments, "WICKET")) == wickets
    assert rig.heard(everything, "📈")
    assert not rig.heard(key_moments, "📈")
    assert [text[0] for text in rig.chat.texts(result_only)[2:]] == ["🏆"]


async def test_one_kind_can_be_turned_off_and_the_score_can_come_more_often(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match()
    await rig.ask(chat, "/follow IND-AUS")
    panel = await rig.ask(chat, "/settings")
    for label in ("Choose alerts ›", "✅ Wickets", "‹ Back", "How often the score ›", "2 overs"):
        await rig.press(panel, label)
    assert "all but wickets" in panel.text
    for over in range(1, 9):
        game.bowl_until(lambda ball, over=over: ball.balls == 6 * over)
        await rig.caught_up(game)
    assert not rig.heard(chat, "WICKET")
    assert [line.rpartition("(")[2] for line in rig.heard(chat, "📊")] == ["2)", "4)", "6)", "8)"]


async def test_turning_a_kind_on_does_not_bring_back_what_was_skipped(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match()
    await rig.ask(chat, "/settings result only")
    await rig.ask(chat, "/follow IND-AUS")
    await rig.wicket(game)
    await rig.ask(chat, "/settings everything")
    await rig.wicket(game)
    assert len(rig.heard(chat, "WICKET")) == 1


@pytest.mark.parametrize("ending", ["time", "command"])
async def test_alerts_are_dropped_while_muted(on_telegram, ending):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match()
    await rig.ask(chat, "/follow IND-AUS")
    assert "Muted for 2 h" in (await rig.ask(chat, "/mute 2h")).text
    await rig.wicket(game)
    rig.skip(7201) if ending == "time" else await rig.ask(chat, "/unmute")
    ball = await rig.wicket(game)
    (only,) = rig.heard(chat, "WICKET")
    assert ball.dismissals[0].player.name in only


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("/delay soon", "I can't read “soon”"),
        ("/delay 2 hours", "the most is 15 min"),
        ("/mute -1", "I can't read"),
        ("/mute 30", "Minutes or hours?"),
        ("/settings delay 90", "Did you mean /delay 90?"),
        ("/settings threads on", "only for a Discord server"),
        ("/quiet 7-7", "two different times"),
        ("/timezone Narnia", "I don't know the time zone"),
        ("/settings colour blue", "I don't know the setting"),
    ],
)
async def test_a_bad_setting_is_explained_and_changes_nothing(on_telegram, typed, answer):
    chat = on_telegram.chat.private(1)
    assert answer in (await on_telegram.ask(chat, typed)).text
    assert on_telegram.bot.store.chats.find(on_telegram.chat.place(chat)) is None


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("results only", "Alerts: result only"),
        ("results off", "all but results"),
        ("no forecasts", "all but forecasts"),
        ("every over", "Score: every over"),
    ],
)
async def test_a_setting_can_be_typed_as_it_would_be_said(on_telegram, typed, answer):
    assert answer in (await on_telegram.ask(on_telegram.chat.private(1), f"/settings {typed}")).text


async def test_a_reminder_comes_once_before_the_start(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    rig.list_match(hours_ahead=2)
    await rig.ask(chat, "/follow IND-AUS")
    rig.skip(3700)
    await rig.chat.until(lambda: rig.heard(chat, "starts soon"))
    await rig.stop()
    await rig.start()
    asked = len(rig.espn.asked("scorepanel"))
    await rig.chat.until(lambda: len(rig.espn.asked("scorepanel")) > asked + 15)
    assert len(rig.heard(chat, "Play starts in 5")) == 1


async def test_discord_gives_each_match_a_thread_and_pings_the_role_for_loud_alerts(on_discord):
    rig, channel, role = on_discord, on_discord.chat.group(1), "555000000000000001"
    game = rig.list_match(title="Final")
    for command in ("/follow IND-AUS", "/settings threads on", f"/settings role <@&{role}>"):
        await rig.ask(channel, command)
    game.bowl(1)
    await rig.caught_up(game)
    await rig.wicket(game)
    ((thread, (parent, title)),) = rig.chat.threads.items()
    assert (parent, title) == (channel, "IND v AUS · Final")
    alerts = rig.chat.messages[thread]
    assert [bool(each.pings) for each in alerts] == ["WICKET" in each.text for each in alerts]
    assert role in str(alerts[-1].pings)

    rig.chat.blocked.add(thread)
    await rig.wicket(game)
    await rig.chat.until(lambda: rig.heard(channel, "WICKET"))


async def test_discord_can_answer_lookups_privately(on_discord):
    rig, channel = on_discord, on_discord.chat.group(1)
    assert not (await rig.ask(channel, "/matches")).private
    await rig.ask(channel, "/settings private on")
    assert (await rig.ask(channel, "/matches")).private
    assert not (await rig.ask(channel, "/follow IND")).private


async def test_forget_leaves_no_trace_of_the_chat_in_the_data_folder(on_telegram, home):
    rig, group = on_telegram, on_telegram.chat.group(31337)
    game = rig.list_match()
    await rig.ask(group, "/follow IND-AUS")
    await rig.ask(group, "/follow IND", thread="7")
    await rig.ask(group, "/timezone Sydney")
    await rig.wicket(game)
    assert "deleted all" in (await rig.press(await rig.ask(group, "/forget"), "Yes, delete it all")).text
    stored = b"".join(path.read_bytes() for path in home.glob("wicketbot.db*"))
    assert group.encode() not in stored
    assert b"Sydney" not in stored


async def test_a_flood_is_told_once_and_slowed_and_other_chats_are_not(on_telegram):
    rig, flooder = on_telegram, on_telegram.chat.private(1)
    for _ in range(BURST * 3):
        await rig.chat.say(flooder, "/start")
    await rig.chat.until(lambda: rig.heard(flooder, "a lot of commands"))
    assert "wicket" in (await rig.ask(rig.chat.private(2), "/start")).text
    rig.skip(60)
    await rig.chat.say(flooder, "/following")
    await rig.chat.until(lambda: rig.heard(flooder, "follows nothing"))
    assert len(rig.heard(flooder, "a lot of commands")) == 1
    assert len(rig.chat.texts(flooder)) < BURST * 2


async def test_the_operator_can_keep_the_bot_to_some_chats(home):
    async with Rig(home, allowed_chats=("telegram:1001",)) as rig:
        assert "Following" in (await rig.ask("1001", "/follow IND")).text
        assert "Its id is telegram:1002" in (await rig.ask("1002", "/follow IND")).text


async def test_a_banned_chat_gets_no_more_alerts(home):
    async with Rig(home) as rig:
        game = rig.list_match()
        for chat in ("1001", "1002"):
            await rig.ask(chat, "/follow IND")
        await rig.stop()
        rig.settings.banned_chats = ("1002",)
        await rig.start()
        await rig.wicket(game)
        assert rig.heard("1001", "WICKET")
        assert len(rig.chat.texts("1002")) == 1


async def test_forget_with_a_name_does_not_offer_to_delete_everything(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    await rig.ask(chat, "/follow RCB")
    reply = await rig.ask(chat, "/forget RCB")
    assert "/unfollow" in reply.text and not reply.buttons
    assert "Yes, delete it all" in (await rig.ask(chat, "/forget this chat")).buttons
    assert "no record of you" in (await rig.ask(chat, "/forget myself")).text
