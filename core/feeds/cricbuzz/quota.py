"""The operator's quota: a hard stop, and a pace that makes it last."""

from typing import NamedTuple, Protocol

from core.clock import Clock
from core.errors import FeedError, FeedRefused, StorageError

DAY = 86_400
# A plan's month starts on the day that it was bought, so the count is over any stretch as long as a month.
MONTH_DAYS = 31
BURST_SHARE = 0.1
LEAST_BURST = 40  # enough to page back through a T20
_WAITING_SECONDS = 200  # for how long a subject that was asked for keeps its place in the queue
_SPENT_SECONDS = 600


class Paced(FeedError):
    """Nothing is wrong, but the request must wait its turn."""


class Credit(NamedTuple):
    """How many requests could be made at once, as of a time."""

    requests: float
    at: float


class QuotaStore(Protocol):
    """Where the count of requests is kept across restarts."""

    def used(self, since_day: int) -> int:
        """The requests made from that day on, counting days from the epoch."""

    def credit(self) -> Credit | None: ...

    def spend(self, day: int, left: Credit) -> None:
        """Count one request, or raise `StorageError`."""


class Quota:
    """A token bucket: credit builds up to a burst, at the rate that would spend what is left in one day."""

    def __init__(self, monthly: int, store: QuotaStore, clock: Clock) -> None:
        self.monthly, self._store, self._clock = monthly, store, clock
        self._asked: dict[str, float] = {}
        self._served: dict[str, float] = {}

    @property
    def left(self) -> int:
        return max(self.monthly - self._store.used(int(self._clock.now() // DAY) - MONTH_DAYS), 0)

    def wait_turn(self, subject: str) -> None:
        """Raise `Paced` unless there is credit for this subject and for all that have waited longer."""
        now = self._clock.monotonic()
        self._asked = {key: at for key, at in self._asked.items() if now - at < _WAITING_SECONDS}
        self._asked[subject] = now
        self._served = {key: self._served.get(key, float("-inf")) for key in self._asked}
        ahead = sum(at < self._served[subject] for at in self._served.values())
        if self.left and self._credit() < 1 + ahead:
            raise Paced("Cricbuzz is being read less often, so that its quota lasts")
        self._served[subject] = now

    def spend(self) -> None:
        """Count a request before it is made, so that none goes uncounted."""
        if not self.left:
            message = f"Cricbuzz's quota of {self.monthly:,} requests a month is used up"
            raise FeedRefused(message, _SPENT_SECONDS)
        now = self._clock.now()
        try:
            self._store.spend(int(now // DAY), Credit(self._credit() - 1, now))
        except StorageError as error:
            raise FeedError(f"Cricbuzz is not asked, as the request could not be counted: {error}") from None

    def _credit(self) -> float:
        burst, credit = max(self.monthly * BURST_SHARE, LEAST_BURST), self._store.credit()
        if not credit:
            return burst
        return min(credit.requests + max(self._clock.now() - credit.at, 0) * self.left / DAY, burst)
