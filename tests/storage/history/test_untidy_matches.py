"""Whether history holds a match as whole, when the feed's balls were untidy."""

from msgspec.structs import replace

from core.cricket.match import UNKNOWN_PLAYER, Stated
from tests.past import career_runs, follow, past, runs_of

MATCH = past(1)
FIRST = MATCH.innings[0]


def with_first_innings(balls, more_runs=0):
    score = replace(FIRST.score, runs=FIRST.score.runs + more_runs)
    return replace(MATCH, innings=(replace(FIRST, score=score, deliveries=tuple(balls)), *MATCH.innings[1:]))


def test_penalty_runs_that_show_only_in_the_total_leave_the_match_whole(history):
    *balls, last = FIRST.deliveries
    follow(history, with_first_innings([*balls, replace(last, stated=Stated(runs=FIRST.score.runs + 5))], 5))
    assert history.coverage.holds(MATCH.fixture.id)


def test_a_match_with_an_unknown_bowler_keeps_its_batting_but_is_not_whole(history):
    first, *balls = FIRST.deliveries
    follow(history, with_first_innings([replace(first, bowler=UNKNOWN_PLAYER), *balls]))
    assert career_runs(history, first.batter) == runs_of(first.batter, MATCH)
    assert not history.coverage.holds(MATCH.fixture.id)
