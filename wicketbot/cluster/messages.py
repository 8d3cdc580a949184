"""The topics, and the JSON on them. Fields may be added to a version; any other change needs a new one."""

from enum import StrEnum
from typing import Any, NamedTuple

import msgspec
from msgspec import Raw

from core.cricket.match import Delivery, Lineups, Update, Value
from core.cricket.records import EMPTY, RecordBook
from core.engine.events import Event
from core.engine.state import MatchState
from core.tournaments.season import Season
from predictor.regression.matchup import MatchRatings

MAX_BYTES = 16 * 2**20  # the first reading of a Test on its last day is about 2 MB
_EXCERPT_BYTES = 64 * 2**10

# What decoding raises for bytes that are not the message that was expected.
UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

# The keys on the board topic, which keeps the latest message under each.
HEARTBEAT_KEY = "pulse"
MATCH_LIST_KEY = "board"
SEASON_KEY = "season:"  # with the league's id


class Topic(StrEnum):
    """Kafka's topics, without the prefix."""

    REQUESTS = "requests"
    BOARD = "board"  # the leader's heartbeats, match list and seasons
    UPDATES = "updates"
    EVENTS = "events"
    DEAD_LETTERS = "dead-letters"

    def under(self, prefix: str) -> str:
        return f"{prefix}.{self}"


def job_group(prefix: str) -> str:
    """The consumer group whose offsets say how far the job has got through the updates."""
    return f"{prefix}.job"


class Stamp(NamedTuple):
    """Puts a match's messages in order. Each crawler that takes over has a higher epoch."""

    epoch: int
    serial: int


class ClusterMessage(Value, frozen=True, tag_field="schema"):
    """Any message. Its tag is its `schema` field."""


class NodeFollows(ClusterMessage, frozen=True, tag="wants.v1"):
    """What one delivery node's chats follow. It replaces that node's previous message."""

    node: str
    at: float
    anything: bool = False
    players: bool = False
    matches: frozenset[str] = frozenset()


class Subject(StrEnum):
    """What a refresh request is for."""

    LIST = "list"
    LINEUPS = "lineups"
    MATCH = "match"
    SEASON = "season"


class RefreshRequest(ClusterMessage, frozen=True, tag="ask.v1"):
    """A chat has looked something up, and its node would like it fresh."""

    id: str
    about: Subject
    match: str = ""  # or, for a season, its league


class RefreshAnswer(Value, frozen=True):
    """The crawler's answer to a refresh request for one match."""

    ask: str
    answered_at: float | None = None  # when the feed last answered for the match
    stale: bool = False


class Heartbeat(ClusterMessage, frozen=True, tag="pulse.v1"):
    """The leading crawler is alive."""

    epoch: int
    listed_at: float | None = None  # when the feed last gave its list
    failing: bool = False
    problems: dict[str, str] = {}  # noqa: RUF012 - by part
    answers: tuple[str, ...] = ()  # ids of the refresh requests that the latest match list answers
    leaving: bool = False
    inessential: tuple[str, ...] = ()  # those of the failing parts without which fans are still served


class MatchListSnapshot(ClusterMessage, frozen=True, tag="board.v1"):
    """The leading crawler's match list, sent whenever it changes."""

    epoch: int
    listed: tuple[Update, ...] = ()
    lineups: dict[str, Lineups] = {}  # noqa: RUF012 - by match


class SeasonSnapshot(ClusterMessage, frozen=True, tag="season.v1"):
    """One series' calendar, matches and standings, sent when a node asks and they have changed."""

    epoch: int
    season: Season


BoardMessage = Heartbeat | MatchListSnapshot | SeasonSnapshot


class Reading(ClusterMessage, frozen=True, tag="reading.v1"):
    """One look at a match. With no update, it only calls for the match's state."""

    match: str
    stamp: Stamp
    at: float
    update: Update | None = None
    book: RecordBook = EMPTY
    ratings: MatchRatings | None = None  # with none, there are no forecasts
    late: bool = False  # the first look after an outage
    silent: bool = False  # nobody followed it while it was on, so no alerts are owed
    answer: RefreshAnswer | None = None


class _Stamped(ClusterMessage, frozen=True):
    match: str
    stamp: Stamp  # of the reading
    at: float  # when the feed gave what led to this state


class Progress(_Stamped, frozen=True, tag="progress.v1"):
    """A match's state after a reading, and the events that led to it."""

    state: MatchState | None = None
    events: tuple[Event, ...] = ()
    deliveries: tuple[Delivery, ...] = ()  # the reading's, if they outrun the state's window
    late: bool = False
    answer: RefreshAnswer | None = None


class LazyProgress(_Stamped, frozen=True, tag="progress.v1"):
    """`Progress` with its state left undecoded, for a reader that needs only each match's last."""

    state: Raw = Raw()

    def supersedes(self, other: "LazyProgress | None") -> bool:
        return bool(self.state) and (not other or self.stamp > other.stamp)


class DeadLetter(ClusterMessage, frozen=True, tag="dead-letter.v1"):
    """A message that could not be processed, and why."""

    topic: str
    partition: int
    offset: int
    error: str
    excerpt: bytes  # the start of the message


class Origin(NamedTuple):
    """Where in Kafka a message was read."""

    topic: str
    partition: int
    offset: int

    def dead_letter(self, value: bytes, error: Exception) -> DeadLetter:
        return DeadLetter(*self, f"{type(error).__name__}: {error}"[:1000], value[:_EXCERPT_BYTES])


def json_schema() -> dict[str, Any]:
    return msgspec.json.schema(NodeFollows | RefreshRequest | BoardMessage | Reading | Progress | DeadLetter)
