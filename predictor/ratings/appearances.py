"""Which players and sides the ratings have seen."""

from msgspec import Struct, field

from core.cricket.match import Lineups, Player, Team
from core.identity.players import Identify
from predictor.tally import MatchTally


class _EntryOf010(Struct, array_like=True, gc=False):
    name: str
    women: bool
    matches_by_side: dict[str, int]


class Appearances(Struct):
    """How many matches each player has had, by register id, and the names of the sides by team id."""

    matches: dict[str, int] = field(default_factory=dict)
    team_names: dict[str, str] = field(default_factory=dict)
    # Models of 0.1.0 hold a directory of players here. Only its counts are kept.
    entries: dict[str, _EntryOf010] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.matches |= {key: sum(each.matches_by_side.values()) for key, each in self.entries.items()}
        self.entries = {}

    def learn(self, match: MatchTally) -> None:
        for team in match.fixture.teams:
            self.team_names[team.id] = team.name
            for player in match.lineups.get(team.id, ()):
                self.matches[player.id] = self.matches_of(player.id) + 1

    def matches_of(self, key: str) -> int:
        return self.matches.get(key, 0)


def own_id(player: Player, team: Team) -> str:
    """An `Identify` for Cricsheet's matches, whose players come with their register ids."""
    return player.id


class Identities:
    """The register ids of those in one match whom the ratings know, each looked up once."""

    def __init__(self, appearances: Appearances, lineups: Lineups, identify: Identify) -> None:
        self._appearances, self._identify = appearances, identify
        # A lineup names a player more fully than a ball does.
        self._listed = {player.id: player for side in lineups.values() for player in side}
        self._found: dict[str, str | None] = {}

    def of(self, player: Player, team: Team) -> str | None:
        if player.id not in self._found:
            key = self._identify(self._listed.get(player.id, player), team)
            self._found[player.id] = key if key in self._appearances.matches else None
        return self._found[player.id]
