"""The recent balls of a match, kept so that a scorer's correction can be played through again."""

from bisect import bisect_left
from operator import attrgetter

from core.match import Delivery, Value
from core.scorecard import Scorecard

SPAN_BALLS = 30
SPANS_KEPT = 4
NEW_BALLS = 3  # more than renumbering an over can account for

_sequence = attrgetter("sequence")


class Span(Value, frozen=True):
    """A run of balls, and the card as it stood before them."""

    card: Scorecard
    balls: tuple[Delivery, ...]


class Window(Value, frozen=True):
    spans: tuple[Span, ...] = ()
    card: Scorecard = ()  # after the last ball, from balls alone
    # Versions of balls that were rewritten since play last moved on. A reply that has one is an old reply.
    superseded: tuple[Delivery, ...] = ()

    @property
    def first(self) -> int:
        return self.spans[0].balls[0].sequence if self.spans else 0

    @property
    def last(self) -> int:
        return self.spans[-1].balls[-1].sequence if self.spans else 0

    @property
    def latest(self) -> Delivery | None:
        return self.spans[-1].balls[-1] if self.spans else None

    @property
    def balls(self) -> tuple[Delivery, ...]:
        return tuple(ball for span in self.spans for ball in span.balls)

    def rewind(self, reply: tuple[Delivery, ...]) -> tuple["Window", tuple[Delivery, ...]]:
        """The window to go on from, and the balls to play from there, to agree with a feed's reply."""
        last = self.last
        if not reply or (reply[-1].sequence < last and not self._went_another_way(reply)):
            return self, ()
        if reply[0].sequence > last:
            return Window(self.spans, self.card), reply

        reply = reply[bisect_left(reply, self.first, key=_sequence) :]
        known = self.balls
        start = bisect_left(known, reply[0].sequence, key=_sequence)
        agreed = 0
        while agreed < min(len(reply), len(known) - start) and known[start + agreed] == reply[agreed]:
            agreed += 1
        if start + agreed == len(known):
            return (Window(self.spans, self.card) if reply[agreed:] else self), reply[agreed:]

        superseded: tuple[Delivery, ...] = ()
        if reply[-1].sequence == last:
            if any(ball in self.superseded for ball in reply[agreed:]):
                return self, ()
            superseded = self.superseded + tuple(
                ball for ball in known[start + agreed :] if ball not in reply
            )
        span = (start + agreed) // SPAN_BALLS
        replayed = known[span * SPAN_BALLS : start + agreed] + reply[agreed:]
        return Window(self.spans[:span], self.spans[span].card, superseded), replayed

    def _went_another_way(self, reply: tuple[Delivery, ...]) -> bool:
        """A reply that ends early is stale, unless it ends in new balls: then our last was misnumbered."""
        known, ending = {ball.sequence for ball in self.balls}, reply[-NEW_BALLS:]
        unseen = [ball for ball in ending if ball.sequence > self.first and ball.sequence not in known]
        return len(unseen) == NEW_BALLS

    def extended(self, balls: tuple[Delivery, ...], cards: list[Scorecard]) -> "Window":
        """The window after more balls; `cards` holds the card after each of them."""
        spans, taken = list(self.spans), 0
        if spans:
            taken = SPAN_BALLS - len(spans[-1].balls)
            spans[-1] = Span(spans[-1].card, spans[-1].balls + balls[:taken])
        for start in range(taken, len(balls), SPAN_BALLS):
            spans.append(Span(cards[start - 1] if start else self.card, balls[start : start + SPAN_BALLS]))
        return Window(tuple(spans[-SPANS_KEPT:]), cards[-1], self.superseded)
