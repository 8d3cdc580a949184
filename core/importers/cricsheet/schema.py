"""The parts of Cricsheet's JSON format that the product reads."""

from datetime import date
from typing import Annotated

from msgspec import Meta, Struct, field

Runs = Annotated[int, Meta(ge=0, le=5000)]


class Node(Struct, gc=False):
    """The base of Cricsheet's shapes."""


class BallRuns(Node):
    """The runs off the bat."""

    batter: Runs
    non_boundary: bool = False


class Extras(Node):
    """A ball's extras."""

    wides: Runs = 0
    noballs: Runs = 0
    byes: Runs = 0
    legbyes: Runs = 0
    penalty: Runs = 0


class Fielder(Node):
    """A fielder in a dismissal."""

    name: str = ""
    substitute: bool = False


class Wicket(Node):
    """A dismissal or a retirement."""

    player_out: str
    kind: str
    fielders: tuple[Fielder, ...] = ()


class Ball(Node):
    """One delivery."""

    batter: str
    bowler: str
    non_striker: str
    runs: BallRuns
    extras: Extras | None = None
    wickets: tuple[Wicket, ...] = ()


class Over(Node):
    """One over, numbered from 0."""

    over: Annotated[int, Meta(ge=0, lt=1000)]
    deliveries: Annotated[tuple[Ball, ...], Meta(max_length=99)]


class Target(Node):
    """A chase's runs and overs, after any revision."""

    runs: Runs = 0
    overs: Annotated[float, Meta(ge=0, lt=1000)] = 0


class PenaltyRuns(Node):
    """Penalty runs awarded before or after an innings."""

    pre: Runs = 0
    post: Runs = 0


class Innings(Node):
    """One innings."""

    team: str
    overs: tuple[Over, ...] = ()
    target: Target = field(default_factory=Target)
    penalty_runs: PenaltyRuns = field(default_factory=PenaltyRuns)
    absent_hurt: tuple[str, ...] = ()
    declared: bool = False
    forfeited: bool = False


class Margin(Node):
    """What a match was won by."""

    innings: int = 0
    runs: int = 0
    wickets: int = 0


class Outcome(Node):
    """How a match ended."""

    winner: str = ""
    by: Margin = field(default_factory=Margin)
    result: str = ""
    method: str = ""
    eliminator: str = ""
    bowl_out: str = ""


class Event(Node):
    """The competition or series, and the match's place in it."""

    name: str = ""
    match_number: int = 0
    stage: str = ""
    group: str | int = ""


class Toss(Node):
    """The toss."""

    winner: str
    decision: str


class Registry(Node):
    """Each named person's id in Cricsheet's register."""

    people: dict[str, str] = field(default_factory=dict)


class Info(Node):
    """All about a match but its balls."""

    teams: tuple[str, str]
    dates: Annotated[tuple[date, ...], Meta(min_length=1)]
    match_type: str
    outcome: Outcome
    gender: str = "male"
    team_type: str = "club"
    balls_per_over: int = 6
    season: str | int = ""
    event: Event = field(default_factory=Event)
    venue: str = ""
    city: str = ""
    toss: Toss | None = None
    player_of_match: tuple[str, ...] | str | None = ()  # Cricsheet itself always gives a list
    players: dict[str, tuple[str, ...]] = field(default_factory=dict)
    registry: Registry = field(default_factory=Registry)

    @property
    def players_of_match(self) -> tuple[str, ...]:
        named = self.player_of_match or ()
        return tuple(filter(None, (named,) if isinstance(named, str) else named))


class FileMeta(Node):
    """The file's own details."""

    revision: Annotated[int, Meta(ge=0, le=1_000_000)] = 1


class Match(Node):
    """A whole file."""

    info: Info
    innings: Annotated[tuple[Innings, ...], Meta(max_length=20)] = ()
    meta: FileMeta = field(default_factory=FileMeta)
