"""Positions from past matches with what came of them, and the regressions fitted to those."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from core.cricket.scorecard import Scorecard
from predictor.fitting.newton import Loss, chance_loss, logistic, quantile_loss
from predictor.regression import linear
from predictor.regression.features import QUANTILES, SMOOTHING_RUNS, Features, Weights, excess
from predictor.regression.linear import Regression, Regularisation
from predictor.tally import MatchTally

SETTING, CHASING, MULTI_DAY_TOTAL = "setting", "chasing", "multi-day total"

_HALF_LIFE_DAYS = 12 * 365
_FOR_RUNS = Regularisation(size=0.01, slide=0.03, stages=3)
_FOR_CHANCES = {
    SETTING: Regularisation(size=0.0005, slide=0.005, stages=3),
    CHASING: Regularisation(size=0.001, slide=0.005, stages=3),
}
_MID_CHASE = (0.3, 0.6)  # the shares of a full innings' balls that are left


class _Labels(NamedTuple):
    """What the regressions are fitted to: a column of each, with a row for each position."""

    match: np.ndarray  # its number in the training set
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
    """Some of a stage's regressions, ready to be fitted."""

    stage: str
    fit: Callable[[], Weights]


class TrainingSet:
    """Collects features and labels during training, by stage of a match."""

    def __init__(self) -> None:
        self._features: dict[str, list[np.ndarray]] = defaultdict(list)
        self._labels: dict[str, list[np.ndarray]] = defaultdict(list)
        self._signs: dict[str, np.ndarray] = {}
        self._matches: dict[str, int] = {}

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
                    self._matches.setdefault(match.fixture.id, len(self._matches)),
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
        stages = {
            stage: _Stage(np.concatenate(self._features[stage]), signs, self._labels[stage], today)
            for stage, signs in self._signs.items()
        }
        for name, stage in stages.items():
            yield FitJob(name, partial(stage.fit_runs, name))
        if stages.keys() >= {SETTING, CHASING}:
            mid_chase = cache(partial(_mid_chase_chances, stages[CHASING], len(self._matches)))
            for name in (SETTING, CHASING):
                yield FitJob(name, partial(stages[name].fit_chance, name, mid_chase))


class _Stage:
    """One stage's positions, stacked."""

    def __init__(self, rows: np.ndarray, signs: np.ndarray, labels: list[np.ndarray], today: date) -> None:
        self.rows, self._signs, self.labels = rows, signs, _Labels(*np.concatenate(labels).T)
        self._recency = 0.5 ** ((today.toordinal() - self.labels.day) / _HALF_LIFE_DAYS)
        self.result = (1 + self.labels.won - self.labels.lost) / 2

    def fit(
        self, loss: Loss, penalty: Regularisation, *, counts: np.ndarray | float = 1, signed: bool = True
    ) -> Regression:
        signs, shares = signed * self._signs, self._recency * counts
        return linear.fit(self.rows, self.labels.progress, signs, shares, loss, penalty)

    def fit_runs(self, stage: str) -> Weights:
        labels = self.labels
        if stage == CHASING:
            margins = {
                "balls used": (labels.won, labels.balls / labels.balls_left),
                "runs made": (labels.lost, labels.runs / labels.runs_needed),
            }
            # Only chances and totals promise to move one way with the score.
            return {
                name: self.fit(quantile_loss(share, 0.5, 0.02), _FOR_RUNS, counts=counts, signed=False)
                for name, (counts, share) in margins.items()
            }
        over_guess, size = excess(labels.runs, labels.guess), labels.guess + SMOOTHING_RUNS
        weights = {}
        for name, quantile in QUANTILES.items():
            softness = (2 if name == "total" else 0.3) / np.sqrt(size)
            weights[name] = self.fit(quantile_loss(over_guess, quantile, softness), _FOR_RUNS, counts=size)
        return weights

    def fit_chance(self, stage: str, mid_chase: Callable[[], np.ndarray]) -> Weights:
        """Early positions are fitted to the chance in mid-chase, which is the result with less noise."""
        later = mid_chase()[self.labels.match.astype(int)]
        if stage == SETTING:
            later = 1 - later
        else:
            later = np.where(self.labels.progress**2 >= _MID_CHASE[1], later, np.nan)
        aim = np.where(np.isnan(later), self.result, later)
        return {"win": self.fit(chance_loss(aim), _FOR_CHANCES[stage])}


def _mid_chase_chances(chases: _Stage, matches: int) -> np.ndarray:
    """By match, the chasing side's chance from a first fit to results; NaN if the chase was over by then."""
    progress, (least, most) = chases.labels.progress, _MID_CHASE
    first_fit = chases.fit(chance_loss(chases.result), _FOR_CHANCES[CHASING])
    middle = (least <= progress**2) & (progress**2 < most)
    match = chases.labels.match[middle].astype(int)
    sums = np.bincount(match, logistic(first_fit(chases.rows[middle], progress[middle])), matches)
    counts = np.bincount(match, minlength=matches)
    return np.where(counts > 0, sums / counts.clip(1), np.nan)
