from collections import Counter
from functools import reduce
from itertools import groupby, pairwise
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.cricket.match import BOWLERS_WICKETS, Closure, Format
from core.cricket.scoring import record_ball
from core.identity.teams import make_team
from core.simulation.match import DEMO_SEED, simulate

LIMITED = [Format.T20, Format.HUNDRED, Format.ONE_DAY]
quick = settings(derandomize=True, deadline=None, max_examples=25)
seeds = st.integers(0, 10**6)
matches = st.builds(simulate, seeds, st.sampled_from(Format))
limited_matches = st.builds(simulate, seeds, st.sampled_from(LIMITED))


def card_of(match):
    balls = (ball for innings in match.innings for ball in innings.deliveries)
    return reduce(lambda card, ball: record_ball(card, ball, match.fixture.format), balls, ())


def over_of(ball):
    return ball.sequence // 100


def test_a_seed_always_gives_the_same_match():
    assert simulate(7) == simulate(7)
    assert simulate(7).innings != simulate(8).innings
    assert simulate(7).fixture.id != simulate(8).fixture.id


@pytest.mark.parametrize("match_format", Format)
def test_the_title_says_that_it_is_simulated(match_format):
    assert simulate(1, match_format).fixture.title.startswith("Simulated")


def test_the_demo_has_a_hundred_and_goes_to_the_last_over():
    match = simulate(DEMO_SEED)
    assert max(batter.runs for innings in card_of(match) for batter in innings.batters.values()) >= 100
    assert match.innings[1].score.balls > 294
    assert match.result.winner


def test_the_default_sides_have_their_scorecard_names():
    lineups = simulate(1).lineups
    assert "V Kohli" in [each.card_name for each in lineups["india"]]
    assert "TM Head" in [each.card_name for each in lineups["australia"]]


def test_other_sides_have_twenty_two_players_named_for_their_roles():
    match = simulate(1, Format.T20, (make_team("Kent", women=True), make_team("Essex", women=True)))
    assert match.fixture.women
    assert match.lineups["kent-women"][0].short == "Opener 1"
    assert len({each.id for side in match.lineups.values() for each in side}) == 22


@quick
@given(matches)
def test_the_balls_add_up_to_the_scores(match):
    totals = [(each.runs, each.wickets, each.balls) for each in card_of(match)]
    assert totals == [(each.score.runs, each.score.wickets, each.score.balls) for each in match.innings]


@quick
@given(limited_matches)
def test_no_bowler_passes_the_quota(match):
    for innings in card_of(match):
        assert max(each.balls for each in innings.bowlers.values()) <= match.fixture.format.ball_limit // 5


@quick
@given(matches)
def test_no_bowler_bowls_two_overs_running(match):
    for innings in match.innings:
        overs = [{ball.bowler for ball in balls} for _, balls in groupby(innings.deliveries, over_of)]
        assert all(len(first) == 1 and first != second for first, second in pairwise(overs))


@quick
@given(matches)
def test_the_strike_changes_with_odd_runs_and_with_ends(match):
    for innings in match.innings:
        for ball, following in pairwise(innings.deliveries):
            new_end = over_of(ball) != over_of(following)
            if match.fixture.format is Format.HUNDRED:
                new_end = new_end and ball.balls % 10 == 0
            crossed = (ball.bat_runs + ball.byes + ball.leg_byes) % 2
            assert (following.batter == ball.non_striker) == (crossed != new_end)


@quick
@given(matches)
def test_a_batter_who_is_out_stays_out(match):
    for innings in match.innings:
        gone = set()
        for ball in innings.deliveries:
            assert not gone & {ball.batter, ball.non_striker}
            gone |= {each.player for each in ball.dismissals}


@quick
@given(matches)
def test_only_a_bowlers_wicket_is_credited(match):
    for fall in (fall for innings in card_of(match) for fall in innings.falls):
        assert bool(fall.dismissal.bowler) == (fall.dismissal.kind in BOWLERS_WICKETS)


@quick
@given(limited_matches)
def test_a_chase_decides_the_result(match):
    first, chase = (each.score for each in match.innings)
    assert chase.target == first.runs + 1
    assert chase.runs - match.innings[1].deliveries[-1].runs < chase.target
    if chase.runs > first.runs:
        assert match.result.summary.startswith(f"{chase.team.name} won by {10 - chase.wickets} wicket")
    elif chase.runs < first.runs:
        assert match.result.summary.startswith(f"{first.team.name} won by {first.runs - chase.runs} run")
    else:
        assert (match.result.summary, match.result.winner, match.outcome) == ("Match tied", None, "tie")


def test_tests_are_declared_drawn_and_won_by_an_innings():
    played = [simulate(seed, Format.MULTI_DAY) for seed in range(40)]
    assert any(each.score.closure is Closure.DECLARED for match in played for each in match.innings)
    assert any(match.outcome == "draw" and not match.result.winner for match in played)
    by_an_innings = [match for match in played if "an innings" in match.result.summary]
    assert by_an_innings
    for match in by_an_innings:
        first, second, third = (each.score.runs for each in match.innings)
        assert f"an innings and {second - first - third} run" in match.result.summary


@pytest.mark.parametrize(
    ("match_format", "low", "high"),
    [(Format.T20, 150, 190), (Format.HUNDRED, 130, 170), (Format.ONE_DAY, 250, 310)],
)
def test_first_innings_totals_are_those_of_real_cricket(match_format, low, high):
    assert low < mean(simulate(seed, match_format).innings[0].score.runs for seed in range(30)) < high


@pytest.mark.parametrize("match_format", LIMITED)
def test_the_chasing_side_wins_about_half_of_the_time(match_format):
    played = [simulate(seed, match_format) for seed in range(300)]
    assert 0.4 < mean(each.result.winner == each.innings[1].score.team for each in played) < 0.6


def test_there_are_extras_and_many_ways_out():
    balls = [ball for seed in range(10) for each in simulate(seed).innings for ball in each.deliveries]
    for extra in ("wides", "no_balls", "byes", "leg_byes"):
        assert any(getattr(ball, extra) for ball in balls)
    ways = Counter(out.kind for ball in balls for out in ball.dismissals)
    assert [kind for kind, _ in ways.most_common(2)] == ["caught", "bowled"]
    assert len(ways) >= 5
