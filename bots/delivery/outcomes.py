"""What the outcome of each send leads to: the chat's next turn, the budget, and the operator's news."""

import logging
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from bots.chat import Rejected, SendError, UnknownRefusal, Wait
from bots.delivery.budget import Budget
from bots.delivery.chat_queue import FIRST, HEAD_START, QueuePosition
from bots.delivery.health import DeliveryHealth
from bots.delivery.monitor import DeliveryMonitor
from bots.delivery.resends import PresumedPosted
from bots.delivery.retry_policy import RetryPolicy
from bots.delivery.send_attempt import SendAttempt
from core.clock import Clock
from core.errors import StorageError
from storage.bot.store import Store

log = logging.getLogger(__name__)


@dataclass(kw_only=True)
class Outcomes:
    """Acts on each finished attempt in memory. `SendAttempt.record` makes its changes to the store."""

    store: Store
    retries: RetryPolicy
    budget: Budget
    health: DeliveryHealth
    monitor: DeliveryMonitor
    clock: Clock
    enqueue: Callable[[list[int], QueuePosition], None]

    def take(self, attempt: SendAttempt) -> None:
        if isinstance(attempt.outcome, Exception):
            self._failed(attempt, attempt.outcome)
        else:
            self._succeeded(attempt)

    def _succeeded(self, attempt: SendAttempt) -> None:
        chat, retries = attempt.chat.id, self.retries
        self.budget.free_only.discard(chat)
        if attempt.paid:
            self.budget.payment_accepted()
        # That the operator was told of an outage does not show that it is over.
        is_notice = bool(retries.outage.chats or self.health.rejections.chats) and self._is_notice(attempt)
        if not (is_notice or attempt.outgoing.posted):
            self.health.accepted()
        for waiting in retries.succeeded(attempt, ends_outage=not is_notice):
            self.enqueue([waiting], retries.retry(waiting, self.clock.monotonic()))
        if attempt.then:
            self.enqueue([chat], attempt.then)
        if attempt.skips or chat in retries.refused.halving:
            self.enqueue([chat], QueuePosition(0, FIRST))
        self.health.report(retries.outage.problem)
        if not attempt.outgoing.posted:
            self.monitor.delivered(
                attempt.chat.place.platform, max(self.clock.now() - attempt.envelope.due, 0)
            )

    def _is_notice(self, attempt: SendAttempt) -> bool:
        try:
            alerts = self.store.alerts.amended(attempt.outgoing.alerts, 0)
        except (StorageError, sqlite3.Error):  # the chat must get its next turn all the same
            return False
        return bool(alerts) and all(each.content.for_operator for each in alerts)

    def _can_halve(self, attempt: SendAttempt) -> bool:
        """Only the chat's latest message, or the rest of its alerts would come out of order."""
        outgoing = attempt.outgoing
        if outgoing.posted or len(outgoing.alerts) < 2:
            return False
        try:
            return self.store.outgoing.last_alert(outgoing.chat) == outgoing.alerts[-1]
        except (StorageError, sqlite3.Error):
            return False

    def _failed(self, attempt: SendAttempt, error: Exception) -> None:
        chat, place, retries = attempt.chat.id, attempt.chat.place, self.retries
        unexpected = None if isinstance(error, SendError) else error
        log.info("%s chat %s: %s", place.platform, place.chat, error, exc_info=unexpected)
        self.monitor.failed(place.platform, type(error).__name__)
        if attempt.paid and not isinstance(error, Wait):
            self.budget.free_only.add(chat)
        if attempt.paid and isinstance(error, UnknownRefusal):  # the payment may be all that was refused
            self.budget.payment_refused(str(error))
        else:
            is_edit = bool(attempt.outgoing.posted)
            owed_since = self.clock.moment(None if is_edit else attempt.envelope.due).monotonic
            if attempt.rank > FIRST and not is_edit:  # a clock that was set back must not hide the wait
                owed_since = min(owed_since, attempt.rank + HEAD_START)
            attempt.can_halve = isinstance(error, Rejected | UnknownRefusal) and self._can_halve(attempt)
            attempt.outcome = error = retries.failed(attempt, error, owed_since)
            if isinstance(error, Rejected | PresumedPosted) and not (is_edit or attempt.is_to_halve):
                self.health.gave_up(place.chat, error)
                if isinstance(error, Rejected):
                    self.health.rejections.add(place.chat, attempt.outgoing.alerts, error)
        self.enqueue([chat], retries.retry(chat, attempt.rank))
        if retries.refused.to_skip(chat) or attempt.is_to_halve:
            self.enqueue([chat], QueuePosition(0, FIRST))
        self.health.report(retries.outage.problem)
