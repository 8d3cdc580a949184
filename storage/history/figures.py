"""A player's figures, summed over any of their turns, and what players and feats can be ranked by."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from core.cricket.records import Best
from storage.history.card_stack import Column
from storage.history.cards import Turn


class Measure(Enum):
    """What a list ranks: players by a sum or a ratio, or single feats."""

    RUNS = auto()
    WICKETS = auto()
    SIXES = auto()
    FOURS = auto()
    HUNDREDS = auto()
    DOUBLE_HUNDREDS = auto()
    FIFTIES = auto()
    DUCKS = auto()
    FIVE_FORS = auto()
    CATCHES = auto()
    MATCHES = auto()
    AVERAGE = auto()
    STRIKE_RATE = auto()
    BOWLING_AVERAGE = auto()
    ECONOMY = auto()
    HIGHEST_SCORE = auto()
    BEST_BOWLING = auto()
    FASTEST_FIFTY = auto()
    FASTEST_HUNDRED = auto()
    SIXES_IN_INNINGS = auto()
    HIGHEST_TOTAL = auto()
    LOWEST_TOTAL = auto()
    HIGHEST_CHASE = auto()
    HIGHEST_STAND = auto()

    @property
    def is_feat(self) -> bool:
        return self.value >= Measure.HIGHEST_SCORE.value


class Figures(NamedTuple):
    """Batting and bowling over some matches."""

    matches: int
    innings: int
    outs: int
    runs: int
    balls: int
    fours: int
    sixes: int
    fifties: int
    hundreds: int
    double_hundreds: int
    ducks: int
    best_score: int
    not_out: bool  # of the best score
    most_sixes: int  # in an innings
    fastest_fifty: int  # in balls; 0 if there is none
    fastest_hundred: int
    bowled: int
    conceded: int
    wickets: int
    five_fors: int
    best_bowling: Best | None
    catches: int


def figures_of(turns: Column) -> Figures:
    """From rows of `Turn`."""
    total = Turn._make(turns.sum(axis=0, dtype=np.int64).tolist())
    column = dict(zip(Turn._fields, turns.T.astype(np.int64), strict=True))
    runs, out, wickets = column["runs"], column["out"], column["wickets"]
    best_score, not_out = divmod(int((2 * runs + 1 - out)[column["batted"] > 0].max(initial=0)), 2)
    most_wickets = int(wickets.max())
    costs = column["conceded"][(wickets == most_wickets) & (column["had_a_bowl"] > 0)]
    return Figures(
        matches=total.first,
        innings=total.batted,
        outs=total.out,
        runs=total.runs,
        balls=total.balls,
        fours=total.fours,
        sixes=total.sixes,
        fifties=_count((runs >= 50) & (runs < 100)),
        hundreds=_count(runs >= 100),
        double_hundreds=_count(runs >= 200),
        ducks=_count((out > 0) & (runs == 0)),
        best_score=best_score,
        not_out=bool(not_out),
        most_sixes=int(column["sixes"].max()),
        fastest_fifty=_fewest(column["balls_to_fifty"]),
        fastest_hundred=_fewest(column["balls_to_hundred"]),
        bowled=total.bowled,
        conceded=total.conceded,
        wickets=total.wickets,
        five_fors=_count(wickets >= 5),
        best_bowling=Best(most_wickets, int(costs.min())) if len(costs) else None,
        catches=total.catches,
    )


def _count(passed: Column) -> int:
    return int(np.count_nonzero(passed))


def _fewest(balls: Column) -> int:
    return int(balls[balls > 0].min()) if balls.any() else 0
