"""Which crawler is on duty: the one whose pulses have the highest epoch."""

from math import inf
from random import randrange

from core.clock import Clock
from wicketbot.cluster.messages import Heartbeat


class LeaderElection:
    """Only pulses that have come back from Kafka count, so a crawler that is cut off cannot take over."""

    def __init__(self, clock: Clock, takeover_seconds: float) -> None:
        self._clock, self._takeover = clock, takeover_seconds
        self._heard_at = -inf
        self.latest = Heartbeat(0)
        self.claimed = 0  # this crawler's epoch, until it hears a higher one

    def hear(self, pulse: Heartbeat) -> None:
        if pulse.epoch >= self.latest.epoch:
            self.latest, self._heard_at = pulse, -inf if pulse.leaving else self._clock.monotonic()
        if pulse.epoch > self.claimed:
            self.claimed = 0

    @property
    def vacant(self) -> bool:
        return self._clock.monotonic() - self._heard_at > self._takeover

    @property
    def epoch(self) -> int:
        """This crawler's, if it is on duty; otherwise 0."""
        return self.claimed if self.claimed == self.latest.epoch else 0

    def claim_if_vacant(self) -> None:
        if self.vacant and not self.claimed:
            # The time keeps epochs rising even if the topic is lost, and the luck keeps two claims apart.
            self.claimed = max(self.latest.epoch + 1, int(self._clock.now() * 1e6)) + randrange(10**6)
