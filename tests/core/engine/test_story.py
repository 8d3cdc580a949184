"""The facts behind the story of a match: the sides, the best performers, a day's play, the turning point."""

from collections import Counter
from datetime import date
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from bots.chat import PlatformLimits
from bots.delivery.compose import compose, length
from bots.wording.events import describe
from bots.wording.story import change_lines, swing_line
from core.cricket.forecast import Forecast
from core.cricket.match import Format, Pause, Phase, Status, Update
from core.cricket.played import updates
from core.engine.context import MatchContext
from core.engine.events import Change
from core.engine.facts.match import Paused, Result, TossWon, TurningPoint
from core.engine.step import step
from core.engine.swings import turning_point
from core.simulation.match import simulate
from storage.history.previews import Changes
from tests.bots.charts.states import context_of
from tests.finishes import THRILLER, innings
from tests.past import AUSTRALIA, INDIA, balls_of

COMING = Status(Phase.COMING)


def play(match, looks, state=None):
    events = []
    for update in looks:
        state, raised = step(context_of(match), state, update)
        events += raised
    return state, events


def only(kind, events):
    (event,) = (each for each in events if isinstance(each.fact, kind))
    return event


@pytest.mark.parametrize("match_format", [Format.T20, Format.HUNDRED, Format.MULTI_DAY])
def test_the_result_names_each_sides_top_scorer_as_the_balls_add_up(match_format):
    match = simulate(3, match_format)
    result = only(Result, play(match, updates(match, 120))[1]).fact
    assert len(result.performers) == 2
    for side in result.performers:
        runs = Counter()
        for ball in (each for each in balls_of(match) if each.team == side.team):
            runs[ball.innings, ball.batter] += ball.bat_runs
        assert side.batters[0].batting.runs == max(runs.values())
        assert all(each.player in match.lineups[side.team.id] for each in side.bowlers)


def test_a_result_too_long_for_a_platform_loses_only_its_last_lines():
    match = simulate(1)
    content = describe(only(Result, play(match, updates(match, 120))[1]), match.fixture)
    limits = PlatformLimits(overall=(), chat=(), length=length("\n".join(content.lines[:3])))
    message, _ = compose([[SimpleNamespace(content=content)]], limits)
    assert (message.headline, *message.body) == content.lines[:3] != content.lines


def test_figures_that_stopped_short_of_the_total_are_not_given():
    match = simulate(1)
    *looks, last = updates(match, 30)
    state, _ = play(match, looks[:2])
    _, events = play(match, [last] * 20, state)
    assert only(Result, events).fact.performers == ()


def test_a_late_player_of_the_match_amends_the_result_and_is_not_lost_again():
    match = simulate(1)
    *_, last = looks = list(updates(match, 120))
    state, _ = play(match, looks)
    star = match.lineups[INDIA.id][0]
    awarded = replace(last, status=replace(last.status, players_of_match=(star,)))
    _, (event,) = play(match, [awarded, awarded, last], state)
    assert event.change is Change.AMEND
    assert f"Player of the match: {star.name}" in describe(event, match.fixture).lines


def test_sides_that_come_after_the_toss_amend_it_and_a_squad_is_no_side():
    match = simulate(1)
    tossed = Update(match.fixture, COMING, toss=match.toss)
    squads = {team: side * 2 for team, side in match.lineups.items()}
    _, events = play(match, [tossed, replace(tossed, lineups=squads), replace(tossed, lineups=match.lineups)])
    first, second = events
    assert isinstance(first.fact, TossWon) and not first.fact.sides
    assert second.change is Change.AMEND
    names = ", ".join(each.name for each in match.lineups[INDIA.id])
    assert f"IND: {names}" in describe(second, match.fixture).lines


@pytest.mark.parametrize("seed", range(4))
def test_the_turning_point_is_the_winners_and_has_its_own_balls_runs(seed):
    match = simulate(seed)
    state, events = play(match, updates(match, 60))
    swing = turning_point(state, *match.fixture.teams)
    passage = [
        ball
        for ball in match.innings[swing.innings - 1].deliveries
        if swing.first_ball <= ball.balls + (not ball.legal) <= swing.last_ball
    ]
    assert swing.now > swing.was and swing.runs == sum(each.runs for each in passage)
    told = only(Result, events).fact.turning_point
    assert told == turning_point(state, match.result.winner)
    assert not told or told.team == match.result.winner


def test_rain_that_ends_the_first_innings_is_not_put_down_to_the_chases_first_over():
    first, second = innings(1, INDIA, "2" * 60), innings(2, AUSTRALIA, "2" * 60 + "4", target=121, limit=66)
    match = replace(THRILLER, innings=(first, second))
    state = None
    for update in updates(match):
        state, _ = step(MatchContext(LongerIsBetter()), state, update)
    assert turning_point(state, AUSTRALIA) is None


class LongerIsBetter:
    """The side that bats first is well ahead while it expects 20 overs, and a chase is always even."""

    def forecast(self, card, brief=False):
        return Forecast(0.75 if len(card) == 1 else 0.5)


@pytest.mark.parametrize(
    ("match_format", "innings", "first", "last", "expected"),
    [
        (Format.T20, 2, 73, 78, "the 13th over of AUS's innings"),
        (Format.T20, 2, 73, 77, "balls 12.1–12.5 of AUS's innings"),
        (Format.T20, 2, 90, 90, "ball 14.6 of AUS's innings"),
        (Format.T20, 4, 6, 6, "ball 6 of AUS's super over"),
        (Format.HUNDRED, 1, 71, 75, "balls 71–75 of AUS's innings"),
        (Format.MULTI_DAY, 3, 1, 6, "the 1st over of AUS's second innings"),
    ],
)
def test_a_swing_is_placed_as_a_scorer_would(match_format, innings, first, last, expected):
    swing = TurningPoint(
        team=INDIA,
        was=0.3,
        now=0.6,
        batting=AUSTRALIA,
        innings=innings,
        first_ball=first,
        last_ball=last,
        runs=1,
    )
    assert swing_line(swing, match_format) == f"Turning point: {expected}, 1 run · IND 30% → 60%"


def test_changes_say_when_the_last_side_included_a_substitute():
    spare = simulate(1).lineups[INDIA.id][0]
    (line,) = change_lines([Changes(INDIA, date(2023, 5, 26), [], [spare], 12)])
    assert line == f"IND changes from 26 May 2023: {spare.name} out · 12 played that day"


def stumps(match, day, balls=()):
    return Update(match.fixture, Status(Phase.LIVE, pause=Pause.STUMPS, day=day), deliveries=tuple(balls))


def totals(balls):
    return sum(each.runs for each in balls), sum(len(each.dismissals) for each in balls)


def test_stumps_sums_up_the_day_from_the_last_stumps():
    match = simulate(3, Format.MULTI_DAY)
    balls = [replace(each, day=0) for each in balls_of(match)]
    days, state = (balls[:500], balls[500:1000], []), None
    for day, bowled in enumerate(days, 1):
        morning = Update(match.fixture, Status(Phase.LIVE, day=day))
        state, events = play(match, [morning, stumps(match, day, bowled)], state)
        event = only(Paused, events)
        assert (event.fact.today.runs, event.fact.today.wickets) == totals(bowled)
        assert bool(event.fact.today.performers) == bool(bowled)
    assert "There was no play today" in describe(event, match.fixture).lines


@pytest.mark.parametrize("stated", [True, False])
def test_a_match_joined_on_day_two_has_the_days_play_only_if_its_balls_state_their_day(stated):
    match = simulate(3, Format.MULTI_DAY)
    balls = [replace(each, day=stated * (1 + n // 500)) for n, each in enumerate(balls_of(match)[:1000])]
    today = only(Paused, play(match, [stumps(match, 2, balls)])[1]).fact.today
    assert (today and (today.runs, today.wickets)) == (totals(balls[500:]) if stated else None)
