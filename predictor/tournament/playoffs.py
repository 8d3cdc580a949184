"""The play-offs, played once for each simulated table."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from core.cricket.match import Phase
from core.tournaments.chances import MatchOdds
from core.tournaments.rules import Playoffs
from core.tournaments.table import PointsTable

Sides = NDArray[np.intp]  # a side's number in each simulated season


def champions(
    table: PointsTable,
    teams: Sequence[str],
    orders: Sequence[Sides],
    odds: dict[str, MatchOdds],
    strengths: dict[str, float],
    random: np.random.Generator,
) -> Sides | None:
    """`orders` has each group's sides, by place and then season. None if the bracket is not known."""
    rules, stage = table.rules, table.current[0].stage
    if not rules or stage != rules.stages[-1] or len(orders) != rules.stages[-1].groups:
        return None
    play = _Bracket(table, teams, odds, strengths, random).play
    # With two groups the seeds alternate, so that first in one meets last to qualify in the other.
    seeds: list[Sides] = [order[place] for place in range(rules.stages[-1].places) for order in orders]
    match rules.playoffs:
        case Playoffs.SEMI_FINALS | Playoffs.QUARTER_FINALS:
            while len(seeds) > 1:
                seeds = [play(seeds[number], seeds[-1 - number])[0] for number in range(len(seeds) // 2)]
            return seeds[0]
        case Playoffs.ELIMINATOR:
            return play(seeds[0], play(seeds[1], seeds[2])[0])[0]
        case Playoffs.DOUBLE_CHANCE | Playoffs.FINAL_FIVE:
            fourth = play(seeds[3], seeds[4])[0] if rules.playoffs is Playoffs.FINAL_FIVE else seeds[3]
            finalist, beaten = play(seeds[0], seeds[1])
            return play(finalist, play(beaten, play(seeds[2], fourth)[0])[0])[0]
    return None


class _Bracket:
    """Plays a tie by the two sides' strengths, unless the real one is already listed."""

    def __init__(
        self,
        table: PointsTable,
        teams: Sequence[str],
        odds: dict[str, MatchOdds],
        strengths: dict[str, float],
        random: np.random.Generator,
    ) -> None:
        self._random = random
        chances = np.array([strengths.get(team, 0.5) for team in teams]).clip(0.01, 0.99)
        self._ratios = chances / (1 - chances)
        # Two sides can meet twice, so each pair has its real matches in order: a side, and its chance.
        self._real: dict[frozenset[int], list[tuple[int, float | None]]] = defaultdict(list)
        for match in table.knockouts:
            ids, status = [team.id for team in match.fixture.teams], match.status
            if set(ids) <= set(teams) and (status.phase is Phase.OVER or match.fixture.id in odds):
                if status.phase is not Phase.OVER:
                    chance: float | None = odds[match.fixture.id].win
                else:
                    chance = float(status.winner.id == ids[0]) if status.winner else None
                self._real[frozenset(map(teams.index, ids))].append((teams.index(ids[0]), chance))

    def play(self, higher: Sides, lower: Sides) -> tuple[Sides, Sides]:
        """The winners and the losers."""
        chance = self._ratios[higher] / (self._ratios[higher] + self._ratios[lower])
        certain = (higher == higher[0]).all() and (lower == lower[0]).all()
        if certain and (real := self._real[frozenset((higher[0], lower[0]))]):
            side, its_chance = real.pop(0)
            # After a washout, the side that finished higher goes on.
            chance[:] = 1 if its_chance is None else its_chance if side == higher[0] else 1 - its_chance
        wins = self._random.random(len(higher)) < chance
        return np.where(wins, higher, lower), np.where(wins, lower, higher)
