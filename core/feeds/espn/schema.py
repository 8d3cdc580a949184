"""The parts of ESPN's replies that the product reads. Keys come and go, so nearly all have a default."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct

from core.cricket.match import Player
from core.errors import UnreadableReply
from core.feeds.decoding import (
    MAX_LISTED,
    Count,
    Overs,
    Period,
    Wickets,
    plain,
    refuse_if_vast,
)
from core.feeds.fields import salvaged

Id = str | int
Listed = Annotated[tuple[Any, ...], Meta(max_length=MAX_LISTED)]
T = TypeVar("T")


class Node(Struct, frozen=True, rename="camel", gc=False):
    """The base of ESPN's shapes, whose keys are in camelCase."""


def decode(body: bytes | Raw, struct: type[T]) -> T:
    """A field that is blank or of the wrong type takes its default. `inspection.py` reports the latter."""
    if isinstance(body, bytes):
        refuse_if_vast(body, "ESPN")
    with _reading():
        try:
            return msgspec.json.decode(body, type=struct, strict=False)
        except msgspec.ValidationError:
            return _decode_salvaged(msgspec.json.decode(body), struct)


def parse(body: bytes) -> Any:
    """The reply as plain dicts and lists."""
    refuse_if_vast(body, "ESPN")
    with _reading():
        return msgspec.json.decode(body)


def convert(value: Any, struct: type[T]) -> T:
    """As `decode`, for a part of what `parse` gave."""
    with _reading():
        try:
            return msgspec.convert(value, struct, strict=False)
        except msgspec.ValidationError:
            return _decode_salvaged(value, struct)


def _decode_salvaged(value: Any, struct: type[T]) -> T:
    # By way of JSON, since only that can fill a `Raw`.
    return msgspec.json.decode(msgspec.json.encode(salvaged(value, struct)[0]), type=struct, strict=False)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UnreadableReply(f"ESPN's reply cannot be read ({error})") from None


class Side(Node, frozen=True):
    """A team."""

    display_name: str = ""
    name: str = ""
    abbreviation: str = ""

    @property
    def title(self) -> str:
        return plain(self.display_name or self.name)


class Athlete(Node, frozen=True):
    """A player."""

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
    """A player in some part, such as fielder."""

    athlete: Athlete = Athlete()


# The match list


class League(Node, frozen=True):
    """A series or a competition."""

    id: Id = ""
    name: str = ""


class Season(Node, frozen=True):
    """The year in which a season began."""

    year: Id = ""


class Group(Node, frozen=True):
    """One series' matches in the list."""

    season: Season = Season()
    leagues: tuple[League, ...] = ()
    events: Listed | None = None


class Panel(Group, frozen=True):
    """`scorepanel` holds a group for each series; one series' `scoreboard` is itself a group."""

    scores: Listed | None = None


class Line(Node, frozen=True):
    """One innings' score. Both sides have a line for every innings."""

    period: Period = 0
    value: Period = 0  # the same number, and all that older replies have
    runs: Count = 0
    wickets: Wickets = 0
    overs: Overs = 0
    is_batting: bool = False
    description: str = ""


class Competitor(Node, frozen=True):
    """One side of a listed match."""

    team: Side
    score: str = ""
    linescores: tuple[Line, ...] = ()
    winner: bool = False


class StatusType(Node, frozen=True):
    """The state (pre, in or post) and its description, such as Stumps."""

    state: str = ""
    id: Id = ""
    description: str = ""


class Award(Node, frozen=True):
    """A player whom a finished match singles out. `name` says for what."""

    name: str = ""
    athlete: Athlete = Athlete()


class Status(Node, frozen=True):
    """Where a match stands."""

    type: StatusType = StatusType()
    summary: str = ""
    session: str = ""
    featured_athletes: tuple[Award, ...] = ()


class MatchClass(Node, frozen=True):
    """A match's format, and whether it is an international."""

    event_type: str = ""
    international_class_id: Id = ""
    general_class_id: Id = ""
    general_class_card: str = ""
    name: str = ""


class Address(Node, frozen=True):
    """Where a ground is."""

    city: str = ""
    country: str = ""


class Venue(Node, frozen=True):
    """A ground."""

    full_name: str = ""
    address: Address = Address()


class Competition(Node, frozen=True):
    """ESPN's word for the match itself, inside an event."""

    competitors: tuple[Competitor, Competitor]
    status: Status | None = None
    description: str = ""
    grade: MatchClass = msgspec.field(name="class", default=MatchClass())
    venue: Venue = Venue()


class Event(Node, frozen=True):
    """One listed match."""

    id: Id
    date: str
    competitions: Annotated[tuple[Competition, ...], Meta(min_length=1)]
    league_id: Id = ""
    description: str = ""
    season: Season = Season()
    status: Status | None = None


# The summary


class Note(Node, frozen=True):
    """A remark in a summary, such as the toss."""

    type: str = ""
    text: str = ""


class Roster(Node, frozen=True):
    """One side's line-up."""

    team: Side = Side()
    roster: tuple[Role, ...] = ()


class Summary(Node, frozen=True):
    """The reply that has the toss and the line-ups."""

    notes: tuple[Note, ...] = ()
    rosters: tuple[Roster, ...] = ()
