"""What a feed says about a match, in terms that belong to no provider."""

from datetime import date, datetime, timedelta
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import force_setattr

from core.cricket.result import MatchResult, Outcome, read_result

NOT_OUT = frozenset({"retired hurt", "retired not out"})
BOWLERS_WICKETS = frozenset({"bowled", "caught", "caught and bowled", "lbw", "stumped", "hit wicket"})


class Value(Struct, frozen=True, omit_defaults=True, gc=False):
    """The base of immutable, storable data. Values form no cycles, so the garbage collector skips them."""


class Format(StrEnum):
    """How long a match is: a county match is MULTI_DAY as a Test is, and List A is ONE_DAY."""

    T20 = "t20"
    HUNDRED = "hundred"
    ONE_DAY = "one_day"
    MULTI_DAY = "multi_day"

    @property
    def balls_per_over(self) -> int:
        return 5 if self is Format.HUNDRED else 6

    @property
    def ball_limit(self) -> int:
        """Legal balls in a full innings, or 0 where there is no limit."""
        return _BALL_LIMITS[self]

    def is_super_over(self, innings: int) -> bool:
        return innings > 2 and self is not Format.MULTI_DAY


_BALL_LIMITS = {Format.T20: 120, Format.HUNDRED: 100, Format.ONE_DAY: 300, Format.MULTI_DAY: 0}


class Team(Value, frozen=True):
    """A side. `core.identity.teams.make_team` makes it, so that it has one id whichever source names it."""

    id: str
    name: str
    short: str


class Player(Value, frozen=True):
    """A person, under the id and spellings that one source gives them."""

    id: str  # Cricsheet's register id, or "cricinfo:123" for a player seen live
    name: str  # as the source spells it
    short: str  # as in "c Carey b Green"
    card_name: str = ""  # as on a scorecard, "V Kohli": the join between live play and history


# Stands in a delivery for a striker or a bowler whom the feed leaves out. No card or event names them.
UNKNOWN_PLAYER = Player("unknown:player", "?", "?")


class Fixture(Value, frozen=True, kw_only=True):
    """Who plays whom, where, when and in what."""

    id: str
    teams: tuple[Team, Team]
    format: Format
    start: datetime
    women: bool = False
    international: bool = False
    format_known: bool = True  # if not, `format` is MULTI_DAY, which sets no limits, and nothing is forecast
    title: str = ""  # "2nd ODI"
    series: str = ""  # in the source's words: "The Ashes, 2023"
    series_id: str = ""  # the provider's
    venue: str = ""
    city: str = ""
    country: str = ""  # of the ground, where the source gives it
    competition: str = ""  # the series without its season: "The Ashes"
    season: str = ""  # as the source labels it: "2023" or "2023/24"
    stage: str = ""  # "Final", "Qualifier 1", "Super Eights"; empty for an ordinary match
    group: str = ""  # "A", "2", "North"
    number: int = 0  # in its series, as the 2 of "2nd ODI"; 0 if it has none
    dates: tuple[date, ...] = ()  # at the ground, where the source states them; see `days`

    @property
    def days(self) -> tuple[date, ...]:
        """Every day that it spans: those stated, or else as many as its format usually takes."""
        length = 1 if self.format is not Format.MULTI_DAY else 5 if self.international else 4
        return self.dates or tuple(self.start.date() + timedelta(days=each) for each in range(length))

    def opponent(self, team: Team) -> Team:
        return self.teams[self.teams[0].id == team.id]


class Toss(Value, frozen=True):
    """Who won the toss, and whether they chose to bat."""

    winner: Team
    bats: bool


class Phase(StrEnum):
    """Whether a match is to come, in play or over."""

    COMING = "coming"
    LIVE = "live"
    OVER = "over"


class Pause(StrEnum):
    """Why play has stopped for now."""

    RAIN = "rain"
    WET_OUTFIELD = "wet outfield"
    BAD_LIGHT = "bad light"
    DELAY = "delay"  # for any other cause
    LUNCH = "lunch"
    TEA = "tea"
    DINNER = "dinner"
    STUMPS = "stumps"
    INNINGS_BREAK = "innings break"
    DRINKS = "drinks"  # or a time-out or a review: over in a minute or two


class Status(Value, frozen=True):
    """Whether a match is to come, in play or over, and how it ended."""

    phase: Phase
    summary: str = ""  # the source's own words; once the match is over, its result
    pause: Pause | None = None
    day: int = 0
    winner: Team | None = None  # of the match, or of its tiebreak
    result: MatchResult | None = None  # always there once the match is over
    players_of_match: tuple[Player, ...] = ()  # named some minutes after the result, if at all

    def __post_init__(self) -> None:
        # Cricbuzz, and whatever release 0.1.0 stored, give a result only in words.
        if self.phase is Phase.OVER and self.result is None:
            force_setattr(self, "result", read_result(self.summary, has_winner=self.winner is not None))

    @property
    def outcome(self) -> Outcome | None:
        """None until the match is over."""
        return self.result.outcome if self.result else None


class Closure(StrEnum):
    """How an innings ended."""

    ALL_OUT = "all out"
    DECLARED = "declared"
    FORFEITED = "forfeited"
    COMPLETE = "complete"
    TARGET_REACHED = "target reached"


class Score(Value, frozen=True, kw_only=True):
    """An innings in one line. A `target` or `ball_limit` of 0 means that none is stated."""

    innings: int
    team: Team
    runs: int = 0
    wickets: int = 0
    balls: int = 0
    target: int = 0
    ball_limit: int = 0
    closure: Closure | None = None


class Batting(Value, frozen=True, kw_only=True):
    """One batter's figures in an innings."""

    player: Player
    runs: int = 0
    balls: int = 0
    fours: int = 0
    sixes: int = 0


class Bowling(Value, frozen=True, kw_only=True):
    """One bowler's figures in an innings."""

    player: Player
    balls: int = 0
    runs: int = 0
    wickets: int = 0


class Dismissal(Value, frozen=True):
    """How a batter left the crease. The kinds in `NOT_OUT` cost no wicket."""

    player: Player
    kind: str  # in Cricsheet's words: "caught", "lbw", "run out", "retired hurt" ...
    bowler: Player | None = None  # only where the wicket is the bowler's
    fielders: tuple[str, ...] = ()


class Stated(Value, frozen=True, kw_only=True):
    """The source's own running figures after a ball. They overrule sums, which miss late corrections."""

    runs: int | None = None
    wickets: int | None = None
    batter: Batting | None = None
    non_striker: Batting | None = None
    bowler: Bowling | None = None
    maidens: int = 0  # the bowler's


class Delivery(Value, frozen=True, kw_only=True):
    """One ball, legal or not, and all that happened on it."""

    sequence: int  # see `sequence_of`
    innings: int
    team: Team
    balls: int  # how far the innings has gone after this ball: 8.2 overs is 50
    batter: Player
    non_striker: Player | None
    bowler: Player
    bat_runs: int = 0
    target: int = 0
    ball_limit: int = 0
    boundary: bool = False
    wides: int = 0
    no_balls: int = 0
    byes: int = 0
    leg_byes: int = 0
    penalty: int = 0
    dismissals: tuple[Dismissal, ...] = ()
    stated: Stated | None = None
    day: int = 0  # of a multi-day match, from 1, where the source says
    session: int = 0  # of that day, likewise

    @property
    def runs(self) -> int:
        return self.bat_runs + self.wides + self.no_balls + self.byes + self.leg_byes + self.penalty

    @property
    def legal(self) -> bool:
        return not (self.wides or self.no_balls)


def sequence_of(innings: int, completed_overs: int, delivery: int) -> int:
    """A number that rises through the match. `delivery` counts from 1, wides and no-balls included."""
    return innings * 100_000 + completed_overs * 100 + delivery


def innings_of(sequence: int) -> int:
    return sequence // 100_000


Lineups = dict[str, tuple[Player, ...]]  # by team id


class Update(Value, frozen=True):
    """What a feed says of a match at one poll. An entry in the match list is an update with no deliveries."""

    fixture: Fixture
    status: Status
    scores: tuple[Score, ...] = ()  # in innings order
    deliveries: tuple[Delivery, ...] = ()  # a run of recent balls with no gap, in sequence order
    toss: Toss | None = None
    lineups: Lineups = {}
    cursor: tuple[int, ...] = ()  # where the feed should read on from; only that feed understands it
    ball_times: dict[int, float] = {}  # by sequence: when a ball was scored, where the feed says
