import random

import pytest
from msgspec.structs import replace

from core.cricket.forecast import Forecast
from core.cricket.match import Closure, Format, Phase, Score, Status, Update
from core.cricket.scorecard import Innings
from core.engine.state import MatchState
from core.game import DRAW, Answers, Ending, PickStage, answers_for, stage_of, terms_for
from core.simulation.match import simulate

T20 = simulate(1, Format.T20).fixture
TEST = replace(T20, format=Format.MULTI_DAY)
FIRST, SECOND = T20.teams


def answers(summary, winner=None, fixture=T20, **first_innings):
    first = Innings(**{"number": 1, "team": FIRST, "runs": 180, "balls": 120, "at": 1} | first_innings)
    status = Status(Phase.OVER, summary, winner=winner)
    return answers_for(
        terms_for(fixture, None), MatchState(fixture=fixture, status=status, card=(first,), finished=True)
    )


def test_a_less_likely_choice_is_never_worth_less_and_the_bot_takes_the_likeliest():
    luck = random.Random(1)
    for fixture in (T20, TEST) * 200:
        win = luck.choice((0, 1, luck.random(), luck.random()))
        draw = luck.uniform(0, 1 - win) if fixture is TEST else 0
        terms, shares = terms_for(fixture, Forecast(win, draw=draw)), (win, 1 - win - draw, draw)
        choices = range(len(terms.chances))
        assert sum(terms.chances) == 100 and shares[terms.forecast_pick] == max(shares)
        assert all(
            1 <= terms.points(each) <= 99 and abs(terms.chances[each] - 100 * shares[each]) <= 2
            for each in choices
        )
        assert all(
            terms.points(a) >= terms.points(b)
            for a in choices
            for b in choices
            if shares[a] + 0.02 < shares[b]
        )


def test_with_no_forecast_the_choices_are_level_and_the_bot_sits_out():
    assert (terms_for(TEST, None).chances, terms_for(TEST, None).forecast_pick) == ((33, 33, 33), None)
    assert terms_for(replace(TEST, format_known=False), None).chances == (50, 50)


@pytest.mark.parametrize(
    ("summary", "winner", "expected"),
    [
        ("Australia won by 5 wickets (DLS method)", SECOND, Answers(Ending.DECIDED, 1, 180)),
        ("Match tied (India won the Super Over)", FIRST, Answers(Ending.DECIDED, 0, 180)),
        ("Match tied", None, Answers(Ending.TIE, None, 180)),
        ("No result", None, Answers(Ending.NO_RESULT)),
        ("Match drawn", None, Answers(Ending.NO_RESULT)),
    ],
)
def test_each_ending(summary, winner, expected):
    assert answers(summary, winner) == expected


def test_a_test_can_be_drawn_and_its_first_innings_counts_once_it_is_closed():
    assert answers("Match drawn", None, TEST, closure=Closure.DECLARED) == Answers(Ending.DECIDED, DRAW, 180)
    assert answers("Match drawn", None, TEST) == Answers(Ending.DECIDED, DRAW)


@pytest.mark.parametrize(
    ("first_innings", "total"),
    [
        ({"ball_limit": 120}, 180),
        ({"balls": 119}, 180),
        ({"balls": 70, "closure": Closure.ALL_OUT}, 180),
        ({"balls": 90, "closure": Closure.COMPLETE}, None),
        ({"balls": 114, "ball_limit": 114}, None),
        ({"balls": 70, "ball_limit": 90, "closure": Closure.ALL_OUT}, None),
        ({"balls": 0, "runs": 0}, None),
    ],
)
def test_guesses_count_only_for_a_whole_innings(first_innings, total):
    assert answers("India won by 1 run", FIRST, **first_innings).total == total


@pytest.mark.parametrize(
    ("status", "scores", "stage"),
    [
        (Status(Phase.LIVE), (Score(innings=1, team=FIRST),), PickStage.OPEN),
        (Status(Phase.LIVE), (Score(innings=1, team=FIRST, runs=1),), PickStage.BEGUN),  # a wide
        (Status(Phase.OVER, "Match postponed"), (), PickStage.OPEN),
        (Status(Phase.OVER, "Match abandoned without a ball bowled"), (), PickStage.CALLED_OFF),
    ],
)
def test_when_picks_close(status, scores, stage):
    assert stage_of(None, Update(T20, status, scores)) is stage
