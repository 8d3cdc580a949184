"""Positions from past matches with what came of them, and the regressions fitted to those."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from typing import NamedTuple

import numpy as np

from core.cricket.scorecard import Scorecard
from predictor.fitting.newton import Loss, chance_loss, quantile_loss
from predictor.regression import linear
from predictor.regression.features import QUANTILES, SMOOTHING_RUNS, Features, excess
from predictor.regression.linear import Regression, Regularisation
from predictor.tally import MatchTally

SETTING, CHASING, MULTI_DAY, BARE_MULTI_DAY = "setting", "chasing", "multi-day", "bare multi-day"

_HALF_LIFE_DAYS = 12 * 365
_FOR_RUNS = Regularisation(size=0.01, slide=0.03, stages=3)
_FOR_CHANCES = Regularisation(size=0.002, slide=0.005, stages=3)
_FOR_RESULTS = {
    MULTI_DAY: Regularisation(size=0.003, slide=0.01, stages=2),
    BARE_MULTI_DAY: Regularisation(size=0.0001, slide=0.003, stages=2),
}


class _Labels(NamedTuple):
    """What the regressions are fitted to: a column of each, with a row for each position."""

    day: np.ndarray
    progress: np.ndarray
    guess: np.ndarray  # at the runs to come
    runs: np.ndarray  # that came
    balls: np.ndarray
    runs_needed: np.ndarray
    balls_left: np.ndarray
    won: np.ndarray
    lost: np.ndarray


class FitJob(NamedTuple):
    """One regression that is ready to be fitted."""

    stage: str
    name: str
    fit: Callable[[], Regression]


class TrainingSet:
    """Collects features and labels during training, by stage of a match."""

    def __init__(self) -> None:
        self._features: dict[str, list[np.ndarray]] = defaultdict(list)
        self._labels: dict[str, list[np.ndarray]] = defaultdict(list)
        self._signs: dict[str, np.ndarray] = {}

    def add(
        self,
        stage: str,
        match: MatchTally,
        featurise: Callable[[Scorecard], Features],
        cards: list[Scorecard],
    ) -> None:
        if not cards:
            return
        featurised, labels = [featurise(card) for card in cards], []
        for card, features in zip(cards, featurised, strict=True):
            now, end = card[-1], match.innings[card[-1].number - 1].score
            labels.append(
                (
                    match.day.toordinal(),
                    features.progress,
                    features.to_come,
                    end.runs - now.runs,
                    end.balls - now.balls,
                    now.target - now.runs,
                    now.ball_limit - now.balls,
                    match.winner == now.team,
                    match.winner not in (None, now.team),
                )
            )
        self._features[stage].append(np.array([each.row for each in featurised]))
        self._labels[stage].append(np.array(labels))
        self._signs[stage] = featurised[0].signs

    def jobs(self, today: date) -> Iterator[FitJob]:
        for stage, signs in self._signs.items():
            features = np.concatenate(self._features[stage])
            labels = _Labels(*np.concatenate(self._labels[stage]).T)
            recency = 0.5 ** ((today.toordinal() - labels.day) / _HALF_LIFE_DAYS)
            for name, (weights, loss, regularisation) in _objectives(stage, labels).items():
                # Only chances and totals promise to move one way with the score.
                held = signs if name in ("win", "save", *QUANTILES) else 0 * signs
                fit = partial(
                    linear.fit, features, labels.progress, held, recency * weights, loss, regularisation
                )
                yield FitJob(stage, name, fit)


def _objectives(stage: str, labels: _Labels) -> dict[str, tuple[np.ndarray | float, Loss, Regularisation]]:
    """What a stage's regressions forecast: how much each position counts, the loss and the regularisation."""
    objectives: dict[str, tuple[np.ndarray | float, Loss, Regularisation]] = {}
    if stage in _FOR_RESULTS:
        objectives["win"] = (1, chance_loss(labels.won), _FOR_RESULTS[stage])
        objectives["save"] = (1 - labels.won, chance_loss(1 - labels.lost), _FOR_RESULTS[stage])  # if not won
    else:
        objectives["win"] = (1, chance_loss((1 + labels.won - labels.lost) / 2), _FOR_CHANCES)
    if stage == CHASING:
        objectives["balls used"] = (
            labels.won,
            quantile_loss(labels.balls / labels.balls_left, 0.5, 0.02),
            _FOR_RUNS,
        )
        objectives["runs made"] = (
            labels.lost,
            quantile_loss(labels.runs / labels.runs_needed, 0.5, 0.02),
            _FOR_RUNS,
        )
    if stage in (SETTING, MULTI_DAY):
        over_guess, size = excess(labels.runs, labels.guess), labels.guess + SMOOTHING_RUNS
        for name, quantile in QUANTILES.items():
            softness = (2 if name == "total" else 0.3) / np.sqrt(size)
            objectives[name] = (size, quantile_loss(over_guess, quantile, softness), _FOR_RUNS)
    return objectives
