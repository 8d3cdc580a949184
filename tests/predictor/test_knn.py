from datetime import date

import numpy as np
import pytest
from msgspec.structs import replace

from core.cricket.match import Format
from predictor.forecaster import match_model
from predictor.knn.clusters import fit_clusters
from predictor.knn.neighbour_index import in_powerplay
from predictor.ratings.past_records import PastRecords
from predictor.tally import tally
from predictor.train import train
from tests.past import INDIA, past, runs_of
from tests.predictor.positions import bare, model_of, shipped, simulated

ODI = simulated(0, Format.ONE_DAY)


def test_with_five_past_innings_the_forecast_adds_their_mean_runs():
    matches = [each for each in map(past, range(12)) if each.innings[0].score.balls == 120][:5]
    fixture = past(50).fixture
    made = match_model(train(matches), "knn", fixture, {}, None).forecast((bare(fixture, 1, 77, 2, 60),))
    later = [sum(b.runs for b in each.innings[0].deliveries if b.sequence >= 101_000) for each in matches]
    assert made.total == round(77 + sum(later) / 5)


def test_a_chase_stops_when_the_side_is_all_out():
    made = model_of(ODI, "knn").forecast((bare(ODI.fixture, 2, 100, 9, 120, target=300),))
    assert made.total < 140 and made.win < 0.1


def test_five_similar_matches_are_named_by_either_model():
    card = (bare(ODI.fixture, 1, 240, 2, 210),)
    similar = model_of(ODI).similar(card)
    assert len(similar) == 5 and all(each.total > 280 for each in similar)
    assert similar == model_of(ODI, "knn").similar(card)


def test_similar_matches_are_earlier_ones():
    fixture = replace(ODI.fixture, start=past(0, date(2010, 1, 1)).fixture.start)
    similar = shipped().for_match(fixture, {}, None).similar((bare(fixture, 1, 150, 3, 180),))
    assert len(similar) == 5 and all(each.played.year < 2010 for each in similar)


def test_batters_fall_into_five_clusters_in_order_of_average():
    kinds = np.array([(10 * n, 60 + 10 * n, 0.03 * n, 0.05 * n) for n in range(1, 6)])
    styles = np.repeat(kinds, 20, axis=0) * np.random.default_rng(0).normal(1, 0.01, (100, 4))
    assert fit_clusters(styles[::-1]).of(kinds).tolist() == [0, 1, 2, 3, 4]


def test_careers_add_up():
    records, matches = PastRecords(), [past(seed) for seed in range(3)]
    for match in matches:
        records.learn(tally(match))
    opener = matches[0].lineups[INDIA.id][0]
    assert records.careers[Format.T20][opener.id].runs == runs_of(opener, *matches)


@pytest.mark.parametrize(("year", "segments"), [(2008, [0, 1, 2, 3]), (2013, [0, 1, 7]), (2020, [0, 1])])
def test_powerplays_follow_the_rules_of_the_day(year, segments):
    assert [n for n in range(10) if in_powerplay(Format.ONE_DAY, date(year, 1, 1), n)] == segments
