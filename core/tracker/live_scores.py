"""What a bot needs from whatever keeps it up with play: the tracker, or a cluster's stream."""

from collections.abc import Callable
from typing import Protocol

from core.cricket.match import Fixture, Lineups, Update
from core.engine.context import MatchContext
from core.engine.state import MatchState

MatchFilter = Callable[[Fixture, Lineups], bool]


def any_match(fixture: Fixture, lineups: Lineups) -> bool:
    return True


def no_match(fixture: Fixture, lineups: Lineups) -> bool:
    return False


class LiveScores(Protocol):
    """The live matches, as commands see them. `core.tracker.Tracker` documents each member."""

    def start(self) -> None: ...

    async def stop(self) -> None: ...

    def wake(self, gained: MatchFilter = any_match) -> None: ...

    @property
    def tracked(self) -> int: ...

    @property
    def failing(self) -> bool: ...

    @property
    def overdue(self) -> float: ...

    @property
    def listed(self) -> list[Update]: ...

    @property
    def list_age(self) -> float | None: ...

    async def matches(self) -> list[Update]: ...

    async def lineups(self) -> dict[str, Lineups]: ...

    async def look(self, match_id: str) -> MatchState | None: ...

    def age(self, match_id: str) -> float | None: ...

    def is_stale(self, match_id: str) -> bool: ...

    def context(self, state: MatchState) -> MatchContext: ...
