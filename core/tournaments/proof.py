"""Whether a side is through or out whatever happens: a search for results that would prove otherwise.

Any match may be won, lost or washed out, with any bonus point, and net run rate may move by any amount.
"""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import combinations

from core.tournaments.rules import Bonus
from core.tournaments.table import Group, PointsTable, TableRow

MAX_STEPS = 20_000  # a search that runs longer has proved nothing, so nothing is claimed
MOST_TO_TRY = 5  # with more matches than this left, which of them a side wins is too open to go through
_CLEAR_GAP = 0.002  # between net run rates, where one is the bot's own sum and not yet the official one

Pair = tuple[int, int]


class Verdict(StrEnum):
    """What arithmetic has settled about a side."""

    THROUGH = "through"
    OUT = "out"


def verdicts(table: PointsTable, group: Group, places: int = 0) -> dict[str, Verdict]:
    """By team id, for the sides that are settled. `places` is the group's own unless given."""
    found = {row.team.id: verdict(table, group, row.team.id, places=places) for row in group.rows}
    return {team: each for team, each in found.items() if each}


def verdict(
    table: PointsTable, group: Group, team: str, given: Mapping[str, str] | None = None, places: int = 0
) -> Verdict | None:
    """`given` supposes a winner for some matches, by their ids."""
    if not (table.is_predictable(group) and group.stage):
        return None
    for claim in Verdict:
        if not _Search(table, group, team, given or {}, claim).refutes(places or group.stage.places):
            return claim
    return None


def wins_to_be_sure(table: PointsTable, group: Group, team: str) -> int | None:
    """The fewest further wins that put a side through, whichever matches they come in."""
    left = group.left_for(team)
    if len(left) > MOST_TO_TRY:
        return None
    fewest = None
    for wins in range(len(left), 0, -1):
        for won in combinations(left, wins):
            if verdict(table, group, team, {each.fixture.id: team for each in won}) is not Verdict.THROUGH:
                return fewest
        fewest = wins
    return fewest


def is_order_final(one: TableRow, other: TableRow) -> bool:
    """For two sides that have no matches left."""
    if not (one.provisional or other.provisional) or one.points != other.points:
        return True
    rates = (one.net_run_rate or 0, other.net_run_rate or 0)
    return bool(one.rates and other.rates) and abs(rates[0] - rates[1]) > _CLEAR_GAP


def possible_gains(table: PointsTable) -> tuple[list[Pair], list[Pair]]:
    """The merit that a match can bring its two sides: if the first wins, and if neither does."""
    assert table.points
    points, merit = table.points, table.merit
    bonuses: dict[Bonus | None, list[tuple[float, float]]] = {
        None: [(0, 0)],
        Bonus.RUN_RATE: [(0, 0), (1, 0)],
        Bonus.HALFWAY_LEAD: [(1, 0), (0, 1), (0.5, 0.5)],
    }
    wins = [(merit(points.win + ours, 1), merit(theirs, 0)) for ours, theirs in bonuses[points.bonus]]
    return wins, [(merit(points.shared, 0),) * 2]


class _Search:
    """Looks for results that refute one claim about one side.

    To refute "through", enough rivals must draw level or pass it; to refute "out", enough must fail to pass.
    Signs are turned for the second, so that in both some rivals must each gain at least so much.
    """

    def __init__(
        self, table: PointsTable, group: Group, team: str, given: Mapping[str, str], claim: Verdict
    ) -> None:
        self._claim, self._steps = claim, 0
        sign = 1 if claim is Verdict.THROUGH else -1
        index = {row.team.id: number for number, row in enumerate(group.rows)}
        us, (wins, shared) = index[team], possible_gains(table)
        losses = [(theirs, ours) for ours, theirs in wins]
        merits = [sign * table.merit(row.points, row.won) for row in group.rows]
        self._matches: list[tuple[int, int, list[Pair]]] = []
        for match in group.remaining:
            one, other = (index[each.id] for each in match.fixture.teams)
            winner = given.get(match.fixture.id)
            gains = [*wins, *losses, *shared] if not winner else wins if index[winner] == one else losses
            gains = [(sign * first, sign * second) for first, second in gains]
            if us in (one, other):  # the worst for the claim is the least for us and the most for them
                merits[one] += (min if one == us else max)(first for first, _ in gains)
                merits[other] += (min if other == us else max)(second for _, second in gains)
            else:
                self._matches.append((one, other, gains))
        self._needs = {rival: merits[us] - merit for rival, merit in enumerate(merits) if rival != us}
        idle = [not group.left_for(row.team.id) for row in group.rows]
        for rival in self._needs:
            if idle[us] and idle[rival] and is_order_final(group.rows[us], group.rows[rival]):
                self._needs[rival] = 0 if sign * (us - rival) > 0 else 1

    def refutes(self, places: int) -> bool:
        wanted = places if self._claim is Verdict.THROUGH else len(self._needs) - places + 1
        able = [rival for rival in self._needs if self._can_all([rival])]
        able.sort(key=self._needs.__getitem__)
        return any(self._can_all(rivals) for rivals in combinations(able, wanted))

    def _can_all(self, rivals: Sequence[int]) -> bool:
        """Whether some results give each of these rivals what it needs."""
        needs, between = {rival: self._needs[rival] for rival in rivals}, []
        for one, other, gains in self._matches:
            if one in needs and other in needs:
                between.append((one, other, gains))
            elif one in needs:
                needs[one] -= max(first for first, _ in gains)
            elif other in needs:
                needs[other] -= max(second for _, second in gains)
        # From here on, `slack` is how much less than its best case each rival can afford.
        slack = {rival: -need for rival, need in needs.items()}
        costs = []
        for one, other, gains in between:
            best = max(first for first, _ in gains), max(second for _, second in gains)
            slack[one], slack[other] = slack[one] + best[0], slack[other] + best[1]
            costs.append((one, other, [(best[0] - first, best[1] - second) for first, second in gains]))
        least = sum(min(map(sum, options)) for _, _, options in costs)
        return min(slack.values()) >= 0 and self._can_pay(costs, slack, least, set())

    def _can_pay(
        self,
        costs: Sequence[tuple[int, int, list[Pair]]],
        slack: dict[int, int],
        least: int,
        failed: set[tuple[int, ...]],
    ) -> bool:
        """Whether each match can be given a result whose cost its two sides can afford."""
        self._steps += 1
        if not costs or self._steps > MAX_STEPS:
            return True
        state = (len(costs), *slack.values())
        if state in failed or least > sum(slack.values()):
            return False
        one, other, options = costs[0]
        rest = least - min(map(sum, options))
        if any(self._can_pay(costs[1:], after, rest, failed) for after in _after(slack, one, other, options)):
            return True
        failed.add(state)
        return False


def _after(slack: dict[int, int], one: int, other: int, options: list[Pair]) -> Iterator[dict[int, int]]:
    """What each affordable result leaves, the most even first."""
    left = [(slack[one] - first, slack[other] - second) for first, second in options]
    for first, second in sorted(left, key=min, reverse=True):
        if first >= 0 and second >= 0:
            yield slack | {one: first, other: second}
