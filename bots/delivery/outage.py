"""Telling a platform's outage from the faults of single chats."""

from bots.chat import Wait
from bots.delivery.pacer import LONG_WAIT
from core.clock import Clock

SEVERAL = 3  # chats that fail in a row, after which no failure is blamed on its chat or message
# In a large fan-out a few bad chats come in a row by chance, so a report needs both of these.
_FAILURES_TO_REPORT, _SECONDS_TO_REPORT = 5, 1.5
_LONGEST_PROBE_GAP = 5.0
_SKIP_EVERY = 120.0


def back_off(tries: int, longest: float) -> float:
    return min(0.25 * 2.0 ** min(tries, 12), longest)


class OutageDetector:
    """The failures since the platform last accepted an alert.

    Once several chats have failed, sends are only probes, further and further apart, until one succeeds.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.reset()

    def reset(self) -> None:
        self.chats: set[int] = set()
        self.problem: str | None = None  # what to tell the operator
        self.next_probe = 0.0
        self._failures = self._probes = 0
        self._began = self._widespread_since = self._skipped = 0.0

    @property
    def is_widespread(self) -> bool:
        return len(self.chats) >= SEVERAL

    @property
    def is_skip_due(self) -> bool:
        """Whether to probe with a later message, in case every chat refuses one bad alert.

        It is seldom so, since that message would arrive out of order if the outage ended just then.
        """
        return self.is_widespread and self._clock.monotonic() > self._skipped + _SKIP_EVERY

    def failed(self, chat: int, error: Exception) -> None:
        now = self._clock.monotonic()
        if not self.chats:
            self._began = now
        if not self.is_widespread:
            self._widespread_since = self._skipped = now
        self.chats.add(chat)
        if isinstance(error, Wait):
            is_long = max(error.seconds, now - self._widespread_since) > LONG_WAIT
            is_outage = is_long and (error.everywhere or self.is_widespread)
        else:
            self._failures += 1
            is_outage = self._failures >= _FAILURES_TO_REPORT and now > self._began + _SECONDS_TO_REPORT
        if is_outage:
            self.problem = str(error) or type(error).__name__

    def send_started(self, *, skips: bool) -> None:
        if skips:
            self._skipped = self._clock.monotonic()
        self.delay_probe()

    def delay_probe(self) -> None:
        if self.is_widespread:
            self.next_probe = self._clock.monotonic() + back_off(self._probes, _LONGEST_PROBE_GAP)
            self._probes += 1

    def probe_at(self, moment: float) -> None:
        if self.is_widespread:
            self.next_probe = moment
