"""What the rest of the product needs to know about who is who. `storage.players` supplies it."""

from collections.abc import Callable
from enum import Enum, IntEnum, auto
from typing import Protocol

from core.cricket.match import Player, Team, Value

CRICINFO = "cricinfo:"  # begins the feed ids that Cricsheet's register can join to its own
BY_ID = "player:"  # begins a word that names a player by id, as buttons do

Identify = Callable[[Player, Team], str | None]


class Gap(Enum):
    """Why the record cannot hold someone's whole career."""

    BEFORE_RECORD = auto()  # some or all of it came before the first matches that Cricsheet has
    AFGHANISTAN = auto()  # Cricsheet withholds its men's matches


class Person(Value, frozen=True, kw_only=True):
    """Someone in the directory of players."""

    id: str  # Cricsheet's register id, or the feed's for a debutant whom the register lacks
    name: str  # as fans know them: "Virat Kohli"
    card_name: str  # "V Kohli"
    team: str  # the name of the side that they are best known for; empty if none is known
    matches: int  # on record; 0 for someone from before it, or outside it
    women: bool = False
    well_known: bool = False
    gap: Gap | None = None


class Fit(IntEnum):
    """How well some typed words fit a name."""

    LOOSE = 1  # with a typo
    PART = 2  # one word of it, or a surname and a given name of which only the initial is known
    WHOLE = 3  # a full name, initials and surname, a nickname or an id


class Found(Value, frozen=True, kw_only=True):
    """Whom some typed words may mean."""

    people: tuple[Person, ...] = ()  # the likeliest first
    sure: bool = False  # the first may be taken without asking
    fit: Fit = Fit.LOOSE  # of the first
    rivals: int = 0  # how many after the first are likely enough to offer even when it is sure


class People(Protocol):
    """The directory of players, as follows and commands use it."""

    def identify(self, player: Player, team: Team) -> str | None:
        """The register id of a player in that side; None for a feed's debutant, or if it is in doubt."""

    def identify_side(self, side: tuple[Player, ...], team: Team) -> tuple[str | None, ...]:
        """As `identify` for each. It is quick for a side that has been asked about before."""

    def may_be(self, people: set[str]) -> Callable[[Player], bool]:
        """A quick test, which passes all whom `identify` would take for one of these, and a few more."""

    def get(self, player_id: str) -> Person | None:
        """By a register id or a feed's."""

    def name_of(self, player_id: str, as_spelt: str) -> str:
        """The name that fans know, or `as_spelt` if there is no better."""

    def squad(self, team: Team) -> list[str]:
        """The ids of those who have lately played for the side."""

    def find(self, typed: str, playing: frozenset[str] = frozenset()) -> Found:
        """Weighs how well each name fits against fame, recency, and the team ids `playing` today."""

    def search(self, typed: str) -> list[Person]:
        """All whose names fit best, however obscure, the best known first."""

    def complete(self, typed: str, playing: frozenset[str] = frozenset()) -> list[Person]:
        """Whom a half-typed name may become, the likeliest first."""
