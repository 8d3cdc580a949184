"""One platform's delivery loop: whose turn it is, and when its message may go."""

import asyncio
import logging
import math
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from bots.chat import Platform
from bots.delivery.audiences import Audiences
from bots.delivery.budget import Budget
from bots.delivery.chart_waiters import ChartSource, ChartWaiters
from bots.delivery.chat_queue import FIRST, ChatQueue, QueuePosition, position
from bots.delivery.health import DeliveryHealth
from bots.delivery.monitor import DeliveryMonitor
from bots.delivery.outcomes import Outcomes
from bots.delivery.pacer import Pacer
from bots.delivery.planner import Planner
from bots.delivery.preparer import Preparer
from bots.delivery.resends import Resends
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
        self._chart_waiters = ChartWaiters(charts, self._drawn, clock)
        self._audiences = Audiences(store.alerts, platform.name, clock)
        self._budget = Budget(platform, store.outgoing, clock, monitor, paid_daily)
        resends = Resends(platform, self.pacer, clock)
        self._sender = Sender(platform, store, self.pacer, resends)
        self._retries = RetryPolicy(self.pacer, clock)
        self._health = DeliveryHealth(platform, clock, monitor)
        self._outcomes = Outcomes(
            store=store,
            retries=self._retries,
            budget=self._budget,
            health=self._health,
            monitor=monitor,
            clock=clock,
            enqueue=self._enqueue,
        )
        self._queue = ChatQueue()
        self._preparer = Preparer(
            store=store,
            planner=Planner(store, platform.limits, clock),
            pacer=self.pacer,
            budget=self._budget,
            retries=self._retries,
            resends=resends,
            chart_waiters=self._chart_waiters,
            queue=self._queue,
            clock=clock,
            admits=admits,
            enqueue=self._enqueue,
        )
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

    def check_health(self) -> None:
        """To be called every few seconds from outside `run`, so that it also sees a loop that has stopped."""
        self._retries.end_outage_if_moot()
        # A chat's rank is about when its oldest alert fell due.
        owed = [(each.rank, key) for key, each in self._in_flight.items() if key not in self._retries]
        owed += [*self._retries.unexplained(), (self._audiences.oldest, 0)]
        # While the pacer is closed for long, the rate limit explains the queue's wait.
        if self._queue.ready and self.pacer.opens() < self._clock.monotonic() + 1:
            owed.append((self._queue.lowest_rank(leaving_out=self._retries), 0))
        since, key = min((each for each in owed if each[0] > FIRST), default=(math.inf, 0))
        chat = self._store.chats.get(key)
        self._health.check(
            self._retries.outage.problem,
            owed_since=since,
            waiting=self._queue.ready + len(self._in_flight),
            chat=chat.place.chat if chat else "",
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
        with suppress(StorageError):
            self._store.owners.heard_from(chat)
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
            self._queue.add(self._retries.owed_more(chats), FIRST)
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
        return max(
            self._retries.outage.next_probe, self.pacer.opens(paid=self._pays() if paid is None else paid)
        )

    def _commit_and_send(self) -> None:
        """Store the outcomes of finished sends and the next messages in one transaction, then send those."""
        taken: dict[int, float] = {}
        now = self._clock.monotonic
        try:
            with self._store.transaction():
                for finished in self._unrecorded:
                    self._record(finished)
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

    def _record(self, attempt: SendAttempt) -> None:
        with self._holding_only(attempt.chat.id, attempt.rank):
            for moved in attempt.record(self._store, self._preparer.planner, self._clock.now()):
                self.recheck(moved)

    def _serve(self, chat: int, rank: float, paid: bool) -> None:
        with self._holding_only(chat, rank):
            if attempt := self._preparer.prepare(chat, rank, paid):
                self._in_flight[chat] = attempt

    @contextmanager
    def _holding_only(self, chat: int, rank: float) -> Iterator[None]:
        """A fault in one chat's message must not stop the other chats'."""
        try:
            yield
        except (StorageError, sqlite3.Error):
            raise
        except Exception as error:
            log.exception("cannot make a message for a %s chat", self.platform.name)
            self._monitor.failed(self.platform.name, type(error).__name__)
            self._retries.hold(chat, self._clock.monotonic())
            self._enqueue([chat], self._retries.retry(chat, rank))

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
        self._outcomes.take(attempt)
