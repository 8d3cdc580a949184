import pytest
from msgspec.structs import replace

from bots.wording.reasons import why
from core.cricket.forecast import Factor, Forecast, Reason
from core.cricket.match import Format
from core.identity.teams import make_team
from tests.predictor.positions import bare, course, model_of, shipped, simulated


def test_reasons_are_a_few_plain_words():
    reasons = (Reason(Factor.SET_BATTER, 64, "Kohli"), Reason(Factor.WICKETS_IN_HAND, 7))
    assert why(Forecast(0.7, why=reasons)) == "Kohli well set, 7 wickets in hand"


def test_no_reasons_are_no_words():
    assert why(Forecast(0.5)) == ""


@pytest.mark.parametrize("factor", Factor)
def test_every_factor_has_words(factor):
    reasons = (Reason(Factor.SURGE), Reason(factor, 3, "{India}"))
    assert why(Forecast(0.5, why=reasons)).partition(", ")[2]


def test_a_hopeless_chase_is_put_down_to_the_rate_and_the_wickets():
    match = simulated(0, Format.ONE_DAY)
    made = model_of(match).forecast((bare(match.fixture, 2, 150, 8, 240, target=300),))
    assert why(made) == "15.0 an over needed, 8 wickets down"


@pytest.mark.parametrize("match_format", Format)
def test_every_reason_given_is_true_of_the_card(match_format):
    model, played = course(1, match_format)
    given = [(card[-1], each) for card, _ in played[1::5] for each in model.forecast(card).why]
    assert len({reason.factor for _, reason in given}) >= 2
    for innings, reason in given:
        match reason.factor:
            case Factor.SET_BATTER:
                in_now = {
                    (innings.batters[key].player.short, innings.batters[key].runs) for key in innings.crease
                }
                assert (reason.name, reason.value) in in_now and reason.value >= 30
            case Factor.WICKETS_IN_HAND:
                assert reason.value == 10 - innings.wickets
            case Factor.WICKETS_DOWN:
                assert reason.value == innings.wickets
            case Factor.COLLAPSE:
                assert innings.balls - innings.falls[-int(reason.value)].balls < 30
            case Factor.ASKING_RATE:
                left = innings.ball_limit - innings.balls
                assert reason.value == pytest.approx(6 * (innings.target - innings.runs) / left)


def test_even_a_close_match_is_explained_only_on_the_favourites_side():
    match = simulated(0, Format.ONE_DAY)
    fixture, model = match.fixture, model_of(match)
    made = [model.forecast((bare(fixture, 1, runs, 5, 120),)) for runs in range(40, 260, 4)]
    assert any(0.5 < each.win < 0.58 for each in made)
    for each in made:
        assert (Factor.WICKETS_DOWN in {reason.factor for reason in each.why}) == (each.win <= 0.47)


def test_no_side_is_called_the_stronger_when_the_chances_are_even():
    fixture = replace(simulated(0, Format.T20).fixture, teams=(make_team("India"), make_team("Ireland")))
    model = shipped().for_match(fixture, {}, None)
    made = [model.forecast((bare(fixture, 1, runs, 4, 60),)) for runs in range(5, 140)]
    named = [each.win for each in made if Factor.STRONGER_SIDE in {reason.factor for reason in each.why}]
    even = [each for each in made if abs(each.win - 0.5) < 0.03]
    assert min(named) >= 0.58
    assert even and not any(each.why for each in even)
