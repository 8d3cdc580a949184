"""The paper's historical features: each team's and each batter's past record."""

from msgspec import Struct, field

from core.cricket.match import Closure, Fixture, Format
from predictor.tally import MatchTally

_TEAM_MEMORY = 20  # innings
_PRIOR_INNINGS = 2
_FIFTY = 50

Averages = tuple[float, float, float]  # runs in an innings, wickets, and the share that ended all out
Style = tuple[float, float, float, float]  # average, strike rate, boundaries a ball, fifties an innings


class BattingTotals(Struct, array_like=True, gc=False):
    """A batter's totals in one format."""

    innings: int = 0
    runs: int = 0
    balls: int = 0
    outs: int = 0
    boundaries: int = 0
    fifties: int = 0

    @property
    def style(self) -> Style:
        """As if the career had begun with two modest innings, so that a newcomer is not an outlier."""
        runs, balls = self.runs + 25, self.balls + 30
        return (
            runs / (self.outs + _PRIOR_INNINGS),
            100 * runs / balls,
            (self.boundaries + 2) / balls,
            self.fifties / (self.innings + _PRIOR_INNINGS),
        )


class PastRecords(Struct):
    """Each batter's career, and each team's recent averages."""

    careers: dict[Format, dict[str, BattingTotals]] = field(default_factory=dict)
    # By format, then "for" or "against" and the team id: how many innings, and their averages.
    teams: dict[Format, dict[str, tuple[int, Averages]]] = field(default_factory=dict)

    def learn(self, match: MatchTally) -> None:
        fixture = match.fixture
        if fixture.format is Format.MULTI_DAY:
            return
        careers = self.careers.setdefault(_length(fixture.format), {})
        for innings in match.innings:
            for key, batting in innings.batters.items():
                career = careers.setdefault(key, BattingTotals())
                career.innings += 1
                career.runs += batting.runs
                career.balls += batting.balls
                career.outs += batting.out
                career.boundaries += batting.boundaries
                career.fifties += batting.runs >= _FIFTY
            if match.uninterrupted:
                score = innings.score
                seen = (score.runs, score.wickets, score.closure is Closure.ALL_OUT)
                for key in (f"for {score.team.id}", f"against {fixture.opponent(score.team).id}"):
                    self._add(fixture.format, key, seen)

    def style(self, match_format: Format, player: str | None) -> Style:
        return self.careers.get(_length(match_format), {}).get(player or "", BattingTotals()).style

    def averages(self, fixture: Fixture, team: str) -> tuple[float, ...]:
        """The side's averages when batting, then when bowling."""
        match_format = fixture.format
        return (
            *self._record(match_format, f"for {team}")[1],
            *self._record(match_format, f"against {team}")[1],
        )

    def _record(self, match_format: Format, key: str) -> tuple[int, Averages]:
        typical = (220, 7.5, 0.4) if match_format is Format.ONE_DAY else (135, 6.3, 0.18)
        return self.teams.get(match_format, {}).get(key, (_PRIOR_INNINGS, typical))

    def _add(self, match_format: Format, key: str, seen: Averages) -> None:
        count, averages = self._record(match_format, key)
        count = min(count + 1, _TEAM_MEMORY)
        runs, wickets, all_out = (old + (new - old) / count for old, new in zip(averages, seen, strict=True))
        self.teams.setdefault(match_format, {})[key] = (count, (runs, wickets, all_out))


def _length(match_format: Format) -> Format:
    return Format.T20 if match_format is Format.HUNDRED else match_format
