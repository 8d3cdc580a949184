"""A close finish: the call, the line after each over, and the last balls one by one."""

from core.cricket.forecast import Forecast
from core.cricket.match import Batting, Player, Score, Value
from core.engine.facts.fact import Fact


class FinishFact(Fact, frozen=True, kw_only=True):
    """How a close finish stands: who is in, and the batting side's chance."""

    batters: tuple[Batting, ...] = ()
    forecast: Forecast | None = None
    lead: int | None = None  # in a multi-day match


class CloseFinish(FinishFact, frozen=True, kw_only=True, tag="CloseFinish"):
    """The match is in the balance near its end."""

    kind = "close_finish"
    correctable = True
    balls_left: int | None = None  # a multi-day match has no set number

    @property
    def value(self) -> int | None:
        return self.balls_left


class FinishOver(FinishFact, frozen=True, kw_only=True, tag="FinishOver"):
    """An over of a close finish has ended."""

    kind = "finish_over"
    over: int
    runs: int | None = None  # that came off it; unknown from scores alone
    earlier_win: float | None = None

    @property
    def value(self) -> int:
        return self.over


class FinishBall(Value, frozen=True, kw_only=True):
    """One ball of the last over, and the batting side's chance after it."""

    at: int
    number: int  # of the innings' legal balls, from 1; a wide or a no-ball has that of the ball to come
    batter: Player | None = None
    runs: int = 0  # of every kind
    boundary: bool = False  # off the bat
    wide: bool = False
    no_ball: bool = False
    byes: bool = False
    leg_byes: bool = False
    out: tuple[Player | None, ...] = ()  # None for a batter whom the feed does not name
    total: int = 0
    win: float | None = None


class LastOver(FinishFact, frozen=True, kw_only=True, tag="LastOver"):
    """The last over of a close finish, or a super over, so far. Each ball amends it.

    It starts sooner if so few runs are needed that any over may be the last.
    """

    kind = "last_over"
    opening: Score  # before the first of `balls`
    balls: tuple[FinishBall, ...] = ()
