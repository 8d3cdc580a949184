"""A delivery node's seasons, which the leading crawler reads for it."""

from collections.abc import Awaitable, Callable

from core.tournaments.season import Season
from wicketbot.cluster.messages import SeasonSnapshot, Subject


class StreamedSeasons:
    """A `SeasonSource` that asks the crawler, and answers with the latest snapshot on the board topic."""

    def __init__(
        self, ask: Callable[[Subject, str], Awaitable[None]], is_cut_off: Callable[[], bool]
    ) -> None:
        self._ask, self._is_cut_off = ask, is_cut_off
        self._snapshots: dict[str, SeasonSnapshot] = {}

    def hear(self, snapshot: SeasonSnapshot) -> None:
        league = snapshot.season.league
        if snapshot.epoch >= self._snapshots.get(league, snapshot).epoch:
            self._snapshots[league] = snapshot

    async def season(self, league: str, known: Season | None) -> Season | None:
        await self._ask(Subject.SEASON, league)
        snapshot = self._snapshots.get(league)
        return snapshot.season if snapshot and not self._is_cut_off() else None

    async def close(self) -> None:
        """The node's bus is not this one's to close."""
