"""One rate limit's sliding windows, and how alerts and replies share them."""

import math
from bisect import bisect_left, insort

from bots.chat import Rate

_MARGIN = 0.005
# Timers wake late, so sends may bunch by this much to keep up the rate.
SLACK = 0.02
# An alert whose turn it is has this long to take it, in case the event loop is running late.
_TURN_SECONDS = 0.25
_ENOUGH_TRIPS = 10


class RoundTrips:
    """The quickest that the platform has answered. It counts as zero until several sends have been timed."""

    def __init__(self) -> None:
        self.quickest = 0.0
        self._least = math.inf
        self._seen = 0

    def add(self, seconds: float) -> None:
        self._seen += 1
        self._least = min(self._least, seconds)
        if self._seen >= _ENOUGH_TRIPS:
            self.quickest = self._least


class Gate:
    """Says when the next request may start, under some rates and any hold that the platform has asked for.

    The platform counts a request when it arrives, which the bot cannot see. The latest that can have been is
    the time of its answer less the quickest round trip, so the windows hold the times of the answers.

    While both an alert and a reply are waiting they take turns. When one is alone, it has every turn.
    """

    __slots__ = (
        *("_alert_waiting", "_alerts_turn", "_answers", "_longest", "_next_start", "_rates", "_spacing"),
        *("_trips", "held_until", "last_was_spare", "replies_waiting"),
    )

    def __init__(self, rates: tuple[Rate, ...], trips: RoundTrips, *, evenly: bool = False) -> None:
        """With `evenly`, a second's requests are spread over the second, so that no turn is far off."""
        self._rates, self._trips = rates, trips
        self._longest = max([each.seconds for each in rates], default=0) + _MARGIN
        gap = min([each.seconds / each.count for each in rates], default=0)
        self._spacing = gap if evenly and gap < 1 else 0  # a longer window is a budget to spend in bursts
        self._answers: list[float] = []
        self._next_start = self.held_until = 0.0
        self._alert_waiting = self._alerts_turn = False
        self.replies_waiting = 0
        self.last_was_spare = False  # the latest request posted nothing, as with a card's edit

    def opens(self, spare: float = 0) -> float:
        """When another request may start, leaving that share of each window unused."""
        at = max(self.held_until, self._next_start)
        for rate in self._rates:
            count = rate.count - int(rate.count * spare)
            # In a window of one, a card's edit would hold up the alert after it. Telegram, whose limit
            # that is, lets two requests pass together.
            if self.last_was_spare and rate.count == 1 and not spare:
                count = 2
            if len(self._answers) >= count:
                at = max(at, self._answers[-count] - self._trips.quickest + rate.seconds + _MARGIN)
        return at

    def opens_for_alert(self, now: float) -> float:
        """An alert that is told to wait counts as waiting, until it asks again and may go."""
        at = self.opens()
        if self.replies_waiting and not self._alerts_turn:
            at = max(at, now) + SLACK
        self._alert_waiting = at > now
        return at

    def opens_for_reply(self, now: float) -> float:
        at = self.opens()
        if self._alert_waiting and self._alerts_turn and now < at + _TURN_SECONDS:
            return max(at, now) + SLACK / 4
        return at

    def take(self, now: float, presumed: float, *, reply: bool = False) -> None:
        """Count a request as answered at `presumed`, until `answer` gives the true time."""
        del self._answers[: bisect_left(self._answers, now - self._longest)]
        insort(self._answers, presumed)
        if self._spacing:
            self._next_start = max(self._next_start, now - SLACK) + self._spacing
        if reply and self._alerts_turn:  # no alert came for its turn
            self._alert_waiting = False
        self._alerts_turn = reply

    def answer(self, presumed: float, answered: float) -> None:
        if answered < presumed:
            del self._answers[bisect_left(self._answers, presumed)]
            insort(self._answers, answered)

    def is_idle(self, now: float) -> bool:
        busy_until = max(self.held_until, self._answers[-1] + self._longest if self._answers else 0)
        return now > busy_until and not self.replies_waiting
