"""The parts of ESPN's ball-by-ball reply that the product reads. Keys come and go, so all have a default."""

from typing import Annotated, Generic, TypeVar

from msgspec import Meta

from core.feeds.decoding import Count, Overs, Period, Wickets
from core.feeds.espn.schema import Id, Node, Role, Side

MAX_ITEMS = 5000  # on a page

Size = Annotated[int, Meta(ge=0, le=1_000_000)]
T = TypeVar("T")


class Batsman(Role, frozen=True):
    """A batter's runs off this ball, and their figures after it."""

    runs: Count | None = None
    total_runs: Count | None = None
    faced: Count = 0
    fours: Count = 0
    sixes: Count = 0


class Bowler(Role, frozen=True):
    """A bowler's figures after this ball."""

    balls: Count = 0
    conceded: Count | None = None
    maidens: Count = 0
    wickets: Wickets = 0


class Over(Node, frozen=True):
    """The ball's place in its over, and its extras."""

    number: Count = 0
    ball: Count = 0
    overs: Overs = 0
    limit: Overs = 0
    wide: Count = 0
    no_ball: Count = 0
    byes: Count = 0
    leg_byes: Count = 0


class Innings(Node, frozen=True):
    """The innings' running totals after this ball."""

    number: Period = 0
    runs: Count | None = None
    wickets: Wickets | None = None
    balls: Count | None = None
    ball_limit: Count = 0
    target: Count = 0
    day: Count = 0
    session: Count = 0


class Dismissal(Node, frozen=True):
    """On every item. `dismissal` is true for a wicket; a retirement has only its `type`."""

    dismissal: bool | None = None
    type: str = ""
    text: str = ""
    batsman: Role = Role()
    bowler: Role = Role()
    fielder: Role = Role()


class PlayType(Node, frozen=True):
    """One label for the ball, such as four or wide."""

    id: Id = ""


class Item(Node, frozen=True):
    """One entry of the commentary: usually a ball."""

    id: Id = ""
    sequence: int = 0
    period: Period = 0
    short_text: str = ""
    team: Side = Side()
    play_type: PlayType = PlayType()
    score_value: Count = 0
    batsman: Batsman = Batsman()
    other_batsman: Batsman = Batsman()
    bowler: Bowler = Bowler()
    over: Over = Over()
    innings: Innings = Innings()
    dismissal: Dismissal | None = None
    bbb_timestamp: float | None = None  # in milliseconds; 0 in old and minor matches


class Page(Node, Generic[T], frozen=True):
    """A page of the commentary, oldest item first."""

    items: Annotated[tuple[T, ...], Meta(max_length=MAX_ITEMS)] = ()
    count: Size = 0
    page_index: Size = 0
    page_size: Size = 0
    page_count: Size = 0


class PlayByPlay(Node, Generic[T], frozen=True):
    """The whole reply."""

    commentary: Page[T]
