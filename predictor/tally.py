"""A finished match, summed into the figures that ratings learn from."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import date

from msgspec import Struct

from core.cricket.match import NOT_OUT, Closure, Fixture, Format, Lineups, Score, Team, Toss
from core.cricket.played import PlayedInnings, PlayedMatch
from core.cricket.result import Outcome
from core.cricket.scorecard import Scorecard
from core.cricket.scoring import record_ball

# The balls at which the tempo of an innings changes.
PHASE_STARTS = {
    Format.T20: (0, 12, 36, 60, 90, 108),
    Format.HUNDRED: (0, 10, 25, 50, 75, 90),
    Format.ONE_DAY: (0, 24, 60, 150, 240, 276),
    Format.MULTI_DAY: (0,),
}


class BatterTally(Struct, gc=False):
    """One batter's innings."""

    runs: int = 0
    balls: int = 0
    boundaries: int = 0
    out: bool = False


class PairTally(Struct, gc=False):
    """One batter against one bowler in one phase of an innings, extras included."""

    balls: int = 0
    runs: int = 0
    wickets: int = 0


class InningsTally(Struct, gc=False):
    """One innings' figures."""

    score: Score
    batters: dict[str, BatterTally]  # by player id, in batting order
    pairs: dict[tuple[int, str, str], PairTally]  # by phase, batter and bowler


class MatchTally(Struct, gc=False):
    """One match's figures and result."""

    fixture: Fixture
    toss: Toss | None
    lineups: Lineups
    innings: list[InningsTally]  # without super overs
    winner: Team | None  # None for a tie too, whoever won the super over
    outcome: Outcome | None
    uninterrupted: bool  # a limited-overs match played to its full length

    @property
    def day(self) -> date:
        return self.fixture.start.date()


def tally(match: PlayedMatch) -> MatchTally:
    innings = [_innings(each, match.fixture.format) for each in _main_innings(match)]
    winner = match.result.winner if match.outcome is Outcome.WON else None
    return MatchTally(
        match.fixture, match.toss, match.lineups, innings, winner, match.outcome, _uninterrupted(match)
    )


def day_of(match: PlayedMatch) -> date:
    return match.fixture.start.date()


def cards(match: PlayedMatch, *, super_overs: bool = False) -> Iterator[Scorecard]:
    """The card after each ball, as the engine keeps it in live play."""
    card: Scorecard = ()
    for innings in match.innings if super_overs else _main_innings(match):
        for ball in innings.deliveries:
            card = record_ball(card, ball, match.fixture.format)
            yield card


def _main_innings(match: PlayedMatch) -> tuple[PlayedInnings, ...]:
    return match.innings if match.fixture.format is Format.MULTI_DAY else match.innings[:2]


def _innings(innings: PlayedInnings, match_format: Format) -> InningsTally:
    batters: dict[str, BatterTally] = {}
    pairs: dict[tuple[int, str, str], PairTally] = {}
    starts, gone = PHASE_STARTS[match_format], 0
    for ball in innings.deliveries:
        key = (bisect_right(starts, gone) - 1, ball.batter.id, ball.bowler.id)
        pair = pairs.get(key) or pairs.setdefault(key, PairTally())
        pair.balls += ball.balls - gone
        pair.runs += ball.runs
        gone = ball.balls
        batting = batters.get(ball.batter.id) or batters.setdefault(ball.batter.id, BatterTally())
        if ball.non_striker and ball.non_striker.id not in batters:
            batters[ball.non_striker.id] = BatterTally()
        batting.runs += ball.bat_runs
        batting.balls += not ball.wides
        batting.boundaries += ball.boundary
        for dismissal in ball.dismissals:
            batters.setdefault(dismissal.player.id, BatterTally()).out = dismissal.kind not in NOT_OUT
            pair.wickets += dismissal.kind not in NOT_OUT
    return InningsTally(innings.score, batters, pairs)


def _uninterrupted(match: PlayedMatch) -> bool:
    limit = match.fixture.format.ball_limit
    if not limit or len(match.innings) < 2 or match.method or match.outcome is Outcome.NO_RESULT:
        return False
    first, chase = match.innings[0].score, match.innings[1].score
    batted_out = first.closure is Closure.ALL_OUT or first.wickets >= 9 or first.balls > limit - 3
    return batted_out and chase.ball_limit == limit and chase.balls > 0
