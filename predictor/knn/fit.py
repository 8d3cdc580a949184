"""Building the indexes of past innings that the nearest-neighbour model searches."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from core.cricket.scorecard import Innings
from predictor.knn.clusters import fit_clusters
from predictor.knn.features import KnnFeatures
from predictor.knn.neighbour_index import NeighbourIndex, in_powerplay, index_key, segment_balls
from predictor.tally import MatchTally

_MOST_INNINGS = 5000  # in an index; the latest are kept


class _PastInnings(NamedTuple):
    sides: tuple[str, str]
    day: int
    points: int
    setting: list[float]
    states: np.ndarray
    styles: np.ndarray
    segments: int


class NeighbourIndexBuilder:
    """Collects innings during training, for an index of each format, gender and innings."""

    def __init__(self) -> None:
        self._innings: dict[str, list[_PastInnings]] = defaultdict(list)

    def add(self, match: MatchTally, features: KnnFeatures, moments: list[Innings]) -> None:
        """Take an uninterrupted match, given how its innings stood at least at each segment's end."""
        fixture, match_format = match.fixture, match.fixture.format
        length = segment_balls(match_format)
        for each in match.innings:
            end = each.score
            stood = {0: Innings(number=end.innings, team=end.team, target=end.target)}
            for moment in moments:
                if moment.number == end.innings and moment.balls < end.balls:
                    stood.setdefault(moment.balls, moment)
            starts = [stood.get(balls) for balls in range(0, match_format.ball_limit + 1, length)]
            states = [
                ((at or end).runs, (at or end).wickets, in_powerplay(match_format, match.day, segment))
                for segment, at in enumerate(starts)
            ]
            self._innings[index_key(fixture, end.innings)].append(
                _PastInnings(
                    (end.team.name, fixture.opponent(end.team).name),
                    match.day.toordinal(),
                    2 * (match.winner == end.team) if match.winner else 1,
                    features.setting(stood[0]),
                    np.array(states, np.int16),
                    np.array([features.styles(at or stood[0]) for at in starts], np.float32),
                    -(-end.balls // length),
                )
            )

    def indexes(self) -> dict[str, NeighbourIndex]:
        return {key: _index(innings[-_MOST_INNINGS:]) for key, innings in sorted(self._innings.items())}


def _index(innings: list[_PastInnings]) -> NeighbourIndex:
    styles = np.stack([each.styles for each in innings], axis=1)
    segments = np.array([each.segments for each in innings], np.int8)
    steps = np.arange(len(styles))[:, None]
    clusters = fit_clusters(styles[(steps > 0) & (steps < np.maximum(segments, 2))].reshape(-1, 4))
    states = np.stack([each.states for each in innings], axis=1)
    sides = sorted({name for each in innings for name in each.sides})
    numbers = {name: number for number, name in enumerate(sides)}
    return NeighbourIndex(
        clusters,
        sides,
        np.array([(*map(numbers.get, each.sides), each.day, each.points) for each in innings], np.int32),
        np.array([each.setting for each in innings], np.float16),
        np.concatenate([states, np.sort(clusters.of(styles))], axis=-1).astype(np.int16),
        segments,
    )
