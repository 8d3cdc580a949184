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


def figures_of(turns: Column) -> Figures:
    """From rows of `Turn`."""
    rows = list(map(Turn._make, turns.tolist()))
    total = Turn._make(turns.sum(axis=0, dtype=np.int64).tolist())
    best_score, not_out = max(((each.runs, not each.out) for each in rows if each.batted), default=(0, False))
    spell = max(((each.wickets, -each.conceded) for each in rows if each.had_a_bowl), default=None)
    return Figures(
        matches=total.first,
        innings=total.batted,
        outs=total.out,
        runs=total.runs,
        balls=total.balls,
        fours=total.fours,
        sixes=total.sixes,
        fifties=sum(50 <= each.runs < 100 for each in rows),
        hundreds=sum(each.runs >= 100 for each in rows),
        double_hundreds=sum(each.runs >= 200 for each in rows),
        ducks=sum(each.out and not each.runs for each in rows),
        best_score=best_score,
        not_out=not_out,
        most_sixes=max(each.sixes for each in rows),
        fastest_fifty=min((each.balls_to_fifty for each in rows if each.balls_to_fifty), default=0),
        fastest_hundred=min((each.balls_to_hundred for each in rows if each.balls_to_hundred), default=0),
        bowled=total.bowled,
        conceded=total.conceded,
        wickets=total.wickets,
        five_fors=sum(each.wickets >= 5 for each in rows),
        best_bowling=Best(spell[0], -spell[1]) if spell else None,
    )
