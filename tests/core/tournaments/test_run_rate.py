import pytest

from core.cricket.match import Closure, Format, Phase, Score, Status, Update
from core.tournaments.run_rate import RunRates, run_rates
from tests.leagues import coming, side, washout


def played(summary, winner, first, chase, match_format=Format.T20, more=()):
    scores = (Score(innings=1, team=side("A"), **first), Score(innings=2, team=side("B"), **chase), *more)
    status = Status(Phase.OVER, summary, winner=side(winner) if winner else None)
    return Update(coming(1, "A", "B", format=match_format).fixture, status, scores)


def made(runs, balls, **more):
    return {"runs": runs, "balls": balls, **more}


ALL_OUT = {"wickets": 10, "closure": Closure.ALL_OUT}


@pytest.mark.parametrize(
    ("summary", "winner", "first", "chase", "charged"),
    [
        ("B won by 4 wickets", "B", made(150, 120), made(151, 100), (150, 120, 151, 100)),
        ("B won by 9 wickets", "B", made(80, 70, **ALL_OUT), made(84, 40), (80, 120, 84, 40)),
        ("A won by 50 runs", "A", made(150, 120), made(100, 90, **ALL_OUT), (150, 120, 100, 120)),
        ("A won by 9 runs", "A", made(69, 40, **ALL_OUT), made(60, 44, ball_limit=48), (69, 48, 60, 48)),
        (
            "B won by 6 wickets (DLS)",
            "B",
            made(131, 102),
            made(137, 90, target=135, ball_limit=102),
            (134, 102, 137, 90),
        ),
        (
            "A won by 34 runs (DLS)",
            "A",
            made(190, 120),
            made(100, 70, target=135, ball_limit=84, **ALL_OUT),
            (134, 84, 100, 84),
        ),
        ("A won by 7 runs (DLS)", "A", made(190, 120), made(146, 96, target=191), (153, 96, 146, 96)),
        ("B won by 5 runs (DLS)", "B", made(190, 120), made(80, 50, target=191), (75, 50, 80, 50)),
    ],
)
def test_what_the_side_batting_first_is_charged(summary, winner, first, chase, charged):
    rates = run_rates(played(summary, winner, first, chase))
    assert rates == {"a": RunRates(*charged), "b": RunRates(*charged).opponents}


def test_a_super_over_is_left_out():
    extra = (Score(innings=3, team=side("B"), runs=20, balls=6),)
    match = played(
        "Match tied (B won the super over)", "B", made(150, 120), made(150, 118, **ALL_OUT), more=extra
    )
    assert run_rates(match)["b"] == (150, 120, 150, 120)


def test_no_result_counts_for_nothing_and_a_win_without_scores_is_unknown():
    assert run_rates(played("No result", None, made(150, 120), made(30, 12))) == {}
    assert run_rates(washout(1, "A", "B")) == {}
    assert (
        run_rates(Update(coming(1, "A", "B").fixture, Status(Phase.OVER, "A won", winner=side("A")))) is None
    )


def test_the_hundreds_rate_is_for_five_balls():
    match = played("A won by 20 runs", "A", made(150, 100), made(130, 100), Format.HUNDRED)
    assert run_rates(match)["a"].net(Format.HUNDRED) == pytest.approx(1)
