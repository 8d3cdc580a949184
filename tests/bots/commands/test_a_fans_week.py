"""What a fan of one side asks between matches, and is told."""

from datetime import date

import pytest
from msgspec.structs import replace

from bots.wording import figures as fig
from bots.wording.language import in_language
from bots.wording.leaderboard import leaderboard
from bots.wording.tables import group_name, series_lines
from core.cricket.match import Format, Update
from core.simulation.match import simulate
from core.tournaments.series import series_scores
from core.tournaments.table import Group
from tests.past import load, past


async def test_a_delayed_chat_cannot_look_up_the_toss_early(anywhere):
    rig, chat = anywhere, anywhere.chat.private(1)
    game = rig.list_match(hours_ahead=0.5)
    for text in ("/follow IND-AUS", "/delay 90"):
        await rig.ask(chat, text)
    game.toss()
    await rig.chat.until(lambda: (saved := rig.bot.outbox.load(game.id)) and saved.state.toss)
    for text in ("/score", "/xi", "/summary", "/live"):
        await rig.ask(chat, text)
    assert not rig.heard(chat, "won the toss")
    rig.skip(91)
    await rig.chat.until(lambda: rig.heard(chat, "won the toss"))


async def test_the_delay_is_mentioned_only_while_it_holds_something_back(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    load(rig.bot._knowledge.history, past(5, date(2023, 3, 4)))
    game = rig.list_match(hours_ahead=3)
    for text in ("/follow IND-AUS", "/mute 9h", "/delay 90"):
        await rig.ask(chat, text)

    async def mention_it():
        return ["behind" in (await rig.ask(chat, text)).text for text in ("/records india", "/score")]

    assert await mention_it() == [False, False]
    await rig.wicket(game)
    rig.skip(91)
    game.finish()
    await rig.caught_up(game, finished=True)
    assert await mention_it() == [True, True]
    rig.skip(91)
    assert await mention_it() == [False, False]


async def test_head_to_head_alone_means_the_followed_match(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    load(rig.bot._knowledge.history, past(5, date(2023, 3, 4)))
    rig.list_match(hours_ahead=3)
    assert "Name two teams" in (await rig.ask(chat, "/h2h")).text
    await rig.ask(chat, "/follow India")
    assert (await rig.ask(chat, "/h2h")).text == (await rig.ask(chat, "/h2h IND-AUS")).text
    assert "Name two teams" not in rig.chat.texts(chat)[-1]


async def test_a_washout_names_its_match_on_the_lock_screen_and_is_said_once_when_asked(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match()
    await rig.ask(chat, "/follow IND-AUS")
    await rig.wicket(game)
    game.abandon()
    await rig.caught_up(game, finished=True)
    assert rig.heard(chat, "🤝") == ["🤝 No result · IND v AUS"]
    reply = (await rig.ask(chat, "who won the last india match")).text
    assert reply.startswith("🤝 No result") and reply.count("No result") == 1


@pytest.mark.parametrize(
    ("match_format", "series", "international", "english", "hindi"),
    [
        (Format.ONE_DAY, "Australia tour of India", True, "4th ODI", "चौथा वनडे"),
        (Format.MULTI_DAY, "The Ashes", True, "4th Test", "चौथा टेस्ट"),
        (Format.ONE_DAY, "ICC Cricket World Cup", True, "4th Match", "चौथा मैच"),
        (Format.T20, "Indian Premier League", False, "4th Match", "चौथा मैच"),
    ],
)
def test_a_past_match_is_numbered_as_a_live_one_is(match_format, series, international, english, hindi):
    fixture = replace(simulate(1, Format.T20).fixture, title="Match 4", number=4, city="", venue="")
    fixture = replace(fixture, format=match_format, series=series, international=international)
    assert fig.occasion(fixture) == english
    with in_language("hi"):
        assert fig.occasion(fixture) == hindi


@pytest.mark.parametrize(("label", "name"), [("A", "Group A"), ("2", "Group 2"), ("North", "North Group")])
def test_a_groups_name(label, name):
    assert group_name(Group(name="", rows=(), label=label)) == name


@pytest.mark.parametrize(("international", "name"), [(True, "T20Is"), (False, "T20")])
def test_a_series_name(international, name):
    match = simulate(1, Format.T20)
    listed = Update(replace(match.fixture, international=international), match.result)
    (line,) = series_lines(series_scores([listed], all_known=True))
    assert line.startswith(f"{name} · ")


def test_leaderboards_that_are_alike_are_shown_once():
    boards = [["This week", "1. Ben"], ["This competition", "1. Asha"], ["All time", "1. Asha"]]
    assert leaderboard(boards, []).body == (
        *("", "This week", "1. Ben"),
        *("", "This competition", "All time", "1. Asha"),
    )
