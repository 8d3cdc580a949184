"""What the tracker needs from the place that it commits to."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from core.cricket.match import Fixture, Lineups
from core.engine.events import Event
from core.engine.state import MatchState


class Saved(NamedTuple):
    state: MatchState
    at: float  # when it was committed


class Journal(Protocol):
    def has_follows(self) -> bool: ...

    def follows_players(self) -> bool:
        """If so, the team sheets of every match in play are needed, to learn who is in it."""

    def is_followed(self, fixture: Fixture, lineups: Lineups) -> bool: ...

    def load(self, match: str) -> Saved | None: ...

    def unfinished(self) -> list[Saved]: ...

    def commit(self, state: MatchState, events: Sequence[Event], *, late: bool) -> None:
        """Store both or, raising `StorageError`, neither. `late` marks the first look after an outage."""
