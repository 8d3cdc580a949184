"""Positions from past matches with what came of them, and the regressions fitted to those."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from typing import NamedTuple

import numpy as np

from core.cricket.scorecard import Scorecard
from predictor.digest import Digest
from predictor.fitting.newton import Loss, chance_loss, quantile_loss
from predictor.regression import linear
from predictor.regression.linear import Regression, Regularisation
from predictor.regression.position import CUSHION, QUANTILES, Position, excess

SETTING, CHASING, MULTI_DAY, BARE_MULTI_DAY = "setting", "chasing", "multi-day", "bare multi-day"

_HALF_LIFE_DAYS = 12 * 365
_FOR_RUNS = Regularisation(size=0.01, slide=0.03, stages=3)
_FOR_CHANCES = Regularisation(size=0.002, slide=0.005, stages=3)
_FOR_RESULTS = {
    MULTI_DAY: Regularisation(size=0.003, slide=0.01, stages=2),
    BARE_MULTI_DAY: Regularisation(size=0.0001, slide=0.003, stages=2),
}


class _Sequel(NamedTuple):
    """One position's facts and what followed; or, once stacked, a column of each."""

    day: np.ndarray
    progress: np.ndarray
    guess: np.ndarray  # at the runs to come
    runs: np.ndarray  # that came
    balls: np.ndarray
    runs_needed: np.ndarray
    balls_left: np.ndarray
    won: np.ndarray
    lost: np.ndarray


class Job(NamedTuple):
    stage: str
    name: str
    fit: Callable[[], Regression]


class TrainingSet:
    def __init__(self) -> None:
        self._features: dict[str, list[np.ndarray]] = defaultdict(list)
        self._sequels: dict[str, list[np.ndarray]] = defaultdict(list)
        self._signs: dict[str, np.ndarray] = {}

    def add(
        self, stage: str, match: Digest, describe: Callable[[Scorecard], Position], cards: list[Scorecard]
    ) -> None:
        if not cards:
            return
        positions, sequels = [describe(card) for card in cards], []
        for card, position in zip(cards, positions, strict=True):
            now, end = card[-1], match.innings[card[-1].number - 1].score
            sequels.append(
                (
                    match.day.toordinal(),
                    position.progress,
                    position.to_come,
                    end.runs - now.runs,
                    end.balls - now.balls,
                    now.target - now.runs,
                    now.ball_limit - now.balls,
                    match.winner == now.team,
                    match.winner not in (None, now.team),
                )
            )
        self._features[stage].append(np.array([each.features for each in positions]))
        self._sequels[stage].append(np.array(sequels))
        self._signs[stage] = positions[0].signs

    def jobs(self, today: date) -> Iterator[Job]:
        for stage, signs in self._signs.items():
            features = np.concatenate(self._features[stage])
            sequel = _Sequel(*np.concatenate(self._sequels[stage]).T)
            recency = 0.5 ** ((today.toordinal() - sequel.day) / _HALF_LIFE_DAYS)
            for name, (weights, loss, restraint) in _aims(stage, sequel).items():
                # Only chances and totals promise to move one way with the score.
                held = signs if name in ("win", "save", *QUANTILES) else 0 * signs
                fit = partial(linear.fit, features, sequel.progress, held, recency * weights, loss, restraint)
                yield Job(stage, name, fit)


def _aims(stage: str, sequel: _Sequel) -> dict[str, tuple[np.ndarray | float, Loss, Regularisation]]:
    """What a stage's regressions forecast: how much each position counts, the loss and the restraint."""
    aims: dict[str, tuple[np.ndarray | float, Loss, Regularisation]] = {}
    if stage in _FOR_RESULTS:
        aims["win"] = (1, chance_loss(sequel.won), _FOR_RESULTS[stage])
        aims["save"] = (1 - sequel.won, chance_loss(1 - sequel.lost), _FOR_RESULTS[stage])  # if not won
    else:
        aims["win"] = (1, chance_loss((1 + sequel.won - sequel.lost) / 2), _FOR_CHANCES)
    if stage == CHASING:
        aims["balls used"] = (
            sequel.won,
            quantile_loss(sequel.balls / sequel.balls_left, 0.5, 0.02),
            _FOR_RUNS,
        )
        aims["runs made"] = (
            sequel.lost,
            quantile_loss(sequel.runs / sequel.runs_needed, 0.5, 0.02),
            _FOR_RUNS,
        )
    if stage in (SETTING, MULTI_DAY):
        over_guess, size = excess(sequel.runs, sequel.guess), sequel.guess + CUSHION
        for name, quantile in QUANTILES.items():
            softness = (2 if name == "total" else 0.3) / np.sqrt(size)
            aims[name] = (size, quantile_loss(over_guess, quantile, softness), _FOR_RUNS)
    return aims
