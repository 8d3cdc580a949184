"""The recent balls of a match, kept so that a scorer's correction can be played through again."""

from bisect import bisect_left
from itertools import pairwise, starmap
from operator import attrgetter

from core.cricket.match import Delivery, Value
from core.cricket.scorecard import Scorecard

SPAN_BALLS = 30
SPANS_KEPT = 4
NEW_BALLS = 3  # more than renumbering an over can account for
SUPERSEDED_KEPT = 40  # as many balls as one poll can read a second time

_sequence = attrgetter("sequence")


class Span(Value, frozen=True):
    """A run of balls, and the card as it stood before them."""

    card: Scorecard
    balls: tuple[Delivery, ...]


def _follows_on(before: Delivery, ball: Delivery) -> bool:
    """Whether the running figures of two balls in a row add up, as far as they are stated."""
    then, now = before.stated, ball.stated
    if not (then and now) or before.innings != ball.innings:
        return True
    had = {each.player: each.runs for each in (then.batter, then.non_striker) if each}
    moves = [(then.runs, ball.runs, now.runs), (then.wickets, len(ball.dismissals), now.wickets)]
    for batting, scored in ((now.batter, ball.bat_runs), (now.non_striker, 0)):
        if batting:
            moves.append((had.get(batting.player), scored, batting.runs))
    return all(was is None or total in (None, was + more) for was, more, total in moves)


class Window(Value, frozen=True):
    """The latest balls of a match, in spans that each start from a saved card."""

    spans: tuple[Span, ...] = ()
    card: Scorecard = ()  # after the last ball, from balls alone
    # Old versions of rewritten balls. A reply that has one is partly stale, so only its new balls are taken.
    superseded: tuple[Delivery, ...] = ()
    relapsed: bool = False  # the last new balls came in such a reply; if the next do too, it is believed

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
        if not reply or (reply[-1].sequence < last and not self._ends_in_unseen_balls(reply)):
            return self, ()
        relapsed = self._is_partly_stale(reply)
        if not (reply := reply[bisect_left(reply, last + 1 if relapsed else self.first, key=_sequence) :]):
            return self, ()
        if reply[0].sequence > last:
            return Window(self.spans, self.card, self.superseded, relapsed), reply

        known = self.balls
        start = bisect_left(known, reply[0].sequence, key=_sequence)
        agreed = 0
        while agreed < min(len(reply), len(known) - start) and known[start + agreed] == reply[agreed]:
            agreed += 1
        kept, reply = start + agreed, reply[agreed:]
        if kept == len(known):
            return (Window(self.spans, self.card, self.superseded) if reply else self), reply

        current = set(reply)
        superseded = tuple(ball for ball in self.superseded + known[kept:] if ball not in current)
        span = kept // SPAN_BALLS
        window = Window(self.spans[:span], self.spans[span].card, superseded[-SUPERSEDED_KEPT:])
        return window, known[span * SPAN_BALLS : kept] + reply

    def _is_partly_stale(self, reply: tuple[Delivery, ...]) -> bool:
        """Each page is cached apart, so a reply can begin with old versions and end with new balls."""
        if not (self.superseded and (old := set(self.superseded).intersection(reply))):
            return False
        if reply[-1].sequence <= self.last:
            return not self._ends_in_unseen_balls(reply)
        # Or the scorer has undone a slip: then all that follows is rewritten, and adds up.
        rest = reply[max(map(reply.index, old)) :]
        undone = set(rest).isdisjoint(self.balls) and all(starmap(_follows_on, pairwise(rest)))
        return not (undone or self.relapsed)

    def _ends_in_unseen_balls(self, reply: tuple[Delivery, ...]) -> bool:
        """Whether a reply that stops short of our last ball ends in unseen ones, so ours was misnumbered."""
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
        del spans[:-SPANS_KEPT]
        superseded = tuple(ball for ball in self.superseded if ball.sequence >= spans[0].balls[0].sequence)
        return Window(tuple(spans), cards[-1], superseded, self.relapsed)
