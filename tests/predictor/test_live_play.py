"""The engine, fed players as ESPN names them, forecasts just as a backtest does."""

import pytest
from msgspec.structs import replace

from core.cricket.match import Format, Player
from core.cricket.played import updates
from core.engine.context import MatchContext
from core.engine.facts.overs import OverForecast
from core.engine.step import step
from predictor.backtest import checkpoints
from tests.predictor.positions import model_of, shipped, simulated
from tests.shared_data import needs_shared, real_match


def renamed(match, listed, on_the_ball):
    """The match with each player as those two functions give them, in lineups and in deliveries."""

    def ball(old):
        names = {role: on_the_ball(getattr(old, role)) for role in ("batter", "non_striker", "bowler")}
        outs = tuple(
            replace(each, player=on_the_ball(each.player), bowler=each.bowler and on_the_ball(each.bowler))
            for each in old.dismissals
        )
        return replace(old, dismissals=outs, **names)

    return replace(
        match,
        lineups={team: tuple(map(listed, side)) for team, side in match.lineups.items()},
        innings=tuple(replace(each, deliveries=tuple(map(ball, each.deliveries))) for each in match.innings),
    )


def as_espn_has_it(match):
    def listed(player):
        return Player(f"cricinfo:{player.id}", f"Forename {player.short}", player.short, player.card_name)

    live = renamed(match, listed, lambda player: replace(listed(player), card_name=""))
    return replace(live, lineups={team: side[::-1] for team, side in live.lineups.items()})


def as_cricsheet_has_it(match):
    people = shipped().people
    ids = {
        each.id: people.identify(each, team)
        for team in match.fixture.teams
        for each in match.lineups[team.id]
    }
    assert all(ids.values())

    def registered(player):
        return Player(ids[player.id], player.card_name, player.short, player.card_name)

    return renamed(match, registered, registered)


def assert_alike(match, name):
    live, state, sent = as_espn_has_it(match), None, {}
    context = MatchContext(model_of(live, name))
    for update in updates(live, 7):
        state, events = step(context, state, update)
        sent |= {
            (e.score.innings, e.fact.over): e.fact.forecast
            for e in events
            if isinstance(e.fact, OverForecast)
        }
    points = checkpoints(match, model_of(match, name))
    assert len(sent) >= 5
    backtested = {(p.card[-1].number, p.over): p.forecast for p in points if not p.card[-1].closure}
    assert sent.keys() == backtested.keys()
    for over, forecast in sent.items():
        # An alert leaves out the reasons that were given before.
        assert set(forecast.why) <= set(backtested[over].why)
        assert replace(forecast, why=()) == replace(backtested[over], why=())


@pytest.mark.parametrize("name", ["default", "knn"])
@pytest.mark.parametrize("match_format", [Format.ONE_DAY, Format.T20])
def test_live_play_and_the_backtest_give_equal_forecasts(match_format, name):
    assert_alike(as_cricsheet_has_it(simulated(2, match_format)), name)


@needs_shared
@pytest.mark.parametrize("match_id", [1384439, 1471035, 1473453, 1389389])
def test_they_agree_on_real_matches(match_id):
    assert_alike(real_match(match_id), "default")
