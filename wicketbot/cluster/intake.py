"""Taking the stream's progress into a node's outbox, each step once and none out of turn."""

import asyncio

from bots.delivery.outbox import Outbox
from core.clock import Clock
from core.errors import StorageError
from core.tracker.match_poller import LATE_SECONDS, AfterCommit
from wicketbot.cluster.messages import Origin, Progress
from wicketbot.cluster.offsets import Offsets

RETRY_SECONDS = 1


class Intake:
    """Commits each new `Progress` to the outbox, and then records its offset."""

    def __init__(self, outbox: Outbox, offsets: Offsets, clock: Clock, after_commit: AfterCommit) -> None:
        self._outbox, self._offsets, self._clock, self._after_commit = (
            outbox,
            offsets,
            clock,
            after_commit,
        )

    async def take(self, progress: Progress, origin: Origin) -> None:
        """With the disk full, it waits: Kafka keeps the rest."""
        while True:
            try:
                if self._offsets.is_new(progress.match, progress.stamp):
                    self._commit(progress)
                self._offsets.mark(origin, progress.match, progress.stamp)
                return
            except StorageError:
                await asyncio.sleep(RETRY_SECONDS)

    def _commit(self, progress: Progress) -> None:
        if not (state := progress.state):
            return
        # What happened before this node was first started is owed to none of its chats.
        events = progress.events if progress.at >= self._offsets.joined else ()
        if not events and (saved := self._outbox.load(progress.match)) and saved.state == state:
            return
        self._outbox.commit(
            state, events, late=progress.late or self._clock.now() - progress.at > LATE_SECONDS
        )
        self._after_commit(state, progress.deliveries)
