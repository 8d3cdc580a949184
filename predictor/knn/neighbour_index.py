"""Past innings in five-over segments, and the search for the five that stood most like this one."""

from datetime import date
from functools import cached_property

import numpy as np
from msgspec import Struct

from core.cricket.forecast import SimilarMatch
from core.cricket.match import Fixture, Format
from core.engine.rules.overs import SEGMENT_OVERS
from predictor.knn.clusters import Clusters

NEIGHBOURS = 5
# Distance is Euclidean, with each feature put in runs: a wicket counts for ten, and so on.
_STATE_SCALE = np.array([1, 10, 5, 1, 1], np.float32)  # runs, wickets, powerplay, two batters' clusters
_TEAM_SCALE = [0.2, 1, 5]
_SETTING_SCALE = np.array([1, 2, *_TEAM_SCALE * 4], np.float32)  # target, home, both teams' averages
_BATTING_POWERPLAYS = ((date(2011, 10, 1), (2, 3)), (date(2015, 7, 5), (7,)))  # until when, which segments


def segment_balls(match_format: Format) -> int:
    return SEGMENT_OVERS * match_format.balls_per_over


def index_key(fixture: Fixture, innings: int) -> str:
    return f"{fixture.format}/{'women' if fixture.women else 'men'}/{innings}"


def in_powerplay(match_format: Format, day: date, segment: int) -> bool:
    if match_format is not Format.ONE_DAY:
        return segment == 0
    return segment < 2 or segment in next((extra for end, extra in _BATTING_POWERPLAYS if day < end), ())


class NeighbourIndex(Struct, dict=True):
    """The first innings, or the chases, of one format."""

    clusters: Clusters
    sides: list[str]  # the teams' names, which `facts` refers to by number
    facts: np.ndarray  # for each innings: batting side, bowling side, day, and 2 won, 1 tied or 0 lost
    settings: np.ndarray  # for each innings: see `_SETTING_SCALE`
    states: np.ndarray  # by segment, then innings: see `_STATE_SCALE`. A finished innings keeps its last
    segments: np.ndarray  # how many each innings began

    def fixed_distances(self, setting: list[float]) -> np.ndarray:
        """The part of each squared distance that stays the same all through an innings."""
        gaps = self._settings - (np.array(setting, np.float32) * _SETTING_SCALE)[:, None]
        return np.asarray(np.einsum("ij,ij->j", gaps, gaps))

    def nearest(self, fixed_distances: np.ndarray, segment: int, state: list[float]) -> np.ndarray:
        """The innings most like this one at the start of a segment, of those that went on; nearest first."""
        gaps = self._states[segment] - (np.array(state, np.float32) * _STATE_SCALE)[:, None]
        distances = np.where(
            self.segments > segment, fixed_distances + np.einsum("ij,ij->j", gaps, gaps), np.inf
        )
        found = distances.argpartition(min(NEIGHBOURS, len(distances)) - 1)[:NEIGHBOURS]
        found = found[distances[found].argsort()]
        return np.asarray(found[np.isfinite(distances[found])])

    def describe(self, innings: int) -> SimilarMatch:
        batting, bowling, day, points = self.facts[innings].tolist()
        won = None if points == 1 else points == 2
        total = int(self.states[-1, innings, 0])
        return SimilarMatch(self.sides[batting], self.sides[bowling], date.fromordinal(day), total, won)

    @cached_property
    def _settings(self) -> np.ndarray:
        return np.ascontiguousarray((self.settings * _SETTING_SCALE).T)

    @cached_property
    def _states(self) -> np.ndarray:
        return np.ascontiguousarray((self.states * _STATE_SCALE).transpose(0, 2, 1))
