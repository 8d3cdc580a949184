"""The best players and the best feats of a slice."""

from collections.abc import Callable
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.cricket.match import Team
from core.identity.teams import make_team
from storage.history.card_stack import CardStack, Column, Columns
from storage.history.cards import NOBODY, cricinfo_id, player_number
from storage.history.figures import Figures, Measure, figures_of
from storage.history.views import Views
from storage.players import PlayerDirectory

_SUMS: dict[Measure, Callable[[Columns], Column]] = {
    Measure.RUNS: lambda turns: turns["runs"],
    Measure.WICKETS: lambda turns: turns["wickets"],
    Measure.SIXES: lambda turns: turns["sixes"],
    Measure.FOURS: lambda turns: turns["fours"],
    Measure.HUNDREDS: lambda turns: turns["runs"] >= 100,
    Measure.DOUBLE_HUNDREDS: lambda turns: turns["runs"] >= 200,
    Measure.FIFTIES: lambda turns: (turns["runs"] >= 50) & (turns["runs"] < 100),
    Measure.DUCKS: lambda turns: turns["out"] * (turns["runs"] == 0),
    Measure.FIVE_FORS: lambda turns: turns["wickets"] >= 5,
    Measure.CATCHES: lambda turns: turns["catches"],
    Measure.MATCHES: lambda turns: turns["first"],
}
# Each as its numerator, its denominator, the balls that qualify, and a factor (negative: low is best).
_RATIOS = {
    Measure.AVERAGE: ("runs", "out", "balls", 1),
    Measure.STRIKE_RATE: ("runs", "balls", "balls", 100),
    Measure.BOWLING_AVERAGE: ("conceded", "wickets", "bowled", -1),
    Measure.ECONOMY: ("conceded", "bowled", "bowled", -6),
}
_QUALIFYING_SHARE = 5  # a ratio needs about a fifth of the balls of the player with the most
_SHIFT = 2**16  # puts one figure of a rank above the next
_ROWS_AT_ONCE = 30_000  # to sum all of the history at once would take 18 MB
_TIES = 50  # feats that share the last place, of which the earliest are shown


class Named(NamedTuple):
    """A player, with the name that the match's source gave."""

    person: str
    name: str


class Leader(NamedTuple):
    """A player's place in a list."""

    player: Named
    team: Team
    value: float
    figures: Figures


class Leaders(NamedTuple):
    """The best by some measure, and for a ratio the balls that a player needed."""

    leaders: list[Leader]
    qualifying_balls: int = 0


class Highlight(NamedTuple):
    """One feat: a total, a score, a spell, a stand, or the balls to a mark."""

    value: int
    cost: int  # a bowler's runs, a batter's balls, the wickets that a total cost, or a stand's wicket
    unbeaten: bool
    players: tuple[Named, ...]
    team: Team
    opponent: Team
    day: date
    match: str


class Rankings:
    """Ranks the cards of one slice. Use it only inside the lookup that made it."""

    def __init__(self, stack: CardStack, views: Views, directory: PlayerDirectory) -> None:
        self._stack, self._views, self._directory = stack, views, directory
        self.matches = len(stack.matches)

    def leaders(self, measure: Measure, count: int) -> Leaders:
        turns, least = self._stack.turns, 0
        if measure in _SUMS:
            values = _SUMS[measure](turns)
            people, (totals,) = self._sums(values > 0, values)
            ranks = totals
        else:
            *names, factor = _RATIOS[measure]
            columns = [turns[name] for name in names]
            people, (above, below, balls) = self._sums((columns[1] > 0) | (columns[2] > 0), *columns)
            least = _rounded_down(int(balls.max(initial=0)) // _QUALIFYING_SHARE)
            qualified = (balls >= least) & (below > 0)
            people, ranks = people[qualified], factor * above[qualified] / below[qualified]
            totals = abs(ranks)
        best = np.argsort(-ranks, kind="stable")[:count]
        return Leaders([self._leader(people[each], float(totals[each])) for each in best], least)

    def _sums(self, counted: Column, *columns: Column) -> tuple[Column, list[Column]]:
        rows = np.flatnonzero(counted & self._stack.turns.in_slice)
        parts = np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)
        found = [_summed(self._stack.players[part], [column[part] for column in columns]) for part in parts]
        numbers, sums = zip(*found, strict=True)
        people = np.concatenate(numbers)
        people[people < 0] = [self._joined[each] for each in people[people < 0].tolist()]
        return _summed(people, list(map(np.concatenate, zip(*sums, strict=True))))

    @cached_property
    def _joined(self) -> dict[int, int]:
        """For each number that is of a live feed's id, that of the register's."""
        players = self._stack.players
        live = np.unique(players[players < 0]).tolist()
        return {each: player_number(self._person(cricinfo_id(each))) for each in live}

    def _person(self, player: str) -> str:
        return self._directory.person(player) or player

    def _leader(self, number: int, value: float) -> Leader:
        turns = self._stack.turns
        theirs = [number, *(live for live, joined in self._joined.items() if joined == number)]
        rows = np.flatnonzero(np.isin(self._stack.players, theirs))
        rows = rows[turns.in_slice[rows]]
        match, figures = self._stack.matches[turns.card[rows[-1]]], figures_of(turns.rows[rows])
        return Leader(self._named(rows[-1]), self._about(match)[1][turns.rows[rows[-1], 0]], value, figures)

    def feats(self, measure: Measure, count: int, wicket: int = 0) -> list[Highlight]:
        """The best first, and of equals the earliest. `wicket` narrows stands to that wicket's."""
        table, counted, rank, value, cost, unbeaten = self._feat(measure, wicket)
        rows = np.flatnonzero(counted & table.in_slice)
        if len(rows) > count:
            rows = rows[rank[rows] >= np.partition(rank[rows], -count)[-count]]
        rows = rows[np.argsort(-rank[rows], kind="stable")[: count + _TIES]]
        matches = {row: self._stack.matches[table.card[row]] for row in rows.tolist()}
        about = {row: self._about(match) for row, match in matches.items()}
        return [
            Highlight(
                value=int(value[row]),
                cost=int(cost[row]),
                unbeaten=bool(unbeaten[row]),
                players=self._holders(table, row, measure),
                team=about[row][1][table["side"][row]],
                opponent=about[row][1][1 - table["side"][row]],
                day=about[row][0],
                match=matches[row],
            )
            for row in sorted(about, key=lambda row: (-rank[row], about[row][0], matches[row]))[:count]
        ]

    def _feat(self, measure: Measure, wicket: int) -> tuple[Columns, Column, Column, Column, Column, Column]:
        """Its table, and columns: whether a row counts, its rank, value and cost, and if it was unbeaten."""
        if measure is Measure.HIGHEST_STAND:
            table = self._stack.stands
            runs, unbroken, wickets = table["runs"], table["unbroken"], table["wicket"]
            return (
                table,
                wickets == wicket if wicket else runs > 0,
                runs * 2 + unbroken,
                runs,
                wickets,
                unbroken,
            )
        if measure in (Measure.HIGHEST_TOTAL, Measure.LOWEST_TOTAL, Measure.HIGHEST_CHASE):
            table = self._stack.totals
            runs, lowest = table["runs"], measure is Measure.LOWEST_TOTAL
            counted = (
                runs if measure is Measure.HIGHEST_TOTAL else table["all_out" if lowest else "won_chase"]
            )
            return table, counted > 0, -runs if lowest else runs, runs, table["wickets"], 1 - table["all_out"]
        table = self._stack.turns
        if measure is Measure.BEST_BOWLING:
            wickets, runs = table["wickets"], table["conceded"]
            return table, wickets > 0, wickets * _SHIFT - runs, wickets, runs, np.zeros_like(runs)
        runs, not_out = table["runs"], 1 - table["out"]
        if measure is Measure.HIGHEST_SCORE:
            return table, table["batted"] > 0, runs * 2 + not_out, runs, table["balls"], not_out
        if measure is Measure.SIXES_IN_INNINGS:
            return table, table["sixes"] > 0, table["sixes"], table["sixes"], runs, not_out
        balls = table["balls_to_fifty" if measure is Measure.FASTEST_FIFTY else "balls_to_hundred"]
        return table, balls > 0, -balls, balls, runs, not_out

    def _holders(self, table: Columns, row: int, measure: Measure) -> tuple[Named, ...]:
        if measure is Measure.HIGHEST_STAND:
            start = self._stack.turns.starts[table.card[row]]
            return tuple(self._named(start + each) for each in table.rows[row, 4:].tolist() if each != NOBODY)
        return (self._named(row),) if table is self._stack.turns else ()

    def _named(self, turn: int) -> Named:
        match, number = self._stack.matches[self._stack.turns.card[turn]], self._stack.players[turn]
        rows = self._views.query("SELECT player, name FROM all_figures WHERE match = ?", [match])
        return next(Named(self._person(key), name) for key, name in rows if player_number(key) == number)

    def _about(self, match: str) -> tuple[date, list[Team]]:
        sql = "SELECT day, name1, name2 FROM all_matches WHERE match = ? LIMIT 1"
        ((day, *names),) = self._views.query(sql, [match])
        return date.fromisoformat(day), sorted(map(make_team, names), key=lambda team: team.id)


def _summed(people: Column, columns: list[Column]) -> tuple[Column, list[Column]]:
    """Each person once, and the sum of their rows in each column."""
    once, index = np.unique(people, return_inverse=True)
    return once, [np.bincount(index, column, len(once)) for column in columns]


def _rounded_down(number: int) -> int:
    """To one significant figure."""
    unit: int = 10 ** (len(str(number)) - 1)
    return number // unit * unit
