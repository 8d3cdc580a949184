"""Joining one provider's balls on to the other's.

The two never quite agree on a ball, so after a switch only the balls past the seam go on. The seam is part
of the cursor, which is committed with the match's state, so it is right after a restart too.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from core.cricket.match import Delivery, innings_of
from core.feeds.failover.link import Provider


class BallPosition(NamedTuple):
    """A ball's place in the match. Providers agree on that even where one has missed a wide."""

    innings: int = 0
    balls: int = 0
    extras: int = 0  # deliveries since the last that counted


class Point(NamedTuple):
    sequence: int = 0
    balls: int = 0
    extras: int = 0

    @property
    def mark(self) -> BallPosition:
        return BallPosition(innings_of(self.sequence), self.balls, self.extras)


class HandoverState(NamedTuple):
    """How far a match has been handed on, and from whom."""

    provider: Provider = Provider.ESPN
    told: Point = Point()  # the latest ball
    seam: Point = Point()  # the last before this provider's
    ball_limit: int = 0
    espn: tuple[int, ...] = ()  # ESPN's own cursor, which is never past `told`

    @classmethod
    def read(cls, cursor: tuple[int, ...]) -> "HandoverState":
        if not cursor or cursor[0] >= 0:
            return cls(espn=cursor)  # saved while ESPN was the only feed
        return cls(Provider(-cursor[0]), Point(*cursor[1:4]), Point(*cursor[4:7]), cursor[7], cursor[8:])

    @property
    def cursor(self) -> tuple[int, ...]:
        if not self.told.sequence:
            return self.espn
        return (-self.provider, *self.told, *self.seam, self.ball_limit, *self.espn)

    def spliced(
        self, provider: Provider, reply: Sequence[Delivery], *, afresh: bool = False
    ) -> tuple["HandoverState", tuple[Delivery, ...]]:
        """The place after a reply, and the balls to hand on. `afresh` makes a seam with no switch."""
        seam = self.told if afresh or provider is not self.provider else self.seam
        marks = list(marks_of(reply))
        # A reply that starts inside the seam's over cannot be numbered from the seam.
        start = self.told if marks and marks[0] > seam.mark else seam
        balls, last = [], start
        for mark, ball in zip(marks, reply, strict=True):
            in_seam_over = ball.sequence // 100 <= seam.sequence // 100
            if mark <= (start.mark if in_seam_over else seam.mark):
                continue
            if in_seam_over and ball.sequence <= last.sequence:
                ball = replace(ball, sequence=last.sequence + 1)
            balls.append(ball)
            last = Point(ball.sequence, mark.balls, mark.extras)
        if not balls:
            return self, ()
        if last.sequence < self.told.sequence:
            return self, tuple(balls)
        return HandoverState(provider, last, seam, balls[-1].ball_limit or self.ball_limit, self.espn), tuple(
            balls
        )


def marks_of(balls: Sequence[Delivery]) -> Iterator[BallPosition]:
    mark = BallPosition()
    for ball in balls:
        stands = (ball.innings, ball.balls) == mark[:2]
        mark = BallPosition(ball.innings, ball.balls, mark.extras + 1 if stands else int(not ball.legal))
        yield mark


def reach(balls: Sequence[Delivery]) -> BallPosition:
    return max(marks_of(balls), default=BallPosition())
