"""How an innings stands, as numbers: the one description that training, backtests and live play share."""

from math import ceil, exp, floor, tanh
from typing import NamedTuple

import numpy as np

from predictor.regression.linear import Regression

SMOOTHING_RUNS = 5  # added to both sides of a ratio, so that it stays tame when few are to come
QUANTILES = {"low": 0.1, "total": 0.5, "high": 0.9}

Weights = dict[str, Regression]  # by what each one forecasts


class Features(NamedTuple):
    """The batting side's runs enter only `rising` and `falling`, so a run can never count against it."""

    free: dict[str, float]
    rising: dict[str, float]  # these may only raise a forecast
    falling: dict[str, float]  # and these only lower it
    progress: float
    to_come: float  # a first guess at the runs to come, from ratings, balls and wickets alone

    @property
    def row(self) -> np.ndarray:
        return np.array([*self.free.values(), *self.rising.values(), *self.falling.values()], np.float32)

    @property
    def signs(self) -> np.ndarray:
        return np.repeat([0, 1, -1], [len(self.free), len(self.rising), len(self.falling)])


def chance(regression: Regression, features: Features) -> float:
    """From a regression on log odds."""
    return 0.5 + 0.5 * tanh(regression.at(features.row, features.progress) / 2)


def excess(runs: np.ndarray, guess: np.ndarray) -> np.ndarray:
    """What the regressions on totals forecast: the log of the runs to come over the first guess."""
    return np.asarray(np.log((runs + SMOOTHING_RUNS) / (guess + SMOOTHING_RUNS)))


def totals(weights: Weights, features: Features, runs: int) -> tuple[int, int, int]:
    """The likeliest total, then the ends of its 80% range."""
    row, guess = features.row, features.to_come + SMOOTHING_RUNS
    to_come = (guess * exp(weights[name].at(row, features.progress)) - SMOOTHING_RUNS for name in QUANTILES)
    low, middle, high = (runs + max(each, 0) for each in to_come)
    total = round(middle)
    # The range includes its ends, so it is rounded inwards.
    return total, min(ceil(low), total), max(floor(high), total)
