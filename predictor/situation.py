"""What every limited-overs model must get right: the terms of an innings, and when a chase is over."""

from msgspec.structs import replace

from core.forecast import Forecast
from core.match import Closure, Fixture, Format, Team, Toss
from core.scorecard import Innings, Scorecard

SEGMENT_OVERS = 5
_DOUBT = 0.001  # the least chance that a side has while the match goes on


def balls_left(innings: Innings, shape: Format) -> int:
    return max(min(innings.ball_limit or shape.ball_limit, shape.ball_limit) - innings.balls, 0)


def is_spent(innings: Innings, shape: Format) -> bool:
    """Whether the side has run out of batters or balls."""
    all_out = innings.wickets >= 10 or innings.closure is Closure.ALL_OUT
    return all_out or (shape is not Format.MULTI_DAY and not balls_left(innings, shape))


def with_target(card: Scorecard) -> Scorecard | None:
    """The card of a chase with its target filled in; None if there is no telling what it is."""
    if card[-1].target:
        return card
    return (card[0], replace(card[-1], target=card[0].runs + 1)) if len(card) > 1 else None


def coming_chase(first: Innings, fixture: Fixture) -> Innings:
    return Innings(2, fixture.opponent(first.team), target=first.runs + 1, ball_limit=first.ball_limit)


def decided(chase: Innings, shape: Format) -> Forecast | None:
    """The outcome of a chase that is over."""
    if chase.runs >= chase.target:
        return Forecast(1.0, chase.runs, chase.runs, chase.runs, finish=chase.balls)
    if is_spent(chase, shape):
        return Forecast(0.5 if chase.runs == chase.target - 1 else 0.0, chase.runs, chase.runs, chase.runs)
    return None


def undecided(chance: float) -> float:
    return min(max(chance, _DOUBT), 1 - _DOUBT)


def batting_first(fixture: Fixture, toss: Toss | None) -> tuple[Team, ...]:
    """The side that bats first or, before the toss, both that may."""
    if not toss:
        return fixture.teams
    return (toss.winner if toss.bats else fixture.opponent(toss.winner),)
