"""A points table, and what one result does to it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from core.cricket.match import Format, Team, Update, Value
from core.cricket.result import Outcome
from core.identity.stages import FINAL, stage_key
from core.tournaments.rules import BONUS_RATE, Bonus, Points, Rules, Stage
from core.tournaments.run_rate import RunRates, run_rates

# Points and wins are folded into one number that sorts by both. Half a point outweighs any number of wins.
POINT = 128


class TableRow(Value, frozen=True, kw_only=True):
    """One side's line."""

    team: Team
    played: int = 0
    won: int = 0
    lost: int = 0
    tied: int = 0
    drawn: int = 0
    no_result: int = 0
    points: float = 0
    net_run_rate: float | None = None  # None where the competition has none
    rates: RunRates | None = None  # the sums behind it, where they are known
    qualified: bool = False  # as the feed marks it, which is no proof
    provisional: bool = False  # a result has been added to the published line, or taken from it


class Group(Value, frozen=True, kw_only=True):
    """Sides that are ranked together, best first, with their matches."""

    name: str = ""  # the feed's; for a past season, that of its round
    label: str = ""  # for a past season, the "A" of "Group A"
    rows: tuple[TableRow, ...]
    stage: Stage | None = None  # None where the rules are not known
    results: tuple[Update, ...] = ()
    remaining: tuple[Update, ...] = ()
    whole: bool = False  # every match is either counted in the rows or among those remaining

    def position(self, team: str) -> int:
        """From 1; 0 for a side that is not in the group."""
        return next((number for number, row in enumerate(self.rows, 1) if row.team.id == team), 0)

    def left_for(self, team: str) -> list[Update]:
        return [each for each in self.remaining if plays_in(team, each)]


class PointsTable(Value, frozen=True, kw_only=True):
    """A season's groups, in the order of their stages."""

    format: Format
    groups: tuple[Group, ...]
    rules: Rules | None = None
    points: Points | None = None  # None where neither the rules nor the standings say
    knockouts: tuple[Update, ...] = ()
    added: tuple[Update, ...] = ()  # results that the published standings do not count yet
    left_out: tuple[Update, ...] = ()  # the same, where their worth in points is not known
    missing: int = 0  # matches of a past season that the history lacks
    spoils: bool = False  # it counts a result that was to be held back

    @property
    def wins_first(self) -> bool:
        return bool(self.rules and self.rules.wins_first)

    @property
    def current(self) -> tuple[Group, ...]:
        """The groups of the latest stage."""
        return tuple(each for each in self.groups if each.stage == self.groups[-1].stage)

    def group_of(self, team: str) -> Group | None:
        """The latest that the side is in."""
        return next((each for each in reversed(self.groups) if each.position(team)), None)

    def group_with(self, match: str) -> Group | None:
        for group in self.groups:
            if any(each.fixture.id == match for each in (*group.results, *group.remaining)):
                return group
        return None

    def is_predictable(self, group: Group) -> bool:
        """Whether enough is known to say who can still qualify from the group."""
        return bool(self.points and group.stage and group.whole and len(group.rows) > group.stage.places)

    def merit(self, points: float, wins: int) -> int:
        """What ranks a side before net run rate does, as one number."""
        return round(points * POINT) + wins * self.wins_first


class Move(NamedTuple):
    """A side's place before some results, and its place and row after them."""

    row: TableRow
    was: int
    now: int
    has_played: bool  # in one of them


def moves(before: PointsTable, after: PointsTable) -> Iterator[Move]:
    """For two tables of one season. A side that had not played had no place to move from."""
    for earlier, later in zip(before.groups, after.groups, strict=True):
        for now, row in enumerate(later.rows, 1):
            was = earlier.position(row.team.id)
            played = earlier.rows[was - 1].played
            yield Move(row, was if played else now, now, row.played > played)


def champion(table: PointsTable) -> Team | None:
    finals = (each for each in table.knockouts if stage_key(each.fixture.stage) == FINAL)
    return next((each.status.winner for each in finals), None)


def plays_in(team: str, match: Update) -> bool:
    return team in (match.fixture.teams[0].id, match.fixture.teams[1].id)


def column_for(team: str, match: Update) -> str:
    """The field of `TableRow` that the result adds to. Whoever wins a super over has won the match."""
    if winner := match.status.winner:
        return "won" if winner.id == team else "lost"
    outcome = match.status.outcome
    return "tied" if outcome is Outcome.TIE else "drawn" if outcome is Outcome.DRAW else "no_result"


def with_result(row: TableRow, match: Update, points: Points, sign: int = 1) -> TableRow:
    """The row with one more result or, if `sign` is -1, with one taken back."""
    column, by_side = column_for(row.team.id, match), run_rates(match)
    own = None if by_side is None else by_side.get(row.team.id, RunRates())
    earned: float = points.win if column == "won" else 0 if column == "lost" else points.shared
    if points.bonus is Bonus.RUN_RATE and column == "won" and own and own.runs_for:
        earned += earns_bonus(own)
    rates = row.rates.plus(own, sign) if row.rates and own else None
    changed = rates and rates != row.rates
    return replace(
        row,
        played=row.played + sign,
        points=row.points + sign * earned,
        rates=rates,
        net_run_rate=rates.net(match.fixture.format) if rates and changed else row.net_run_rate,
        **{column: getattr(row, column) + sign},
    )


def earns_bonus(winner: RunRates) -> bool:
    return winner.runs_for * winner.balls_against >= BONUS_RATE * winner.runs_against * winner.balls_for


def ranked(rows: Iterable[TableRow], *, wins_first: bool) -> tuple[TableRow, ...]:
    """Sides that nothing parts keep their order."""
    return tuple(sorted(rows, key=lambda row: (-row.points, -row.won * wins_first, -(row.net_run_rate or 0))))
