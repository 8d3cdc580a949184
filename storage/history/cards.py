"""A match's scorecard as packed tables of numbers, so that thousands of matches can be summed at once.

Each table is rows of 16-bit integers. A player is a row number among the turns, and a side is
0 or 1, in the order of the sides' ids. A change to a row's fields needs a migration that outdates the views.
"""

import hashlib
import struct
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from core.cricket.match import Closure, Player
from core.cricket.played import PlayedInnings, PlayedMatch
from core.cricket.scorecard import Innings, with_substitutes
from core.identity.players import CRICINFO
from storage.history.catches import catches_in

NOBODY = -1
_LARGEST = 2**15 - 1
_MOST_PARTNERS = 4


class Turn(NamedTuple):
    """A player's batting, bowling and catches in their side's first innings, or in its second."""

    side: int
    first: int  # each player of a match has one such row, even if they neither batted nor bowled
    batted: int = 0
    out: int = 0
    runs: int = 0
    balls: int = 0
    fours: int = 0
    sixes: int = 0
    balls_to_fifty: int = 0  # 0 if it was not reached, or if some of the balls are missing
    balls_to_hundred: int = 0
    had_a_bowl: int = 0
    bowled: int = 0
    conceded: int = 0
    wickets: int = 0
    catches: int = 0


class TotalRow(NamedTuple):
    """A side's innings."""

    side: int
    runs: int
    wickets: int
    all_out: int
    won_chase: int


class Stand(NamedTuple):
    """The runs for one wicket. It has more than two batters where one retired."""

    side: int
    wicket: int
    runs: int
    unbroken: int
    batter1: int
    batter2: int = NOBODY
    batter3: int = NOBODY
    batter4: int = NOBODY


class Duel(NamedTuple):
    """One batter against one bowler, in one innings."""

    batter: int
    bowler: int
    balls: int
    runs: int
    outs: int
    dots: int
    fours: int
    sixes: int


class PackedMatch(NamedTuple):
    """The packed tables of one match."""

    players: bytes  # the `player_number` of each turn, in 64 bits
    turns: bytes
    totals: bytes
    stands: bytes
    duels: bytes


@dataclass
class BallByBall:
    """What only an innings' balls can tell, by player ids."""

    duels: dict[tuple[str, str], list[int]] = field(default_factory=lambda: defaultdict(lambda: [0] * 6))
    balls_to: dict[tuple[str, int], int] = field(default_factory=dict)  # by batter and mark
    partners: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))  # by wicket


class StandRow(NamedTuple):
    """A stand, with its batters in batting order."""

    wicket: int
    runs: int
    unbroken: bool
    batters: list[Player]


def player_number(player: str) -> int:
    """A 64-bit stand-in for an id. It is negative for a Cricinfo id, which `cricinfo_id` gives back."""
    digits = player.removeprefix(CRICINFO)
    if digits != player and digits.isdecimal() and len(digits) < 18 and digits == str(int(digits)):
        return -1 - int(digits)
    return int.from_bytes(hashlib.blake2b(player.encode(), digest_size=7).digest())


def cricinfo_id(number: int) -> str:
    return f"{CRICINFO}{-1 - number}"


def first_total(totals: bytes) -> TotalRow:
    """The first innings, from a card's packed totals."""
    return TotalRow._make(struct.unpack_from(f"<{len(TotalRow._fields)}h", totals))


def read_balls(innings: Innings, played: PlayedInnings) -> BallByBall:
    seen, wicket = BallByBall(), 1
    numbers = {fall.dismissal: number for number, fall in enumerate(innings.falls, 1)}
    made: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for ball in played.deliveries:
        batter, runs = ball.batter.id, ball.bat_runs
        duel, so_far = seen.duels[batter, ball.bowler.id], made[batter]
        seen.partners[wicket].update((batter, (ball.non_striker or ball.batter).id))
        if not ball.wides:
            duel[0] += 1
            duel[3] += not runs
            so_far[0] += 1
        if runs:
            duel[1] += runs
            so_far[1] += runs
            if ball.boundary:
                duel[4] += runs == 4
                duel[5] += runs == 6
            if so_far[1] >= 50:
                seen.balls_to.setdefault((batter, 100 if so_far[1] >= 100 else 50), so_far[0])
        if ball.dismissals:
            duel[2] += any(each.bowler and each.player.id == batter for each in ball.dismissals)
            wicket = max(wicket, *(numbers.get(each, 0) + 1 for each in ball.dismissals))
    for batter, mark in list(seen.balls_to):
        batting = innings.batters.get(batter)
        if not batting or [batting.balls, batting.runs] != made[batter]:
            del seen.balls_to[batter, mark]
    return seen


def partnerships(innings: Innings, seen: BallByBall) -> Iterator[StandRow]:
    """None at all if some wicket showed only in the total, since its score is then a guess."""
    if all(fall.dismissal for fall in innings.falls):
        ends = [0, *(fall.runs for fall in innings.falls), innings.runs]
        for wicket, keys in seen.partners.items():
            batters = [each.player for key, each in innings.batters.items() if key in keys]
            yield StandRow(wicket, ends[wicket] - ends[wicket - 1], wicket > innings.wickets, batters)


def turns_of(
    match: PlayedMatch, card: Sequence[tuple[Innings, BallByBall]]
) -> tuple[dict[str, Player], dict[tuple[str, int], Turn]]:
    """Everyone who played, and their turns by id and by which of their side's innings it was."""
    players: dict[str, Player] = {}
    turns: dict[tuple[str, int], Turn] = {}

    def turn(player: Player, nth: int, side: int) -> Turn:
        if first := player.id not in players:
            players[player.id] = player
        return turns.get((player.id, nth)) or Turn(side, first)

    sides = with_substitutes(match.fixture, match.lineups, tuple(innings for innings, _ in card))
    for team, lineup in match.lineups.items():
        for player in lineup:
            turns[player.id, 0] = turn(player, 0, _side(match, team))
    for index, (innings, seen) in enumerate(card):
        side, nth = _side(match, innings.team.id), index // 2
        out = {fall.dismissal.player.id for fall in innings.falls if fall.dismissal}
        for key, batting in innings.batters.items():
            was = turn(batting.player, nth, side)
            marks = (seen.balls_to.get((key, 50), 0), seen.balls_to.get((key, 100), 0))
            made = (1, key in out, batting.runs, batting.balls, batting.fours, batting.sixes, *marks)
            turns[key, nth] = Turn._make((*was[:2], *made, *was[10:]))
        for key, bowling in innings.bowlers.items():
            was = turn(bowling.player, nth, 1 - side)
            turns[key, nth] = Turn._make(
                (*was[:10], 1, bowling.balls, bowling.runs, bowling.wickets, was.catches)
            )
        fielding = sides[match.fixture.opponent(innings.team).id]
        for player, catches in catches_in(innings, fielding).items():
            was = turn(player, nth, 1 - side)
            turns[player.id, nth] = was._replace(catches=was.catches + catches)
    return players, turns


def pack(
    match: PlayedMatch, card: Sequence[tuple[Innings, BallByBall]], turns: dict[tuple[str, int], Turn]
) -> PackedMatch:
    row = {player: number for number, (player, _) in enumerate(turns)}
    result, totals, stands, duels = match.result.result, [], [], []
    for innings, seen in card:
        side = _side(match, innings.team.id)
        if innings.runs or innings.balls:
            won_chase = bool(result and result.by_wickets) and innings is card[-1][0]
            totals.append(
                TotalRow(side, innings.runs, innings.wickets, innings.closure is Closure.ALL_OUT, won_chase)
            )
        stands += [
            Stand(side, each.wicket, each.runs, each.unbroken, *(row[it.id] for it in batters))
            for each in partnerships(innings, seen)
            if (batters := each.batters[:_MOST_PARTNERS])
        ]
        duels += [
            (row[batter], row[bowler], *figures)
            for (batter, bowler), figures in seen.duels.items()
            if batter in row and bowler in row
        ]
    numbers = struct.pack(f"<{len(turns)}q", *(player_number(player) for player, _ in turns))
    return PackedMatch(numbers, _packed(turns.values()), _packed(totals), _packed(stands), _packed(duels))


def _side(match: PlayedMatch, team: str) -> int:
    return int(team == max(each.id for each in match.fixture.teams))


def _packed(rows: Collection[Sequence[int]]) -> bytes:
    values = list(chain.from_iterable(rows))
    layout = f"<{len(values)}h"
    try:
        return struct.pack(layout, *values)
    except struct.error:  # no real match has such a figure
        return struct.pack(layout, *(max(NOBODY, min(each, _LARGEST)) for each in values))
