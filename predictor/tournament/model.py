"""The match forecaster and the simulation, together as a `SeasonModel`."""

from collections.abc import Callable

from core.cricket.forecast import MatchModel
from core.cricket.match import Fixture, Lineups, Toss
from core.identity.topics import competition_of
from core.tournaments.chances import MatchOdds, SideChances
from core.tournaments.table import PointsTable
from predictor.tournament.simulation import simulate

# The share of a forecast's log odds that holds good for the later matches of a season. In these leagues the
# sides are more even than their ratings; in the others, forecasts have been as good as their word.
TRUST = {"ipl": 0.4, "bbl": 0.4, "psl": 0.4}


class SeasonForecaster:
    """Forecasts a fixture with each side's latest eleven, and simulates a season from such forecasts."""

    def __init__(self, for_match: Callable[[Fixture, Lineups, Toss | None], MatchModel]) -> None:
        self._for_match = for_match

    def before_play(self, fixture: Fixture) -> float:
        forecast = self._for_match(fixture, {}, None).forecast(())
        return forecast.win if forecast else 0.5

    def simulate(
        self, table: PointsTable, odds: dict[str, MatchOdds], strengths: dict[str, float]
    ) -> dict[str, SideChances]:
        matches = [it for group in table.current for it in (*group.results, *group.remaining)]
        competition = competition_of(matches[0].fixture) if matches else None
        trust = TRUST.get(competition.id if competition else "", 1)
        tempered = {
            match.fixture.id: MatchOdds(_tempered(own.win, trust))
            for group in table.current
            for match in group.remaining
            if not (own := odds[match.fixture.id]).scores
        }
        strengths = {team: _tempered(each, trust) for team, each in strengths.items()}
        return simulate(table, odds | tempered, strengths)


def _tempered(chance: float, trust: float) -> float:
    return float(chance**trust / (chance**trust + (1 - chance) ** trust))
