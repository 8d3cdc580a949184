import pytest
from msgspec.structs import replace

from core.cricket.match import Closure, Format, Player, Toss
from core.cricket.scorecard import Innings
from core.identity.teams import make_team
from predictor.tally import cards
from tests.predictor.positions import bare, model_of, shipped, simulated
from tests.shared_data import needs_shared, real_match

ODI, TEST = simulated(0, Format.ONE_DAY).fixture, simulated(0, Format.MULTI_DAY).fixture
INDIA, AUSTRALIA = ODI.teams
either_model = pytest.mark.parametrize("name", ["default", "knn"])


def forecast(*card, fixture=ODI, name="default", toss=None, lineups=None):
    return shipped(name).for_match(fixture, lineups or {}, toss).forecast(card)


def between(first, second, fixture=ODI):
    return replace(fixture, teams=(make_team(first), make_team(second)))


@either_model
@pytest.mark.parametrize("toss", [None, Toss(INDIA, True), Toss(INDIA, False)])
def test_before_play_the_chance_is_the_first_sides_whichever_that_is(name, toss):
    swapped = replace(ODI, teams=(AUSTRALIA, INDIA))
    ours, theirs = forecast(name=name, toss=toss), forecast(fixture=swapped, name=name, toss=toss)
    assert ours.total == 0
    assert ours.win + theirs.win == pytest.approx(1, abs=1e-4)


def test_a_strong_side_starts_as_favourite_and_is_named():
    made = forecast(fixture=between("Netherlands", "India"))
    assert made.win < 0.15
    assert made.why[0].name == "India"


def test_playing_at_home_helps():
    home, away = (forecast(fixture=replace(ODI, city=city)).win for city in ("Mumbai", "Sydney"))
    assert home > away + 0.05


def test_an_eleven_of_debutants_is_rated_below_the_regulars():
    match = simulated(0, Format.ONE_DAY)
    novices = tuple(Player(f"cricinfo:{n}", f"Batter {n}", f"Batter {n}") for n in range(10))
    weakened = match.lineups | {INDIA.id: (match.lineups[INDIA.id][0], *novices)}
    assert 0.05 < forecast(lineups=weakened).win < forecast(lineups=match.lineups).win


@pytest.mark.parametrize(
    ("opponent", "least", "most"),
    [("India", 0.05, 0.35), ("Bangladesh", 0.35, 0.75), ("Hong Kong", 0.6, 0.95)],
)
def test_afghanistan_is_rated_as_a_full_member_though_history_lacks_it(opponent, least, most):
    assert least < forecast(fixture=between("Afghanistan", opponent)).win < most


def test_a_new_club_is_not_taken_for_eleven_debutants():
    fixture = replace(between("Kochi Mariners", "Mumbai Indians"), format=Format.T20, international=False)
    assert 0.35 < forecast(fixture=replace(fixture, venue="", city="", country="")).win < 0.6


@either_model
@pytest.mark.parametrize("international", [True, False])
def test_two_unknown_sides_get_an_ordinary_forecast(name, international):
    fixture = replace(between("Side A", "Side B"), international=international)
    made = forecast(bare(fixture, 1, 120, 3, 150), fixture=fixture, name=name)
    assert 200 < made.total < 310 and 0.15 < made.win < 0.85


def test_a_bare_score_is_forecast_much_as_the_full_card_is():
    match = simulated(0, Format.ONE_DAY)
    model = model_of(match)
    for (full,) in list(cards(match))[30:270:40]:
        scored = replace(bare(ODI, 1, full.runs, full.wickets, full.balls), team=full.team)
        assert model.forecast((scored,)).total == pytest.approx(model.forecast((full,)).total, abs=25)


@either_model
def test_the_interval_and_the_start_of_the_chase_agree(name):
    first = bare(ODI, 1, 290, 7, 300, limit=300)
    interval = forecast(first, name=name)
    chase = forecast(first, Innings(number=2, team=AUSTRALIA, target=291), name=name)
    assert (interval.total, interval.low, interval.high) == (290, 290, 290)
    assert interval.win == pytest.approx(1 - chase.win)


@either_model
def test_an_unstated_ball_limit_is_the_formats(name):
    unstated, stated = (forecast(bare(ODI, 1, 150, 3, 180, limit=each), name=name) for each in (0, 300))
    assert unstated == stated


@either_model
def test_a_shortened_innings_uses_the_overs_really_left(name):
    assert 150 < forecast(bare(ODI, 1, 130, 3, 120, limit=150), name=name).total < 195


@pytest.mark.parametrize(("limit", "runs"), [(120, 130), (120, 180), (180, 200), (300, 280)])
def test_the_chance_runs_smoothly_into_the_interval_whatever_the_length(limit, runs):
    late, over = (forecast(bare(ODI, 1, runs - left, 5, limit - left, limit=limit)) for left in (2, 0))
    assert late.win == pytest.approx(over.win, abs=0.12)


def test_an_innings_ended_by_rain_is_not_taken_for_a_low_total():
    assert forecast(replace(bare(ODI, 1, 210, 3, 180, limit=300), closure=Closure.COMPLETE)).win > 0.45


def test_a_revised_target_uses_the_overs_really_left():
    full, cut = (forecast(bare(ODI, 2, 100, 2, 120, target=230, limit=each)).win for each in (300, 186))
    assert full > 0.7 and cut < 0.25


@either_model
def test_a_chase_finishes_on_a_ball_or_on_a_score(name):
    easy, hard = (forecast(bare(ODI, 2, 150, 3, 180, target=each), name=name) for each in (180, 400))
    assert easy.total == 180 and 190 < easy.finish < 250
    assert hard.finish == 0 and 170 < hard.total < 330


@pytest.mark.parametrize(("needed", "least", "most"), [(1, 0.7, 0.97), (4, 0.1, 0.45), (12, 0, 0.03)])
def test_the_last_ball_of_a_chase(needed, least, most):
    assert least < forecast(bare(ODI, 2, 270, 6, 299, target=270 + needed)).win < most


@pytest.mark.parametrize(("needed", "left"), [(8, 1), (19, 3), (37, 6), (110, 30)])
def test_a_chase_that_needs_a_miracle_is_given_next_to_no_chance(needed, left):
    t20 = replace(ODI, format=Format.T20)
    assert 0 < forecast(bare(t20, 2, 150, 0, 120 - left, target=150 + needed), fixture=t20).win < 0.02


@pytest.mark.parametrize(("runs", "win"), [(199, 0), (200, 0.5), (201, 1)])
def test_a_finished_chase_is_lost_tied_or_won(runs, win):
    assert forecast(bare(ODI, 2, runs, 6, 300, target=201)).win == win


@either_model
def test_a_chase_takes_its_target_from_the_first_innings_if_it_must(name):
    first = bare(ODI, 1, 250, 10, 280)
    unstated, stated = (
        forecast(first, bare(ODI, 2, 90, 2, 100, target=each), name=name) for each in (0, 251)
    )
    assert unstated == stated


@either_model
@pytest.mark.parametrize("number", [2, 4])
def test_nothing_is_said_of_a_chase_with_no_target(name, number):
    card = (bare(ODI, number, 8, 0, 3),)
    model = shipped(name).for_match(ODI, {}, None)
    assert (model.forecast(card), model.similar(card)) == (None, ())


def test_a_test_starts_with_all_three_results_possible():
    made = forecast(fixture=TEST)
    assert 0.15 < made.win < 0.65 and 0.03 < made.draw < 0.35


def test_a_test_of_few_wickets_heads_for_a_draw():
    first = replace(bare(TEST, 1, 600, 5, 1050), closure=Closure.DECLARED)
    assert forecast(first, bare(TEST, 2, 560, 4, 1100), fixture=TEST).draw > 0.6


def test_a_side_following_on_is_likely_to_lose():
    again = replace(bare(TEST, 3, 60, 4, 150), team=AUSTRALIA)
    made = forecast(bare(TEST, 1, 500, 10, 800), bare(TEST, 2, 150, 10, 300), again, fixture=TEST)
    assert made.win + made.draw < 0.05 and 100 < made.total < 260


def test_an_innings_defeat_is_decided():
    made = forecast(
        bare(TEST, 1, 100, 10, 200), bare(TEST, 2, 500, 10, 700), bare(TEST, 3, 99, 10, 200), fixture=TEST
    )
    assert (made.win, made.draw) == (0, 0)


def test_a_fourth_innings_needs_only_its_target():
    made = forecast(bare(TEST, 4, 120, 2, 200, target=150), fixture=TEST)
    assert made.win > 0.9 and made.total == made.high == 150


def test_nothing_is_said_of_a_test_whose_lead_is_unknown():
    assert forecast(bare(TEST, 3, 120, 2, 200), fixture=TEST) is None


@needs_shared
@either_model
@pytest.mark.parametrize(
    "match_id",
    [
        1442990,
        1144530,
        1389389,
        1472512,
        1384437,
        1384429,
        1471035,
        1486776,
        1486772,
        1410315,
        1434290,
        1448356,
    ],
)
def test_odd_real_matches_are_forecast_throughout(name, match_id):
    match = real_match(match_id)
    model = model_of(match, name)
    for card in list(cards(match))[::7]:
        if made := model.forecast(card):
            assert 0 <= made.win <= 1 and card[-1].runs <= made.total < 800
        else:
            assert len(card) < card[-1].number
