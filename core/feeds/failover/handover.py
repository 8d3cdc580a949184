"""Joining one provider's balls on to the other's.

The two never quite agree on a ball, so after a switch only the balls past the point of the switch are handed
to the tracker. That point is part of the cursor, which is committed with the state, so it survives a restart.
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


class HandedBall(NamedTuple):
    """A ball that was handed to the tracker: its sequence number, and its position in the innings."""

    sequence: int = 0
    balls: int = 0
    extras: int = 0

    @property
    def position(self) -> BallPosition:
        return BallPosition(innings_of(self.sequence), self.balls, self.extras)


class HandoverState(NamedTuple):
    """How far a match's balls have been handed to the tracker, and from which provider."""

    provider: Provider = Provider.ESPN
    latest: HandedBall = HandedBall()
    switched_at: HandedBall = HandedBall()  # the last ball before this provider took over
    ball_limit: int = 0
    espn: tuple[int, ...] = ()  # ESPN's own cursor, which is never past `latest`

    @classmethod
    def read(cls, cursor: tuple[int, ...]) -> "HandoverState":
        if not cursor or cursor[0] >= 0:
            return cls(espn=cursor)  # saved while ESPN was the only feed
        return cls(
            Provider(-cursor[0]), HandedBall(*cursor[1:4]), HandedBall(*cursor[4:7]), cursor[7], cursor[8:]
        )

    @property
    def cursor(self) -> tuple[int, ...]:
        if not self.latest.sequence:
            return self.espn
        return (-self.provider, *self.latest, *self.switched_at, self.ball_limit, *self.espn)

    def spliced(
        self, provider: Provider, reply: Sequence[Delivery], *, restart: bool = False
    ) -> tuple["HandoverState", tuple[Delivery, ...]]:
        """The state after a reply, and the balls to hand on. `restart` counts as a switch."""
        switched_at = self.latest if restart or provider is not self.provider else self.switched_at
        positions = list(positions_of(reply))
        # Balls in the over of the switch are renumbered, on from the last one that this reply leaves out.
        start = self.latest if positions and positions[0] > switched_at.position else switched_at
        balls, last = [], start
        for position, ball in zip(positions, reply, strict=True):
            in_switch_over = ball.sequence // 100 <= switched_at.sequence // 100
            if position <= (start.position if in_switch_over else switched_at.position):
                continue
            if in_switch_over and ball.sequence <= last.sequence:
                ball = replace(ball, sequence=last.sequence + 1)
            balls.append(ball)
            last = HandedBall(ball.sequence, position.balls, position.extras)
        if not balls:
            return self, ()
        if last.sequence < self.latest.sequence:
            return self, tuple(balls)
        return HandoverState(
            provider, last, switched_at, balls[-1].ball_limit or self.ball_limit, self.espn
        ), tuple(balls)


def positions_of(balls: Sequence[Delivery]) -> Iterator[BallPosition]:
    position = BallPosition()
    for ball in balls:
        stands = (ball.innings, ball.balls) == position[:2]
        position = BallPosition(
            ball.innings, ball.balls, position.extras + 1 if stands else int(not ball.legal)
        )
        yield position


def furthest_position(balls: Sequence[Delivery]) -> BallPosition:
    return max(positions_of(balls), default=BallPosition())
