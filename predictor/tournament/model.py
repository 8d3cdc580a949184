"""The match forecaster and the simulation, together as a `SeasonModel`."""

from collections.abc import Callable

from core.cricket.forecast import MatchModel
from core.cricket.match import Fixture, Lineups, Toss
from core.tournaments.chances import MatchOdds, SideChances
from core.tournaments.table import Table
from predictor.tournament.simulation import simulate


class SeasonForecaster:
    """Forecasts a fixture with each side's latest eleven, and simulates a season from such forecasts."""

    def __init__(self, for_match: Callable[[Fixture, Lineups, Toss | None], MatchModel]) -> None:
        self._for_match = for_match

    def before_play(self, fixture: Fixture) -> float:
        forecast = self._for_match(fixture, {}, None).forecast(())
        return forecast.win if forecast else 0.5

    def simulate(
        self, table: Table, odds: dict[str, MatchOdds], strengths: dict[str, float]
    ) -> dict[str, SideChances]:
        return simulate(table, odds, strengths)
