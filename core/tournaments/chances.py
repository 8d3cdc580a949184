"""What a simulation of the rest of a season is given, and what it finds."""

from typing import NamedTuple, Protocol

from core.cricket.match import Fixture, Score, Value
from core.tournaments.table import PointsTable


class MatchOdds(NamedTuple):
    """How a match that is still to be decided stands."""

    win: float  # the chance of its fixture's first side, if there is a result
    scores: tuple[Score, ...] = ()  # so far, if it is in play
    total: int = 0  # that a first innings in play is heading for


class MatchEffect(NamedTuple):
    """A side's chance of qualifying if one match goes to its first side, and if to its second."""

    first: float
    second: float


class SideChances(Value, frozen=True, kw_only=True):
    """One side's share of the simulated seasons."""

    qualify: float
    top_two: float
    title: float | None  # None if the way to the final is not known yet
    by_wins: tuple[float | None, ...] = ()  # of qualifying, with 0, 1, 2 ... more wins; None if too rare
    swings: dict[str, MatchEffect] = {}  # noqa: RUF012 - by match


class SeasonModel(Protocol):
    """The forecaster, as tournaments use it."""

    def before_play(self, fixture: Fixture) -> float:
        """The first side's chance."""

    def simulate(
        self, table: PointsTable, odds: dict[str, MatchOdds], strengths: dict[str, float]
    ) -> dict[str, SideChances]:
        """By team id, for the current groups. It is safe in any thread, and gives the same figures each time.

        `strengths` has each side's chance against one common opponent, for the play-offs.
        """
