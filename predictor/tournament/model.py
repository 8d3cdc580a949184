"""The match forecaster and the simulation, together as a `SeasonModel`."""

from collections.abc import Callable

from core.cricket.forecast import MatchModel
from core.cricket.match import Fixture, Lineups, Toss
from core.tournaments.chances import MatchOdds, SideChances
from core.tournaments.table import PointsTable
from predictor.tournament.simulation import simulate

# The share of a forecast's log odds that held good for later matches of a season, in the IPL, BBL and PSL
# before 2018. An error in one club's rating repeats in all of its matches, so it is not taken at its word.
CLUB_TRUST = 0.6
_MATCHES_TO_HALF_TRUST = 4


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
        if any(each.fixture.international for each in matches):
            return simulate(table, odds, strengths)
        played = {row.team.id: row.played for group in table.current for row in group.rows}
        tempered = {
            match.fixture.id: MatchOdds(
                _tempered(own.win, min(played[each.id] for each in match.fixture.teams))
            )
            for group in table.current
            for match in group.remaining
            if not (own := odds[match.fixture.id]).scores
        }
        return simulate(
            table, odds | tempered, {team: _tempered(each, played[team]) for team, each in strengths.items()}
        )


def _tempered(chance: float, played: int) -> float:
    """Nearer to even. Squads are rebuilt each year, so early on a club's last eleven says little."""
    trust = CLUB_TRUST * played / (played + _MATCHES_TO_HALF_TRUST)
    return float(chance**trust / (chance**trust + (1 - chance) ** trust))
