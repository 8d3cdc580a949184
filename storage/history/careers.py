"""One player's figures in a slice, and one batter's against one bowler."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

import numpy as np

from core.cricket.match import Team
from core.cricket.records import Scope
from core.identity.scopes import scope_with_id
from core.identity.teams import make_team
from storage.history.card_stack import CardStack, Column
from storage.history.cards import Duel, Turn, player_number
from storage.history.figures import Figures, figures_of
from storage.history.slices import EVERYTHING, Slice
from storage.history.views import Views
from storage.players import PlayerDirectory

_FIRST, _BATTED, _BALLS, _HAD_A_BOWL, _BOWLED = map(
    Turn._fields.index, ("first", "batted", "balls", "had_a_bowl", "bowled")
)


class Appearance(NamedTuple):
    """A player's part in one match."""

    match: str
    day: date
    scope: Scope
    opponent: Team
    turns: list[Turn]


class Breakdown(NamedTuple):
    """A player's figures in a slice."""

    total: Figures | None
    # Each scope's, the most played first. A narrower scope is a part of a wider, as a World Cup of the ODIs.
    wider: dict[Scope, Figures]
    narrower: dict[Scope, Figures]
    latest: list[Appearance]


class DuelFigures(NamedTuple):
    """What a batter has made of a bowler."""

    innings: int
    balls: int
    runs: int
    outs: int
    dots: int
    fours: int
    sixes: int


class _Row(NamedTuple):
    """A match that a player was in, under one of its scopes."""

    day: str
    start: str
    match: str
    scope: str
    widest: int
    team1: str
    team2: str
    name1: str
    name2: str
    first_side: int
    second_side: int
    players: bytes
    turns: bytes


class Careers:
    """Finds a player's matches through `figures`, and sums their cards."""

    def __init__(self, views: Views, directory: PlayerDirectory) -> None:
        self._views, self._directory = views, directory

    def breakdown(
        self, person: str, within: Slice, latest: int = 0, *, by_innings: bool = False
    ) -> Breakdown:
        """With `latest`, only so many of their last matches in the slice, or of their last innings."""
        rows, turns, owners = self._turns(person, within)
        if latest and by_innings:
            main_turn = np.array([bool(within.scopes or rows[each].widest) for each in owners], bool)
            turns, owners = _last_innings(turns[main_turn], owners[main_turn], latest)
        played = np.unique(owners).tolist()
        main = [each for each in played if within.scopes or rows[each].widest]
        if latest:
            played = main = main[:latest]
        scopes: dict[tuple[bool, str], list[int]] = defaultdict(list)
        for each in played:
            scopes[bool(within.scopes or rows[each].widest), rows[each].scope].append(each)
        lines = {
            key: figures_of(turns[np.isin(owners, indexes)])
            for key, indexes in sorted(scopes.items(), key=lambda item: (-len(item[1]), item[0][1]))
        }
        return Breakdown(
            total=figures_of(turns[np.isin(owners, main)]) if main else None,
            wider={scope_with_id(scope): line for (wider, scope), line in lines.items() if wider},
            narrower={scope_with_id(scope): line for (wider, scope), line in lines.items() if not wider},
            latest=[_appearance(rows[each], turns[owners == each]) for each in main[:latest]],
        )

    def played(self, person: str, within: Slice) -> bool:
        return len(self._turns(person, within)[1]) > 0

    def bowling_share(self, person: str) -> float:
        """Of all the balls that they have bowled or faced, the share that they bowled."""
        turns = self._turns(person, EVERYTHING)[1]
        bowled = int(turns[:, _BOWLED].sum())
        return bowled / (bowled + int(turns[:, _BALLS].sum()) or 1)

    def duel(self, batter: str, bowler: str, within: Slice, latest: int = 0) -> dict[Scope, DuelFigures]:
        """By scope, the most balls first. The slice's side is the batter's."""
        batters, bowlers = self._numbers(batter), self._numbers(bowler)
        rows, _, owners = self._turns(batter, within, also=bowler)
        sums: dict[str, Column] = defaultdict(lambda: np.zeros(len(DuelFigures._fields), int))
        met = 0
        for row in (rows[each] for each in np.unique(owners)):
            if not (within.scopes or row.widest) or met == latest > 0:
                continue
            ((packed,),) = self._views.query("SELECT duels FROM all_duels WHERE match = ?", [row.match])
            duels = np.frombuffer(packed, "<i2").reshape(-1, len(Duel._fields))
            players = np.frombuffer(row.players, "<i8")[duels[:, :2]].tolist()
            theirs = duels[[one in batters and other in bowlers for one, other in players], 2:]
            if len(theirs):
                sums[row.scope] += (len(theirs), *theirs.sum(axis=0))
                met += 1
        lines = {scope_with_id(scope): DuelFigures._make(each.tolist()) for scope, each in sums.items()}
        return dict(sorted(lines.items(), key=lambda item: (-item[1].balls, item[0].id)))

    def _numbers(self, person: str) -> list[int]:
        return list(map(player_number, self._directory.ids(person)))

    def _turns(self, person: str, within: Slice, also: str = "") -> tuple[list[_Row], Column, Column]:
        """Their matches, the latest first; their turns in the slice; and the index of each turn's match."""
        ids = _parameters("id", self._directory.ids(person))
        others = _parameters("other", self._directory.ids(also) if also else ())
        shared = f"""AND EXISTS (SELECT 1 FROM {{source}}figures WHERE player IN ({_listed(others)})
            AND scope = f.scope AND day = f.day AND match = f.match)"""
        sql = f"""SELECT m.day, m.start, m.match, m.scope, m.widest, m.team1, m.team2, m.name1, m.name2,
                {within.side_sql(0)}, {within.side_sql(1)}, c.players, c.turns
            FROM {{source}}figures f CROSS JOIN {{source}}matches m ON m.match = f.match AND m.scope = f.scope
            CROSS JOIN {{source}}cards c ON c.match = f.match
            WHERE f.player IN ({_listed(ids)}) {shared if also else ""}
                AND {within.match_sql(each_scope=True)} AND {{shown}}"""
        found = set(self._views.stored_and_live(sql, within.values | ids | others))
        rows = sorted(map(_Row._make, found), reverse=True)
        stack = CardStack([(each.match, *each[-4:]) for each in rows])
        theirs = np.isin(stack.players, self._numbers(person)) & stack.turns.in_slice
        return rows, stack.turns.rows[theirs], stack.turns.card[theirs]


def _last_innings(turns: Column, owners: Column, count: int) -> tuple[Column, Column]:
    """Those in which they batted or, if they mostly bowl, in which they bowled."""
    bowler = turns[:, _BOWLED].sum() > 3 * turns[:, _BALLS].sum()
    theirs = np.flatnonzero(turns[:, _HAD_A_BOWL if bowler else _BATTED])
    last = np.sort(theirs[np.lexsort((-theirs, owners[theirs]))[:count]])
    turns, owners = turns[last], owners[last]
    turns[:, _FIRST] = np.diff(owners, prepend=-1) != 0  # so that each match still counts once
    return turns, owners


def _appearance(row: _Row, turns: Column) -> Appearance:
    teams = sorted(map(make_team, (row.name1, row.name2)), key=lambda team: team.id)
    return Appearance(
        match=row.match,
        day=date.fromisoformat(row.day),
        scope=scope_with_id(row.scope),
        opponent=teams[1 - turns[0, 0]],
        turns=list(map(Turn._make, turns.tolist())),
    )


def _parameters(name: str, values: Iterable[str]) -> dict[str, object]:
    return {f"{name}{index}": each for index, each in enumerate(values)}


def _listed(parameters: dict[str, object]) -> str:
    return ", ".join(f":{name}" for name in parameters)
