"""The paper's forecast: add what the five nearest innings did next, one segment after another."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from core.cricket.forecast import Forecast, SimilarMatch
from core.cricket.match import Fixture, Toss
from core.cricket.scorecard import Innings, Scorecard
from predictor import situation
from predictor.knn.features import KnnFeatures
from predictor.knn.neighbour_index import NeighbourIndex, in_powerplay, index_key, segment_balls
from predictor.model import LimitedOversModel

_EIGHTY_PERCENT = 1.28  # standard deviations


class _Projection(NamedTuple):
    runs: float
    spread: float
    win: float
    finish: int  # the ball on which the target is reached, if it is


class NeighboursModel(LimitedOversModel):
    """The nearest-neighbour model of one match."""

    def __init__(
        self, fixture: Fixture, toss: Toss | None, indexes: dict[str, NeighbourIndex], features: KnnFeatures
    ) -> None:
        super().__init__(fixture, toss)
        self._indexes, self._features = indexes, features
        self._segment = segment_balls(self.match_format)

    def setting(self, innings: Innings, *, brief: bool = False) -> Forecast:
        projection = self._project(innings)
        low, high = (
            max(projection.runs - projection.spread, innings.runs),
            projection.runs + projection.spread,
        )
        return Forecast(projection.win, round(projection.runs), round(low), round(high))

    def chasing(self, card: Scorecard, *, brief: bool = False) -> Forecast:
        chase = card[-1]
        projection = self._project(chase)
        total = chase.target if projection.finish else min(round(projection.runs), chase.target - 1)
        # The paper calls the winner by where the projection ends; the neighbours' results say how surely.
        win = max(projection.win, 0.51) if projection.finish else min(projection.win, 0.49)
        return Forecast(win, total, finish=projection.finish)

    def similar(self, card: Scorecard) -> tuple[SimilarMatch, ...]:
        known = card if card and card[-1].number == 1 else card and situation.with_terms(card)
        if not known or not (index := self._indexes.get(index_key(self.fixture, known[-1].number))):
            return ()
        innings = known[-1]
        earlier = index.facts[:, 2] < self.fixture.start.toordinal()
        fixed_distances = np.where(earlier, self._fixed_distances(index, innings), np.inf)
        gone = min(self._gone(innings), self.match_format.ball_limit - 1)
        runs = innings.runs + self._head_start(index, innings)
        found = self._nearest(
            index, fixed_distances, gone, runs, innings.wickets, self._batters(index, innings)
        )
        return tuple(index.describe(each) for each in found)

    def _project(self, innings: Innings) -> _Projection:
        index = self._indexes.get(index_key(self.fixture, innings.number))
        if not index:
            return _Projection(innings.runs, 0, 0.5, 0)
        head_start = self._head_start(index, innings)
        fixed_distances, batters = self._fixed_distances(index, innings), self._batters(index, innings)
        runs, wickets, variance, finish = float(innings.runs), float(innings.wickets), 0.0, 0
        start = gone = self._gone(innings)
        points: list[int] = []
        while gone < self.match_format.ball_limit and wickets < 9.5 and not finish:
            segment = gone // self._segment
            found = self._nearest(index, fixed_distances, gone, runs + head_start, wickets, batters)
            if not len(found):
                break
            balls = (segment + 1) * self._segment - gone
            steps = (index.states[segment + 1, found] - index.states[segment, found]) * balls / self._segment
            scored, lost = steps[:, :2].mean(axis=0).tolist()
            # A neighbour that won stopped scoring, so a chase also ends where most of them did.
            won_here = (index.segments[found] == segment + 1) & (index.facts[found, 3] == 2)
            if innings.target and (runs + scored >= innings.target or won_here.mean() > 0.5):
                share = min((innings.target - runs) / max(scored, 1), 1)
                finish = innings.balls + gone - start + max(round(balls * share), 1)
            runs, wickets, gone = runs + scored, wickets + lost, gone + balls
            variance += float(steps[:, 0].var()) * 2  # segments go well or badly together
            batters = sorted(index.states[segment + 1, found, 3:].mean(axis=0).tolist())
            points += index.facts[found, 3].tolist()
        return _Projection(
            runs, _EIGHTY_PERCENT * sqrt(variance), (sum(points) + 1) / (2 * len(points) + 2), finish
        )

    def _fixed_distances(self, index: NeighbourIndex, innings: Innings) -> np.ndarray:
        target, *rest = self._features.setting(innings)
        return index.fixed_distances([target and target + self._head_start(index, innings), *rest])

    def _nearest(
        self,
        index: NeighbourIndex,
        fixed_distances: np.ndarray,
        gone: int,
        runs: float,
        wickets: float,
        batters: list[float],
    ) -> np.ndarray:
        segment = gone // self._segment
        # Past innings are known only where segments begin, so one that is part way is wound back to there.
        runs *= segment * self._segment / gone if gone else 1
        powerplay = in_powerplay(self.match_format, self.fixture.start.date(), segment)
        return index.nearest(fixed_distances, segment, [runs, wickets, powerplay, *batters])

    def _batters(self, index: NeighbourIndex, innings: Innings) -> list[float]:
        return sorted(index.clusters.of(self._features.styles(innings)).tolist())

    def _gone(self, innings: Innings) -> int:
        """A shortened innings is compared with full ones that had as many balls left."""
        return self.match_format.ball_limit - situation.balls_left(innings, self.match_format)

    def _head_start(self, index: NeighbourIndex, innings: Innings) -> float:
        """What full innings had scored in the balls that a shortened one never had."""
        lost = self._gone(innings) - innings.balls
        return float(index.states[-1, :, 0].mean()) * lost / self.match_format.ball_limit if lost > 0 else 0
