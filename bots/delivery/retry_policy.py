"""When to try again after a failure, and whether a message, its chat or the whole platform is at fault."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bots.chat import ChatClosed, ChatGone, ChatMoved, MessageGone, Rejected, UnknownRefusal, Wait
from bots.delivery.chat_queue import QueuePosition
from bots.delivery.outage import OutageDetector, back_off
from bots.delivery.pacer import Pacer
from bots.delivery.refused_messages import RefusedMessages
from bots.delivery.resends import PROMPT_SECONDS, PresumedPosted
from bots.delivery.send_attempt import SendAttempt
from core.clock import Clock
from storage.bot.outgoing import OutgoingMessage

_FORGIVEN = 2  # failures that cost a chat nothing of its place in the queue
_LONGEST_RETRY = 30.0
_CLOSED_RETRY = 300.0
_GONE_GRACE = 2.0  # to see whether the chats that come next are "gone" too
_SKIP_MARGIN = 0.05  # so that the chat is back in the queue in time to be the next probe
_CLOSED_AFTER = 3600.0  # a chat that has refused everything this long, while others have not, is closed
_CLOSED_IF_OWED = 86_400.0


@dataclass(slots=True, kw_only=True)
class _Failures:
    """One chat's failures in a row."""

    owed_since: float
    began: float
    tries: int = 0
    until: float = 0
    error: Exception | None = None
    is_gone: bool = False  # it is forgotten at `until`, unless an outage shows by then

    @property
    def closed_at(self) -> float:
        """Only the alert's age outlasts a restart, but a clock that was set forward adds to that."""
        return min(self.began + _CLOSED_AFTER, self.owed_since + _CLOSED_IF_OWED)


class RetryPolicy:
    """Each failing chat's back-off, and what the failures taken together are evidence of."""

    def __init__(self, pacer: Pacer, clock: Clock) -> None:
        self._pacer, self._clock = pacer, clock
        self._chats: dict[int, _Failures] = {}
        self._last_accepted = -math.inf
        self.outage = OutageDetector(clock)
        self.refused = RefusedMessages(clock)

    def __contains__(self, chat: object) -> bool:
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

    def confirmed_gone(self, chat: int) -> ChatGone | None:
        failures = self._chats.get(chat)
        error = failures.error if failures and failures.is_gone else None
        return error if isinstance(error, ChatGone) else None

    def may_skip(self, outgoing: OutgoingMessage) -> bool:
        """Whether one more refusal of this message could send a later one ahead of it."""
        refused = self.refused
        if outgoing.chat in refused.halving:
            return True
        return outgoing.chat in refused.chats and (refused.allows_skip(outgoing) or self.outage.is_skip_due)

    def clear(self, chat: int) -> None:
        self._chats.pop(chat, None)

    def owed_more(self, chats: Iterable[int]) -> list[int]:
        """A new alert can show whether a refused message is at fault, so its chat need wait no longer.

        Returns the one such chat, if any, that should be the next probe.
        """
        refused = self.refused.chats & chats if self.refused.chats else set()
        for chat in refused:
            self._end_wait(chat)
        return sorted(refused, key=self._keeps_failing)[:1]

    def succeeded(self, attempt: SendAttempt, *, ends_outage: bool) -> list[int]:
        """Returns the chats that failed only because of an outage, and may now be tried at once."""
        self.clear(attempt.chat.id)
        self.refused.accepted(attempt.outgoing)
        if not ends_outage:
            return []
        now = self._clock.monotonic()
        if now < attempt.slot.started + PROMPT_SECONDS:  # a late answer shows only how things were
            self._last_accepted = now
        return self._end_outage() if self.outage.chats else []

    def failed(self, attempt: SendAttempt, error: Exception, owed_since: float) -> Exception:
        """Returns the error as the evidence now has it: `Rejected` once a message is shown to be at fault."""
        chat, outage = attempt.chat.id, self.outage
        if isinstance(error, UnknownRefusal) and self.refused.is_at_fault(
            attempt.outgoing, str(error), in_outage=outage.is_widespread
        ):
            error = Rejected(str(error))
            outage.reset()
        if isinstance(error, Rejected | MessageGone | ChatMoved | PresumedPosted) or self.refused.bad_alerts(
            attempt.outgoing
        ):
            attempt.is_to_halve = attempt.can_halve and isinstance(error, Rejected)
            self.clear(chat)
            return error

        failures = self.hold(chat, owed_since)
        # Other chats have been served since this one began to fail, so the fault is its own.
        is_alone = failures.began < self._last_accepted and (
            self._keeps_failing(chat) or isinstance(error, ChatGone | ChatClosed)
        )
        # A chat that is closed stays so for long, and its old messages say nothing of the platform today.
        is_old_news = isinstance(error, ChatClosed) and not (attempt.is_new or outage.is_widespread)
        if not (is_alone or is_old_news):
            self._count_towards_outage(chat, error)
        is_own = is_alone or not outage.is_widespread
        failures.error, failures.is_gone = error, is_own and isinstance(error, ChatGone)

        now = self._clock.monotonic()
        match error:
            case Wait(seconds=seconds, everywhere=everywhere):
                failures.until = now
                self._pacer.hold(seconds, None if everywhere and not is_alone else attempt.chat.place)
            case ChatGone() if is_own:
                failures.until = now if is_alone else now + _GONE_GRACE
            case ChatClosed() if is_own:
                failures.until = now + _CLOSED_RETRY
            case UnknownRefusal():
                if is_alone:
                    failures.until = now + back_off(failures.tries - 1, _CLOSED_RETRY)
                is_due = self.refused.allows_skip(attempt.outgoing) if is_own else outage.is_skip_due
                is_due |= chat in self.refused.halving and (attempt.can_halve or not is_own)
                if attempt.may_skip and is_due and not self.refused.is_passing(str(error)):
                    self._look_into(attempt)
        return error

    def _look_into(self, attempt: SendAttempt) -> None:
        """Try the first half of a refused message next or, if it cannot be halved, the message after it."""
        chat = attempt.chat.id
        self.outage.probe_at(self._clock.monotonic() + _SKIP_MARGIN)
        if attempt.can_halve:
            attempt.is_to_halve = True
            self.refused.halving.add(chat)
            self.clear(chat)
        else:
            self._pacer.let_next_pass(attempt.chat.place)  # so that the refusal is still true
            self.refused.skip_next(chat)

    def hold(self, chat: int, owed_since: float) -> _Failures:
        """Hold one chat back, for longer each time."""
        now = self._clock.monotonic()
        failures = self._chats.setdefault(chat, _Failures(owed_since=owed_since, began=now))
        failures.until = now + back_off(failures.tries, _LONGEST_RETRY)
        failures.tries += 1
        failures.owed_since = min(failures.owed_since, owed_since)
        return failures

    def unexplained(self) -> Iterator[tuple[float, int]]:
        """Since when each failing chat has been owed an alert, unless it has itself asked for the wait."""
        now = self._clock.monotonic()
        for chat, failures in self._chats.items():
            is_alone = failures.began < self._last_accepted
            match failures.error:
                case ChatClosed() | ChatGone():
                    continue
                case UnknownRefusal() if is_alone and now > failures.closed_at:
                    continue
                case Wait() if not self._keeps_failing(chat):
                    continue
            yield failures.owed_since, chat

    def end_outage_if_moot(self) -> None:
        """With none of its chats owed anything more, no send would ever show that an outage is over."""
        if self.outage.problem and self.outage.chats.isdisjoint(self._chats):
            self.outage.reset()

    def _count_towards_outage(self, chat: int, error: Exception) -> None:
        was_widespread = self.outage.is_widespread
        self.outage.failed(chat, error)
        if self.outage.is_widespread and not was_widespread:
            for earlier in self.outage.chats & self._chats.keys():
                self._chats[earlier].is_gone = False

    def _end_outage(self) -> list[int]:
        waiting = list(self.outage.chats & self._chats.keys()) if self.outage.is_widespread else []
        for chat in waiting:
            self._end_wait(chat)
        self.outage.reset()
        return waiting

    def _end_wait(self, chat: int) -> None:
        if failures := self._chats.get(chat):
            failures.until = min(failures.until, self._clock.monotonic())

    def _keeps_failing(self, chat: int) -> bool:
        return chat in self._chats and self._chats[chat].tries > _FORGIVEN
