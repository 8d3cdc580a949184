"""The end of a chase, and super overs."""

from datetime import date

import numpy as np
import pytest
from msgspec.structs import replace

from core.cricket.match import Format
from predictor import files
from predictor.finish.tables import unpacked
from predictor.finish.training import FinishTrainingSet
from predictor.regression.limited import LimitedOvers
from predictor.tally import cards
from tests.predictor.positions import bare, model_of, shipped, simulated
from tests.shared_data import needs_shared, real_match

T20 = simulated(0, Format.T20).fixture


def forecast(*card, fixture=T20):
    return shipped().for_match(fixture, {}, None).forecast(card)


def needing(runs, balls, wickets=4, fixture=T20):
    return forecast(bare(fixture, 2, 140, wickets, 120 - balls, target=140 + runs), fixture=fixture)


def test_the_tables_count_each_run_and_wicket_for_the_batting_side():
    tables = files.read(files.SHIPPED / files.MODEL_FILE, files.Fitted).finish
    chase, first = tables.chase.astype(int), tables.super_over_first.astype(int)
    assert np.diff(chase, axis=0).min() >= 0
    assert max(np.diff(chase, axis=3).max(), np.diff(chase, axis=4).max()) <= 0
    assert np.diff(first, axis=1).max() <= 0 <= np.diff(first, axis=2).min()


def test_the_tables_are_learned_from_what_the_last_balls_brought(monkeypatch):
    monkeypatch.setattr("predictor.finish.training._FEWEST_BALLS", 100)
    examples = FinishTrainingSet()
    for seed in range(30):
        match = simulated(seed, Format.T20)
        matchup = shipped().ratings_for(match.fixture, match.lineups).matchup
        examples.add(date(2020, 1, 1), LimitedOvers(matchup, match.toss), list(cards(match)))
    last_over = [unpacked(each) for each in examples.tables(date(2020, 1, 1)).chase[4, 1, 6, 4]]
    assert last_over[2] > 0.85 and 0.15 < last_over[9] < 0.8 and last_over[30] < 0.02


def test_too_few_finishes_give_no_tables():
    assert FinishTrainingSet().tables(date(2020, 1, 1)) is None


def test_sixteen_off_the_last_over_is_unlikely_however_many_wickets_are_left():
    assert 0.03 < needing(16, 6, wickets=0, fixture=replace(T20, women=True)).win < 0.3


def test_the_chance_does_not_jump_where_the_tables_join_in():
    chances = [needing(45, balls).win for balls in range(22, 36)]
    assert min(np.diff(chances)) > 0 and max(np.diff(chances)) < 0.07


def test_an_even_chase_is_forecast_to_end_near_its_target():
    made = {runs: needing(runs, 90, wickets=2) for runs in range(100, 170)}
    close = [140 + runs - each.total for runs, each in made.items() if 0.45 < each.win < 0.5]
    assert close and max(close) <= 8
    assert all(each.finish >= 116 for each in made.values() if 0.5 < each.win < 0.55)


def test_a_super_over_starts_even_and_turns_on_the_runs():
    assert forecast(bare(T20, 3, 0, 0, 0)).win == pytest.approx(0.5, abs=0.06)
    low, usual, high = (forecast(bare(T20, 3, runs, 1, 6)).win for runs in (4, 12, 22))
    assert low < 0.15 and 0.35 < usual < 0.65 and high > 0.88


@pytest.mark.parametrize("number", [3, 5])
def test_a_super_over_chase_starts_where_the_first_ended_with_or_without_a_stated_target(number):
    first = bare(T20, number, 14, 2, 5)
    for target in (0, 15):
        chase = bare(T20, number + 1, 0, 0, 0, target=target)
        assert forecast(first, chase).win == pytest.approx(1 - forecast(first).win)


@pytest.mark.parametrize(("runs", "wickets", "balls", "win"), [(15, 0, 4, 1), (14, 1, 6, 0.5), (9, 2, 3, 0)])
def test_a_super_over_ends_at_the_target_the_last_ball_or_two_wickets(runs, wickets, balls, win):
    assert forecast(bare(T20, 4, runs, wickets, balls, target=15)).win == win


@needs_shared
def test_a_real_super_over_is_forecast_at_every_ball():
    match = real_match(1144530)
    model = model_of(match)
    chances = [model.forecast(card).win for card in cards(match, super_overs=True) if card[-1].number > 2]
    assert len(chances) == 13 and all(0 < each < 1 for each in chances) and chances[-1] == 0.5
