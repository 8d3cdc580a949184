from contextlib import closing

import pytest

from bots.commands.presets import clauses
from core.engine.events import Change
from storage.bot.alerts import Content, NewAlert
from storage.bot.chats import Follow
from storage.bot.place import Place
from storage.bot.preferences import MutedMatch, Preferences, Preset
from storage.bot.store import Store
from tests.bots.commands.test_preferences import play_out


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("CSK everything", [("CSK", Preset.EVERYTHING)]),
        ("IPL, Results only", [("IPL", Preset.RESULT_ONLY)]),
        ("india tests (key moments)", [("india tests", Preset.KEY_MOMENTS)]),
        ("results of the IPL", [("the IPL", Preset.RESULT_ONLY)]),
        ("CSK all, IPL and WPL result", [("CSK", Preset.EVERYTHING), ("IPL and WPL", Preset.RESULT_ONLY)]),
        ("CSK key-moments and Kohli", [("CSK", Preset.KEY_MOMENTS), ("Kohli", None)]),
        ("CSK default", [("CSK", None)]),
        ("Turkey", [("Turkey", None)]),
        ("all india matches", [("all india matches", None)]),
    ],
)
def test_a_preset_is_read_apart_from_what_is_followed(typed, meant):
    assert [(each.text, each.preset) for each in clauses(typed)] == meant


async def test_an_alert_comes_once_if_any_follow_wants_it(anywhere):
    rig = anywhere
    game = rig.list_match()
    loud, quiet, twice = (rig.chat.private(n) for n in (1, 2, 3))
    await rig.ask(loud, "/settings result")
    await rig.ask(loud, "/follow india everything, australia result")
    await rig.ask(quiet, "/follow india result")
    await rig.ask(twice, "/follow india key, australia")
    await rig.wicket(game)
    assert [len(rig.heard(chat, "WICKET")) for chat in (loud, quiet, twice)] == [1, 0, 1]
    listed = (await rig.ask(loud, "/following")).text
    assert "India (men): everything" in listed
    assert "Australia (men): result only" in listed
    assert "India (men): everything" in (await rig.ask(loud, "/settings")).text


async def test_a_follows_preset_can_be_changed_and_taken_away_with_no_backlog(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match()
    await rig.ask(chat, "/follow india result")
    assert "Already following India (men): result only" in (await rig.ask(chat, "/follow india")).text
    await rig.wicket(game)
    assert "Already" not in (await rig.ask(chat, "/follow india default")).text
    ball = await rig.wicket(game)
    (only,) = rig.heard(chat, "WICKET")
    assert ball.dismissals[0].player.name in only


@pytest.mark.parametrize("typed", ["thrillers everything", "news result"])
async def test_what_takes_no_preset_says_so(on_telegram, typed):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    assert "takes no preset" in (await rig.ask(chat, f"/follow {typed}")).text
    assert "follows nothing" in (await rig.ask(chat, "/following")).text


@pytest.mark.parametrize(
    ("mute", "unmute"),
    [
        ("/mute IND-AUS", "/unmute india"),
        ("/mute IND-AUS", "/unmute india OFF"),
        ("/mute this match", "/mute off"),
        ("/mute aus", "/mute Aus OFF"),
    ],
)
async def test_one_match_is_muted_and_unmuted_with_no_backlog(on_telegram, mute, unmute):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match()
    await rig.ask(chat, "/follow IND-AUS")
    assert "Muted India v Australia" in (await rig.ask(chat, mute)).text
    assert "Muted: India v Australia" in (await rig.ask(chat, "/following")).text
    await rig.wicket(game)
    await rig.ask(chat, unmute)
    ball = await rig.wicket(game)
    (only,) = rig.heard(chat, "WICKET")
    assert ball.dismissals[0].player.name in only
    assert "Muted" not in (await rig.ask(chat, "/settings")).text


async def test_a_match_is_muted_and_unmuted_by_buttons(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    rig.list_match()
    await rig.ask(chat, "/follow IND-AUS")
    question = await rig.ask(chat, "/mute")
    muted = await rig.press(question, next(each for each in question.buttons if each.startswith("Only")))
    assert "Unmuted India v Australia" in (await rig.press(muted, "Unmute")).text
    assert "no mute of its own" in (await rig.ask(chat, "/mute india off")).text


def test_a_matchs_mute_holds_for_every_follow_and_leaves_other_matches_alone(tmp_path):
    place, topics = Place("telegram", "1"), ("team:india", "player:1")
    with closing(Store(tmp_path)) as store:
        for topic in topics:
            chat = store.follow(place, Follow(topic, topic), now=0)
        store.set_preferences(chat, Preferences(muted_matches=(MutedMatch("1", "", until=9),)))
        for match in "12":
            store.alerts.add(
                [NewAlert(match, 1, Change.RAISE, Content(("Out",), match=match), topics)], now=5
            )
        owed, _ = store.alerts.unserved(store.chats.find(place), now=5)
    assert [each.content.match for each in owed] == ["2"]


@pytest.mark.slow
async def test_highlights_are_a_few_of_the_wickets_and_the_result(on_telegram):
    rig = on_telegram
    game, by_chat, by_follow = rig.list_match(), rig.chat.private(1), rig.chat.private(2)
    assert "Alerts: highlights" in (await rig.press(await rig.ask(by_chat, "/settings"), "Highlights")).text
    await rig.ask(by_chat, "/follow IND-AUS")
    await rig.ask(by_follow, "/follow IND-AUS highlights")
    await play_out(rig, game)
    wickets = sum(innings.score.wickets for innings in game.match.innings)
    assert 0 < len(rig.heard(by_chat, "WICKET")) < wickets
    assert rig.heard(by_chat, "WICKET") == rig.heard(by_follow, "WICKET")
    assert len(rig.heard(by_chat, "🏆")) == len(rig.heard(by_follow, "🏆")) == 1
