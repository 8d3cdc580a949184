"""A Test's chances near its end, and by the clock."""

from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from core.cricket.match import Closure, Format, Phase, Status, Update
from core.cricket.result import Outcome
from core.cricket.scorecard import at_time, balls_bowled, time_of
from core.cricket.time_of_play import TimeOfPlay
from core.engine.context import MatchContext
from predictor.multi_day.imputed_times import with_imputed_times
from predictor.multi_day.time_left import time_left
from predictor.tally import cards, tally
from tests.predictor.positions import bare, model_of, shipped, simulated
from wicketbot.app.replay import alerts_by_ball

MATCH = simulated(0, Format.MULTI_DAY)
TEST = MATCH.fixture
MODEL = model_of(MATCH)


def card_of(*scores, target=0):
    """Each innings as runs, wickets and balls."""
    return tuple(bare(TEST, n, *each, target=target * (n == 4)) for n, each in enumerate(scores, 1))


def at(card, day, session, played=0):
    return at_time(card, TimeOfPlay(day=day, session=session, began=balls_bowled(card) - played))


def lasting(days):
    return replace(TEST, dates=tuple(TEST.start.date() + timedelta(each) for each in range(days)))


def chasing(target, runs, wickets, balls):
    return card_of(
        (300, 10, 500), (300, 10, 500), (target - 1, 10, 300), (runs, wickets, balls), target=target
    )


@pytest.mark.parametrize(("lead", "most"), [(40, 0.015), (78, 0.045), (119, 0.11)])
def test_a_small_target_is_seldom_defended(lead, most):
    card = card_of((300, 10, 500), (300, 10, 500), (lead, 10, 300))
    assert MODEL.forecast(card).win < most
    assert MODEL.forecast(at(card, 3, 2)).win < most


def test_one_run_with_ten_wickets_left_is_all_but_won():
    assert 0.99 < MODEL.forecast(chasing(100, 99, 0, 150)).win < 1


def test_a_declaration_and_the_start_of_the_chase_agree():
    *earlier, third, fourth = chasing(280, 0, 0, 0)
    declared = replace(third, falls=third.falls[:4], closure=Closure.DECLARED)
    setting, chase = MODEL.forecast((*earlier, declared)), MODEL.forecast((*earlier, declared, fourth))
    assert setting.win + chase.win + chase.draw == pytest.approx(1, abs=0.05)


def test_the_same_score_is_a_likely_defeat_on_the_third_day_and_a_draw_on_the_last_evening():
    card = chasing(400, 120, 3, 240)
    early, late = (MODEL.forecast(at(card, *time)) for time in ((3, 2), (5, 3, 155)))
    assert early.draw < 0.1 and early.win < 0.3
    assert late.draw > 0.9 and late.why


def test_a_match_that_rain_has_left_in_its_second_innings_on_the_last_day_is_drawn():
    assert MODEL.forecast(at(card_of((236, 10, 550), (60, 2, 150)), 5, 2)).draw > 0.9


def test_the_last_day_is_the_last_that_the_fixture_has():
    card = at(chasing(400, 120, 3, 240), 4, 3, 155)
    four, five = (shipped().for_match(lasting(days), {}, None).forecast(card).draw for days in (4, 5))
    assert four > 0.9 and five < 0.3


def test_without_a_time_of_play_the_days_that_a_match_lasted_give_nothing_away():
    card = card_of((150, 4, 300))
    assert time_left(card, lasting(3)) == time_left(card, lasting(5))


@pytest.mark.parametrize(
    ("time", "left"),
    [
        ((1, 1), 2700),
        ((4, 3, 60), 660),
        ((5, 3, 162), 54),
        ((5, 3, 250), 24),
        ((6, 1), 0),
        ((6, 1, 40), 500),
        ((5, 0), 360),
    ],
)
def test_time_left_by_the_clock(time, left):
    assert time_left(at(card_of((200, 4, 400)), *time), TEST) == left


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(1, 4), st.integers(0, 450), st.integers(0, 10), st.integers(0, 5), st.integers(1, 3))
def test_a_run_never_lowers_the_chance_nor_a_wicket_raises_it(number, runs, wickets, day, session):
    def made(runs, wickets):
        card = card_of(*[(300, 10, 500), (280, 10, 500), (330, 10, 500)][: number - 1], (runs, wickets, 420))
        return MODEL.forecast(at(card, day, session) if day else card)

    now = made(runs, wickets)
    assert made(runs, min(wickets + 1, 10)).win <= now.win <= made(runs + 1, wickets).win
    assert now.draw >= 0 and now.win + now.draw <= 1 + 1e-9


def test_imputed_times_run_forward_and_are_the_same_each_time():
    match, every = replace(tally(MATCH), outcome=Outcome.DRAW), list(cards(MATCH))[::10]
    timed = with_imputed_times(match, every)
    sessions = [(time_of(each).day, time_of(each).session) for each in timed]
    assert sessions == sorted(sessions) and sessions[0] == (1, 1)
    assert timed == with_imputed_times(match, every)


@pytest.mark.parametrize(("day", "overs"), [(4, [30]), (5, [5, 10, 20, 25, 30])])
def test_in_the_last_session_the_score_comes_every_five_overs_with_the_chances(day, overs):
    balls = tuple(
        replace(each, day=day, session=3) for each in MATCH.innings[0].deliveries if each.balls <= 180
    )
    told = alerts_by_ball([Update(TEST, Status(Phase.LIVE), (), balls)], lambda *_: MatchContext(MODEL))
    scores = [each for ball in told for each in ball if each.event.fact.kind == "score"]
    assert [each.event.fact.over for each in scores] == overs  # a wicket carries the 15th
    assert all(("draw" in each.content.lines[-1]) == (day == 5) for each in scores)
