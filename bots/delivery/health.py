"""Judging one platform's delivery by its outcomes, and telling the operator."""

import math
from collections.abc import Collection

from bots.chat import Platform
from bots.delivery.monitor import DeliveryMonitor
from bots.delivery.outage import SEVERAL
from core.clock import Clock

STUCK_SECONDS = 240.0  # beyond what the rate limit explains
_LEAST_STEP = 1.0  # of the clock, in seconds, that matters to an alert's age
_LEAST_SHARE = 0.5  # of the platform's rate, which alerts keep however many replies wait
_START_SECONDS = 5.0  # to begin on what an earlier process left owing
_CATCH_UP_SECONDS = 20.0  # for a chat that was stuck to get the messages behind its oldest
_GIVEN_UP_SECONDS = 3600.0  # for which a message that was given up stays on show


def fell_due(created: float, delay: int, clock: Clock) -> float:
    """When a stored alert falls due, by the monotonic clock.

    If it is dated ahead, the clock has been set back since. Its age is then unknown, and counts as great.
    """
    ahead = created - clock.now()
    return clock.monotonic() + (-STUCK_SECONDS if ahead > max(delay, _LEAST_STEP) else ahead + delay)


class _Rejections:
    """Those since an alert was last accepted. One bad alert, or one chat's filter, is no failing platform."""

    def __init__(self) -> None:
        self.chats: set[str] = set()
        self.problem: str | None = None
        self._messages: list[set[int]] = []  # no two have an alert in common

    def add(self, chat: str, alerts: Collection[int], error: Exception) -> None:
        if len(self.chats) < SEVERAL:
            self.chats.add(chat)
        if len(self._messages) < SEVERAL and all(each.isdisjoint(alerts) for each in self._messages):
            self._messages.append(set(alerts))
        if len(self.chats) == len(self._messages) == SEVERAL:
            self.problem = f"every alert is rejected, and given up: {error}"


class DeliveryHealth:
    """Reports an outage, an alert that has waited too long, and messages that were given up."""

    def __init__(self, platform: Platform, clock: Clock, monitor: DeliveryMonitor) -> None:
        self._platform, self._clock, self._monitor = platform, clock, monitor
        self._stuck: str | None = None
        self._stuck_at, self._was_late = 0.0, False
        self._most_waiting = 0  # since the queue was last empty
        self._started: float | None = None
        self._given_up_at, self._given_up = math.inf, 0
        self.rejections = _Rejections()

    def report(self, outage: str | None) -> None:
        self._monitor.report(self._platform.name, outage or self._stuck or self.rejections.problem)

    def accepted(self) -> None:
        if self.rejections.chats:
            self.rejections = _Rejections()

    def gave_up(self, chat: str, error: Exception) -> None:
        others = f" (nor are {self._given_up:,} before it; the log names them)" if self._given_up else ""
        self._given_up_at, self._given_up = self._clock.monotonic(), self._given_up + 1
        self._report_given_up(f"a message to chat {chat} is not tried again: {error}{others}")

    def check(self, outage: str | None, owed_since: float, waiting: int, chat: str) -> None:
        """`owed_since` is when the oldest alert fell due, `chat` whose it is if known."""
        now = self._clock.monotonic()
        self._started = now if self._started is None else self._started
        self._most_waiting = max(self._most_waiting, waiting) if waiting else 0
        # A limit over a longer window allows bursts, and the courier knows when it has closed.
        gaps = (each.seconds / each.count for each in self._platform.limits.overall if each.seconds <= 1)
        explained = self._most_waiting * max(gaps, default=0) / _LEAST_SHARE
        is_late = now - explained > max(owed_since + STUCK_SECONDS, self._started + _START_SECONDS)
        # A chat that was rightly held for long looks late for the moment between its hold and its send.
        was_late, self._was_late = self._was_late, is_late
        if is_late and was_late:
            whose = f" to chat {chat}" if chat else ""
            self._stuck = f"an alert{whose} has been owed for {(now - owed_since) / 60:.0f} minutes"
            self._stuck_at = now
        elif now > self._stuck_at + _CATCH_UP_SECONDS:
            self._stuck = None
        self.report(outage)
        if now > self._given_up_at + _GIVEN_UP_SECONDS:
            self._given_up_at, self._given_up = math.inf, 0
            self.rejections = _Rejections()
            self._report_given_up(None)

    def _report_given_up(self, problem: str | None) -> None:
        self._monitor.report(f"{self._platform.name} posting", problem, essential=False)
