"""The parts of Cricbuzz's replies that the product reads. Its adverts have no field here, so none gets in."""

from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from core.errors import FeedError
from core.feeds.decoding import MAX_LISTED, Count, Overs, Period, Wickets, refuse_if_vast, without_blanks

MAX_ENTRIES = 200  # on a page of commentary, which holds 10 to 20

T = TypeVar("T")
Moment = Annotated[int, Meta(ge=0, lt=10**14)]


class Node(Struct, frozen=True, gc=False, rename=lambda field: field.replace("_", "")):
    """The base of Cricbuzz's shapes, whose keys are matched in lower case."""


def decode(body: bytes, struct: type[T]) -> T:
    refuse_if_vast(body, "Cricbuzz")
    try:
        # The lists use camelCase, and the commentary once did.
        return convert(without_blanks(msgspec.json.decode(body), str.lower), struct)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise FeedError(f"Cricbuzz's reply cannot be read ({error})") from None


def convert(value: object, struct: type[T]) -> T:
    return msgspec.convert(value, struct, strict=False)


class Side(Node, frozen=True):
    """A team."""

    team_id: int = 0
    team_name: str = ""
    team_s_name: str = ""


class Line(Node, frozen=True):
    """One innings' score."""

    innings_id: Period = 0
    bat_team_id: int = 0
    runs: Count = 0
    wickets: Wickets = 0
    overs: Overs = 0
    balls: Count | None = None
    is_declared: bool = False


# The match lists


class Venue(Node, frozen=True):
    """A ground."""

    ground: str = ""
    city: str = ""
    timezone: str = ""  # "+05:30"


class Info(Node, frozen=True):
    """A listed match's fixture and state."""

    match_id: int
    team1: Side
    team2: Side
    match_format: str
    start_date: Moment | str
    state: str
    status: str = ""
    end_date: Moment | str = ""
    series_id: int = 0
    series_name: str = ""
    match_desc: str = ""
    venue_info: Venue = Venue()


class ListedScore(Node, frozen=True):
    """Each side's innings, in a list."""

    team1_score: dict[str, Line] = {}
    team2_score: dict[str, Line] = {}


class Listed(Node, frozen=True):
    """One listed match."""

    match_info: Info
    match_score: ListedScore = ListedScore()


class Series(Node, frozen=True):
    """One series' matches."""

    # Each is converted by itself, so that a bad one spoils no other.
    matches: Annotated[tuple[Any, ...], Meta(max_length=MAX_LISTED)] = ()


class Slot(Node, frozen=True):
    """A series or, with none, an advert."""

    series_ad_wrapper: Series = Series()


class Group(Node, frozen=True):
    """The series of one kind: international, league, domestic or women's."""

    match_type: str = ""
    series_matches: Annotated[tuple[Slot, ...], Meta(max_length=MAX_LISTED)] = ()


class Lists(Node, frozen=True):
    """A whole list reply."""

    type_matches: tuple[Group, ...] | None = None
    message: str = ""  # the gateway's, when it answers in Cricbuzz's place


# The commentary


class Span(Node, frozen=True):
    """Text that fills a placeholder in an entry."""

    id: str = ""
    value: str = ""


class Style(Node, frozen=True):
    """The spans of one style, such as bold."""

    value: tuple[Span, ...] = ()


class OverEnd(Node, frozen=True):
    """The total, given with an over's last ball."""

    score: Count | None = None
    wickets: Wickets = 0


class Entry(Node, frozen=True):
    """One line of commentary: a ball or a note."""

    comm_txt: str = ""
    timestamp: Moment = 0
    innings_id: Period = 0
    over_num: Overs = 0
    ball_nbr: Count = 0
    commentary_formats: tuple[Style, ...] = ()
    over_sep: OverEnd = OverEnd()


class Wrapper(Node, frozen=True):
    """The object around each entry."""

    commentary: Entry = Entry()


class Batsman(Node, frozen=True):
    """A batter's figures in the live score."""

    name: str = ""
    runs: Count = 0
    balls: Count = 0
    fours: Count = 0
    sixes: Count = 0


class Bowler(Node, frozen=True):
    """A bowler's figures in the live score."""

    name: str = ""
    overs: Overs | str = 0
    runs: Count = 0
    wickets: Wickets = 0


class Lines(Node, frozen=True):
    """Every innings' score."""

    innings_score: tuple[Line, ...] = ()


class Miniscore(Node, frozen=True):
    """The live score that comes with the commentary."""

    innings_id: Period = 0
    innings_scores: Lines = Lines()
    batsman_striker: Batsman = Batsman()
    batsman_non_striker: Batsman = Batsman()
    bowler_striker: Bowler = Bowler()
    bowler_non_striker: Bowler = Bowler()
    target: Count = 0
    timestamp: Moment = 0  # of the ball that it was made after


class TossResult(Node, frozen=True):
    """The toss."""

    toss_winner_id: int = 0
    decision: str = ""


class Header(Node, frozen=True):
    """The match's state, as the commentary gives it."""

    state: str = ""
    status: str = ""
    team1: Side = Side()
    team2: Side = Side()
    toss_results: TossResult = TossResult()
    winning_team_id: int = 0
    revised_target: Count = 0


class Page(Node, frozen=True):
    """A whole commentary reply, newest entry first."""

    com_wrapper: Annotated[tuple[Any, ...], Meta(max_length=MAX_ENTRIES)] = ()
    miniscore: Miniscore = Miniscore()
    match_headers: Header = Header()
    response_last_updated: Moment = 0

    @property
    def updated(self) -> int:
        """In seconds, though some routes give milliseconds."""
        stated = self.response_last_updated
        return stated // 1000 if stated > 10**12 else stated

    def entries(self) -> list[Entry]:
        """Oldest first. One that cannot be read is left out, or it would bar the way to all later balls."""
        entries, problems = [], []
        for raw in reversed(self.com_wrapper):
            try:
                entries.append(convert(raw, Wrapper).commentary)
            except msgspec.ValidationError as error:
                problems.append(error)
        if len(problems) > max(len(entries), 1):
            raise FeedError(f"Cricbuzz's reply cannot be read ({problems[0]})")
        return sorted((each for each in entries if each.timestamp), key=lambda each: each.timestamp)
