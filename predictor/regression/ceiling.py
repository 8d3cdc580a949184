"""An upper bound on the chance of a chase, since hopeless ones are too rare for the regressions to learn."""

from functools import cache

import numpy as np

from predictor.situation import undecided

# The chance of each number of runs from a ball, at 16 an over: off the bat, then from any wides before it.
_SLOG = np.convolve([0.22, 0.25, 0.12, 0.01, 0.2, 0, 0.2], [0.9, 0.08, 0.015, 0.003, 0.001, 0.001])


def best_chance(needed: int, left: int) -> float:
    """For a side that scores at that rate and loses no wicket. A tie counts as half."""
    if needed <= 2 * left:
        return 1
    chances = _runs_from(left)
    return undecided(float(chances[needed:].sum() + chances[needed - 1 : needed].sum() / 2))


@cache
def _runs_from(balls: int) -> np.ndarray:
    return np.convolve(_runs_from(balls - 1), _SLOG) if balls else np.ones(1)
