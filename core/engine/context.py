"""What history says about one match, read once so that `step` needs no database."""

from collections.abc import Callable
from dataclasses import dataclass

from core.cricket.forecast import MatchModel
from core.cricket.match import Fixture, Lineups, Toss
from core.cricket.records import EMPTY, RecordBook


@dataclass(frozen=True, slots=True)
class MatchContext:
    """The forecaster and the record book for one match."""

    model: MatchModel
    book: RecordBook = EMPTY


ContextSource = Callable[[Fixture, Lineups, Toss | None], MatchContext]
