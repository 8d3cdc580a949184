"""Keeping to a platform's rate limits, so that it has no cause to answer 429."""

import asyncio
import math
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

from bots.chat import PlatformLimits, Rate, Wait
from core.clock import Clock
from storage.bot.place import Place

T = TypeVar("T")

# A request is taken to reach the platform within this long, even if its answer never comes.
_LATEST_ARRIVAL = 2.0
_MARGIN = 0.005
# Timers wake late, so sends may bunch by this much to keep up the rate.
_SLACK = 0.02
_REPLY_TRIES = 4
# No reply is worth waiting longer for, and a platform that asks for more is as good as down.
LONG_WAIT = 120.0


class RoundTrips:
    """The platform's quickest answer so far. It is taken as 0 until ten have been timed."""

    def __init__(self) -> None:
        self.quickest = 0.0
        self._least = math.inf
        self._seen = 0

    def add(self, seconds: float) -> None:
        self._seen += 1
        self._least = min(self._least, seconds)
        if self._seen >= 10:
            self.quickest = self._least


class Gate:
    """Sliding windows over the latest requests, and a hold for when the platform asks for one.

    The platform counts a request when it arrives, which the bot cannot see. The latest that it can have
    arrived is the time of its answer less the quickest round trip, so the windows keep times of answers.
    """

    __slots__ = ("_answers", "_longest", "_rates", "_trips", "gives_way", "held_until")

    def __init__(self, rates: tuple[Rate, ...], trips: RoundTrips) -> None:
        self._rates, self._trips = rates, trips
        self._longest = max([each.seconds for each in rates], default=0) + _MARGIN
        self._answers: list[float] = []
        self.held_until = 0.0
        self.gives_way = False  # the latest request was one that could have waited

    @property
    def spacing(self) -> float:
        """The even gap between requests. A limit slower than one a second may be spent in bursts."""
        gap = min([each.seconds / each.count for each in self._rates], default=0)
        return gap if gap < 1 else 0

    def opens(self, spare: float = 0) -> float:
        """When another request may start, leaving that share of each window unused."""
        at = self.held_until
        for rate in self._rates:
            count = rate.count - int(rate.count * spare)
            # A card's edit cannot leave half of a one-a-second limit free, so an alert may follow it at
            # once. Telegram, whose limit that is, lets such a short burst pass.
            if self.gives_way and rate.count == 1 and not spare:
                count = 2
            if len(self._answers) >= count:
                at = max(at, self._answers[-count] - self._trips.quickest + rate.seconds + _MARGIN)
        return at

    def take(self, now: float, presumed: float) -> None:
        del self._answers[: bisect_left(self._answers, now - self._longest)]
        insort(self._answers, presumed)

    def answer(self, presumed: float, answered: float) -> None:
        if answered < presumed:
            del self._answers[bisect_left(self._answers, presumed)]
            insort(self._answers, answered)

    def is_idle(self, now: float) -> bool:
        return now > self.held_until and (not self._answers or now > self._answers[-1] + self._longest)


class Slot(NamedTuple):
    """One request's place in the windows."""

    gates: tuple[Gate, Gate]
    started: float
    presumed: float  # when it counts as answered, until it is


class Pacer:
    """Says when each request to one platform may start. All its times are monotonic."""

    def __init__(self, limits: PlatformLimits, clock: Clock) -> None:
        self._limits = limits
        self._clock = clock
        self._trips = RoundTrips()
        self._free = Gate(limits.overall, self._trips)
        self._paid = Gate((limits.paid,) if limits.paid else (), self._trips)
        self._chats: dict[str, Gate] = {}
        self._replying = Counter[str]()
        self._next_alert = 0.0
        self._per_window = min((each.count for each in limits.overall), default=math.inf)
        self._swept = 0.0

    def _gate(self, place: Place) -> Gate:
        if not (gate := self._chats.get(place.chat)):
            rates = self._limits.chat + (self._limits.group if place.group else ())
            gate = self._chats[place.chat] = Gate(rates, self._trips)
        return gate

    def opens(self, *, paid: bool = False) -> float:
        """When the next alert may start. Alerts are evenly spaced, so a reply never waits long for a slot."""
        if paid:
            return max(self._next_alert, self._paid.opens(), self._free.held_until)
        kept_for_replies = min(len(self._replying) / self._per_window, 0.5)
        return max(self._next_alert, self._free.opens(kept_for_replies + 1e-9))

    def opens_for(self, place: Place, spare: float = 0) -> float:
        gate = self._chats.get(place.chat)
        at = gate.opens(spare) if gate else 0.0
        return max(at, self._clock.monotonic()) + _SLACK if place.chat in self._replying else at

    def next_look(self, opens: float) -> float:
        """A window that is nearly open may open sooner than it looks, once a request is answered."""
        now = self._clock.monotonic()
        return opens if opens > now + 2 * _LATEST_ARRIVAL else min(opens, now + 0.1)

    def has_spare(self, place: Place) -> bool:
        """Whether a request that can wait would still leave half of every window to those that cannot."""
        return (
            max(self._next_alert, self._free.opens(0.5), self.opens_for(place, 0.5))
            <= self._clock.monotonic()
        )

    def take(self, place: Place, *, paid: bool = False, spare: bool = False) -> Slot:
        now = self._clock.monotonic()
        overall = self._paid if paid else self._free
        self._next_alert = max(self._next_alert, now - _SLACK) + overall.spacing
        slot = Slot((overall, self._gate(place)), now, now + self._trips.quickest + _LATEST_ARRIVAL)
        for gate in slot.gates:
            gate.take(now, slot.presumed)
        slot.gates[1].gives_way = spare
        if now > self._swept + 5:
            self._swept = now
            self._chats = {chat: gate for chat, gate in self._chats.items() if not gate.is_idle(now)}
        return slot

    def hold(self, seconds: float, place: Place | None = None) -> None:
        gate = self._gate(place) if place else self._free
        gate.held_until = max(gate.held_until, self._clock.monotonic() + seconds)

    def obey(self, wait: Wait, place: Place) -> None:
        self.hold(wait.seconds, None if wait.everywhere else place)

    async def first(self, place: Place, request: Callable[[], Awaitable[T]]) -> T:
        """Make a request that someone is waiting for, ahead of all alerts."""
        for _ in range(_REPLY_TRIES - 1):
            try:
                return await self._once(place, request)
            except Wait as wait:
                self.obey(wait, place)
        return await self._once(place, request)

    async def _once(self, place: Place, request: Callable[[], Awaitable[T]]) -> T:
        self._replying[place.chat] += 1
        try:
            while (opens := max(self._free.opens(), self._gate(place).opens())) > (
                now := self._clock.monotonic()
            ):
                if opens > now + LONG_WAIT:
                    raise Wait(opens - now, everywhere=False)
                await asyncio.sleep(self.next_look(opens) - now + 1e-6)
        finally:
            self._replying -= Counter([place.chat])
        return await self.timed(self.take(place), request())

    async def timed(self, slot: Slot, request: Awaitable[T], *, typical: bool = False) -> T:
        """Await the request that has that slot. How long it took tells when the platform counted it.

        Only `typical` requests count towards the quickest round trip, since a pin is quicker than any send.
        """
        try:
            result = await request
        finally:
            took = self._clock.monotonic() - slot.started
            for gate in slot.gates:
                gate.answer(slot.presumed, slot.started + max(took, self._trips.quickest))
        if typical:
            self._trips.add(took)
        return result
