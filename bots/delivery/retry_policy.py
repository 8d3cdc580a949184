"""When to try again after a failure, and whether one chat or the whole platform is at fault."""

import math
from typing import NamedTuple

from bots.chat import ChatClosed, SendError, TryAgain, UnknownRefusal, Wait
from bots.delivery.chat_queue import QueuePosition
from bots.delivery.pacer import LONG_WAIT, Pacer
from core.clock import Clock
from storage.bot.chats import Chat

_FAILING = 5  # failures in a row that mean an outage
_FORGIVEN = 2  # failures that cost a chat nothing of its place in the queue
_LONGEST_RETRY = 30.0
_LONGEST_PROBE = 5.0
_CLOSED_RETRY = 300.0


class _Failures(NamedTuple):
    until: float
    tries: int
    successes: int  # the platform's, when this chat began to fail


class RetryPolicy:
    """Each failing chat's back-off, and the platform's while many fail."""

    def __init__(self, pacer: Pacer, clock: Clock) -> None:
        self._pacer, self._clock = pacer, clock
        self._chats: dict[int, _Failures] = {}
        self._successes = 0
        # Since the last success:
        self._failures = self._probes = 0
        self._suspects: set[int] = set()
        self.next_probe = 0.0

    def __contains__(self, chat: int) -> bool:
        return chat in self._chats

    def until(self, chat: int) -> float:
        return failures.until if (failures := self._chats.get(chat)) else 0.0

    def retry(self, chat: int, rank: float) -> QueuePosition:
        """A chat that keeps failing goes to the back, or a few such would take every probe."""
        due = max(self.until(chat), self._clock.monotonic())
        return QueuePosition(due, due if self._keeps_failing(chat) else rank)

    def best_rank(self, chat: int) -> float:
        """A new wicket must not bring a chat that keeps failing to the front again."""
        return self.until(chat) if self._keeps_failing(chat) else -math.inf

    def clear(self, chat: int) -> None:
        self._chats.pop(chat, None)

    def started(self) -> None:
        """While many chats fail and none succeeds, sends are only probes, further and further apart."""
        if len(self._suspects) >= _FAILING:
            self.next_probe = self._clock.monotonic() + _back_off(self._probes, _LONGEST_PROBE)
            self._probes += 1

    def succeeded(self, chat: int) -> None:
        self.clear(chat)
        self._successes += 1
        self._failures = self._probes = 0
        self._suspects.clear()
        self.next_probe = 0.0

    def note(self, chat: int, wait: float | None = None) -> None:
        """Hold one chat back: for `wait` or, with none, for longer each time."""
        _, tries, successes = self._chats.get(chat) or (0, 0, self._successes)
        wait = _back_off(tries, _LONGEST_RETRY) if wait is None else wait
        self._chats[chat] = _Failures(self._clock.monotonic() + wait, tries + 1, successes)

    def failed(self, chat: Chat, error: Exception) -> bool:
        """Says whether the platform as a whole is failing."""
        if isinstance(error, Wait):
            self.note(chat.id, 0)
            # Telegram does not say which limit was hit; one that only this chat keeps hitting is its own.
            everywhere = error.everywhere and not self._fails_alone(chat.id)
            self._pacer.hold(error.seconds, None if everywhere else chat.place)
            return everywhere and error.seconds > LONG_WAIT
        if isinstance(error, ChatClosed):
            self.note(chat.id, _CLOSED_RETRY)
        elif isinstance(error, TryAgain | UnknownRefusal) or not isinstance(error, SendError):
            self.note(chat.id)
            if not self._fails_alone(chat.id):
                self._failures += 1
                self._suspects.add(chat.id)
                return self._failures >= _FAILING
        return False

    def _keeps_failing(self, chat: int) -> bool:
        return chat in self._chats and self._chats[chat].tries > _FORGIVEN

    def _fails_alone(self, chat: int) -> bool:
        return self._keeps_failing(chat) and self._chats[chat].successes < self._successes


def _back_off(tries: int, longest: float) -> float:
    return min(0.25 * 2.0 ** min(tries, 10), longest)
