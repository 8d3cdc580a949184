"""What the rest of the product needs to know about who is who."""

from typing import Protocol

from core.cricket.match import Player, Team, Value


class Person(Value, frozen=True):
    id: str  # Cricsheet's register id
    name: str  # as on a scorecard
    team: str  # the name of the side that they are best known for
    matches: int


class People(Protocol):
    def identify(self, player: Player, team: Team) -> str | None:
        """The register id of a player in that side; None for a debutant, or if it is in doubt."""

    def search(self, typed: str) -> list[Person]:
        """Who "Kohli", "virat kholi" or "V Kohli" may be: only the best fits, best known first."""
