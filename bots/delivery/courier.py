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
from bots.delivery.chat_queue import ChatQueue, QueuePosition, turn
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
    def __init__(
        self,
        platform: Platform,
        store: Store,
        clock: Clock,
        watch: DeliveryMonitor,
        charts: ChartSource,
        admits: Callable[[Place], bool],
        paid_daily: int = 0,
    ) -> None:
        self.platform, self.admits = platform, admits
        self.pacer = Pacer(platform.limits, clock)
        self._store, self._clock, self._watch = store, clock, watch
        self._easel = ChartWaiters(charts, self._drawn)
        self._audiences = Audiences(store.alerts, platform.name, clock)
        self._budget = Budget(platform, store.letters, clock, watch, paid_daily)
        self._planner = Planner(store, platform.limits, clock)
        self._sender = Sender(platform, store, self.pacer)
        self._setbacks = RetryPolicy(self.pacer, clock)
        self._turns = ChatQueue()
        self._flights: dict[int, SendAttempt] = {}
        self._unrecorded: list[SendAttempt] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._signal = asyncio.Event()
        self._closing = False

    def backlog(self) -> int:
        return len(self._turns) + len(self._flights)

    @property
    def is_busy(self) -> bool:
        """Whether some chat could be sent something now."""
        return bool(self._turns.ready or self._audiences or self._flights or self._unrecorded or self._easel)

    def owes(self, chat: int) -> bool:
        """Whether an alert may want the platform now, or this chat in a moment."""
        if self._turns.ready or self._audiences or chat in self._flights or chat in self._setbacks:
            return True
        return self._turns.wakes(chat) < self._clock.monotonic() + _SOON

    def announce(self, alerts: list[NewAlert], created: float) -> None:
        self._audiences.add(alerts, created)
        self._signal.set()

    def recheck(self, chat: int) -> None:
        """Look at a chat again now: its settings or its address changed."""
        self._setbacks.clear(chat)
        self._queue([chat], turn(self._clock.monotonic(), urgent=False))
        self._signal.set()

    def heard_from(self, chat: int) -> None:
        """A chat that was closed to the bot may be open again, now that someone has used a command."""
        if chat in self._setbacks:
            self.recheck(chat)

    async def run(self) -> None:
        """It may be called again if it raises."""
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
        while now() < halfway and (self.is_busy or self._turns.next_wake < halfway):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        self._closing = True
        while now() < end and (self._flights or self._unrecorded):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        for task in self._tasks:
            task.cancel()

    async def _round(self) -> None:
        now = self._clock.monotonic
        self._signal.clear()
        for chats, due in self._audiences.next_page():
            self._queue(chats, due)
        self._turns.wake(now())
        if self._unrecorded or self._opens() <= now():
            try:
                self._commit_and_send()
            except StorageError as error:
                self._watch.report("storage", str(error))
                await asyncio.sleep(1)
            await asyncio.sleep(_COMMIT_GAP)
        elif self._audiences or (wait := min(self._turns.next_wake, self._opens()) - now()) <= 0:
            await asyncio.sleep(0)
        else:
            await wait_for(self._signal, wait + 1e-6 if wait < math.inf else None)

    def _queue(self, chats: list[int], due: QueuePosition) -> None:
        if due.due > self._clock.monotonic():
            self._turns.add_later(chats, due)
        else:
            self._turns.add(chats, due.rank)

    def _pays(self) -> bool:
        return self._budget.pays_for(self._turns.ready + len(self._flights))

    def _opens(self, paid: bool | None = None) -> float:
        """When the next send may start."""
        if self._closing or not self._turns.ready or len(self._flights) >= self.platform.limits.in_flight:
            return math.inf
        return max(self._setbacks.next_probe, self.pacer.opens(paid=self._pays() if paid is None else paid))

    def _commit_and_send(self) -> None:
        """One transaction records what has landed and fixes what is to go. Nothing goes until it holds."""
        taken: dict[int, float] = {}
        now = self._clock.monotonic
        try:
            with self._store.transaction():
                for moved in [chat for flight in self._unrecorded for chat in flight.record(self._store)]:
                    self.recheck(moved)
                until = now() + _BATCH_SECONDS
                for _ in range(_BATCH):
                    if self._opens(paid := self._pays()) > now() or (taken and now() > until):
                        break
                    chat, rank = self._turns.pop()
                    if flight := self._flights.get(chat):
                        flight.then = QueuePosition(0, rank).sooner(flight.then)
                    else:
                        taken[chat] = rank
                        self._serve(chat, rank, paid)
        except Exception:
            for chat, rank in taken.items():
                self._flights.pop(chat, None)
                self._turns.add([chat], rank)
            raise
        self._unrecorded.clear()
        for flight in filter(None, map(self._flights.get, taken)):
            task = asyncio.create_task(self._fly(flight))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    def _serve(self, chat: int, rank: float, paid: bool) -> None:
        try:
            self._prepare(chat, rank, paid)
        except (StorageError, sqlite3.Error):
            raise
        except Exception as error:
            log.exception("cannot make a message for a %s chat", self.platform.name)
            self._watch.failed(self.platform.name, type(error).__name__)
            self._setbacks.note(chat)
            self._queue([chat], self._setbacks.retry(chat, rank))

    def _prepare(self, key: int, rank: float, paid: bool) -> None:
        if not (chat := self._store.chats.get(key)):
            self._setbacks.clear(key)
            return
        if rank < (best := self._setbacks.best_rank(key)):
            self._turns.add([key], best)
            return
        if (
            opens := max(self.pacer.opens_for(chat.place), self._setbacks.until(key))
        ) > self._clock.monotonic():
            self._turns.add_later([key], QueuePosition(self.pacer.next_look(opens), rank))
            return
        letter, then, is_new = self._planner.plan(chat)
        if letter and self.admits(chat.place) and (not is_new or self._budget.affords_letter()):
            opened = open_envelope(letter, chat, self._clock.now())
            if not (envelope := self._easel.illustrated(opened, key, rank)):
                return
            if paid:
                self._budget.spend()
            self._setbacks.started()
            slot = self.pacer.take(chat.place, paid=paid)
            self._flights[key] = SendAttempt(chat, letter, envelope, rank, then, slot, paid)
            return
        self._setbacks.clear(key)
        if letter:
            self._store.letters.discard(letter.id)
        if then:
            self._queue([key], then)

    def _drawn(self, chats: list[int], rank: float) -> None:
        self._turns.add(chats, rank)
        self._signal.set()

    async def _fly(self, flight: SendAttempt) -> None:
        try:
            request = self._sender.deliver(flight)
            flight.outcome = await self.pacer.timed(flight.slot, request, typical=not flight.letter.posted)
        except Exception as error:
            flight.outcome = error
        del self._flights[flight.chat.id]
        self._unrecorded.append(flight)
        self._signal.set()
        if isinstance(flight.outcome, Exception):
            self._failed(flight, flight.outcome)
        else:
            self._succeeded(flight)

    def _succeeded(self, flight: SendAttempt) -> None:
        self._setbacks.succeeded(flight.chat.id)
        if flight.then:
            self._queue([flight.chat.id], flight.then)
        self._watch.report(self.platform.name, None)
        if not flight.letter.posted:
            self._watch.delivered(self.platform.name, max(self._clock.now() - flight.envelope.due, 0))

    def _failed(self, flight: SendAttempt, error: Exception) -> None:
        chat, name = flight.chat, self.platform.name
        is_outage = self._setbacks.failed(chat, error)
        self._queue([chat.id], self._setbacks.retry(chat.id, flight.rank))
        unexpected = None if isinstance(error, SendError) else error
        log.info("%s chat %s: %s", name, chat.place.chat, error, exc_info=unexpected)
        self._watch.failed(name, type(error).__name__)
        if is_outage:
            self._watch.report(name, str(error) or type(error).__name__)
