"""The end of an over: the score, a forecast, and a big swing between two forecasts."""

from core.cricket.forecast import Forecast
from core.cricket.match import Batting
from core.engine.facts.fact import Fact


class _OverEnd(Fact, frozen=True):
    over: int

    @property
    def value(self) -> int:
        return self.over


class OverScore(_OverEnd, frozen=True, tag="OverScore"):
    """The score, raised after every over; each chat chooses how many it hears."""

    kind = "score"
    batters: tuple[Batting, ...] = ()
    lead: int | None = None  # in a multi-day match, from its second innings
    forecast: Forecast | None = None
    last_session: bool = False  # of a multi-day match, when it is told more often and with the chances

    @property
    def routine(self) -> bool:
        return not self.forecast


class OverForecast(_OverEnd, frozen=True, tag="Outlook"):
    """The forecast that follows every fifth over of a limited-overs innings."""

    kind = "forecast"
    forecast: Forecast
    segment: tuple[int, int]  # the runs and wickets of the last five overs
    earlier_win: float | None = None


class Swing(_OverEnd, frozen=True, tag="Swing"):
    """The favourite has changed: the batting side's chance at the last forecast, and at this one."""

    kind = "swing"
    correctable = True
    was: float
    now: float
