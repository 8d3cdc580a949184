"""How the chances moved through a match: after every over, and after every ball of a close finish."""

from bisect import bisect_left
from operator import attrgetter

from core.cricket.forecast import Forecast
from core.cricket.match import Value, innings_of
from core.cricket.scorecard import Innings

_DIGITS = 4


class ChanceAfter(Value, frozen=True, array_like=True):
    """The batting side's chance after one ball, and its score then. It is small: a Test has hundreds."""

    at: int  # the ball's sequence number
    balls: int
    runs: int
    wickets: int
    win: float
    draw: float = 0.0

    @property
    def innings(self) -> int:
        return innings_of(self.at)


class ChanceLog:
    """A match's chances, in the order of play, while one step adds to them."""

    def __init__(self, chances: tuple[ChanceAfter, ...]) -> None:
        self.chances = chances

    def forget_from(self, at: int) -> None:
        """Drop those from that ball on, which is about to be played again."""
        if self.chances and self.chances[-1].at >= at:
            self.chances = self.chances[: bisect_left(self.chances, at, key=attrgetter("at"))]

    def add(self, innings: Innings, forecast: Forecast) -> None:
        self.forget_from(innings.at)
        win, draw = round(forecast.win, _DIGITS), round(forecast.draw, _DIGITS)
        self.chances += (
            ChanceAfter(
                at=innings.at,
                balls=innings.balls,
                runs=innings.runs,
                wickets=innings.wickets,
                win=win,
                draw=draw,
            ),
        )
