"""Where each player bats and how much they bowl, and who last played for each side."""

from collections import Counter

from msgspec import Struct, field

from core.cricket.match import Fixture, Format, Team
from predictor.ratings.effect_filter import LENGTHS
from predictor.tally import MatchTally

_MEMORY = 5  # matches


class Role(Struct, array_like=True, gc=False):
    """A player's recent batting position and share of the bowling."""

    position: int = 65  # in tenths, from 0 for an opener to 100
    bowling: int = 80  # thousandths of the side's balls
    batted: int = 0
    fielded: int = 0


class Roles(Struct):
    """Each player's role, and each side's last XI and league."""

    players: dict[str, Role] = field(default_factory=dict)  # by length of match and register id
    elevens: dict[str, list[str]] = field(default_factory=dict)  # by length of match and team id
    leagues: dict[str, str] = field(default_factory=dict)  # likewise

    def of(self, player: str, match_format: Format) -> Role:
        """In this format or, failing that, the nearest."""
        for length in sorted(range(3), key=lambda each: abs(each - LENGTHS[match_format])):
            if role := self.players.get(f"{length}{player}"):
                return role
        return Role()

    def last_eleven(self, team: Team, match_format: Format) -> list[str]:
        return self.elevens.get(f"{LENGTHS[match_format]}{team.id}", [])

    def league_of(self, fixture: Fixture) -> str:
        """Known by the sides in it, because sources and sponsors spell a competition in many ways."""
        if fixture.international:
            return f"international {fixture.women:d}"
        keys = sorted(f"{LENGTHS[fixture.format]}{team.id}" for team in fixture.teams)
        return next((self.leagues[key] for key in keys if key in self.leagues), keys[0])

    def learn(self, match: MatchTally) -> None:
        fixture, length = match.fixture, LENGTHS[match.fixture.format]
        league = self.league_of(fixture)
        for team in fixture.teams:
            self.elevens[f"{length}{team.id}"] = [each.id for each in match.lineups.get(team.id, ())]
            if not fixture.international:
                self.leagues.setdefault(f"{length}{team.id}", league)
        for innings in match.innings:
            team, came_in = innings.score.team, list(innings.batters)
            for key in {*came_in, *self.last_eleven(team, fixture.format)}:
                role = self._own(key, fixture.format)
                # One who was not needed bats somewhere below those who were.
                position = 10 * came_in.index(key) if key in came_in else 5 * (len(came_in) + 10)
                if key in came_in or role.position < 10 * len(came_in) or not role.batted:
                    role.batted = min(role.batted + 1, _MEMORY)
                    role.position += round((position - role.position) / role.batted)
            bowled: Counter[str] = Counter()
            for (_, _, bowler), pair in innings.pairs.items():
                bowled[bowler] += pair.balls
            if innings.score.balls >= 60:
                for key in self.last_eleven(fixture.opponent(team), fixture.format):
                    role = self._own(key, fixture.format)
                    role.fielded = min(role.fielded + 1, _MEMORY)
                    role.bowling += round(
                        (1000 * bowled[key] / innings.score.balls - role.bowling) / role.fielded
                    )

    def _own(self, player: str, match_format: Format) -> Role:
        return self.players.setdefault(f"{LENGTHS[match_format]}{player}", Role())
