"""The crawler's journal: what the nodes follow, and the state to read each match on from."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec

from core.clock import Clock
from core.cricket.match import Fixture, Lineups, Phase
from core.engine.events import Event
from core.engine.state import MatchState
from core.tracker.journal import ListCheckpoint, Saved
from core.tracker.pollers import LOST_SECONDS
from wicketbot.cluster.messages import UNREADABLE, Heartbeat, LazyProgress, MatchListSnapshot, NodeFollows

GONE_SECONDS = 86_400  # a node that is silent for longer could no longer be given its alerts

_STATE = msgspec.json.Decoder(MatchState)


class CrawlerJournal:
    """A `Journal` in memory. The crawler steps a match only to know what to read next: events are Flink's.

    A new leader goes on from Flink's last state, which is never ahead of the updates in Kafka.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._follows: dict[str, NodeFollows] = {}
        self._processed: dict[str, LazyProgress] = {}
        self._own: dict[str, Saved] = {}
        self._listed_at: float | None = None
        self._over: frozenset[str] | None = None

    def set_follows(self, follows: NodeFollows) -> None:
        self._follows[follows.node] = follows

    def note(self, progress: LazyProgress) -> None:
        if progress.supersedes(self._processed.get(progress.match)):
            self._processed[progress.match] = progress

    def note_board(self, message: Heartbeat | MatchListSnapshot) -> None:
        """What the last leader published serves a new one as its checkpoint."""
        if isinstance(message, MatchListSnapshot):
            self._over = frozenset(
                each.fixture.id for each in message.listed if each.status.phase is Phase.OVER
            )
        else:
            self._listed_at = message.listed_at or self._listed_at

    def forget_own(self) -> None:
        self._own.clear()

    def prune(self) -> None:
        now = self._clock.now()
        self._follows = {key: each for key, each in self._follows.items() if now - each.at < GONE_SECONDS}
        oldest = now - LOST_SECONDS
        self._processed = {key: each for key, each in self._processed.items() if each.at > oldest}
        self._own = {key: each for key, each in self._own.items() if each.at > oldest}

    def has_follows(self) -> bool:
        return any(each.anything for each in self._follows.values())

    def follows_players(self) -> bool:
        return any(each.players for each in self._follows.values())

    def is_followed(self, fixture: Fixture, lineups: Lineups) -> bool:
        return any(fixture.id in each.matches for each in self._follows.values())

    def wants_result(self, fixture: Fixture) -> bool:
        """A node cannot name a match that it has never seen listed, so each is read, and the nodes choose."""
        return self.has_follows()

    def load_checkpoint(self) -> ListCheckpoint | None:
        if self._listed_at is None and self._over is None:
            return None
        return ListCheckpoint(self._listed_at or self._clock.now(), self._over)

    def save_checkpoint(self, checkpoint: ListCheckpoint | None) -> None:
        """There is nothing to do: the heartbeats and the match list that the leader publishes hold it."""

    def load(self, match: str) -> Saved | None:
        if match not in self._own and (progress := self._processed.get(match)):
            with suppress(*UNREADABLE):  # then the match is read from its first ball
                return Saved(_STATE.decode(progress.state), progress.at)
        return self._own.get(match)

    def unfinished(self) -> list[Saved]:
        wanted = {match for each in self._follows.values() for match in each.matches}
        return [saved for saved in map(self.load, wanted) if saved and not saved.state.finished]

    def commit(self, state: MatchState, events: Sequence[Event], *, late: bool) -> None:
        self._own[state.fixture.id] = Saved(state, self._clock.now())
