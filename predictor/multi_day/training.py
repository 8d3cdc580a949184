"""Fitting the chances of a multi-day match.

A side wins if it would win given time, and has the time. A draw hides who would have won, so the two are
fitted by expectation-maximisation: each draw is shared between the sides by the last round's chances.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import partial
from typing import NamedTuple

import numpy as np

from core.cricket.scorecard import Scorecard, time_of
from predictor.fitting.newton import chance_loss, logistic
from predictor.multi_day.features import MatchPosition, with_coming_chase
from predictor.multi_day.imputed_times import as_scheduled, with_imputed_times
from predictor.multi_day.time_left import time_left
from predictor.regression import linear
from predictor.regression.features import Features, Weights
from predictor.regression.linear import Regularisation
from predictor.regression.matchup import Matchup
from predictor.regression.training_set import MULTI_DAY_TOTAL, FitJob, TrainingSet
from predictor.tally import MatchTally

# Time that is read from the feed is far surer than time guessed from overs, so each has its own weights.
BY_CLOCK, BY_OVERS = "multi-day by the clock", "multi-day by overs"
IN_TIME = "in time"
AHEAD = {1: "ahead early", 2: "ahead early", 3: "ahead in the third", 4: "ahead in the fourth"}  # by innings

_HALF_LIFE_DAYS = 25 * 365
_ROUNDS = 3
_FOR_AHEAD = Regularisation(size=0.003, slide=0.03, stages=2)
_FOR_THE_FOURTH = Regularisation(size=0.001, slide=0.03, stages=2)
_FOR_TIME = Regularisation(size=0.0005, slide=0.03, stages=2)


class _Columns(NamedTuple):
    """One kind of features, stacked."""

    rows: np.ndarray
    progress: np.ndarray
    signs: np.ndarray


class _Example(NamedTuple):
    ahead: Features
    we_finish: Features
    they_finish: Features
    innings: int
    day: int
    won: bool
    lost: bool


def stage_of(card: Scorecard) -> str:
    return BY_CLOCK if time_of(card) else BY_OVERS


class MultiDayTrainingSet:
    """Collects positions from multi-day matches, each with and without a time of play."""

    def __init__(self, totals: TrainingSet) -> None:
        self._totals = totals
        self._examples: dict[str, list[_Example]] = defaultdict(list)

    def add(self, match: MatchTally, matchup: Matchup, cards: list[Scorecard]) -> None:
        matchup = matchup.at(as_scheduled(match))

        def position(card: Scorecard) -> MatchPosition:
            return MatchPosition(card, matchup, time_left(card, matchup.fixture, exact_sessions=True))

        cards = [each for each in cards if not (each[-1].number == 4 and each[-1].closure)]
        cards += with_imputed_times(match, cards)
        going = [each for each in cards if not each[-1].closure]
        self._totals.add(MULTI_DAY_TOTAL, match, lambda card: position(card).total(), going)
        for card in (with_coming_chase(each, matchup) for each in cards):
            features, batting = position(card).result(), card[-1].team
            example = _Example(
                *features[:3],
                innings=card[-1].number,
                day=match.day.toordinal(),
                won=match.winner == batting,
                lost=match.winner not in (None, batting),
            )
            self._examples[stage_of(card)].append(example)

    def jobs(self, today: date) -> Iterator[FitJob]:
        for stage, examples in self._examples.items():
            if {AHEAD[each.innings] for each in examples} == {*AHEAD.values()}:
                yield FitJob(stage, partial(_fit, examples, today))


def _fit(examples: list[_Example], today: date) -> Weights:
    ahead = _stack([each.ahead for each in examples])
    finish = _stack([each.we_finish for each in examples] + [each.they_finish for each in examples])
    day, won, lost = np.array([(each.day, each.won, each.lost) for each in examples], float).T
    names = np.array([AHEAD[each.innings] for each in examples])
    recency, drawn = 0.5 ** ((today.toordinal() - day) / _HALF_LIFE_DAYS), 1 - won - lost
    weights: Weights = {}
    ours = None  # for a draw, the chance that the batting side would have won it
    for _ in range(_ROUNDS):
        counts, would_win = (1 - drawn, won) if ours is None else (1, won + ours * drawn)
        chance = np.zeros(len(examples))
        for name in dict.fromkeys(AHEAD.values()):
            held = names == name
            rows, progress, loss = ahead.rows[held], ahead.progress[held], chance_loss(would_win[held])
            penalty = _FOR_THE_FOURTH if name == AHEAD[4] else _FOR_AHEAD
            weights[name] = linear.fit(rows, progress, ahead.signs, (recency * counts)[held], loss, penalty)
            chance[held] = logistic(weights[name](rows, progress))
        ours = chance if ours is None else ours
        shares = np.r_[recency * (won + ours * drawn), recency * (lost + (1 - ours) * drawn)]
        weights[IN_TIME] = linear.fit(*finish, shares, chance_loss(np.r_[won, lost]), _FOR_TIME)
        we_stall, they_stall = 1 - logistic(weights[IN_TIME](finish.rows, finish.progress)).reshape(2, -1)
        ours = chance * we_stall / (chance * we_stall + (1 - chance) * they_stall + 1e-9)
    return weights


def _stack(features: list[Features]) -> _Columns:
    rows, progress = np.array([each.row for each in features]), np.array([each.progress for each in features])
    return _Columns(rows, progress, features[0].signs)
