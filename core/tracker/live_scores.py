"""What a bot needs from whatever keeps it up with play: the tracker, or a cluster's stream."""

from typing import TYPE_CHECKING, Protocol

from core.cricket.match import Lineups, Update
from core.engine.context import MatchContext
from core.engine.state import MatchState

if TYPE_CHECKING:
    from apscheduler.schedulers.asyncio import AsyncIOScheduler


class LiveScores(Protocol):
    """The live matches, as commands see them. `core.tracker.Tracker` documents each member."""

    def start(self, scheduler: "AsyncIOScheduler") -> None: ...

    async def stop(self) -> None: ...

    def wake(self) -> None: ...

    @property
    def tracked(self) -> int: ...

    @property
    def failing(self) -> bool: ...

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
