"""What every limited-overs model must get right: the terms of an innings, and when a chase is over."""

from collections.abc import Callable
from statistics import fmean

from msgspec.structs import replace

from core.cricket.forecast import Forecast
from core.cricket.match import Closure, Fixture, Format, Toss
from core.cricket.scorecard import Innings, Scorecard, is_all_out

LEAST_CHANCE = 0.001  # the least chance that a side has while the match goes on


def balls_left(innings: Innings, match_format: Format) -> int:
    return max(min(innings.ball_limit or match_format.ball_limit, match_format.ball_limit) - innings.balls, 0)


def is_spent(innings: Innings, match_format: Format) -> bool:
    """Whether the side has run out of batters or balls."""
    return is_all_out(innings) or (
        match_format is not Format.MULTI_DAY and not balls_left(innings, match_format)
    )


def with_terms(card: Scorecard) -> Scorecard | None:
    """The card of a chase, with what is unstated taken from the first innings; None if it has no target."""
    first, chase = card[0], card[-1]
    if len(card) == 1:
        return card if chase.target else None
    target, limit = chase.target or first.runs + 1, chase.ball_limit or first.ball_limit
    return first, replace(chase, target=target, ball_limit=limit)


def coming_chase(first: Innings, fixture: Fixture) -> Innings:
    """Until terms are stated, a chase is as long as the first innings was allowed to be."""
    cut_short = first.closure is Closure.COMPLETE and first.wickets < 9
    limit = first.balls if cut_short else first.ball_limit
    return Innings(number=2, team=fixture.opponent(first.team), target=first.runs + 1, ball_limit=limit)


def decided(chase: Innings, match_format: Format) -> Forecast | None:
    """The outcome of a chase that is over."""
    if chase.runs >= chase.target:
        return Forecast(1.0, chase.runs, chase.runs, chase.runs, finish=chase.balls)
    if is_spent(chase, match_format):
        return Forecast(0.5 if chase.runs == chase.target - 1 else 0.0, chase.runs, chase.runs, chase.runs)
    return None


def undecided(chance: float) -> float:
    return min(max(chance, LEAST_CHANCE), 1 - LEAST_CHANCE)


def before_play(fixture: Fixture, toss: Toss | None, opening: Callable[[Innings], Forecast]) -> Forecast:
    """For the fixture's first side. Until the toss, either may bat first."""
    sides = [toss.winner if toss.bats else fixture.opponent(toss.winner)] if toss else fixture.teams
    made = [(side.id == fixture.teams[0].id, opening(Innings(number=1, team=side))) for side in sides]
    win = fmean(each.win if ours else 1 - each.win - each.draw for ours, each in made)
    return Forecast(win, draw=fmean(each.draw for _, each in made))
