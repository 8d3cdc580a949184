"""The chance from every state of a finish, as training worked it out."""

import numpy as np
from msgspec import Struct

from predictor.fitting.newton import logistic
from predictor.regression.matchup import Effect

MOST_BALLS, MOST_RUNS = 30, 110
# The levels of skill that have a table. A chance between them is interpolated.
RUN_SKILLS, WICKET_SKILLS = np.linspace(-0.9, 0.6, 7), np.linspace(-0.7, 0.7, 3)
SUPER_OVER_BALLS, SUPER_OVER_WICKETS = 6, 2
_STEPS = 18  # to one unit of log odds, so that a byte spans 0.1% to 99.9%


class FinishTables(Struct):
    """The batting side's chances as packed log odds, each by balls left, wickets down and then runs."""

    chase: np.ndarray  # by run skill and wicket skill first; the runs are those needed
    super_over_chase: np.ndarray  # the runs are those needed
    super_over_first: np.ndarray  # the runs are those made
    super_over_to_come: np.ndarray  # the runs that the side batting first can expect, unpacked

    def in_chase(self, skill: Effect, *, left: int, wickets: int, needed: int) -> float:
        corners = self.chase[:, :, left, wickets, min(needed, MOST_RUNS)]
        odds = _shares(skill.runs, RUN_SKILLS) @ corners @ _shares(skill.wickets, WICKET_SKILLS)
        return unpacked(odds)


def packed(chances: np.ndarray) -> np.ndarray:
    held = chances.clip(1e-6, 1 - 1e-6)
    return np.asarray((np.log(held / (1 - held)) * _STEPS).round().clip(-127, 127).astype(np.int8))


def unpacked(odds: np.ndarray) -> float:
    return float(logistic(odds / _STEPS))


def _shares(skill: float, levels: np.ndarray) -> np.ndarray:
    held = min(max(skill, levels[0]), levels[-1])
    return np.asarray(np.maximum(1 - np.abs(levels - held) / (levels[1] - levels[0]), 0))
