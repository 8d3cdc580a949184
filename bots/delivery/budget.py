"""The daily caps on sends that cost money."""

from bots.chat import Platform
from bots.delivery.monitor import DeliveryMonitor
from bots.delivery.outage import SEVERAL
from core.clock import Clock
from storage.bot.outgoing import OutgoingMessages

_SUSPENDED_SECONDS = 600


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
        self._refusals = 0  # of paid sends, in a row
        self._suspended_until = 0.0
        self.free_only: set[int] = set()  # chats whose last paid send failed

    def pays_for(self, waiting: int) -> bool:
        """Pay only for a queue that the free rate would not clear in a second."""
        limits = self._platform.limits
        if not limits.paid or self._clock.monotonic() < self._suspended_until:
            return False
        return waiting > limits.overall[0].count and self._spent() < self._paid_daily

    def payment_refused(self, reason: str) -> None:
        self._refusals += 1
        if self._refusals >= SEVERAL:
            self._suspended_until = self._clock.monotonic() + _SUSPENDED_SECONDS
            self._report_payments(f"{reason}. Alerts go at the free rate.")

    def payment_accepted(self) -> None:
        if self._refusals:
            self._refusals = 0
            self._report_payments(None)

    def _report_payments(self, problem: str | None) -> None:
        self._monitor.report(f"{self._platform.name} paid rate", problem, essential=False)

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
