"""What the rest of the product needs to know about who is who. `storage.players` supplies it."""

from collections.abc import Callable
from typing import Protocol

from core.cricket.match import Player, Team, Value

CRICINFO = "cricinfo:"  # begins the feed ids that Cricsheet's register can join to its own

Identify = Callable[[Player, Team], str | None]


class Person(Value, frozen=True):
    """Someone in the directory of players."""

    id: str  # Cricsheet's register id
    name: str  # as on a scorecard
    team: str  # the name of the side that they are best known for
    matches: int


class People(Protocol):
    """The directory of players, as follows and commands use it."""

    def identify(self, player: Player, team: Team) -> str | None:
        """The register id of a player in that side; None for a feed's debutant, or if it is in doubt."""

    def search(self, typed: str) -> list[Person]:
        """Who "Kohli", "virat kholi" or "V Kohli" may be: only the best fits, best known first."""
