"""Forecasters, and cards to ask them about."""

from contextlib import closing
from datetime import timedelta
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from core.cricket.match import Dismissal, Score
from core.cricket.scorecard import Innings
from core.cricket.scoring import record_ball, record_score
from core.simulation.match import simulate
from predictor.load import best_fitted, load_forecaster, refresh_ratings
from predictor.tally import cards
from storage.history import History
from tests.past import load, past

simulated = cache(simulate)


@cache
def shipped(model="default"):
    return load_forecaster(Path(__file__).parent / "no-such-home", model)


def model_of(match, model="default"):
    return shipped(model).for_match(match.fixture, match.lineups, match.toss)


def move_ratings_on(home):
    """As a sync does that brings three more matches between the sides that `simulate` picks."""
    through = best_fitted(home).ratings.through
    with closing(History(home)) as history:
        load(history, *(past(seed, through + timedelta(seed)) for seed in (1, 2, 3)))
        refresh_ratings(home, history)


@cache
def course(seed, match_format):
    """A simulated match's model, and each ball with the card before it."""
    match = simulated(seed, match_format)
    balls = [ball for innings in match.innings for ball in innings.deliveries]
    return model_of(match), list(zip([(), *cards(match)], balls, strict=False))


def bowled(card, ball, match_format, *, runs=0, out=None):
    """The card had that ball gone for so many, or got that batter out."""
    dismissals = (Dismissal(out, "run out"),) if out else ()
    extras = {"byes": 0, "leg_byes": 0, "boundary": runs in (4, 6)}
    return record_ball(card, replace(ball, bat_runs=runs, dismissals=dismissals, **extras), match_format)


def bare(fixture, number, runs, wickets, balls, *, target=0, limit=0):
    """An innings known only by its score. The fixture's first side bats first."""
    team = fixture.teams[(number - 1) % 2]
    start = Innings(number=number, team=team, target=target, ball_limit=limit)
    return record_score(
        start, Score(innings=number, team=team, runs=runs, wickets=wickets, balls=balls), fixture.format
    )
