"""The call of a close finish, what follows it, and the log of chances."""

from itertools import islice

import pytest
from msgspec.structs import replace

from benchmarks.close_finish import survey
from core.cricket.forecast import Forecast
from core.cricket.match import Format, Phase, Status, Update
from core.cricket.played import updates
from core.cricket.scorecard import Fall, Innings
from core.engine.closeness import IN_THE_BALANCE, is_close
from core.engine.context import MatchContext
from core.engine.events import Change
from core.engine.facts.finish import CloseFinish, FinishFact, FinishOver, LastOver
from core.engine.step import CONFIRMATIONS, step
from tests.core.rig import assert_never_twice, changes, of
from tests.finishes import THRILLER, TIE, EquationModel, chase
from tests.shared_data import SHARED, needs_shared

CONTEXT = MatchContext(EquationModel())
INDIA = THRILLER.fixture.teams[0]
TO_THE_CALL = 1 + 120 + 102  # updates: the toss, then a ball each


def play(sent, state=None):
    events = []
    for update in sent:
        state, raised = step(CONTEXT, state, update)
        events += raised
    return state, events


def rewritten(state, **changed):
    """The last ball again, changed, as often as it takes to be believed."""
    ball = replace(state.window.latest, **changed)
    return play([Update(state.fixture, Status(Phase.LIVE), deliveries=(ball,))] * CONFIRMATIONS, state)


def test_one_call_then_a_line_an_over_then_one_last_over():
    _, events = play(updates(THRILLER))
    raised = [each for each in of(events, FinishFact) if each.change is Change.RAISE]
    assert [(each.fact.kind, each.fact.value, each.score.balls) for each in raised] == [
        ("close_finish", 18, 102),
        ("finish_over", 18, 108),
        ("last_over", None, 114),
    ]
    assert changes(events, LastOver) == [Change.RAISE] + [Change.AMEND] * 6
    balls = of(events, LastOver)[-1].fact.balls
    assert [(each.number, each.runs) for each in balls] == [
        (115, 0),
        (116, 1),
        (116, 1),
        (117, 1),
        (118, 6),
        (119, 4),
    ]
    assert_never_twice(events)


def test_the_last_over_starts_early_when_a_few_hits_would_end_it():
    _, events = play(updates(chase("666111" + "042")))
    assert not of(events, FinishOver)
    assert len(of(events, LastOver)[-1].fact.balls) == 3


def test_each_side_of_a_super_over_is_told_ball_by_ball():
    _, events = play(updates(TIE))
    final = {each.score.innings: [ball.runs for ball in each.fact.balls] for each in of(events, LastOver)}
    assert final == {2: [2] * 6, 3: [1, 0, 4, 1, 2, 1], 4: [6, 4]}
    assert len(of(events, CloseFinish)) == 1


def test_the_chance_is_kept_after_every_over_and_every_ball_of_the_finish():
    state, _ = play(updates(THRILLER))
    assert [each.balls for each in state.chances if each.innings == 1] == list(range(6, 121, 6))
    finish = [*range(102, 116), *range(115, 120)]  # the wide has a chance of its own
    assert [each.balls for each in state.chances if each.innings == 2] == [*range(6, 102, 6), *finish]


def test_a_small_correction_amends_the_call_and_its_chance():
    state, _ = play(islice(updates(THRILLER), TO_THE_CALL))
    corrected, events = rewritten(state, bat_runs=2)
    assert changes(events, CloseFinish) == [Change.AMEND]
    assert (corrected.chances[:-1], corrected.chances[-1].win) == (state.chances[:-1], 0.54)


def test_a_call_that_a_slip_caused_is_taken_back():
    state, _ = play(islice(updates(THRILLER), TO_THE_CALL))
    _, events = rewritten(state, bat_runs=21)
    assert changes(events, CloseFinish) == [Change.RETRACT]


def test_a_renumbered_ball_does_not_make_the_call_twice():
    state, _ = play(islice(updates(THRILLER), TO_THE_CALL))
    *_, before, last = state.window.balls
    moved = replace(last, sequence=last.sequence + 1)
    _, events = play([Update(state.fixture, Status(Phase.LIVE), deliveries=(before, moved))], state)
    assert not of(events, FinishFact)


def test_a_rewritten_ball_of_the_last_over_replaces_the_old_one():
    state, _ = play(islice(updates(THRILLER), TO_THE_CALL + 15))
    _, events = rewritten(state, bat_runs=2)
    assert [[ball.runs for ball in each.fact.balls] for each in of(events, LastOver)] == [[0, 1, 2]]


def test_a_finish_is_told_from_scores_alone():
    state, _ = play(islice(updates(THRILLER), 1))
    first, last = (each.score for each in THRILLER.innings)
    scores = [
        replace(last, runs=runs, balls=balls, closure=None)
        for runs, balls in ((102, 102), (116, 114), (119, 117))
    ]
    _, events = play(
        [Update(state.fixture, Status(Phase.LIVE), (first, each)) for each in scores for _ in "12"], state
    )
    assert changes(events, CloseFinish, LastOver) == [Change.RAISE, Change.RAISE, Change.AMEND]


@pytest.mark.parametrize(
    ("match_format", "needed", "left", "down", "forecast", "close"),
    [
        (Format.T20, 27, 18, 3, Forecast(0.5), True),
        (Format.T20, 27, 19, 3, Forecast(0.5), False),
        (Format.T20, 60, 18, 3, Forecast(0.03), False),
        (Format.T20, 5, 6, 0, Forecast(0.97), True),
        (Format.T20, 12, 6, 7, None, True),
        (Format.HUNDRED, 12, 5, 7, Forecast(0.05), True),
        (Format.ONE_DAY, 15, 90, 9, Forecast(0.4), True),
        (Format.MULTI_DAY, 20, 0, 6, Forecast(0.7), True),
        (Format.MULTI_DAY, 20, 0, 1, Forecast(0.99), False),
        (Format.MULTI_DAY, 200, 0, 9, Forecast(0.0, draw=0.4), True),
        (Format.MULTI_DAY, 200, 0, 9, Forecast(0.0, draw=0.02), False),
    ],
)
def test_what_is_close(match_format, needed, left, down, forecast, close):
    limit = match_format.ball_limit
    innings = Innings(
        number=2 if limit else 4,
        team=INDIA,
        runs=100,
        target=100 + needed,
        balls=(limit or 400) - left,
        ball_limit=limit,
        falls=(Fall(1, 1),) * down,
    )
    assert is_close((innings,), match_format, lambda: forecast, IN_THE_BALANCE) is close


@pytest.mark.slow
@needs_shared
def test_real_tight_chases_are_called_in_time_and_routs_are_not(tmp_path):
    heard = survey([SHARED / "history" / f"{each}_json.zip" for each in ("club_t20s", "odis")], tmp_path, 12)
    tight, routs = [it.in_time for it in heard if it.tight], [it.called for it in heard if it.rout]
    assert len(tight) > 50 and sum(tight) >= 0.95 * len(tight)
    assert len(routs) > 100 and sum(routs) <= 0.01 * len(routs)
