"""The stages of a match: the toss, each innings' end and terms, breaks, and the result."""

from datetime import datetime

from msgspec.structs import force_setattr

from core.cricket.forecast import Forecast
from core.cricket.match import Batting, Bowling, Pause, Player, Score, Team, Toss, Value
from core.cricket.performances import DayOfPlay, Performers
from core.cricket.result import MatchResult, Outcome, read_result
from core.engine.facts.fact import Fact

_NOT_STORED = MatchResult(outcome=Outcome.NO_RESULT)


class TossWon(Fact, frozen=True, tag="TossWon"):
    """The toss, with the two sides and the forecast before a ball is bowled."""

    kind = "toss"
    of_ball = False
    toss: Toss
    forecast: Forecast | None = None
    sides: dict[str, tuple[str, ...]] = {}  # noqa: RUF012 - the players' names, by team id


class InningsEnd(Fact, frozen=True, tag="InningsEnd"):
    """An innings has ended, and more play is to come."""

    kind = "innings_end"
    top_scorer: Batting | None = None
    top_bowler: Bowling | None = None
    chase: Score | None = None  # the next innings, if the feed has stated its target
    lead: int | None = None
    forecast: Forecast | None = None
    top_scorer_not_out: bool = False


class InningsTerms(Fact, frozen=True, tag="Target"):
    """The terms of the innings in the event's score: a target, a revised one, or fewer overs."""

    kind = "status"
    of_ball = False
    revised: bool


class Paused(Fact, frozen=True, tag="Paused"):
    """Play has stopped, for an interval or a hold-up."""

    kind = "status"
    of_ball = False
    pause: Pause
    day: int = 0
    batters: tuple[Batting, ...] = ()
    lead: int | None = None
    forecast: Forecast | None = None
    today: DayOfPlay | None = None  # at stumps, if it is known where the day began


class Resumed(Fact, frozen=True, tag="Resumed"):
    """Play is on again after a hold-up, or after stumps."""

    kind = "status"
    of_ball = False
    after: Pause
    day: int = 0


class Postponed(Fact, frozen=True, tag="Postponed"):
    """The match has been put off before its first ball."""

    kind = "status"
    of_ball = False


class Rescheduled(Fact, frozen=True, tag="Rescheduled"):
    """A postponed match is listed again."""

    kind = "status"
    of_ball = False
    start: datetime | None  # None if it is already under way


class TurningPoint(Value, frozen=True, kw_only=True):
    """A ball or an over, and what it did to the chance that `team` wins."""

    team: Team
    was: float
    now: float
    batting: Team
    innings: int
    first_ball: int  # of the innings' legal balls, from 1
    last_ball: int
    runs: int
    out: tuple[Player | None, ...] = ()  # None for a batter whom the feed does not name
    hit_by: Player | None = None  # if it was one ball, which went for four or six


class Result(Fact, frozen=True, tag="Result"):
    """The match is over."""

    kind = "result"
    of_ball = False
    summary: str
    winner: Team | None
    scores: tuple[Score, ...]
    result: MatchResult = _NOT_STORED
    performers: tuple[Performers, ...] = ()
    players_of_match: tuple[Player, ...] = ()
    turning_point: TurningPoint | None = None

    def __post_init__(self) -> None:
        if self.result is _NOT_STORED:  # release 0.1.0 stored only the summary
            force_setattr(self, "result", read_result(self.summary, has_winner=self.winner is not None))
