"""The paper's forecast: add what the five nearest innings did next, one segment after another."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from core.cricket.forecast import Forecast, SimilarMatch
from core.cricket.match import Fixture, Toss
from core.cricket.scorecard import Innings, Scorecard
from predictor import situation
from predictor.knn.features import KnnFeatures
from predictor.knn.neighbour_index import NeighbourIndex, in_powerplay, segment_balls, shelf_key
from predictor.model import LimitedOversModel

_EIGHTY_PERCENT = 1.28  # standard deviations


class _Walk(NamedTuple):
    runs: float
    spread: float
    win: float
    finish: int  # the ball on which the target is reached, if it is


class NeighboursModel(LimitedOversModel):
    def __init__(
        self, fixture: Fixture, toss: Toss | None, shelves: dict[str, NeighbourIndex], features: KnnFeatures
    ) -> None:
        super().__init__(fixture, toss)
        self._shelves, self._features = shelves, features
        self._segment = segment_balls(self.match_format)

    def setting(self, innings: Innings) -> Forecast:
        walk = self._walk(innings)
        low, high = max(walk.runs - walk.spread, innings.runs), walk.runs + walk.spread
        return Forecast(walk.win, round(walk.runs), round(low), round(high))

    def chasing(self, card: Scorecard) -> Forecast:
        chase = card[-1]
        walk = self._walk(chase)
        total = chase.target if walk.finish else min(round(walk.runs), chase.target - 1)
        # The paper calls the winner by where the walk ends; the neighbours' results say how surely.
        win = max(walk.win, 0.51) if walk.finish else min(walk.win, 0.49)
        return Forecast(win, total, finish=walk.finish)

    def similar(self, card: Scorecard) -> tuple[SimilarMatch, ...]:
        known = card if card and card[-1].number == 1 else card and situation.with_terms(card)
        if not known or not (shelf := self._shelves.get(shelf_key(self.fixture, known[-1].number))):
            return ()
        innings = known[-1]
        earlier = shelf.facts[:, 2] < self.fixture.start.toordinal()
        apart = np.where(earlier, self._apart(shelf, innings), np.inf)
        gone = min(self._gone(innings), self.match_format.ball_limit - 1)
        runs = innings.runs + self._head_start(shelf, innings)
        found = self._nearest(shelf, apart, gone, runs, innings.wickets, self._batters(shelf, innings))
        return tuple(shelf.describe(each) for each in found)

    def _walk(self, innings: Innings) -> _Walk:
        shelf = self._shelves.get(shelf_key(self.fixture, innings.number))
        if not shelf:
            return _Walk(innings.runs, 0, 0.5, 0)
        head_start = self._head_start(shelf, innings)
        apart, batters = self._apart(shelf, innings), self._batters(shelf, innings)
        runs, wickets, variance, finish = float(innings.runs), float(innings.wickets), 0.0, 0
        start = gone = self._gone(innings)
        points: list[int] = []
        while gone < self.match_format.ball_limit and wickets < 9.5 and not finish:
            segment = gone // self._segment
            found = self._nearest(shelf, apart, gone, runs + head_start, wickets, batters)
            if not len(found):
                break
            balls = (segment + 1) * self._segment - gone
            steps = (shelf.states[segment + 1, found] - shelf.states[segment, found]) * balls / self._segment
            scored, lost = steps[:, :2].mean(axis=0).tolist()
            # A neighbour that won stopped scoring, so a chase also ends where most of them did.
            won_here = (shelf.segments[found] == segment + 1) & (shelf.facts[found, 3] == 2)
            if innings.target and (runs + scored >= innings.target or won_here.mean() > 0.5):
                share = min((innings.target - runs) / max(scored, 1), 1)
                finish = innings.balls + gone - start + max(round(balls * share), 1)
            runs, wickets, gone = runs + scored, wickets + lost, gone + balls
            variance += float(steps[:, 0].var()) * 2  # segments go well or badly together
            batters = sorted(shelf.states[segment + 1, found, 3:].mean(axis=0).tolist())
            points += shelf.facts[found, 3].tolist()
        return _Walk(
            runs, _EIGHTY_PERCENT * sqrt(variance), (sum(points) + 1) / (2 * len(points) + 2), finish
        )

    def _apart(self, shelf: NeighbourIndex, innings: Innings) -> np.ndarray:
        target, *rest = self._features.setting(innings)
        return shelf.apart([target and target + self._head_start(shelf, innings), *rest])

    def _nearest(
        self,
        shelf: NeighbourIndex,
        apart: np.ndarray,
        gone: int,
        runs: float,
        wickets: float,
        batters: list[float],
    ) -> np.ndarray:
        segment = gone // self._segment
        # Past innings are known only where segments begin, so one that is part way is wound back to there.
        runs *= segment * self._segment / gone if gone else 1
        powerplay = in_powerplay(self.match_format, self.fixture.start.date(), segment)
        return shelf.nearest(apart, segment, [runs, wickets, powerplay, *batters])

    def _batters(self, shelf: NeighbourIndex, innings: Innings) -> list[float]:
        return sorted(shelf.clusters.of(self._features.styles(innings)).tolist())

    def _gone(self, innings: Innings) -> int:
        """A shortened innings is compared with full ones that had as many balls left."""
        return self.match_format.ball_limit - situation.balls_left(innings, self.match_format)

    def _head_start(self, shelf: NeighbourIndex, innings: Innings) -> float:
        """What full innings had scored in the balls that a shortened one never had."""
        lost = self._gone(innings) - innings.balls
        return float(shelf.states[-1, :, 0].mean()) * lost / self.match_format.ball_limit if lost > 0 else 0
