"""Which crawler leads: the one whose heartbeats have the highest epoch."""

from math import inf
from random import randrange

from core.clock import Clock
from wicketbot.cluster.messages import Heartbeat


class LeaderElection:
    """Tracks who leads. Only heartbeats read back from Kafka count, so a cut-off crawler cannot win."""

    def __init__(self, clock: Clock, takeover_seconds: float) -> None:
        self._clock, self._takeover = clock, takeover_seconds
        self._heard_at = -inf
        self.latest = Heartbeat(0)
        self.claimed = 0  # this crawler's epoch, until it hears a higher one

    def hear(self, heartbeat: Heartbeat) -> None:
        if heartbeat.epoch >= self.latest.epoch:
            self.latest, self._heard_at = heartbeat, -inf if heartbeat.leaving else self._clock.monotonic()
        if heartbeat.epoch > self.claimed:
            self.claimed = 0

    @property
    def vacant(self) -> bool:
        return self._clock.monotonic() - self._heard_at > self._takeover

    @property
    def epoch(self) -> int:
        """This crawler's, if it leads; otherwise 0."""
        return self.claimed if self.claimed == self.latest.epoch else 0

    def claim_if_vacant(self) -> None:
        if self.vacant and not self.claimed:
            # The time keeps epochs rising even if the topic is lost; the random part breaks ties.
            self.claimed = max(self.latest.epoch + 1, int(self._clock.now() * 1e6)) + randrange(10**6)
