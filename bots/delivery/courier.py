"""One platform's delivery loop: whose turn it is, and what each outcome of a send leads to."""

import asyncio
import logging
import math
import sqlite3
from collections.abc import Callable

from bots.chat import Platform, SendError
from bots.delivery.audiences import Audiences
from bots.delivery.budget import Budget
from bots.delivery.chart_waiters import ChartSource, ChartWaiters
from bots.delivery.chat_queue import ChatQueue, QueuePosition, position
from bots.delivery.monitor import DeliveryMonitor
from bots.delivery.pacer import Pacer
from bots.delivery.planner import Planner, open_envelope
from bots.delivery.retry_policy import RetryPolicy
from bots.delivery.send_attempt import SendAttempt
from bots.delivery.sender import Sender
from core.clock import Clock, wait_for
from core.errors import StorageError
from storage.bot.alerts import NewAlert
from storage.bot.place import Place
from storage.bot.store import Store

log = logging.getLogger(__name__)

# Other work gets a turn after this many chats, or this long.
_BATCH, _BATCH_SECONDS = 40, 0.005
_COMMIT_GAP = 0.003  # so that in a rush many sends share each write to the disk
_SOON = 2.0


class Courier:
    """Sends one platform's chats what they are owed, at the pace that the platform allows."""

    def __init__(
        self,
        platform: Platform,
        store: Store,
        clock: Clock,
        monitor: DeliveryMonitor,
        charts: ChartSource,
        admits: Callable[[Place], bool],
        paid_daily: int = 0,
    ) -> None:
        self.platform, self.admits = platform, admits
        self.pacer = Pacer(platform.limits, clock)
        self._store, self._clock, self._monitor = store, clock, monitor
        self._chart_waiters = ChartWaiters(charts, self._drawn)
        self._audiences = Audiences(store.alerts, platform.name, clock)
        self._budget = Budget(platform, store.outgoing, clock, monitor, paid_daily)
        self._planner = Planner(store, platform.limits, clock)
        self._sender = Sender(platform, store, self.pacer)
        self._retries = RetryPolicy(self.pacer, clock)
        self._queue = ChatQueue()
        self._in_flight: dict[int, SendAttempt] = {}
        self._unrecorded: list[SendAttempt] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._signal = asyncio.Event()
        self._closing = False

    def backlog(self) -> int:
        return len(self._queue) + len(self._in_flight)

    @property
    def is_busy(self) -> bool:
        """Whether some chat could be sent something now."""
        return bool(
            self._queue.ready or self._audiences or self._in_flight or self._unrecorded or self._chart_waiters
        )

    def owes(self, chat: int) -> bool:
        """Whether an alert may want the platform now, or this chat in a moment."""
        if self._queue.ready or self._audiences or chat in self._in_flight or chat in self._retries:
            return True
        return self._queue.wakes(chat) < self._clock.monotonic() + _SOON

    def announce(self, alerts: list[NewAlert], created: float) -> None:
        self._audiences.add(alerts, created)
        self._signal.set()

    def recheck(self, chat: int) -> None:
        """Look at a chat again now: its settings or its address changed."""
        self._retries.clear(chat)
        self._enqueue([chat], position(self._clock.monotonic(), urgent=False))
        self._signal.set()

    def heard_from(self, chat: int) -> None:
        """A chat that was closed to the bot may be open again, now that someone has used a command."""
        if chat in self._retries:
            self.recheck(chat)

    async def run(self) -> None:
        """Deliver until cancelled. If it raises, it may be called again, and nothing is lost."""
        try:
            while True:
                await self._round()
        except Exception:
            self._audiences.start_over()
            raise

    async def drain(self, seconds: float) -> None:
        """Go on sending for half the time at most, then wait for what is in flight. The rest stays owed."""
        now = self._clock.monotonic
        halfway, end = now() + seconds / 2, now() + seconds
        while now() < halfway and (self.is_busy or self._queue.next_wake < halfway):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        self._closing = True
        while now() < end and (self._in_flight or self._unrecorded):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        for task in self._tasks:
            task.cancel()

    async def _round(self) -> None:
        now = self._clock.monotonic
        self._signal.clear()
        for chats, due in self._audiences.next_page():
            self._enqueue(chats, due)
        self._queue.wake(now())
        if self._unrecorded or self._opens() <= now():
            try:
                self._commit_and_send()
            except StorageError as error:
                self._monitor.report("storage", str(error))
                await asyncio.sleep(1)
            await asyncio.sleep(_COMMIT_GAP)
        elif self._audiences or (wait := min(self._queue.next_wake, self._opens()) - now()) <= 0:
            await asyncio.sleep(0)
        else:
            await wait_for(self._signal, wait + 1e-6 if wait < math.inf else None)

    def _enqueue(self, chats: list[int], due: QueuePosition) -> None:
        if due.due > self._clock.monotonic():
            self._queue.add_later(chats, due)
        else:
            self._queue.add(chats, due.rank)

    def _pays(self) -> bool:
        return self._budget.pays_for(self._queue.ready + len(self._in_flight))

    def _opens(self, paid: bool | None = None) -> float:
        """When the next send may start."""
        if self._closing or not self._queue.ready or len(self._in_flight) >= self.platform.limits.in_flight:
            return math.inf
        return max(self._retries.next_probe, self.pacer.opens(paid=self._pays() if paid is None else paid))

    def _commit_and_send(self) -> None:
        """Store the outcomes of finished sends and the next messages in one transaction, then send those."""
        taken: dict[int, float] = {}
        now = self._clock.monotonic
        try:
            with self._store.transaction():
                for moved in [chat for attempt in self._unrecorded for chat in attempt.record(self._store)]:
                    self.recheck(moved)
                until = now() + _BATCH_SECONDS
                for _ in range(_BATCH):
                    if self._opens(paid := self._pays()) > now() or (taken and now() > until):
                        break
                    chat, rank = self._queue.pop()
                    if attempt := self._in_flight.get(chat):
                        attempt.then = QueuePosition(0, rank).sooner(attempt.then)
                    else:
                        taken[chat] = rank
                        self._serve(chat, rank, paid)
        except Exception:
            for chat, rank in taken.items():
                self._in_flight.pop(chat, None)
                self._queue.add([chat], rank)
            raise
        self._unrecorded.clear()
        for attempt in filter(None, map(self._in_flight.get, taken)):
            task = asyncio.create_task(self._attempt(attempt))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    def _serve(self, chat: int, rank: float, paid: bool) -> None:
        try:
            self._prepare(chat, rank, paid)
        except (StorageError, sqlite3.Error):
            raise
        except Exception as error:
            log.exception("cannot make a message for a %s chat", self.platform.name)
            self._monitor.failed(self.platform.name, type(error).__name__)
            self._retries.note(chat)
            self._enqueue([chat], self._retries.retry(chat, rank))

    def _prepare(self, key: int, rank: float, paid: bool) -> None:
        if not (chat := self._store.chats.get(key)):
            self._retries.clear(key)
            return
        if rank < (best := self._retries.best_rank(key)):
            self._queue.add([key], best)
            return
        if (
            opens := max(self.pacer.opens_for(chat.place), self._retries.until(key))
        ) > self._clock.monotonic():
            self._queue.add_later([key], QueuePosition(self.pacer.next_look(opens), rank))
            return
        outgoing, then, is_new = self._planner.plan(chat)
        if outgoing and self.admits(chat.place) and (not is_new or self._budget.charge_message()):
            opened = open_envelope(outgoing, chat, self._clock.now())
            if not (envelope := self._chart_waiters.illustrated(opened, key, rank)):
                return
            if paid:
                self._budget.spend()
            self._retries.started()
            slot = self.pacer.take(chat.place, paid=paid)
            self._in_flight[key] = SendAttempt(
                chat=chat, outgoing=outgoing, envelope=envelope, rank=rank, then=then, slot=slot, paid=paid
            )
            return
        self._retries.clear(key)
        if outgoing:
            self._store.outgoing.discard(outgoing.id)
        if then:
            self._enqueue([key], then)

    def _drawn(self, chats: list[int], rank: float) -> None:
        self._queue.add(chats, rank)
        self._signal.set()

    async def _attempt(self, attempt: SendAttempt) -> None:
        try:
            request = self._sender.deliver(attempt)
            attempt.outcome = await self.pacer.timed(
                attempt.slot, request, typical=not attempt.outgoing.posted
            )
        except Exception as error:
            attempt.outcome = error
        del self._in_flight[attempt.chat.id]
        self._unrecorded.append(attempt)
        self._signal.set()
        if isinstance(attempt.outcome, Exception):
            self._failed(attempt, attempt.outcome)
        else:
            self._succeeded(attempt)

    def _succeeded(self, attempt: SendAttempt) -> None:
        self._retries.succeeded(attempt.chat.id)
        if attempt.then:
            self._enqueue([attempt.chat.id], attempt.then)
        self._monitor.report(self.platform.name, None)
        if not attempt.outgoing.posted:
            self._monitor.delivered(self.platform.name, max(self._clock.now() - attempt.envelope.due, 0))

    def _failed(self, attempt: SendAttempt, error: Exception) -> None:
        chat, name = attempt.chat, self.platform.name
        is_outage = self._retries.failed(chat, error)
        self._enqueue([chat.id], self._retries.retry(chat.id, attempt.rank))
        unexpected = None if isinstance(error, SendError) else error
        log.info("%s chat %s: %s", name, chat.place.chat, error, exc_info=unexpected)
        self._monitor.failed(name, type(error).__name__)
        if is_outage:
            self._monitor.report(name, str(error) or type(error).__name__)
