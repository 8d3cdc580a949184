"""Finding out whether a message is at fault, when the platform's refusal does not say.

The test is to skip it and send the chat a later one. If that is accepted and the first is still refused,
the first is given up. If the later one is refused too, both are kept. So that no more is given up than is
at fault, a merged message is first halved down to one alert, and the later message has only one.

If the refusals ended between the two, the later one would arrive first. So the test is made only where a
probe of the chat, just before the last refusal, was not refused alike. Nor is it made, or trusted,
while a message that met the same words has lately been accepted unchanged: such refusals come and go.
"""

from collections.abc import Collection, KeysView
from dataclasses import dataclass
from math import inf

from core.clock import Clock
from storage.bot.outgoing import OutgoingMessage

_REFUSALS_TO_SKIP = 4  # fewer may be a passing fault
_REFUSALS_TO_CONFIRM = 2
_QUICK_SKIPS = 3  # after that the fault is probably the chat's, and skips are far apart
_SLOW_SKIP_SECONDS = 600.0
_PASSING_SECONDS = 60.0
_SKIP_WITHIN = 4.0  # any later, and the refusal that prompted the skip may be out of date


@dataclass(slots=True)
class _Refusals:
    began: float
    count: int = 0
    reason: str = ""  # of the latest
    content: bytes | None = None  # that it was refused with
    overtaken: bool = False  # the chat has accepted a later message, and the count began again
    bad_alerts: frozenset[int] = frozenset()  # those in it that were given up in another chat


class RefusedMessages:
    """Each chat's stored messages that have met an `UnknownRefusal`."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._by_chat: dict[int, dict[int, _Refusals]] = {}
        self._skip_by: dict[int, float] = {}
        self._given_up: dict[int, str] = {}  # by alert, the reason, so that other chats need not test it
        self._passing: dict[str, float] = {}  # by reason, until when it says nothing about a message
        self.halving: set[int] = set()  # chats that are narrowing a refusal down, and go first until a skip

    @property
    def chats(self) -> KeysView[int]:
        return self._by_chat.keys()

    def is_at_fault(self, outgoing: OutgoingMessage, reason: str, *, in_outage: bool) -> bool:
        """Count a refusal, and say whether there is now evidence enough to give the message up."""
        messages = self._by_chat.setdefault(outgoing.chat, {})
        refusals = messages.setdefault(outgoing.id, _Refusals(began=self._clock.monotonic()))
        refusals.count += 1
        refusals.overtaken &= reason == refusals.reason  # other words may be the start of an outage
        refusals.reason, refusals.content = reason, outgoing.content
        if self.is_passing(reason):
            refusals.overtaken = False
            self.halving.discard(outgoing.chat)
            return False
        if outgoing.posted:  # an edit, whose words the chat has nearly all got already
            at_fault = refusals.count >= _REFUSALS_TO_SKIP and not in_outage
        elif bad_alerts := frozenset(each for each in outgoing.alerts if self._given_up.get(each) == reason):
            refusals.bad_alerts = bad_alerts
            at_fault = bad_alerts == set(outgoing.alerts)
        else:
            at_fault = refusals.overtaken and refusals.count >= _REFUSALS_TO_CONFIRM
            if at_fault and len(outgoing.alerts) == 1:
                self._given_up[outgoing.alerts[0]] = reason
        if at_fault:
            self._remove(outgoing)
        return at_fault

    def is_passing(self, reason: str) -> bool:
        return self._clock.monotonic() < self._passing.get(reason, -inf)

    def bad_alerts(self, outgoing: OutgoingMessage) -> frozenset[int]:
        """What to leave out of a merged message, so that the rest of it can go."""
        refusals = self._by_chat.get(outgoing.chat, {}).get(outgoing.id)
        return refusals.bad_alerts.intersection(outgoing.alerts) if refusals else frozenset()

    def allows_skip(self, outgoing: OutgoingMessage) -> bool:
        """Each skip that is refused fixes one more message, which can then not be merged with the rest."""
        messages = self._by_chat[outgoing.chat]
        latest = max(each.began for each in messages.values())
        is_due = len(messages) <= _QUICK_SKIPS or self._clock.monotonic() > latest + _SLOW_SKIP_SECONDS
        return is_due and outgoing.id in messages and messages[outgoing.id].count >= _REFUSALS_TO_SKIP

    def skip_next(self, chat: int) -> None:
        self.halving.discard(chat)
        self._skip_by[chat] = self._clock.monotonic() + _SKIP_WITHIN

    def to_skip(self, chat: int) -> Collection[int]:
        """The ids of the messages that the chat's next send should pass over. Usually there are none."""
        if chat in self._skip_by and self._clock.monotonic() < self._skip_by[chat]:
            return tuple(self._by_chat.get(chat, ()))
        return ()

    def end_skip(self, chat: int) -> None:
        self._skip_by.pop(chat, None)

    def accepted(self, outgoing: OutgoingMessage) -> None:
        if messages := self._by_chat.get(outgoing.chat):
            if (own := messages.get(outgoing.id)) and own.content == outgoing.content:
                self._passing = {
                    each: until for each, until in self._passing.items() if self.is_passing(each)
                }
                self._passing[own.reason] = self._clock.monotonic() + _PASSING_SECONDS
            for key, refusals in messages.items():
                if key < outgoing.id and not outgoing.posted:
                    refusals.overtaken, refusals.count = True, 0
            self._remove(outgoing)

    def forget(self, chat: int) -> None:
        self._by_chat.pop(chat, None)
        self.halving.discard(chat)

    def _remove(self, outgoing: OutgoingMessage) -> None:
        self._by_chat[outgoing.chat].pop(outgoing.id, None)
        if not self._by_chat[outgoing.chat]:
            del self._by_chat[outgoing.chat]
