"""What a fan's words were understood to ask."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from bots.questions.periods import Period
from core.cricket.match import Format
from core.identity.players import Found
from storage.history.figures import Measure
from storage.history.match_rows import Name


class Part(Enum):
    """The parts of a question. A command names those that it can use, and refuses any other."""

    PLAYERS = auto()
    SIDES = auto()
    COMPETITION = auto()
    SCOPE = auto()  # by its id, from a button
    FORMAT = auto()
    INTERNATIONAL = auto()
    GENDER = auto()
    PERIOD = auto()
    PLACE = auto()
    HOST = auto()
    STAGE = auto()
    NUMBER = auto()
    HOME = auto()
    RESULT = auto()
    CHASING = auto()
    LATEST = auto()
    MEASURE = auto()
    WICKET = auto()
    COUNT = auto()
    NEXT = auto()
    LIVE = auto()


class Cue(Enum):
    """A word that says what kind of answer is wanted, and narrows nothing."""

    SCORE = auto()
    SCORECARD = auto()
    RESULT = auto()
    MATCH = auto()
    MATCHES = auto()
    WHEN = auto()
    PREDICT = auto()
    CHART = auto()
    STATS = auto()
    HEAD_TO_HEAD = auto()
    RECORDS = auto()
    TOP = auto()
    COMPARE = auto()
    BOWLING = auto()
    NEWS = auto()
    TABLE = auto()
    XI = auto()


class Preposition(Enum):
    """A small word that ties a name to the rest."""

    VERSUS = auto()
    FACING = auto()  # only of a batter and a bowler
    FOR = auto()
    IN = auto()
    AND = auto()


class Kind(NamedTuple):
    """A format, and whether its name means only internationals: None for "T20", which may."""

    format: Format
    international: bool | None


class StageFilter(NamedTuple):
    """Keys of `core.identity.stages`. With none, all that comes before the knockouts."""

    keys: tuple[str, ...]


class Latest(NamedTuple):
    """The last so many matches, or innings."""

    how_many: int
    innings: bool = False


class NamedPlayer(NamedTuple):
    """Some words, and who they may be."""

    typed: str
    found: Found
    link: Preposition | None = None  # the word before them


class NamedSide(NamedTuple):
    """Words that name a team, or two run together. Which team is settled with the rest of the question."""

    typed: str
    link: Preposition | None = None


@dataclass(kw_only=True)
class Question:
    """Every word of the text is in one of these fields, or means nothing."""

    text: str  # in plain lower-case words, which each `typed` is a run of
    typed: dict[Part, str] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)
    surplus: list[str] = field(default_factory=list)  # understood, but at odds with earlier words
    cues: dict[Cue, str] = field(default_factory=dict)  # each with its words
    players: list[NamedPlayer] = field(default_factory=list)
    sides: list[NamedSide] = field(default_factory=list)
    competition: str = ""  # as typed, since gender and dates may settle which it is
    scope: str = ""
    format: Kind | None = None
    international: bool = False
    gender: bool | None = None  # True for women
    period: Period | None = None
    place: tuple[Name, ...] = ()  # the grounds or the town that it may be
    host: str = ""  # a national side's name
    stage: StageFilter | None = None
    number: int = 0  # "2nd Test"
    home: bool | None = None
    result: bool | None = None  # True in wins
    chasing: bool | None = None
    latest: Latest | None = None
    measure: Measure | None = None
    wicket: int = 0
    count: int = 0  # "top 5"
    next: bool = False
    live: bool = False

    def has(self, *parts: Part) -> bool:
        return any(each in self.typed for each in parts)

    def retyped(self, old: str, new: str) -> str:
        """The text with some words changed, for a button."""
        text = f" {self.text} ".replace(f" {old} ", f" {new} ", 1) if old else f"{self.text} {new}"
        return " ".join(text.split())
