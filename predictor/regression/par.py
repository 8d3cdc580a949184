"""What is to be expected of a limited-overs innings in this match's conditions."""

from math import exp, log

import numpy as np

from core.cricket.match import Format
from core.cricket.scorecard import Innings
from predictor.ratings.skills import RATES
from predictor.regression.matchup import Effect, Matchup
from predictor.situation import balls_left
from predictor.tally import PHASE_STARTS

_USUAL_WICKETS = 7


class Par:
    """The runs and wickets expected from any stretch of an innings."""

    def __init__(self, matchup: Matchup) -> None:
        self._format = match_format = matchup.match_format
        by_ball = np.repeat(
            matchup.rates, np.diff([*PHASE_STARTS[match_format], match_format.ball_limit]), axis=0
        )
        # What two ordinary sides would come to here, after each number of balls.
        self._runs, self._wickets = np.pad(by_ball.cumsum(axis=0), ((1, 0), (0, 0))).T.tolist()
        self.ordinary_total: float = self._runs[-1]
        self.level = Effect(*np.log(by_ball.mean(axis=0) / RATES[match_format]).tolist())

    def total(self, edge: Effect) -> float:
        """Of a full innings, for a side with that edge."""
        falls = self._wickets[-1] * exp(edge.wickets) / _USUAL_WICKETS
        cost = 0.3 if self._format is Format.ONE_DAY else 0.17
        return float(self.ordinary_total * exp(edge.runs) / falls**cost)

    def over_the_last(self, balls: int, innings: Innings, edge: Effect) -> tuple[float, float]:
        """The runs and wickets due from its latest balls. A short innings is played like a full one's end."""
        end = self._format.ball_limit - balls_left(innings, self._format)
        start = max(end - balls, 0)
        return (
            (self._runs[end] - self._runs[start]) * exp(edge.runs),
            (self._wickets[end] - self._wickets[start]) * exp(edge.wickets),
        )

    def wickets_to_come(self, left: int, edge: Effect) -> float:
        return float(self._wickets[-1] - self._wickets[-1 - left]) * exp(edge.wickets)

    def tempo(self, left: int) -> float:
        """How much faster the last balls go than a whole innings does."""
        evenly = self.ordinary_total * left / self._format.ball_limit
        return log((self.ordinary_total - self._runs[-1 - left] + 0.01) / (evenly + 0.01))
