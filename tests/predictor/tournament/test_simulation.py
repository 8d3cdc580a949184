from itertools import combinations

import pytest
from msgspec.structs import replace

from benchmarks.coin_tosses import count_coin_tosses
from core.cricket.match import Closure, Score
from core.tournaments.chances import MatchOdds
from core.tournaments.rules import Bonus, Playoffs, Points
from predictor.tournament.model import SeasonForecaster
from predictor.tournament.simulation import simulate
from tests.leagues import coming, league, result, row, side

SIX = [row(name, 5 - number, number, lead=30 - 10 * number) for number, name in enumerate("ABCDEF")]
ALL_AGAIN = " ".join(map("-".join, combinations("ABCDEF", 2)))


def even(table, **odds):
    return {each.fixture.id: MatchOdds(0.5) for each in table.groups[0].remaining} | odds


@pytest.mark.parametrize(
    ("playoffs", "places", "points"),
    [
        (Playoffs.DOUBLE_CHANCE, 4, Points()),
        (Playoffs.SEMI_FINALS, 4, Points(4, 2, Bonus.RUN_RATE)),
        (Playoffs.FINAL_FIVE, 5, Points(3, 2, Bonus.HALFWAY_LEAD)),
        (Playoffs.ELIMINATOR, 3, Points()),
    ],
)
def test_the_chances_add_up_and_are_the_same_each_time(playoffs, places, points):
    table = league(SIX, ALL_AGAIN, places, playoffs, points)
    found = simulate(table, even(table), {}, 2000)
    sums = [sum(getattr(each, name) for each in found.values()) for name in ("qualify", "top_two", "title")]
    assert sums == pytest.approx([places, 2, 1])
    assert found == simulate(table, even(table), {}, 2000)


def test_with_even_odds_and_level_rates_it_agrees_with_counting():
    table = league([replace(each, rates=row("A", 5).rates) for each in SIX], "A-B C-D E-F C-E D-F B-D", 3)
    tossed = count_coin_tosses(table.groups[0], 3)
    for team, own in simulate(table, even(table), {}).items():
        assert own.qualify == pytest.approx(tossed[team].ties_shared, abs=0.06)


def test_a_lead_in_net_run_rate_counts():
    def chance(lead):
        table = league(
            [row("A", 3, 3, lead=lead), row("B", 2, 3), row("C", 0, 5)], "B-C", 1, Playoffs.UNKNOWN
        )
        return simulate(table, even(table), {})["a"].qualify

    assert chance(-50) == pytest.approx(0.515, abs=0.015)  # B must lose, or be rained off
    assert chance(-50) < chance(25) < chance(300) == pytest.approx(1, abs=0.005)


def test_a_live_match_counts_at_its_present_chance_and_score():
    table = league([row("A", 2, 2), row("B", 3, 1, lead=31), row("C", 0, 4)], "A-B", 1, Playoffs.UNKNOWN)
    first = Score(innings=1, team=side("A"), runs=180, balls=120, closure=Closure.COMPLETE)

    def chance(runs):
        chase = Score(innings=2, team=side("B"), runs=runs, balls=110, target=181)
        return simulate(table, {"1": MatchOdds(0.9, (first, chase))}, {})["a"].qualify

    assert 0.3 < chance(120) < 0.9
    assert chance(165) == 0  # past the 164 that they had to be held to


def test_which_result_matters():
    table = league(
        [row("A", 3, 1), row("B", 2, 1, lead=300), row("C", 0, 3), row("D", 0, 3)],
        "B-C C-D",
        1,
        Playoffs.UNKNOWN,
    )
    swings = simulate(table, even(table), {})["a"].swings
    assert swings["1"] == pytest.approx((0, 1), abs=0.01)
    assert swings["2"].first == pytest.approx(swings["2"].second, abs=0.03)


def test_the_top_two_have_a_second_chance_and_real_play_offs_count():
    table = league(SIX, "", 4, Playoffs.DOUBLE_CHANCE)

    def titles(*knockouts, **odds):
        found = simulate(replace(table, knockouts=knockouts), odds, {})
        return [found[each].title for each in "abcd"]

    assert titles() == pytest.approx([3 / 8, 3 / 8, 1 / 8, 1 / 8], abs=0.01)
    played = result(1, "B", "A"), result(2, "D", "C")
    assert titles(*played) == pytest.approx([1 / 4, 1 / 2, 0, 1 / 4], abs=0.01)
    final = (*played, result(3, "A", "D"), coming(4, "A", "B"))
    assert titles(*final, **{"4": MatchOdds(0.9)}) == pytest.approx([0.9, 0.1, 0, 0], abs=0.01)


def test_nothing_is_said_of_a_group_whose_fixtures_are_not_all_known():
    table = league(SIX, "A-B")
    assert simulate(replace(table, groups=(replace(table.groups[0], whole=False),)), even(table), {}) == {}


def test_a_forecast_is_drawn_towards_even_in_a_close_league_but_a_live_chance_counts_in_full():
    def chance(scores=(), **fields):
        table = league([row(each) for each in "AB"], "", 1, Playoffs.UNKNOWN)
        group = replace(table.groups[0], remaining=(coming(1, "A", "B", **fields),))
        found = SeasonForecaster(None).simulate(
            replace(table, groups=(group,)), {"1": MatchOdds(0.9, scores)}, {}
        )
        return found["a"].qualify

    assert chance() == pytest.approx(0.7, abs=0.02)
    assert chance(series="Caribbean Premier League", series_id="") == pytest.approx(0.9, abs=0.02)
    assert chance((Score(innings=1, team=side("A"), runs=60, balls=30),)) == pytest.approx(0.9, abs=0.02)
