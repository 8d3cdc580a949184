"""Events: what happened, as data. A key names the happening; its revisions raise, amend or retract it."""

from enum import StrEnum
from typing import ClassVar

from core.forecast import Forecast
from core.match import Batting, Bowling, Dismissal, Pause, Player, Score, Team, Toss, Value
from core.records import Best, Feat, Scope


class Kind(StrEnum):
    TOSS = "toss"
    START = "start"
    WICKET = "wicket"
    BATTER_MILESTONE = "batter_milestone"
    FIVE_WICKETS = "five_wickets"
    HAT_TRICK = "hat_trick"
    ARRIVAL = "arrival"
    SCORE = "score"
    FORECAST = "forecast"
    INNINGS_END = "innings_end"
    STATUS = "status"
    RESULT = "result"
    RECORD = "record"
    CAREER_MILESTONE = "career_milestone"
    PARTNERSHIP = "partnership"
    COLLAPSE = "collapse"
    SWING = "swing"


class Change(StrEnum):
    RAISE = "raise"
    AMEND = "amend"
    RETRACT = "retract"


class Fact(Value, frozen=True, tag=True):
    kind: ClassVar[Kind]
    # Whether it goes in one message with all else that its ball caused.
    of_ball: ClassVar[bool] = True
    # Whether it is retracted when its ball is rewritten without it.
    correctable: ClassVar[bool] = False

    @property
    def players(self) -> tuple[Player, ...]:
        """Whom it is about, the main one first."""
        return ()

    @property
    def value(self) -> int | None:
        return None


class TossWon(Fact, frozen=True):
    kind = Kind.TOSS
    of_ball = False
    toss: Toss
    forecast: Forecast | None = None


class Started(Fact, frozen=True):
    kind = Kind.START
    of_ball = False


class Arrival(Fact, frozen=True):
    kind = Kind.ARRIVAL
    player: Player

    @property
    def players(self) -> tuple[Player, ...]:
        return (self.player,)


class Wicket(Fact, frozen=True):
    """It has no dismissal, batting or stand when only the total showed it."""

    kind = Kind.WICKET
    correctable = True
    number: int
    dismissal: Dismissal | None = None
    batting: Batting | None = None
    stand: int = 0

    @property
    def players(self) -> tuple[Player, ...]:
        out = self.dismissal
        return tuple(filter(None, (out.player, out.bowler))) if out else ()

    @property
    def value(self) -> int | None:
        return self.batting.runs if self.batting else None


class BatterMilestone(Fact, frozen=True):
    kind = Kind.BATTER_MILESTONE
    correctable = True
    mark: int
    batting: Batting

    @property
    def players(self) -> tuple[Player, ...]:
        return (self.batting.player,)

    @property
    def value(self) -> int:
        return self.mark


class _BowlingFeat(Fact, frozen=True):
    correctable = True
    wickets: int
    bowling: Bowling

    @property
    def players(self) -> tuple[Player, ...]:
        return (self.bowling.player,)

    @property
    def value(self) -> int:
        return self.wickets


class FiveWickets(_BowlingFeat, frozen=True):
    kind = Kind.FIVE_WICKETS


class HatTrick(_BowlingFeat, frozen=True):
    """Three in three, and each further wicket of the same run."""

    kind = Kind.HAT_TRICK


class _OverEnd(Fact, frozen=True):
    over: int

    @property
    def value(self) -> int:
        return self.over


class OverScore(_OverEnd, frozen=True):
    """Raised after every over; each chat chooses how many it hears."""

    kind = Kind.SCORE
    batters: tuple[Batting, ...] = ()
    lead: int | None = None  # in a multi-day match, from its second innings
    forecast: Forecast | None = None  # every so often in a multi-day match, for the chart


class Outlook(_OverEnd, frozen=True):
    kind = Kind.FORECAST
    forecast: Forecast
    segment: tuple[int, int]  # the runs and wickets of the last five overs
    earlier_win: float | None = None


class InningsEnd(Fact, frozen=True):
    kind = Kind.INNINGS_END
    top_scorer: Batting | None = None
    top_bowler: Bowling | None = None
    chase: Score | None = None  # the next innings, if the feed has stated its target
    lead: int | None = None
    forecast: Forecast | None = None


class Target(Fact, frozen=True):
    """The terms of the innings in the event's score: a target, a revised one, or fewer overs."""

    kind = Kind.STATUS
    of_ball = False
    revised: bool


class SuperOver(Fact, frozen=True):
    kind = Kind.STATUS
    of_ball = False
    number: int


class Paused(Fact, frozen=True):
    kind = Kind.STATUS
    of_ball = False
    pause: Pause
    day: int = 0
    batters: tuple[Batting, ...] = ()
    lead: int | None = None
    forecast: Forecast | None = None


class Resumed(Fact, frozen=True):
    kind = Kind.STATUS
    of_ball = False
    after: Pause
    day: int = 0


class Result(Fact, frozen=True):
    kind = Kind.RESULT
    of_ball = False
    summary: str
    winner: Team | None
    scores: tuple[Score, ...]


class _Landmark(Fact, frozen=True):
    correctable = True
    who: tuple[Player, ...]
    figure: int

    @property
    def players(self) -> tuple[Player, ...]:
        return self.who

    @property
    def value(self) -> int:
        return self.figure


class Record(_Landmark, frozen=True):
    kind = Kind.RECORD
    feat: Feat
    scope: Scope
    previous: Best
    on_record: int  # the matches that the claim rests on; 0 if they are all that there have been
    final: bool = False  # the finished figure, told after the ball that passed the old record
    wicket: int = 0  # of a stand
    cost: int = 0  # the runs that a bowler gave


class CareerBest(_Landmark, frozen=True):
    kind = Kind.RECORD
    feat: Feat
    scope: Scope
    previous: Best
    cost: int = 0


class CareerMark(_Landmark, frozen=True):
    kind = Kind.CAREER_MILESTONE
    scope: Scope
    bowling: bool = False  # the mark is in wickets, not runs


class Partnership(_Landmark, frozen=True):
    kind = Kind.PARTNERSHIP
    wicket: int


class Collapse(Fact, frozen=True):
    kind = Kind.COLLAPSE
    correctable = True
    wickets: int
    runs: int


class Swing(_OverEnd, frozen=True):
    """The favourite has changed: the batting side's chance at the last forecast, and at this one."""

    kind = Kind.SWING
    correctable = True
    was: float
    now: float


AnyFact = (
    TossWon
    | Started
    | Arrival
    | Wicket
    | BatterMilestone
    | FiveWickets
    | HatTrick
    | OverScore
    | Outlook
    | InningsEnd
    | Target
    | SuperOver
    | Paused
    | Resumed
    | Result
    | Record
    | CareerBest
    | CareerMark
    | Partnership
    | Collapse
    | Swing
)


class Event(Value, frozen=True):
    key: str  # "1384439:1:wicket:ba607b88"
    at: int  # the sequence number of the ball that it came with or after
    fact: AnyFact
    score: Score | None = None  # at that ball; in a retraction, the corrected score
    revision: int = 1
    change: Change = Change.RAISE
