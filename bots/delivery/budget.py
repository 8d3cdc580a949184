"""The daily caps on sends that cost money."""

from bots.chat import Platform
from bots.delivery.monitor import DeliveryMonitor
from core.clock import Clock
from storage.bot.outgoing import OutgoingMessages


class Budget:
    """Counts a platform's paid sends against the operator's cap for the day."""

    def __init__(
        self,
        platform: Platform,
        outgoing: OutgoingMessages,
        clock: Clock,
        monitor: DeliveryMonitor,
        paid_daily: int,
    ) -> None:
        self._platform, self._outgoing, self._clock, self._monitor = platform, outgoing, clock, monitor
        self._paid_daily = paid_daily

    def pays_for(self, waiting: int) -> bool:
        """Pay only for a queue that the free rate would not clear in a second."""
        limits = self._platform.limits
        return bool(limits.paid) and waiting > limits.overall[0].count and self._spent() < self._paid_daily

    def charge_message(self) -> bool:
        """Where every post costs, a new message is charged once, however often it has to be tried."""
        if not (cap := self._platform.limits.daily):
            return True
        within = self._spent() < cap
        problem = None if within else f"{cap} posts made; alerts are skipped until midnight UTC"
        self._monitor.report(f"{self._platform.name} daily cap", problem, essential=False)
        if within:
            self.spend()
        return within

    def spend(self) -> None:
        self._outgoing.spend(self._platform.name, self._clock.now())

    def _spent(self) -> int:
        return self._outgoing.spent(self._platform.name, self._clock.now())
