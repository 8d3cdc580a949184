"""Made-up past matches, and ways to put them in a history."""

from datetime import UTC, date, datetime, time
from functools import cache

from msgspec.structs import replace

from core.cricket.match import Format, Phase, Update
from core.cricket.played import updates
from core.engine.context import MatchContext
from core.engine.step import step
from core.identity.teams import make_team
from core.simulation.match import simulate
from storage.history.slices import EVERYTHING
from tests.standins.cricsheet import cricsheet_file

INDIA, AUSTRALIA = make_team("India"), make_team("Australia")
OTHERS = (make_team("England"), make_team("Pakistan"))
_simulate = cache(simulate)


class NoForecasts:
    def forecast(self, card, brief=False):
        return None


def past(seed, day=None, match_format=Format.T20, teams=None, *, hour=9, **fixture):
    """An international with the id 1000 + seed, by default on a day of its own in 2020."""
    day = day or date.fromordinal(date(2020, 1, 1).toordinal() + 2 * seed)
    match, start = _simulate(seed, match_format, teams), datetime.combine(day, time(hour), UTC)
    return replace(
        match, fixture=replace(match.fixture, **{"id": str(1000 + seed), "start": start} | fixture)
    )


def load(history, *matches):
    def refuse(error):
        raise error

    return history.import_files(map(cricsheet_file, matches), refuse)


def looks(match, balls_each=30):
    """The state after each update of the match, with that update's balls."""
    state = None
    for update in updates(match, balls_each):
        state, _ = step(MatchContext(NoForecasts()), state, update)
        yield state, update.deliveries


def follow(history, match, *, until=None):
    """Log the match as the bot does: all of it, or so many looks."""
    for state, deliveries in list(looks(match))[:until]:
        history.record_live(state, deliveries)
    return state


def listed(match):
    assert match.result.phase is Phase.OVER
    return Update(match.fixture, match.result, tuple(each.score for each in match.innings))


def balls_of(match):
    return [ball for innings in match.innings for ball in innings.deliveries]


def runs_of(player, *matches):
    return sum(ball.bat_runs for match in matches for ball in balls_of(match) if ball.batter.id == player.id)


def opener(match, team=INDIA):
    return match.lineups[team.id][0]


def career_runs(history, player, until=None):
    with history.lookups(until) as lookups:
        return sum(
            each.runs for each in list(lookups.careers.breakdown(player.id, EVERYTHING).wider.values())[:1]
        )


def careers(lookups, player):
    """By scope."""
    return lookups.careers.breakdown(player, EVERYTHING).wider
