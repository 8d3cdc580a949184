"""Making the next send attempt for a chat whose turn has come."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bots.delivery.budget import Budget
from bots.delivery.chart_waiters import ChartWaiters
from bots.delivery.chat_queue import ChatQueue, QueuePosition
from bots.delivery.pacer import Pacer
from bots.delivery.planner import Planner, open_envelope
from bots.delivery.resends import Resends
from bots.delivery.retry_policy import RetryPolicy
from bots.delivery.send_attempt import SendAttempt
from core.clock import Clock
from storage.bot.chats import Chat
from storage.bot.outgoing import OutgoingMessage
from storage.bot.place import Place
from storage.bot.store import Store


@dataclass(kw_only=True)
class Preparer:
    """Checks that a chat may be sent to, gets its message and chart, and takes a slot from the pacer.

    It writes, inside the courier's transaction.
    """

    store: Store
    planner: Planner
    pacer: Pacer
    budget: Budget
    retries: RetryPolicy
    resends: Resends
    chart_waiters: ChartWaiters
    queue: ChatQueue
    clock: Clock
    admits: Callable[[Place], bool]
    enqueue: Callable[[list[int], QueuePosition], None]

    def prepare(self, key: int, rank: float, paid: bool) -> SendAttempt | None:
        """With None, the chat is owed nothing, or has been put where it will wait."""
        if not (chat := self.store.chats.get(key)):
            self._owes_nothing(key)
            return None
        paid, skip = paid and key not in self.budget.free_only, self.retries.refused.to_skip(key)
        if self._put_off(chat, rank, backs_off=not skip):
            return None
        if gone := self.retries.confirmed_gone(key):
            self.store.chats.forget(
                chat.place if gone.thread_only else Place(chat.place.platform, chat.place.chat)
            )
            self.queue.add([key], rank)  # to be cleared from memory once that is committed
            return None
        self.retries.refused.end_skip(key)
        outgoing, then, is_new = self.planner.plan(chat, skip, partial(self._edit_waits, key, paid))
        if outgoing and (bad := self.retries.refused.bad_alerts(outgoing)):
            outgoing = self.planner.without(chat, outgoing, bad)
        if outgoing and self.admits(chat.place) and (not is_new or self.budget.charge_message()):
            opened = open_envelope(outgoing, chat, self.clock.now())
            if not (envelope := self.chart_waiters.illustrated(opened, key, rank)):
                if skip:
                    self.retries.refused.skip_next(key)
                return None
            if paid := paid and not outgoing.posted:
                self.budget.spend()
            self.retries.outage.send_started(skips=bool(skip))
            slot = self.pacer.take(chat.place, paid=paid)
            return SendAttempt(
                chat=chat,
                outgoing=outgoing,
                envelope=envelope,
                rank=rank,
                then=then,
                slot=slot,
                paid=paid,
                is_new=is_new,
                skips=bool(skip),
                may_skip=not skip and self.retries.may_skip(outgoing) and self._owes_more(chat, outgoing),
            )
        if outgoing:
            self.store.outgoing.discard(outgoing.id)
        if skip:  # there was nothing to skip to
            self.retries.outage.delay_probe()
            self.enqueue([key], self.retries.retry(key, rank))
        else:
            self._owes_nothing(key)
        if then:
            self.enqueue([key], then)
        return None

    def _put_off(self, chat: Chat, rank: float, *, backs_off: bool) -> bool:
        """Put the chat back in the queue if it may not be sent to yet, and say so."""
        if backs_off and rank < (best := self.retries.best_rank(chat.id)):
            self.queue.add([chat.id], best)
            return True
        opens = max(self.pacer.opens_for(chat.place), self.retries.until(chat.id) * backs_off)
        if chat.id in self.budget.free_only:
            opens = max(opens, self.pacer.opens(paid=False))
        if opens <= self.clock.monotonic():
            return False
        self.queue.add_later([chat.id], QueuePosition(self.pacer.next_look(opens), rank))
        return True

    def _edit_waits(self, chat: int, paid: bool) -> float | None:
        """No edit can be paid for. It sleeps until the free rate has room, so that it holds up no alert."""
        if not paid or self.pacer.opens(paid=False) <= self.clock.monotonic():
            return None
        wakes = self.queue.wakes(chat)
        return wakes if wakes < math.inf else self.pacer.next_free_turn()

    def _owes_more(self, chat: Chat, first: OutgoingMessage) -> bool:
        """Whether anything waits behind the first alert of the chat's first stored message."""
        store = self.store
        is_merged = len(first.alerts) > 1 and not first.posted
        return is_merged or len(store.outgoing.waiting(chat.id)) > 1 or bool(store.alerts.unserved(chat)[0])

    def _owes_nothing(self, chat: int) -> None:
        self.retries.clear(chat)
        self.retries.refused.forget(chat)
        self.resends.forget(chat)
        self.budget.free_only.discard(chat)
