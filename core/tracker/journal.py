"""What the tracker needs from the place that it commits to."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from core.cricket.match import Fixture, Lineups, Value
from core.engine.events import Event
from core.engine.state import MatchState


class Saved(NamedTuple):
    """A match's state as last committed."""

    state: MatchState
    at: float  # when it was committed


class ListCheckpoint(Value, frozen=True):
    """Up to when no followed match can have ended unseen, and which matches were over by then."""

    at: float
    over: frozenset[str] | None = None  # None if no list had been read


class Journal(Protocol):
    """Where the tracker learns what is followed, and commits states and events."""

    def has_follows(self) -> bool: ...

    def follows_players(self) -> bool:
        """Whether any chat follows a player, in which case every match in play needs its line-ups read."""

    def is_followed(self, fixture: Fixture, lineups: Lineups) -> bool: ...

    def wants_result(self, fixture: Fixture) -> bool:
        """Whether a chat may be owed the result of this match, which was never seen in play."""

    def load_checkpoint(self) -> ListCheckpoint | None: ...

    def save_checkpoint(self, checkpoint: ListCheckpoint | None) -> None: ...

    def load(self, match: str) -> Saved | None: ...

    def unfinished(self) -> list[Saved]: ...

    def commit(self, state: MatchState, events: Sequence[Event], *, late: bool) -> None:
        """Store both or, raising `StorageError`, neither. `late` marks the first look after an outage."""
