from datetime import UTC, date, datetime

import pytest
from msgspec import json
from msgspec.structs import replace

from core.cricket.match import Format
from tests.past import AUSTRALIA, INDIA, OTHERS, balls_of, load, past, runs_of

GROUND = "Wankhede Stadium, Mumbai"
MATCHES = [
    past(1, date(2023, 3, 4), venue=GROUND),
    past(2, date(2023, 11, 19)),
    past(3, date(2024, 1, 5), Format.ONE_DAY, venue=GROUND),
]


@pytest.fixture
async def ask(on_telegram):
    """Asks a bot that holds MATCHES, played by people whom its name search knows."""
    rig = on_telegram
    history = rig.bot._knowledge.history

    async def ask_bot(text):
        return await rig.ask(rig.chat.private(1), text)

    ask_bot.rig, ask_bot.history = rig, history
    load(history, *(registered(each, rig.bot._knowledge.people) for each in MATCHES))
    return ask_bot


def registered(match, people):
    """The simulated sides are real ones, so give their players the register's ids."""
    text = json.encode(match)
    for team in match.fixture.teams:
        for player in match.lineups[team.id]:
            person = people.identify(replace(player, id="cricinfo:0"), team)
            text = text.replace(f'"id":"{player.id}"'.encode(), f'"id":"{person}"'.encode())
    return json.decode(text, type=type(match))


def named(name, team=INDIA):
    return next(each for each in MATCHES[0].lineups[team.id] if name in each.name)


async def test_stats_forgives_a_typo_and_says_what_it_rests_on(ask):
    text = (await ask("/stats rohit shrama")).text
    assert f"2 T20Is on record\n{runs_of(named('Rohit'), *MATCHES[:2])} runs" in text
    assert "1 ODI on record" in text and "The record has gaps" in text


async def test_stats_can_be_narrowed_to_a_format(ask):
    text = (await ask("/stats Kohli ODI")).text
    assert "1 ODI" in text and "T20I" not in text


async def test_buttons_settle_namesakes(ask):
    question = await ask("/stats Mohammed")
    assert question.text.startswith("Which “Mohammed”")
    assert (await ask.rig.press(question, "Mohammed Siraj (India)")).text.startswith("📊 Mohammed Siraj")


async def test_stats_of_a_stranger_says_so(ask):
    assert "I don't know “Qzqzq”" in (await ask("/stats Qzqzq")).text


async def test_stats_is_right_up_to_the_last_ball_unless_the_chat_has_a_delay(ask):
    rig, game = ask.rig, ask.rig.list_match(4)
    await ask("/follow IND-AUS")
    game.toss()
    await rig.chat.until(lambda: rig.heard(rig.chat.private(1), "toss"))
    ball = game.bowl_until(lambda each: each.bat_runs)
    batter = ball.batter
    held = runs_of(batter, *MATCHES[:2])
    await rig.caught_up(game)
    await rig.chat.until(lambda: logged(ask.history, game) == game.bowled)
    assert f"3 T20Is on record\n{held + ball.bat_runs} run" in (await ask(f"/stats {batter.name}")).text
    await ask("/delay 300")
    assert f"2 T20Is on record\n{held} run" in (await ask(f"/stats {batter.name}")).text


def logged(history, game):
    with history.lookups() as lookups:
        match = lookups.match(game.id)
    return len(balls_of(match)) if match else 0


async def test_head_to_head_counts_wins_in_the_order_typed_and_leads_to_scorecards(ask):
    reply = await ask("/h2h aus-ind")
    wins = [sum(each.result.winner == team for each in MATCHES[:2]) for team in (AUSTRALIA, INDIA)]
    assert "in the matches on record\n2 T20Is: AUS {}, IND {}".format(*wins) in reply.text
    assert "Fall of wickets" in (await ask.rig.press(reply, "19 Nov 2023")).text


@pytest.mark.parametrize(
    ("typed", "words"), [("/h2h IND", "Name two teams"), ("/h2h ENG-PAK", "no match on record")]
)
async def test_head_to_head_says_what_is_wrong(ask, typed, words):
    assert words in (await ask(typed)).text


async def test_records_of_a_format_say_what_they_rest_on(ask):
    text = (await ask("/records t20i")).text
    highest = max(each.score.runs for match in MATCHES[:2] for each in match.innings)
    assert "In the 2 T20Is on record" in text and f"Highest total: {highest}" in text


async def test_records_of_a_team_are_its_own(ask):
    text = (await ask("/records AUS ODI")).text
    assert text.startswith("🏅 ODI records · Australia") and "v India" in text and "v Australia" not in text


async def test_records_of_a_ground_offer_its_other_formats(ask):
    reply = await ask("/records wankede")
    assert reply.text.startswith("🏅 ODI records · Wankhede Stadium")
    assert (await ask.rig.press(reply, "T20I")).text.startswith(
        "🏅 T20I records · Wankhede Stadium\nIn the 1 T20I"
    )


@pytest.mark.parametrize("when", ["19 Nov 2023", "2023-11-19", "on 19/11/2023", "November 2023"])
async def test_scorecard_of_a_past_match_by_its_date_even_while_another_is_on(ask, when):
    ask.rig.list_match(4).bowl(9)
    assert "\n19 Nov 2023 · " in (await ask(f"/scorecard IND-AUS {when}")).text


async def test_scorecard_asks_when_a_date_fits_several_matches(ask):
    question = await ask("/scorecard IND-AUS 2023")
    assert "\n4 Mar 2023 · " in (await ask.rig.press(question, "IND v AUS · 4 Mar 2023")).text


async def test_scorecard_gives_the_last_match_only_when_none_is_listed(ask):
    ask.rig.list_match(5, teams=OTHERS).bowl(9)
    assert "5 Jan 2024" in (await ask("/scorecard IND")).text
    ask.rig.list_match(4).bowl(9)
    assert "5 Jan 2024" not in (await ask("/scorecard IND")).text


async def test_with_no_history_the_commands_say_so(on_telegram):
    for command in ("/stats Kohli", "/h2h IND-AUS", "/records ODI"):
        assert "no past matches yet" in (await on_telegram.ask(on_telegram.chat.private(1), command)).text


async def test_stats_of_a_team_offers_its_records(ask):
    reply = await ask("/stats India")
    assert "records · India" in (await ask.rig.press(reply, "Records: India (men)")).text


async def test_records_takes_t20_for_t20is(ask):
    assert (await ask("/records t20")).text.startswith("🏅 T20I records")


async def test_a_scorecard_can_be_yesterdays(ask, monkeypatch):
    monkeypatch.setattr(ask.rig.clock, "now", datetime(2023, 11, 20, 12, tzinfo=UTC).timestamp)
    assert "19 Nov 2023" in (await ask("/scorecard IND-AUS yesterday")).text


async def test_rankings_are_the_same_when_they_are_summed_in_parts(ask, monkeypatch):
    questions = ("/top runs", "/top economy", "/records T20")
    whole = [(await ask(each)).text for each in questions]
    monkeypatch.setattr("storage.history.rankings._ROWS_AT_ONCE", 7)
    monkeypatch.setattr("storage.history.card_stack._AT_ONCE", 2)
    assert [(await ask(each)).text for each in questions] == whole
