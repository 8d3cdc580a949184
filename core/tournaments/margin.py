"""The margin that a side needs in a live match, when net run rate will part it from a rival."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from core.cricket.match import Score, Team, Update
from core.tournaments.proof import possible_gains
from core.tournaments.rules import Bonus, Playoffs
from core.tournaments.run_rate import RunRates, allotment
from core.tournaments.table import Group, PointsTable, TableRow, earns_bonus

# The places at the top of a table that get an easier way to the final.
_REWARDED = {Playoffs.DOUBLE_CHANCE: 2, Playoffs.FINAL_FIVE: 2, Playoffs.ELIMINATOR: 1}


class Task(Enum):
    """What a side must do, with the margin's `figure`."""

    HOLD_TO = auto()  # defending: concede that many runs or fewer
    WIN_WITHIN = auto()  # chasing: win in that many balls or fewer
    REACH = auto()  # chasing: make that many runs, even in defeat
    LAST = auto()  # defending: make the chase take that many balls, even in defeat


class Margin(NamedTuple):
    """What takes `side` above `rival` on net run rate."""

    side: Team
    opponent: Team
    rival: Team
    task: Task
    figure: int


def margins(table: PointsTable, group: Group, match: Update, scores: Sequence[Score]) -> list[Margin]:
    """Once the first innings in `scores` is over. Only for sides whose rates this match makes final."""
    first = scores[0]
    chase = scores[1] if len(scores) > 1 else Score(innings=2, team=match.fixture.opponent(first.team))
    allowed, target = allotment(first, chase, table.format), chase.target or first.runs + 1
    if not table.is_predictable(group) or len(scores) > 2 or chase.runs >= target or chase.balls >= allowed:
        return []
    # Each list runs from the defenders' best end to their worst.
    defended = [
        (runs, RunRates(target - 1, allowed, runs, allowed)) for runs in range(chase.runs, target - 1)
    ]
    chased = [
        (balls, RunRates(target - 1, allowed, target, balls)) for balls in range(allowed, chase.balls, -1)
    ]
    defenders, chasers = first.team, chase.team
    found = []
    for side, other, task, ends in (
        (defenders, chasers, Task.HOLD_TO, defended),
        (chasers, defenders, Task.WIN_WITHIN, [(n, rates.opponents) for n, rates in reversed(chased)]),
        (chasers, defenders, Task.REACH, [(n, rates.opponents) for n, rates in reversed(defended)]),
        (defenders, chasers, Task.LAST, chased),
    ):
        wins = task in (Task.HOLD_TO, Task.WIN_WITHIN)
        for rival in _rivals(table, group, match, side, other):
            endings = [_ending(table, group, side, other, rival, rates, wins) for _, rates in ends]
            enough = [figure for (figure, _), each in zip(ends, endings, strict=True) if each.above]
            level = next((each.merit for each in endings if each.level), None)
            # Between the match's own two sides, the loser's margin would only repeat the winner's.
            is_repeat = not wins and rival.team.id == other.id
            if is_repeat or level is None or not 0 < len(enough) < len(ends):
                continue
            if _place_at_stake(table, group, match, side if wins else other, {side.id, rival.team.id}, level):
                found.append(Margin(side, other, rival.team, task, enough[-1]))
    return found


class _Ending(NamedTuple):
    merit: int
    level: bool  # with the rival, but for net run rate
    above: bool


def _rivals(table: PointsTable, group: Group, match: Update, side: Team, other: Team) -> Iterator[TableRow]:
    final = {
        row.team.id: row
        for row in group.rows
        if row.rates and all(each.fixture.id == match.fixture.id for each in group.left_for(row.team.id))
    }
    return (row for team, row in final.items() if side.id in final and team != side.id)


def _ending(
    table: PointsTable, group: Group, side: Team, other: Team, rival: TableRow, rates: RunRates, wins: bool
) -> _Ending:
    ours = _after(table, group.rows[group.position(side.id) - 1], rates, wins)
    played = rival.team.id == other.id
    theirs = _after(table, rival, rates.opponents if played else RunRates(), played and not wins)
    return _Ending(ours[0], ours[0] == theirs[0], ours > theirs)


def _after(table: PointsTable, row: TableRow, rates: RunRates, wins: bool) -> tuple[int, float]:
    assert table.points and row.rates
    earned = table.points.win + (table.points.bonus is Bonus.RUN_RATE and earns_bonus(rates)) if wins else 0
    return table.merit(row.points + earned, row.won + wins), row.rates.plus(rates).net(table.format)


def _place_at_stake(
    table: PointsTable, group: Group, match: Update, winner: Team, pair: set[str], merit: int
) -> bool:
    """Whether two sides level on that merit can end either side of a line that matters."""
    assert group.stage and table.rules
    most = max(ours for ours, _ in possible_gains(table)[0])
    surely = possibly = 0
    for row in (each for each in group.rows if each.team.id not in pair):
        now = table.merit(row.points, row.won) + most * (row.team.id == winner.id)
        left = sum(each.fixture.id != match.fixture.id for each in group.left_for(row.team.id))
        surely, possibly = surely + (now > merit), possibly + (now + most * left >= merit)
    lines = (group.stage.places, _REWARDED.get(table.rules.playoffs, 0))
    return any(surely < line <= possibly + 1 for line in lines)
