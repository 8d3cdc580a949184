"""When the next ball is likely, so that a match is polled often then and seldom before.

All times are in polls, so they scale with the operator's setting. `python -m benchmarks.polling --tune`
fits the figures to the real gaps between balls of the 2024 IPL.
"""

from collections.abc import Mapping
from enum import StrEnum
from math import ceil
from typing import NamedTuple

from core.cricket.match import Delivery, Format, Update

LEAST_POLLS = 0.2  # from the end of one read to the start of the next
LONGEST_WAIT = 3  # even when no ball is likely, since the scorer may correct the last
LOST_AFTER = 30  # with no ball for so long, play has stopped, and there is no telling when it will resume
LEAST_GAP_SECONDS = 15  # between two balls


class After(StrEnum):
    """The kinds of ball that are followed by gaps of different lengths."""

    BALL = "ball"
    BOUNDARY = "boundary"
    OVER = "over"
    WICKET = "wicket"

    @classmethod
    def of(cls, ball: Delivery, match_format: Format) -> "After":
        if ball.dismissals:
            return cls.WICKET
        balls_from_an_end = 10 if match_format is Format.HUNDRED else 6
        if ball.legal and ball.balls % balls_from_an_end == 0:
            return cls.OVER
        return cls.BOUNDARY if ball.boundary else cls.BALL


class Tempo(NamedTuple):
    """How to poll after one kind of ball."""

    likely_from: float  # counting from that ball
    likely_until: float
    interval: float  # between reads while the next ball is likely
    late_interval: float  # and once it is late

    def wait(self, elapsed: float) -> float:
        """From a read that was made `elapsed` after the ball, to the next."""
        early = self.likely_from - elapsed
        if early >= LEAST_POLLS:
            return early / ceil(early / LONGEST_WAIT)
        if elapsed < self.likely_until:
            return self.interval
        return self.late_interval if elapsed < LOST_AFTER else 1


class Rhythm(NamedTuple):
    """A tempo for each kind of ball, and the least interval between two reads of anything."""

    tempos: Mapping[After, Tempo]
    least: float = LEAST_POLLS


RHYTHM = Rhythm(
    {
        After.BALL: Tempo(2.7, 5, 0.37, 0.55),
        After.BOUNDARY: Tempo(3.1, 6, 0.35, 0.6),
        After.OVER: Tempo(6.1, 13, 0.34, 0.65),
        After.WICKET: Tempo(7.7, 16, 0.35, 0.7),
    }
)
# One read a poll, and another at once if the list has news: what the rhythm is measured against.
STEADY = Rhythm(dict.fromkeys(After, Tempo(0, 0, 1, 1)), least=0)


def believable_times(update: Update, now: float) -> dict[int, float]:
    """When the update's balls were scored. A scorer who catches up enters many at once, so space them out."""
    times, latest = {}, now
    for ball in reversed(update.deliveries):
        if stated := update.ball_times.get(ball.sequence):
            latest = times[ball.sequence] = min(stated, latest)
        latest -= LEAST_GAP_SECONDS
    return times
