"""The ball or over that moved a match's chances the most."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from core.cricket.match import Format, Team
from core.cricket.scorecard import Innings, innings_in
from core.engine.chances import ChanceAfter
from core.engine.facts.finish import FinishBall, LastOver
from core.engine.facts.match import TurningPoint
from core.engine.state import MatchState

_LEAST_SWING = 0.05
_ALREADY_WINNING = 0.75  # what helps a side that is this far ahead has not turned the match


def turning_point(state: MatchState, *teams: Team) -> TurningPoint | None:
    """The biggest swing towards any of those sides. None if nothing turned the match their way."""
    gains = (
        (now - was, team, was, now, innings, start, end)
        for innings, earlier, start, end in _passages(state)
        for team in teams
        for was, now in [(_chance(state, earlier, team), _chance(state, end, team))]
        if was < _ALREADY_WINNING and now - was >= _LEAST_SWING
    )
    if not (best := max(gains, key=lambda each: each[0], default=None)):
        return None
    _, team, was, now, innings, start, end = best
    ball = _only_ball(state, start, end)
    fallen = innings.falls[start.wickets : end.wickets]
    return TurningPoint(
        team=team,
        was=was,
        now=now,
        batting=innings.team,
        innings=innings.number,
        first_ball=start.balls + 1,
        last_ball=max(end.balls, start.balls + 1),  # a wide has the number of the ball to come
        runs=end.runs - start.runs,
        out=tuple(each.dismissal.player if each.dismissal else None for each in fallen),
        hit_by=ball.batter if ball and ball.boundary and ball.runs in (4, 6) and not ball.no_ball else None,
    )


def _passages(state: MatchState) -> Iterator[tuple[Innings, ChanceAfter, ChanceAfter, ChanceAfter]]:
    """Each over or ball: its innings, the chance before it, and the scores at its start and its end."""
    match_format = state.fixture.format
    for earlier, end in pairwise(state.chances):
        if not (innings := innings_in(state.card, end.innings)):
            continue
        start = earlier
        if earlier.innings != end.innings:
            start = replace(earlier, balls=0, runs=0, wickets=0)
            if match_format is Format.MULTI_DAY or not _is_chase_as_expected(state, earlier, innings):
                continue  # a declaration or rain moved the chance as well
        revised = innings.former_terms and earlier.at < innings.terms_at <= end.at
        if end.balls - start.balls <= match_format.balls_per_over and end.runs >= start.runs and not revised:
            yield innings, earlier, start, end


def _is_chase_as_expected(state: MatchState, last: ChanceAfter, chase: Innings) -> bool:
    """Whether its target and its length are those that the innings before had set by its `last` ball."""
    if not (first := innings_in(state.card, last.innings)) or first.terms_at > last.at:
        return False
    limits = {each.ball_limit or state.fixture.format.ball_limit for each in (first, chase)}
    return chase.target == last.runs + 1 and len(limits) == 1


def _chance(state: MatchState, after: ChanceAfter, team: Team) -> float:
    innings = innings_in(state.card, after.innings)
    return after.win if innings and innings.team.id == team.id else round(1 - after.win - after.draw, 4)


def _only_ball(state: MatchState, start: ChanceAfter, end: ChanceAfter) -> FinishBall | None:
    """The passage's delivery, if it has just one and that was in a last over."""
    last_overs = (each.fact for each in state.ledger.standing() if isinstance(each.fact, LastOver))
    ball = next((ball for each in last_overs for ball in each.balls if ball.at == end.at), None)
    alone = ball and ball.runs == end.runs - start.runs and ball.number == start.balls + 1
    return ball if alone else None
