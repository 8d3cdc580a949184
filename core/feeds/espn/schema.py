"""The parts of ESPN's replies that the product reads. Keys come and go, so nearly all have a default."""

from typing import Annotated, Generic, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct

from core.cricket.match import Player
from core.errors import FeedError
from core.feeds.decoding import (
    MAX_LISTED,
    Count,
    Overs,
    Period,
    Wickets,
    plain,
    refuse_if_vast,
    without_blanks,
)

MAX_ITEMS = 5000  # on a page of commentary

Id = str | int
Size = Annotated[int, Meta(ge=0, le=1_000_000)]
Listed = Annotated[tuple[Raw, ...], Meta(max_length=MAX_LISTED)]
T = TypeVar("T")


class Node(Struct, frozen=True, rename="camel", gc=False):
    pass


def decode(body: bytes | Raw, match_format: type[T]) -> T:
    if isinstance(body, bytes):
        refuse_if_vast(body, "ESPN")
    try:
        try:
            return msgspec.json.decode(body, type=match_format, strict=False)
        except msgspec.ValidationError:
            # Blanks are too rare to look for in every reply.
            cleaned = msgspec.json.encode(without_blanks(msgspec.json.decode(body)))
            return msgspec.json.decode(cleaned, type=match_format, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise FeedError(f"ESPN's reply cannot be read ({error})") from None


class Side(Node, frozen=True):
    display_name: str = ""
    name: str = ""
    abbreviation: str = ""

    @property
    def title(self) -> str:
        return plain(self.display_name or self.name)


class Athlete(Node, frozen=True):
    id: Id = ""
    display_name: str = ""
    name: str = ""
    short_name: str = ""
    batting_name: str = ""

    def player(self) -> Player | None:
        name = plain(self.display_name or self.name or self.short_name)
        if not (self.id and name):
            return None
        return Player(f"cricinfo:{self.id}", name, plain(self.short_name) or name, plain(self.batting_name))


class Role(Node, frozen=True):
    athlete: Athlete = Athlete()


# The match list


class League(Node, frozen=True):
    id: Id = ""
    name: str = ""


class Season(Node, frozen=True):
    year: Id = ""


class Group(Node, frozen=True):
    season: Season = Season()
    leagues: tuple[League, ...] = ()
    events: Listed | None = None


class Panel(Group, frozen=True):
    """`scorepanel` holds a group for each series; one series' `scoreboard` is itself a group."""

    scores: Listed | None = None


class Line(Node, frozen=True):
    period: Period = 0
    value: Period = 0  # the same number, and all that older replies have
    runs: Count = 0
    wickets: Wickets = 0
    overs: Overs = 0
    is_batting: bool = False
    description: str = ""


class Competitor(Node, frozen=True):
    team: Side
    score: str = ""
    linescores: tuple[Line, ...] = ()
    winner: bool = False


class StatusType(Node, frozen=True):
    state: str
    id: Id = ""
    description: str = ""


class Status(Node, frozen=True):
    type: StatusType
    summary: str = ""
    session: str = ""


class MatchClass(Node, frozen=True):
    event_type: str = ""
    international_class_id: Id = ""
    general_class_card: str = ""
    name: str = ""


class Address(Node, frozen=True):
    city: str = ""
    country: str = ""


class Venue(Node, frozen=True):
    full_name: str = ""
    address: Address = Address()


class Competition(Node, frozen=True):
    competitors: tuple[Competitor, Competitor]
    status: Status | None = None
    description: str = ""
    grade: MatchClass = msgspec.field(name="class", default=MatchClass())
    venue: Venue = Venue()


class Event(Node, frozen=True):
    id: Id
    date: str
    competitions: Annotated[tuple[Competition, ...], Meta(min_length=1)]
    league_id: Id = ""
    description: str = ""
    season: Season = Season()
    status: Status | None = None


# Ball by ball


class Batsman(Role, frozen=True):
    runs: Count | None = None
    total_runs: Count | None = None
    faced: Count = 0
    fours: Count = 0
    sixes: Count = 0


class Bowler(Role, frozen=True):
    balls: Count = 0
    conceded: Count | None = None
    wickets: Wickets = 0


class Over(Node, frozen=True):
    number: Count = 0
    ball: Count = 0
    overs: Overs = 0
    limit: Overs = 0
    wide: Count = 0
    no_ball: Count = 0
    byes: Count = 0
    leg_byes: Count = 0


class Innings(Node, frozen=True):
    runs: Count | None = None
    wickets: Wickets | None = None
    balls: Count | None = None
    ball_limit: Count = 0
    target: Count = 0


class Dismissal(Node, frozen=True):
    dismissal: bool = False
    type: str = ""
    text: str = ""
    batsman: Role = Role()
    fielder: Role = Role()


class PlayType(Node, frozen=True):
    id: Id = ""


class Item(Node, frozen=True):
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
    dismissal: Dismissal = Dismissal()


class Page(Node, Generic[T], frozen=True):
    items: Annotated[tuple[T, ...], Meta(max_length=MAX_ITEMS)] = ()
    count: Size = 0
    page_index: Size = 0
    page_size: Size = 0
    page_count: Size = 0


class PlayByPlay(Node, Generic[T], frozen=True):
    commentary: Page[T]


# The summary


class Note(Node, frozen=True):
    type: str = ""
    text: str = ""


class Roster(Node, frozen=True):
    team: Side = Side()
    roster: tuple[Role, ...] = ()


class Summary(Node, frozen=True):
    notes: tuple[Note, ...] = ()
    rosters: tuple[Roster, ...] = ()
