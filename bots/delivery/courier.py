"""One platform's delivery loop: whose turn it is, and what each outcome of a send leads to."""

import asyncio
import logging
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from bots.chat import (
    ChatClosed,
    ChatGone,
    ChatMoved,
    MessageGone,
    Picture,
    Platform,
    Rejected,
    SendError,
    TryAgain,
    Wait,
)
from bots.delivery.pacer import Pacer, Slot
from bots.delivery.planner import Envelope, Planner, Turn, open_envelope, turn
from bots.delivery.sender import Sender
from bots.delivery.turns import Turns
from bots.delivery.watch import Watch
from core.clock import Clock, wait_for
from core.errors import StorageError
from storage.alerts import NewAlert, wants
from storage.chats import PLAYER, Chat
from storage.letters import Letter
from storage.place import Place
from storage.store import Store

log = logging.getLogger(__name__)

_BATCH = 100  # chats looked at before other work gets a turn
_FAILING = 5  # failures in a row that mean the platform, not one chat, is at fault
_LONGEST_RETRY = 30.0
_LONGEST_PROBE = 5.0
_CLOSED_RETRY = 300.0

ChartSource = Callable[[str], asyncio.Future[Picture | None] | None]


@dataclass(slots=True)
class _Flight:
    chat: Chat
    letter: Letter
    envelope: Envelope
    rank: float
    then: Turn | None
    slot: Slot
    paid: bool
    outcome: tuple[str, str] | Exception = ("", "")


class Courier:
    def __init__(
        self,
        platform: Platform,
        store: Store,
        clock: Clock,
        watch: Watch,
        charts: ChartSource,
        admits: Callable[[Place], bool],
        paid_daily: int = 0,
    ) -> None:
        self.platform = platform
        self.pacer = Pacer(platform.limits, clock)
        self._store, self._clock, self._watch = store, clock, watch
        self._admits, self._paid_daily = admits, paid_daily
        self._planner = Planner(store, platform.limits)
        self._sender = Sender(platform, store, self.pacer)
        self._charts = charts
        self._turns = Turns()
        self._audiences: deque[Iterator[Iterable[tuple[int, Turn]]]] = deque([self._owed_from_before()])
        self._flights: dict[int, _Flight] = {}
        self._landed: list[_Flight] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._retries: dict[int, tuple[float, int]] = {}  # by chat: not before when, and tries so far
        self._failures = 0
        self._drawing: dict[asyncio.Future[Picture | None], list[tuple[int, float]]] = {}
        self._signal = asyncio.Event()
        self._closing = False

    def backlog(self) -> int:
        return len(self._turns) + len(self._flights)

    @property
    def is_busy(self) -> bool:
        """Whether some chat could be sent something now."""
        return bool(self._turns.ready or self._audiences or self._flights or self._drawing)

    def owes(self, chat: int) -> bool:
        return chat in self._flights or bool(self._turns.ready or self._audiences)

    def announce(self, alerts: list[NewAlert], created: float) -> None:
        self._audiences.append(self._audience(alerts, created))
        self._signal.set()

    def recheck(self, chat: int) -> None:
        """Look at a chat again now: its settings or its address changed."""
        self._retries.pop(chat, None)
        self._queue(chat, turn(self._clock.now(), urgent=False))
        self._signal.set()

    def heard_from(self, chat: int) -> None:
        """A chat that was closed to the bot may be open again, now that someone has used a command."""
        if chat in self._retries:
            self.recheck(chat)

    async def run(self) -> None:
        while True:
            self._signal.clear()
            try:
                wait = self._work()
            except StorageError as error:
                self._watch.report("storage", str(error))
                wait = 1.0
            if wait > 0:
                await wait_for(self._signal, wait + 1e-6 if wait < math.inf else None)
            else:
                await asyncio.sleep(0)

    async def drain(self, seconds: float) -> None:
        """Go on sending for half the time at most, then wait for what is in flight. The rest stays owed."""
        now = self._clock.monotonic
        halfway, end = now() + seconds / 2, now() + seconds
        while now() < halfway and (self.is_busy or self._turns.next_wake < halfway):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        self._closing = True
        while now() < end and self._flights:  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        for task in self._tasks:
            task.cancel()

    def _owed_from_before(self) -> Iterator[Iterable[tuple[int, Turn]]]:
        for page in self._store.alerts.chats_behind(self.platform.name):
            yield ((chat, Turn(0, turn(since, urgent=True).rank)) for chat, since in page)

    def _audience(self, alerts: list[NewAlert], created: float) -> Iterator[Iterable[tuple[int, Turn]]]:
        for topic in dict.fromkeys(topic for alert in alerts for topic in alert.topics):
            contents = [alert.content for alert in alerts if topic in alert.topics]
            for preferences, chats in self._store.alerts.followers(self.platform.name, topic):
                if chosen := [
                    each for each in contents if topic.startswith(PLAYER) or wants(preferences, each)
                ]:
                    due = turn(created + preferences.delay, urgent=any(each.urgent for each in chosen))
                    yield ((chat, due) for chat in chats)
                else:
                    yield ()

    def _queue(self, chat: int, due: Turn) -> None:
        if flight := self._flights.get(chat):
            then = flight.then or due
            flight.then = Turn(min(then.due, due.due), min(then.rank, due.rank))
        elif (ahead := due.due - self._clock.now()) > 0:
            self._turns.add_at(self._clock.monotonic() + ahead, chat, due.rank)
        else:
            self._turns.add(chat, due.rank)

    def _work(self) -> float:
        """Record what has landed and start what may go. Returns how long there is to wait."""
        if self._audiences:
            if (page := next(self._audiences[0], None)) is None:
                self._audiences.popleft()
            for chat, due in page or ():
                self._queue(chat, due)
        self._turns.wake(self._clock.monotonic())
        self._record_landed()
        if self._opens() <= self._clock.monotonic():
            self._start_sends()
        return 0 if self._audiences else min(self._turns.next_wake, self._opens()) - self._clock.monotonic()

    def _opens(self) -> float:
        room = 1 if self._failures >= _FAILING else self.platform.limits.in_flight
        if self._closing or not self._turns.ready or len(self._flights) >= room:
            return math.inf
        return self.pacer.opens(paid=self._pays())

    def _pays(self) -> bool:
        """Pay only for a queue that the free rate would not clear in a second."""
        limits = self.platform.limits
        if not limits.paid or self._turns.ready + len(self._flights) <= limits.overall[0].count:
            return False
        return self._store.letters.spent(self.platform.name, self._clock.now()) < self._paid_daily

    def _start_sends(self) -> None:
        taken: list[tuple[int, float]] = []
        try:
            with self._store.transaction():
                while len(taken) < _BATCH and self._opens() <= self._clock.monotonic():
                    chat, rank = self._turns.pop()
                    if chat in self._flights:
                        self._queue(chat, Turn(0, rank))
                    else:
                        taken.append((chat, rank))
                        self._prepare(chat, rank)
        except StorageError:
            for chat, rank in taken:
                self._flights.pop(chat, None)
                self._turns.add(chat, rank)
            raise
        for flight in filter(None, (self._flights.get(chat) for chat, _ in taken)):
            task = asyncio.create_task(self._fly(flight))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    def _prepare(self, key: int, rank: float) -> None:
        chat, now, name = self._store.chats.get(key), self._clock.now(), self.platform.name
        if not chat:
            return
        opens = max(self.pacer.opens_for(chat.place), self._retries.get(key, (0, 0))[0])
        if opens > (moment := self._clock.monotonic()):
            # A window that is nearly open may open sooner than it looks, once a reply in flight is answered.
            self._turns.add_at(opens if opens > moment + 4 else min(opens, moment + 0.25), key, rank)
            return
        letter, then = self._planner.plan(chat, now)
        if letter and not (self._admits(chat.place) and self._within_daily_cap(now)):
            self._store.letters.settle(letter.id, "", "")
        elif letter:
            envelope = open_envelope(letter)
            chart = self._charts(envelope.chart) if envelope.chart else None
            if chart and not chart.done():
                if chart not in self._drawing:
                    chart.add_done_callback(self._drawn)
                self._drawing.setdefault(chart, []).append((key, rank))
                return
            if chart:
                envelope = replace(envelope, message=replace(envelope.message, picture=chart.result()))
            paid = self._pays()
            if paid or self.platform.limits.daily:
                self._store.letters.spend(name, now)
            slot = self.pacer.take(chat.place, paid=paid)
            self._flights[key] = _Flight(chat, letter, envelope, rank, then, slot, paid)
            return
        if then:
            self._queue(key, then)

    def _drawn(self, chart: asyncio.Future[Picture | None]) -> None:
        for chat, rank in self._drawing.pop(chart):
            self._turns.add(chat, rank)
        self._signal.set()

    def _within_daily_cap(self, now: float) -> bool:
        name, cap = self.platform.name, self.platform.limits.daily
        within = not cap or self._store.letters.spent(name, now) < cap
        if cap:
            problem = None if within else f"{cap} posts made; alerts are skipped until midnight UTC"
            asyncio.get_running_loop().call_soon(self._watch.report, f"{name} daily cap", problem)
        return within

    async def _fly(self, flight: _Flight) -> None:
        try:
            flight.outcome = await self._sender.deliver(
                flight.chat, flight.letter, flight.envelope, paid=flight.paid
            )
            self.pacer.answered(flight.slot)
        except Exception as error:
            flight.outcome = error
            self.pacer.answered(flight.slot, well=False)
            if isinstance(error, Wait):
                self.pacer.obey(error, flight.chat.place)
        self._landed.append(flight)
        self._signal.set()

    def _record_landed(self) -> None:
        if not self._landed:
            return
        with self._store.transaction():
            moved = [chat for flight in self._landed for chat in self._record(flight)]
        landed, self._landed = self._landed, []
        for flight in landed:
            del self._flights[flight.chat.id]
            if isinstance(flight.outcome, Exception):
                self._failed(flight, flight.outcome)
            else:
                self._succeeded(flight)
        for chat in moved:
            self.recheck(chat)

    def _record(self, flight: _Flight) -> list[int]:
        store, place, letter = self._store, flight.chat.place, flight.letter
        match flight.outcome:
            case (str(posted), str(thread)):
                store.letters.settle(letter.id, posted, thread)
            case Rejected() | MessageGone():
                store.letters.settle(letter.id, letter.posted, letter.posted_in)
            case ChatMoved(chat=new_chat):
                return store.chats.move(place, new_chat)
            case ChatGone(thread_only=thread_only):
                store.chats.forget(place if thread_only else Place(place.platform, place.chat))
        return []

    def _succeeded(self, flight: _Flight) -> None:
        self._failures = 0
        self._retries.pop(flight.chat.id, None)
        self._watch.report(self.platform.name, None)
        if not flight.letter.posted:
            self._watch.delivered(self.platform.name, self._clock.now() - flight.envelope.due)
        if flight.then:
            self._queue(flight.chat.id, flight.then)

    def _failed(self, flight: _Flight, error: Exception) -> None:
        key, name = flight.chat.id, self.platform.name
        self._watch.failed(name, type(error).__name__)
        unexpected = None if isinstance(error, SendError) else error
        log.info("%s chat %s: %s", name, flight.chat.place.chat, error, exc_info=unexpected)
        tries = self._retries.pop(key, (0, 0))[1]
        if isinstance(error, ChatClosed):
            self._retries[key] = (self._clock.monotonic() + _CLOSED_RETRY, 0)
        elif unexpected or isinstance(error, TryAgain):
            self._retries[key] = (self._clock.monotonic() + _back_off(tries, _LONGEST_RETRY), tries + 1)
            self._failures += 1
            if self._failures >= _FAILING:
                self.pacer.hold(_back_off(self._failures - _FAILING, _LONGEST_PROBE))
                self._watch.report(name, str(error) or type(error).__name__)
        self._turns.add(key, flight.rank)


def _back_off(tries: int, longest: float) -> float:
    return min(0.25 * 2.0 ** min(tries, 10), longest)
