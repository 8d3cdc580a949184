from datetime import date

import numpy as np
import pytest
from msgspec.structs import replace

from core.cricket.match import Format
from core.identity.teams import make_team
from predictor.ratings.effect_filter import EffectFilter, Prior
from predictor.ratings.grounds import Grounds
from predictor.ratings.national_sides import NationalStrengths
from predictor.ratings.ratings import Ratings, walk_forward
from tests.past import past

DAY = date(2020, 1, 1).toordinal()


def fixture(first, second, **details):
    return replace(past(0).fixture, teams=(make_team(first), make_team(second)), **details)


def after_seeing_one(carry=0.5):
    """A prior of variance 1, then a value of 1 seen with variance 1."""
    beliefs = EffectFilter.of({"batter": Prior((1.0,), 1, carry)})
    beliefs.observe(["batter a"], Format.T20, DAY, np.ones((1, 1)), np.ones((1, 1, 1)))
    return beliefs


def test_a_belief_is_the_bayesian_blend_of_prior_and_evidence():
    seen, unseen = after_seeing_one().expect(["batter a", "batter b"], Format.T20, DAY)[:, 0]
    assert (seen, unseen) == (pytest.approx(0.5, abs=0.005), 0)


def test_form_in_one_format_carries_in_part_to_the_next():
    assert after_seeing_one().expect(["batter a"], Format.ONE_DAY, DAY)[0, 0] == pytest.approx(
        0.25, abs=0.005
    )


def test_a_belief_fades_with_time():
    assert after_seeing_one().expect(["batter a"], Format.T20, DAY + 365)[0, 0] == pytest.approx(
        0.5 / np.e, abs=0.005
    )


def test_one_result_between_regions_moves_the_neighbours_too():
    ladder = NationalStrengths()
    for _ in range(10):
        ladder.learn(fixture("Japan", "Fiji"), DAY, 0)
        ladder.learn(fixture("Spain", "Malta"), DAY, 0)
    before = ladder.expect(fixture("Fiji", "Malta"))
    ladder.learn(fixture("Japan", "Spain"), DAY, 1)
    assert ladder.expect(fixture("Fiji", "Malta")) > before + 0.4


def test_ratings_know_only_earlier_days():
    matches = [past(0, date(2020, 1, 1)), past(1, date(2020, 1, 1)), past(2, date(2020, 1, 2))]
    ratings = Ratings()
    assert [ratings.matches for _ in walk_forward(ratings, matches)] == [0, 0, 2]
    assert (ratings.matches, ratings.through) == (3, date(2020, 1, 2))


def test_the_batting_order_and_the_attack_are_learned():
    ratings, matches = Ratings(), [past(seed) for seed in range(6)]
    list(walk_forward(ratings, matches))
    opener, last_man = (ratings.roles.of(matches[0].lineups["india"][n].id, Format.T20) for n in (0, 10))
    assert opener.position < 10 and opener.bowling == 0
    assert last_man.position > 70 and last_man.bowling > 120


@pytest.fixture
def grounds():
    known = Grounds()
    for visitor in ("England", "Pakistan", "Australia", "Ireland"):
        known.learn(fixture("India", visitor, venue="M Chinnaswamy Stadium", city="Bangalore"))
    return known


def test_the_regulars_are_at_home_however_the_ground_is_spelled(grounds):
    live = fixture("Nepal", "India", venue="M.Chinnaswamy Stadium, Bengaluru", city="Bengaluru")
    assert grounds.home_edge(live) == -1


def test_two_visitors_are_on_neutral_ground(grounds):
    assert grounds.home_edge(fixture("England", "Pakistan", venue="M Chinnaswamy Stadium")) == 0


@pytest.mark.parametrize("clue", [{"series": "India tour of Nepal 2027"}, {"country": "Nepal"}])
def test_at_a_new_ground_the_tour_or_the_country_tells(grounds, clue):
    assert grounds.home_edge(fixture("Nepal", "India", venue="New Ground", **clue)) == 1
