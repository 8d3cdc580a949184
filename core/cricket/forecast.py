"""What the engine needs from a forecaster."""

from datetime import date
from enum import StrEnum
from typing import Protocol

from core.cricket.match import Value
from core.cricket.scorecard import Scorecard


class Factor(StrEnum):
    """Something that bears on a forecast. The comment says what a reason's `value` and `name` hold."""

    SET_BATTER = "set batter"  # their runs; who
    WICKETS_IN_HAND = "wickets in hand"  # how many
    WICKETS_DOWN = "wickets down"  # how many
    COLLAPSE = "collapse"  # wickets lost in the last five overs
    SURGE = "surge"  # runs in the last five overs
    SQUEEZE = "squeeze"  # likewise
    ASKING_RATE = "asking rate"  # runs needed an over
    ASKING_RATE_A_BALL = "asking rate a ball"  # as The Hundred counts it
    STRONGER_SIDE = "stronger side"  # nothing; which
    AT_HOME = "at home"  # nothing; which side
    HIGH_SCORING_GROUND = "high-scoring ground"
    LOW_SCORING_GROUND = "low-scoring ground"
    TIME_SHORT = "time short"


class Reason(Value, frozen=True):
    """One thing that moved a forecast, with its figure or name."""

    factor: Factor
    value: float = 0
    name: str = ""


class Forecast(Value, frozen=True):
    """The chances and likely total of the side batting last; before any ball, of the fixture's first side."""

    win: float
    total: int = 0  # 0 before the first ball
    low: int = 0  # `low` to `high` is the 80% range, where there is one
    high: int = 0
    draw: float = 0.0
    finish: int = 0  # in a chase that is likely to be won, the ball it is won on
    why: tuple[Reason, ...] = ()  # the weightiest first
    time_left: int | None = None  # the balls that a multi-day match has left, where the feed gives the clock


class SimilarMatch(Value, frozen=True):
    """A past innings that stood as this one does."""

    batting: str
    bowling: str
    played: date
    total: int
    won: bool | None


class MatchModel(Protocol):
    """A forecaster with one match's ratings already looked up."""

    def forecast(self, card: Scorecard, *, brief: bool = False) -> Forecast | None:
        """None where the model has nothing to say, as in a chase with no known target.

        A `brief` one is cheaper. It has the same `win` and `draw`, and may lack the rest.
        """

    def similar(self, card: Scorecard) -> tuple[SimilarMatch, ...]: ...
