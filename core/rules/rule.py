"""What a rule is given, and what it claims."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from core.context import MatchContext
from core.match import Delivery, Format, Player, Value
from core.scorecard import Innings, Scorecard

if TYPE_CHECKING:  # these store facts, so at run time it is they that import the rules
    from core.ledger import Claims
    from core.state import MatchState


class Fact(Value, frozen=True, tag=True):
    """What an event says. Its class name is stored with it, so a rename needs a migration."""

    kind: ClassVar[str]  # in its key, and in `replay --json`
    # Whether it goes in one message with all else that its ball caused.
    of_ball: ClassVar[bool] = True
    # Whether it is retracted when its ball is rewritten without it.
    correctable: ClassVar[bool] = False

    @property
    def routine(self) -> bool:
        """Whether the ledger may forget it, once its ball is too old to be rewritten."""
        return False

    @property
    def players(self) -> tuple[Player, ...]:
        """Whom it is about, the main one first."""
        return ()

    @property
    def value(self) -> int | None:
        return None


class Landmark(Fact, frozen=True):
    """A figure that a player, a pair or a side has reached."""

    correctable = True
    who: tuple[Player, ...]
    figure: int

    @property
    def players(self) -> tuple[Player, ...]:
        return self.who

    @property
    def value(self) -> int:
        return self.figure


@dataclass(slots=True)
class Play:
    """One move of an innings: a ball or, where there are none, a change in the score."""

    context: MatchContext
    claims: "Claims"
    shape: Format
    card: Scorecard  # ends with `after`
    before: Innings
    after: Innings
    ball: Delivery | None

    def key(self, kind: type[Fact], *parts: str | int) -> str:
        return self.claims.key(self.after.number, kind, *parts)

    def claim(self, fact: Fact, *parts: str | int) -> None:
        self.claims.claim(self.key(type(fact), *parts), self.after.at, fact, self.after.score)

    def withdraw(self, kind: type[Fact], *parts: str | int) -> None:
        self.claims.withdraw(self.key(kind, *parts), self.after.at, self.after.score)

    def said(self, kind: type[Fact], *parts: str | int) -> bool:
        """Whether that was already told at this score, so that a forecast is made only once."""
        told, now = self.claims.standing(self.key(kind, *parts)), self.after
        return bool(told and told.score and (told.score.runs, told.score.wickets) == (now.runs, now.wickets))


@dataclass(slots=True)
class Course:
    """The whole match, before an update and after it."""

    context: MatchContext
    claims: "Claims"
    before: "MatchState"
    after: "MatchState"

    @property
    def shape(self) -> Format:
        return self.after.fixture.format
