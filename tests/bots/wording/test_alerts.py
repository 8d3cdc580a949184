from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from bots.wording.events import describe
from bots.wording.figures import how_out, ordinal, totals
from bots.wording.forecasts import chances
from bots.wording.scene import words
from bots.wording.times import duration
from core.cricket.forecast import Factor, Forecast, Reason
from core.cricket.match import Batting, Closure, Dismissal, Fixture, Format, Pause, Player, Score, Team
from core.engine.events import Change, Event
from core.engine.facts import FACTS
from core.engine.facts.match import InningsEnd, InningsTerms, Paused
from core.engine.facts.overs import OverForecast
from core.engine.facts.play import BatterMilestone, Wicket
from storage.bot.alerts import wants
from storage.bot.preferences import Preferences

INDIA, AUSTRALIA = Team("india", "India", "IND"), Team("australia", "Australia", "AUS")
ODI = Fixture(id="1", teams=(INDIA, AUSTRALIA), format=Format.ONE_DAY, start=datetime(2027, 1, 1, tzinfo=UTC))
GILL, GREEN = Player("g", "Shubman Gill", "Gill"), Player("c", "Cameron Green", "Green")
FIRST = Score(innings=1, team=INDIA, runs=249, wickets=4, balls=210, target=0, ball_limit=300)
CHASE = Score(innings=2, team=AUSTRALIA, runs=98, wickets=3, balls=90, target=180, ball_limit=186)


def said(fact, score, match_format=Format.ONE_DAY, change=Change.RAISE):
    return "\n".join(
        describe(Event("key", 0, fact, score, 1, change), replace(ODI, format=match_format)).lines
    )


@pytest.mark.parametrize("fact", FACTS)
def test_every_fact_has_its_words(fact):
    assert words.dispatch(fact) is not words.dispatch(object)


def test_a_wicket():
    wicket = Wicket(
        4, Dismissal(GILL, "caught", GREEN, ("Carey",)), Batting(player=GILL, runs=104, balls=97), 56
    )
    assert said(wicket, replace(FIRST, runs=243, balls=209)) == (
        "🔴 WICKET · Shubman Gill c Carey b Green 104 (97)\nIND 243/4 (34.5) · stand of 56 ends"
    )


def test_a_fifty_taken_back():
    fifty = BatterMilestone(50, Batting(player=GILL, runs=50, balls=40))
    assert (
        said(fifty, FIRST, change=Change.RETRACT)
        == "✏️ Correction: Shubman Gill has not reached 50. IND 249/4 (35)"
    )


def test_a_forecast_in_the_first_innings():
    outlook = OverForecast(35, Forecast(0.78, 362, 335, 388), (38, 1), 0.74)
    assert said(outlook, FIRST) == (
        "📈 IND 249/4 after 35 overs, heading for 362 (335–388)\nWin chance IND 78% ▲4 · last 5 overs 38/1"
    )


def test_a_chase_in_which_nothing_stands_out_gives_no_reason():
    assert said(OverForecast(15, Forecast(0.7), (30, 0)), CHASE).endswith("last 5 overs 30/0")


@pytest.mark.parametrize(
    "reason", [Reason(Factor.WICKETS_DOWN, 4), Reason(Factor.WICKETS_IN_HAND, 6), Reason(Factor.COLLAPSE, 3)]
)
def test_no_reason_line_only_repeats_the_wickets_of_a_score(reason):
    def forecast(*why):
        return said(OverForecast(35, Forecast(0.7, why=why), (38, 3)), FIRST)

    assert forecast(reason).endswith("last 5 overs 38/3")
    assert "\nRuns drying up, " in forecast(Reason(Factor.SQUEEZE), reason)


def test_a_forecast_that_joins_a_wicket_keeps_its_reasons():
    outlook = OverForecast(35, Forecast(0.78, 362, why=(Reason(Factor.COLLAPSE, 3),)), (38, 3))
    assert describe(Event("key", 0, outlook, FIRST), ODI).joined == (
        "📈 IND heading for 362 · Win chance IND 78%",
        "3 quick wickets",
    )


@pytest.mark.parametrize(("every", "heard"), [(0, [5, 10, 15, 20]), (2, [5, 10, 15, 20]), (10, [10, 20])])
def test_a_chat_that_wants_the_score_less_often_gets_fewer_forecasts_too(every, heard):
    def is_heard(over):
        outlook = Event("key", 0, OverForecast(over, Forecast(0.6), (30, 0)), FIRST)
        return wants(Preferences(score_overs=every), describe(outlook, ODI))

    assert list(filter(is_heard, (5, 10, 15, 20))) == heard


def test_a_wicket_in_a_test_gives_the_lead():
    wicket = Wicket(4, Dismissal(GILL, "bowled", GREEN), Batting(player=GILL, runs=4, balls=9), lead=-53)
    assert said(
        wicket, Score(innings=2, team=INDIA, runs=249, wickets=4, balls=480), Format.MULTI_DAY
    ).endswith("249/4 (80) · trail by 53")


def test_an_even_chance_names_no_favourite():
    assert chances(Forecast(0.502), INDIA, ODI, 0.4) == "Win chance 50–50"


def test_a_chase_cut_to_31_overs_is_told_in_the_feeds_terms():
    assert said(InningsTerms(revised=True), CHASE) == (
        "🎯 Revised target: Australia need 180 from 31 overs\nAUS 98/3 (15) · need 82 from 96 balls"
    )
    outlook = said(OverForecast(15, Forecast(0.7, 180, finish=170), (30, 0)), CHASE)
    assert "need 82 from 96 balls" in outlook
    assert "AUS likely to get there in the 29th over" in outlook


@pytest.mark.parametrize("made", [Forecast(0.47, 135), Forecast(0.55, 180, finish=184)])
def test_no_ending_of_an_even_chase_is_called_likely(made):
    assert "likely" not in said(OverForecast(15, made, (30, 0)), CHASE)


def test_the_hundred_counts_balls():
    outlook = OverForecast(10, Forecast(0.5, 150, 130, 170), (40, 1))
    text = said(
        outlook,
        Score(innings=1, team=INDIA, runs=70, wickets=2, balls=50, target=0, ball_limit=100),
        Format.HUNDRED,
    )
    assert "after 50 balls" in text
    assert "last 25 balls 40/1" in text


def test_stumps_gives_the_lead_and_all_three_chances():
    stumps = Paused(
        Pause.STUMPS, 2, (Batting(player=GILL, runs=84),), -53, Forecast(0.333, 400, 350, 460, 0.333)
    )
    assert said(stumps, Score(innings=2, team=INDIA, runs=249, wickets=4, balls=480), Format.MULTI_DAY) == (
        "🌙 Stumps, day 2 · IND 249/4 (80) · trail by 53\n"
        "Gill 84* · heading for 400 (350–460)\n"
        "Win chance IND 34% · draw 33% · AUS 33%"
    )


def test_rain_before_the_start_names_the_match():
    assert said(Paused(Pause.RAIN), None) == "🌧 Rain delays the start · India v Australia"


def test_an_innings_end_never_makes_up_a_target():
    assert "250" not in said(InningsEnd(), replace(FIRST, closure=Closure.COMPLETE))


def test_the_totals_of_a_test_and_of_a_tie():
    test = (
        Score(innings=1, team=INDIA, runs=421, wickets=5, closure=Closure.DECLARED),
        Score(innings=2, team=AUSTRALIA, runs=150, wickets=10, closure=Closure.ALL_OUT),
        Score(innings=3, team=AUSTRALIA, runs=60, wickets=2),
    )
    assert totals(test, Format.MULTI_DAY) == ("IND 421/5d · AUS 150 & 60/2",)
    tie = (
        FIRST,
        replace(CHASE, runs=249),
        Score(innings=3, team=AUSTRALIA, runs=9, wickets=1),
        Score(innings=4, team=INDIA, runs=10, wickets=0),
    )
    assert totals(tie, Format.ONE_DAY) == (
        "IND 249/4 (35) · AUS 249/3 (15)",
        "Super over: AUS 9/1 · IND 10/0",
    )


@pytest.mark.parametrize(
    ("kind", "bowler", "fielders", "text"),
    [
        ("bowled", GREEN, (), "b Green"),
        ("lbw", GREEN, (), "lbw b Green"),
        ("caught and bowled", GREEN, (), "c & b Green"),
        ("caught", GREEN, (), "caught b Green"),
        ("stumped", GREEN, ("Carey",), "st Carey b Green"),
        ("run out", None, ("Smith", "Carey"), "run out (Smith/Carey)"),
        ("timed out", None, (), "timed out"),
    ],
)
def test_how_a_batter_was_out(kind, bowler, fielders, text):
    assert how_out(Dismissal(GILL, kind, bowler, fielders)) == text


def test_a_chance_is_the_favourites_and_is_never_rounded_to_a_certainty():
    assert chances(Forecast(0.001), INDIA, ODI, 0.2) == "Win chance AUS 99% ▲19"
    assert chances(Forecast(1), INDIA, ODI) == "Win chance IND 100%"


def test_ordinals_and_durations():
    assert [ordinal(each) for each in (1, 2, 3, 11, 22, 113)] == [
        "1st",
        "2nd",
        "3rd",
        "11th",
        "22nd",
        "113th",
    ]
    assert [duration(each) for each in (90, 150, 12_000, 190_000)] == [
        "90 s",
        "2 min 30 s",
        "3 h 20 min",
        "2 days 4 h",
    ]
