"""The strengths of national sides, in a Kalman filter that keeps their full covariance.

Most countries play only their neighbours, so one result between two regions must move everyone in both.
"""

import numpy as np
from msgspec import Struct, field

from core.cricket.match import Fixture
from predictor.ratings.effect_filter import LENGTHS
from predictor.ratings.margins import NOISE

_NEWCOMER_GAP = 0.35  # below its first opponent
_NEWCOMER_SPREAD = 0.45
_FORMAT_SPREAD = 0.09
_DRIFT_A_YEAR = 0.05
_LEADERS = 5


class NationalStrengths(Struct):
    """The strength of each men's, or each women's, national side."""

    rows: dict[str, int] = field(default_factory=dict)  # a team id, alone and with each length of match
    means: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))
    covariance: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    day: int = 0

    def expect(self, fixture: Fixture) -> float:
        """The margin of the fixture's first side."""
        first, second = (team.id in self.rows for team in fixture.teams)
        return (
            float(self._design(fixture) @ self.means)
            if first and second
            else _NEWCOMER_GAP * (first - second)
        )

    def classes(self, fixture: Fixture) -> dict[str, float]:
        """How far each side is below the leaders."""
        ids = [team.id for team in fixture.teams]
        if not self.rows:
            return dict.fromkeys(ids, 0.0)
        leaders = float(np.sort(self.means[self._sides()])[-_LEADERS:].mean())
        known = {key: float(self.means[self.rows[key]]) - leaders for key in ids if key in self.rows}
        return {key: known.get(key, min(known.values(), default=-0.5) - _NEWCOMER_GAP) for key in ids}

    def learn(self, fixture: Fixture, day: int, margin: float) -> None:
        for team in fixture.teams:
            if team.id not in self.rows:
                self._add(team.id, _NEWCOMER_SPREAD, below=fixture.opponent(team).id)
            if (name := f"{team.id} {LENGTHS[fixture.format]}") not in self.rows:
                self._add(name, _FORMAT_SPREAD)
        sides = self._sides()
        self.covariance[sides, sides] += _DRIFT_A_YEAR**2 * (day - (self.day or day)) / 365
        design, self.day = self._design(fixture), day
        shared = self.covariance @ design
        gain = shared / (design @ shared + NOISE**2)
        self.means += gain * (margin - design @ self.means)
        self.covariance -= np.outer(gain, shared)

    def _sides(self) -> list[int]:
        return [row for name, row in self.rows.items() if " " not in name]

    def _design(self, fixture: Fixture) -> np.ndarray:
        design = np.zeros(len(self.rows), np.float32)
        for team, sign in zip(fixture.teams, (1, -1), strict=True):
            for name in (team.id, f"{team.id} {LENGTHS[fixture.format]}"):
                if name in self.rows:
                    design[self.rows[name]] = sign
        return design

    def _add(self, name: str, spread: float, below: str = "") -> None:
        self.rows[name] = len(self.rows)
        self.means, self.covariance = np.pad(self.means, (0, 1)), np.pad(self.covariance, (0, 1))
        if (peer := self.rows.get(below)) is not None:
            self.means[-1] = self.means[peer] - _NEWCOMER_GAP
            self.covariance[-1] = self.covariance[peer]
            self.covariance[:, -1] = self.covariance[:, peer]
        self.covariance[-1, -1] += spread**2
