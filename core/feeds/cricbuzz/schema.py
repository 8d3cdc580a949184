"""The parts of Cricbuzz's replies that the product reads. Its adverts have no field here, so none gets in."""

from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from core.errors import FeedError
from core.feeds.espn.schema import Count, Overs, Period, Wickets

T = TypeVar("T")
Moment = Annotated[int, Meta(ge=0, lt=10**14)]


class Node(Struct, frozen=True, gc=False, rename=lambda field: field.replace("_", "")):
    pass


def decode(body: bytes, shape: type[T]) -> T:
    try:
        return convert(_folded(msgspec.json.decode(body)), shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise FeedError(f"Cricbuzz's reply cannot be read ({error})") from None


def convert(value: object, shape: type[T]) -> T:
    return msgspec.convert(value, shape, strict=False)


def _folded(value: Any) -> Any:
    """With no nulls, and keys in lower case: the lists use camelCase, and the commentary once did."""
    if isinstance(value, dict):
        return {key.lower(): _folded(each) for key, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_folded(each) for each in value if each is not None]
    return value


class Side(Node, frozen=True):
    team_id: int = 0
    team_name: str = ""
    team_s_name: str = ""


class Line(Node, frozen=True):
    innings_id: Period = 0
    bat_team_id: int = 0
    runs: Count = 0
    wickets: Wickets = 0
    overs: Overs = 0
    balls: Count | None = None
    is_declared: bool = False


# The match lists


class Venue(Node, frozen=True):
    ground: str = ""
    city: str = ""


class Info(Node, frozen=True):
    match_id: int
    team1: Side
    team2: Side
    match_format: str
    start_date: Moment | str
    state: str
    status: str = ""
    series_id: int = 0
    series_name: str = ""
    match_desc: str = ""
    venue_info: Venue = Venue()


class ListedScore(Node, frozen=True):
    team1_score: dict[str, Line] = {}
    team2_score: dict[str, Line] = {}


class Listed(Node, frozen=True):
    match_info: Info
    match_score: ListedScore = ListedScore()


class Series(Node, frozen=True):
    matches: tuple[Any, ...] = ()  # each is converted by itself, so that a bad one spoils no other


class Slot(Node, frozen=True):
    """A series or, with none, an advert."""

    series_ad_wrapper: Series = Series()


class Group(Node, frozen=True):
    match_type: str = ""
    series_matches: tuple[Slot, ...] = ()


class Lists(Node, frozen=True):
    type_matches: tuple[Group, ...] | None = None
    message: str = ""  # the gateway's, when it answers in Cricbuzz's place


# The commentary


class Span(Node, frozen=True):
    id: str = ""
    value: str = ""


class Style(Node, frozen=True):
    value: tuple[Span, ...] = ()


class OverEnd(Node, frozen=True):
    score: Count | None = None
    wickets: Wickets = 0


class Entry(Node, frozen=True):
    comm_txt: str = ""
    timestamp: Moment = 0
    innings_id: Period = 0
    over_num: Overs = 0
    ball_nbr: Count = 0
    commentary_formats: tuple[Style, ...] = ()
    over_sep: OverEnd = OverEnd()


class Wrapper(Node, frozen=True):
    commentary: Entry = Entry()


class Batsman(Node, frozen=True):
    name: str = ""
    runs: Count = 0
    balls: Count = 0
    fours: Count = 0
    sixes: Count = 0


class Bowler(Node, frozen=True):
    name: str = ""
    overs: Overs | str = 0
    runs: Count = 0
    wickets: Wickets = 0


class Lines(Node, frozen=True):
    innings_score: tuple[Line, ...] = ()


class Miniscore(Node, frozen=True):
    innings_id: Period = 0
    innings_scores: Lines = Lines()
    batsman_striker: Batsman = Batsman()
    batsman_non_striker: Batsman = Batsman()
    bowler_striker: Bowler = Bowler()
    bowler_non_striker: Bowler = Bowler()
    target: Count = 0
    timestamp: Moment = 0  # of the ball that it was made after


class TossResult(Node, frozen=True):
    toss_winner_id: int = 0
    decision: str = ""


class Header(Node, frozen=True):
    state: str = ""
    status: str = ""
    team1: Side = Side()
    team2: Side = Side()
    toss_results: TossResult = TossResult()
    winning_team_id: int = 0
    revised_target: Count = 0


class Page(Node, frozen=True):
    com_wrapper: tuple[Wrapper, ...] = ()
    miniscore: Miniscore = Miniscore()
    match_headers: Header = Header()
    response_last_updated: Moment = 0

    @property
    def entries(self) -> list[Entry]:
        """Oldest first."""
        entries = (each.commentary for each in reversed(self.com_wrapper) if each.commentary.timestamp)
        return sorted(entries, key=lambda each: each.timestamp)
