"""Keeping to a platform's rate limits, so that it has no cause to answer 429."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from bots.chat import PlatformLimits, Rate, Wait
from bots.delivery.gate import Gate, RoundTrips
from core.clock import Clock
from storage.bot.place import Place

T = TypeVar("T")

# A request is taken to reach the platform within this long, even if its answer never comes.
_LATEST_ARRIVAL = 2.0
REPLY_TRIES = 4
# No reply is worth waiting longer for, and a platform that asks for more is as good as down.
LONG_WAIT = 120.0
# Of a group's minute. Replies that used it all would leave the next wicket to wait for the minute's end.
_REPLIES_IN_A_GROUP = 0.75


class Slot(NamedTuple):
    """One request's place in the windows."""

    gates: tuple[Gate, Gate]
    started: float
    presumed: float  # when it counts as answered, until it is


class Pacer:
    """Shares one platform's overall and per-chat rates between alerts and replies, by the monotonic clock.

    The courier asks when an alert may go, then takes a slot. A reply waits here for its slot.
    """

    def __init__(self, limits: PlatformLimits, clock: Clock) -> None:
        self._limits = limits
        self._clock = clock
        self._trips = RoundTrips()
        self._free = Gate(limits.overall, self._trips, evenly=True)
        self._paid = Gate((limits.paid,) if limits.paid else (), self._trips, evenly=True)
        self._chats: dict[str, Gate] = {}
        self._reply_rates = tuple(
            Rate(max(int(each.count * _REPLIES_IN_A_GROUP), 1), each.seconds) for each in limits.group
        )
        self._group_replies: dict[str, Gate] = {}
        self._next_reply = asyncio.Lock()  # it is granted in the order asked
        self._swept = self._last_turn = 0.0

    @property
    def replies_waiting(self) -> int:
        """Those that wait only for the overall rate."""
        return self._free.replies_waiting

    def _gate(self, place: Place) -> Gate:
        if not (gate := self._chats.get(place.chat)):
            rates = self._limits.chat + (self._limits.group if place.group else ())
            gate = self._chats[place.chat] = Gate(rates, self._trips)
        return gate

    def opens(self, *, paid: bool = False) -> float:
        """When the next alert may start. Asking is what keeps the alerts' turn for them."""
        if paid:
            return max(self._paid.opens(), self._free.held_until)
        return self._free.opens_for_alert(self._clock.monotonic())

    def opens_for(self, place: Place) -> float:
        """As `opens`, for that chat's own rates."""
        gate = self._chats.get(place.chat)
        return gate.opens_for_alert(self._clock.monotonic()) if gate else 0.0

    def next_look(self, opens: float) -> float:
        """When to ask again. A window that is nearly open may open sooner, once a request is answered."""
        now = self._clock.monotonic()
        return opens if opens > now + 2 * _LATEST_ARRIVAL else min(opens, now + 0.1)

    def next_free_turn(self) -> float:
        """When to ask again for the free rate. Each caller is told a later time, so few ask in vain."""
        gap = max(each.seconds / each.count for each in self._limits.overall)
        self._last_turn = max(self._last_turn + gap, self._free.opens(), self._clock.monotonic())
        return self._last_turn

    def has_spare(self, place: Place) -> bool:
        """Whether a request that can wait would still leave half of every window to those that cannot."""
        now, gates = self._clock.monotonic(), filter(None, (self._free, self._chats.get(place.chat)))
        return all(not each.replies_waiting and each.opens(0.5) <= now for each in gates)

    def take(self, place: Place, *, paid: bool = False, spare: bool = False, reply: bool = False) -> Slot:
        now = self._clock.monotonic()
        gates = (self._paid if paid else self._free, self._gate(place))
        slot = Slot(gates, now, now + self._trips.quickest + _LATEST_ARRIVAL)
        for gate in gates:
            gate.take(now, slot.presumed, reply=reply)
        gates[1].last_was_spare = spare
        if reply and place.group and self._reply_rates:
            self._group_replies.setdefault(place.chat, Gate(self._reply_rates, self._trips)).take(now, now)
        if now > self._swept + 5:
            self._swept = now
            self._chats, self._group_replies = _in_use(self._chats, now), _in_use(self._group_replies, now)
        return slot

    def count_probe(self) -> None:
        """A probe is timed, so it cannot wait for a slot. The requests after it wait instead."""
        if self._limits.counts_probes:
            now = self._clock.monotonic()
            self._free.take(now, now + self._trips.quickest)

    def let_next_pass(self, place: Place) -> None:
        """The chat's last request posted nothing, so the next need not wait a second behind it."""
        self._gate(place).last_was_spare = True

    def hold(self, seconds: float, place: Place | None = None) -> None:
        gate = self._gate(place) if place else self._free
        gate.held_until = max(gate.held_until, self._clock.monotonic() + seconds)

    def obey(self, wait: Wait, place: Place) -> None:
        self.hold(wait.seconds, None if wait.everywhere else place)

    async def first(self, place: Place, request: Callable[[], Awaitable[T]]) -> T:
        """Make a request in the replies' next turn, and again if it meets a 429."""
        for _ in range(REPLY_TRIES - 1):
            try:
                return await self.reply(place, request)
            except Wait as wait:
                self.obey(wait, place)
        return await self.reply(place, request)

    async def reply(self, place: Place, request: Callable[[], Awaitable[T]], *, typical: bool = False) -> T:
        """Make a request, once, in the replies' next turn."""
        slot = None
        while not slot:
            await self.wait_for_chat(place)
            chat = self._gate(place)
            with _waiting_at(chat), _waiting_at(self._free):
                async with self._next_reply:
                    await self._until_open(self._free)
                    if chat.opens() <= self._clock.monotonic():  # or another request got in first
                        slot = self.take(place, reply=True)
        return await self.timed(slot, request(), typical=typical)

    async def wait_for_chat(self, place: Place) -> None:
        """Until that chat's own rates allow a reply. Raises `Wait` if that is too far off."""
        if share := self._group_replies.get(place.chat):
            await self._until_open(share)
        if chat := self._chats.get(place.chat):
            with _waiting_at(chat):
                await self._until_open(chat)

    async def _until_open(self, gate: Gate) -> None:
        while (opens := gate.opens_for_reply(now := self._clock.monotonic())) > now:
            if opens > now + LONG_WAIT:
                raise Wait(opens - now, everywhere=False)
            await asyncio.sleep(max(self.next_look(opens) - now, 0) + 1e-6)

    async def timed(self, slot: Slot, request: Awaitable[T], *, typical: bool = False) -> T:
        """Await the request that has that slot. How long it took tells when the platform counted it.

        Only `typical` requests set the quickest round trip: one quick pin would make every send look late.
        """
        try:
            result = await request
        finally:
            took = self._clock.monotonic() - slot.started
            for gate in slot.gates:
                gate.answer(slot.presumed, slot.started + max(took, self._trips.quickest))
        if typical:
            self._trips.add(min(took, _LATEST_ARRIVAL))  # a slow spell must not hold up the sends after it
        return result


def _in_use(gates: dict[str, Gate], now: float) -> dict[str, Gate]:
    return {chat: gate for chat, gate in gates.items() if not gate.is_idle(now)}


@contextmanager
def _waiting_at(gate: Gate) -> Iterator[None]:
    gate.replies_waiting += 1
    try:
        yield
    finally:
        gate.replies_waiting -= 1
