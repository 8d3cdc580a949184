"""Learning what a ball brings at the end of a chase, then working back from the last ball to every state."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise

import numpy as np

from core.cricket.scorecard import Scorecard
from predictor.finish.skill import skill_in_chase
from predictor.finish.tables import (
    MOST_BALLS,
    MOST_RUNS,
    RUN_SKILLS,
    SUPER_OVER_BALLS,
    SUPER_OVER_WICKETS,
    WICKET_SKILLS,
    FinishTables,
    packed,
)
from predictor.fitting.newton import fit_logistic, logistic
from predictor.regression.limited import LimitedOvers
from predictor.regression.matchup import Effect
from predictor.situation import balls_left

# What a delivery can bring. Each has a logistic regression, for its chance given none of those before it.
_EXTRA, _OUT, _SIX, _FOUR, _DOT, _SINGLE, _MORE = range(7)
_RUNS = {_SIX: {6: 1.0}, _FOUR: {4: 1.0}, _DOT: {0: 1.0}, _SINGLE: {1: 1.0}, _MORE: {2: 0.93, 3: 0.07}}
_EXTRA_RUNS = {1: 0.8, 2: 0.13, 5: 0.07}  # of a wide or a no-ball, with what is run off it
_FEWEST_BALLS = 5000
_HALF_LIFE_DAYS = 8 * 365
# A super over is batted by a side's best hitters, and the first to bat goes as if it needed this many a ball.
_SUPER_OVER_SKILL, _SUPER_OVER_AIM = Effect(0.25, 0.3), 2.4
_SUPER_OVER_DOWN = np.full((SUPER_OVER_WICKETS, 1), 3)  # the wickets down in a chase of like daring


class FinishTrainingSet:
    """Collects each delivery of a live finish, with what came of it."""

    def __init__(self) -> None:
        self._deliveries: list[np.ndarray] = []

    def add(self, day: date, featurise: LimitedOvers, cards: Sequence[Scorecard]) -> None:
        """`cards` are a match's, after each delivery."""
        matchup, rows = featurise.matchup, []
        for card, (*_, after) in pairwise(cards):
            now = card[-1]
            needed, left = now.target - now.runs, balls_left(now, matchup.match_format)
            if now.number == 2 and not now.closure and 0 < left <= MOST_BALLS and 0 < needed <= 4 * left + 3:
                skill = skill_in_chase(featurise(card), now, matchup)
                outcome = _outcome(
                    after.runs - now.runs, after.balls - now.balls, after.wickets - now.wickets
                )
                rows.append((day.toordinal(), outcome, needed, left, now.wickets, *skill))
        if rows:
            self._deliveries.append(np.array(rows))

    def tables(self, today: date) -> FinishTables | None:
        """None if history has too few finishes."""
        if sum(map(len, self._deliveries)) < _FEWEST_BALLS:
            return None
        day, outcome, needed, left, down, *skill = np.concatenate(self._deliveries).T
        rows = _features(needed, left, down, Effect(*skill))
        recency = 0.5 ** ((today.toordinal() - day) / _HALF_LIFE_DAYS)
        weights = [
            fit_logistic(
                rows[outcome >= each], 1.0 * (outcome == each)[outcome >= each], 1, recency[outcome >= each]
            )
            for each in range(_MORE)
        ]
        return _tables(np.array(weights))


def _outcome(runs: int, balls: int, wickets: int) -> int:
    if not balls or wickets > 0:
        return _OUT if balls else _EXTRA
    return _SIX if runs >= 6 else _FOUR if runs >= 4 else {0: _DOT, 1: _SINGLE}.get(runs, _MORE)


def _features(needed: np.ndarray, left: np.ndarray | int, down: np.ndarray, skill: Effect) -> np.ndarray:
    asking = np.log((needed + 0.5) / (left + 0.5)).clip(-1.5, 1.5)
    strain, time, tail = asking - skill.runs, np.sqrt(left / MOST_BALLS), down / 9
    columns = np.broadcast_arrays(
        1.0,
        asking,
        asking * time,
        *(np.maximum(strain - bend, 0) for bend in (-0.6, 0, 0.5)),
        np.maximum(strain, 0) * tail,
        1 / (left + 1),
        time,
        *(tail**power * each for power in (1, 3) for each in (1, time)),
        *skill,
        np.minimum(needed, 6) / 6,
    )
    return np.stack(columns, axis=-1)


def _chances(weights: np.ndarray, features: np.ndarray) -> np.ndarray:
    """Of each outcome, along the first axis."""
    given = np.moveaxis(logistic(features @ weights.T), -1, 0)
    ones = np.ones_like(given[:1])
    return np.asarray(np.concatenate([given, ones]) * np.concatenate([ones, np.cumprod(1 - given, axis=0)]))


def _ball_earlier(after: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Values by wickets down and runs needed, from those a legal ball later. The last row is all out."""
    needed = np.arange(after.shape[1])

    def scoring(values: np.ndarray, runs: dict[int, float]) -> np.ndarray:
        return np.asarray(sum(share * values[:-1, (needed - each).clip(0)] for each, share in runs.items()))

    legal = chances[_OUT] * after[1:] + sum(chances[each] * scoring(after, _RUNS[each]) for each in _RUNS)
    before = after.copy()
    before[:-1, 1:] = (legal / (1 - chances[_EXTRA]))[:, 1:]
    for _ in range(2):  # extras in a row; a third is too rare to matter
        before[:-1, 1:] = (legal + chances[_EXTRA] * scoring(before, _EXTRA_RUNS))[:, 1:]
    return before


def _chase(weights: np.ndarray, skill: Effect, balls: int, down: np.ndarray) -> np.ndarray:
    """By balls left, wickets down and runs needed. A tie counts as half."""
    needed = np.arange(MOST_RUNS + 1)
    values = [np.tile(np.select([needed == 0, needed == 1], [1, 0.5], 0), (len(down) + 1, 1))]
    for left in range(1, balls + 1):
        values.append(_ball_earlier(values[-1], _chances(weights, _features(needed, left, down, skill))))
    # The fit is not bound to make a run or a wicket in hand count for the side, so the table is.
    return np.minimum.accumulate(np.minimum.accumulate(values, axis=2), axis=1)


def _first_in_super_over(weights: np.ndarray, at_the_end: np.ndarray) -> np.ndarray:
    """By balls left, wickets down and runs made: the mean of `at_the_end`, a value for each total."""
    values = [np.tile(at_the_end[::-1], (SUPER_OVER_WICKETS + 1, 1))]  # reversed, as a chase counts down
    for left in range(1, SUPER_OVER_BALLS + 1):
        aim = np.array([max(_SUPER_OVER_AIM * left, 6)])
        chances = _chances(weights, _features(aim, left, _SUPER_OVER_DOWN, _SUPER_OVER_SKILL))
        values.append(_ball_earlier(values[-1], chances))
    return np.array(values)[..., ::-1]


def _tables(weights: np.ndarray) -> FinishTables:
    down = np.arange(10)[:, None]
    chases = [
        [_chase(weights, Effect(runs, wickets), MOST_BALLS, down) for wickets in WICKET_SKILLS]
        for runs in RUN_SKILLS
    ]
    second = _chase(weights, _SUPER_OVER_SKILL, SUPER_OVER_BALLS, _SUPER_OVER_DOWN)
    defended = np.r_[1 - second[-1, 0, 1:], 1]
    return FinishTables(
        chase=packed(np.maximum.accumulate(chases, axis=0)),
        super_over_chase=packed(second),
        super_over_first=packed(_first_in_super_over(weights, defended)),
        super_over_to_come=_first_in_super_over(weights, np.arange(MOST_RUNS + 1.0))[..., 0].round(1),
    )
