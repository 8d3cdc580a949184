"""How each batter, bowler, side, ground and phase of an innings moves the rates of runs and of wickets.

Effects add up on a log scale, and all those in a match are learned together, so that runs made against a
weak attack, or on a small ground, count for less.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.cricket.match import Fixture, Format, Team
from predictor.ratings.effect_filter import EffectFilter, Prior
from predictor.tally import MatchTally

# The keys are stored with the ratings. "seasoning" is a band of experience, "class" a national side's rank,
# "luck" what varies from one innings to the next, and "today" from one match to the next.
KINDS = {
    "phase": Prior((0.25, 0.4), 300, 0),
    "position": Prior((0.2, 0.2), 1000, 0),
    "innings": Prior((0.03, 0.05), 100, 0),
    "era": Prior((0.06, 0.06), 15, 0.5),
    "league": Prior((0.05, 0.05), 4, 0.5),
    "town": Prior((0.025, 0.04), 15, 0.8),
    "ground": Prior((0.04, 0.04), 10, 0.8),
    "pitch": Prior((0.035, 0.04), 0.15, 0.8),
    "today": Prior((0.07, 0.08), 1e-4, 0),
    "luck": Prior((0.05, 0.05), 1e-4, 0),
    "home": Prior((0.02, 0.05), 300, 0.8),
    "class": Prior((0.2, 0.2), 300, 0.8),
    "country": Prior((0.05, 0.07), 10, 0.9),
    "club": Prior((0.03, 0.04), 3, 0.7),
    "finish": Prior((0.03, 0.03), 3, 0.9),
    "seasoning": Prior((0.06, 0.1), 30, 0.9),
    "batter": Prior((0.28, 0.4), 40, 0.9),
    "bowler": Prior((0.1, 0.18), 20, 0.9),
}
# Runs and wickets a ball, where every effect is 0.
RATES = {
    Format.T20: np.array([1.15, 0.057]),
    Format.HUNDRED: np.array([1.2, 0.06]),
    Format.ONE_DAY: np.array([0.8, 0.03]),
    Format.MULTI_DAY: np.array([0.5, 0.018]),
}
_LATENESS = (-0.7, -0.5, 0, 0.2, 0.7, 1)  # of each phase
_DISPERSION = np.array([2.0, 1.0])  # variance over mean: runs come in fours and sixes


class Conditions(NamedTuple):
    """What is known of a match before it starts, and the names of the effects that follow from that."""

    fixture: Fixture
    league: str
    town: str
    ground: str
    home: dict[str, float]  # by team id: from 1 at home to -1 away
    classes: dict[str, float]  # likewise: how far below the best national sides
    experience_band: Callable[[str], int]  # a player's band of experience

    @property
    def times(self) -> list[str]:
        return [f"era {self.fixture.women:d}", f"league {self.league}"]

    @property
    def place(self) -> list[str]:
        return [f"town {self.town}", f"ground {self.ground}", f"pitch {self.ground}"]

    def phase(self, number: int) -> str:
        return f"phase {self.fixture.women:d} {number}"

    def side(self, team: Team, role: str) -> dict[str, float]:
        """With how much of each effect applies. A role is "batter" or "bowler"."""
        return {
            f"{level(self.fixture)} {role} {team.id}": 1,
            f"class {role} {self.fixture.women:d}": self.classes[team.id],
        }

    def finish(self, team: Team) -> list[str]:
        """The effects on how much faster a side's innings ends than it begins."""
        return [f"finish {each}" for each in (team.id, self.ground, self.league)]

    def player(self, key: str, role: str) -> tuple[str, str]:
        return f"{role} {key}", f"seasoning {role} {level(self.fixture)} {self.experience_band(key)}"


def level(fixture: Fixture) -> str:
    return "country" if fixture.international else "club"


def learn(skills: EffectFilter, match: MatchTally, conditions: Conditions) -> None:
    seen = np.array([(d.balls, d.runs, d.wickets) for each in match.innings for d in each.pairs.values()])
    if not len(seen):
        return
    names, design = _design(match, conditions)
    match_format, day = match.fixture.format, match.day.toordinal()
    expected = seen[:, :1] * RATES[match_format] * np.exp(design @ skills.expect(names, match_format, day))
    slopes = ((seen[:, 1:] - expected) / _DISPERSION).T @ design
    curvatures = (design.T * (expected / _DISPERSION).T[:, None]) @ design
    skills.observe(names, match_format, day, slopes, curvatures)


def _design(match: MatchTally, conditions: Conditions) -> tuple[list[str], np.ndarray]:
    """The effects at work in a match, and how much of each applies to each pair."""
    pairs = sum(len(each.pairs) for each in match.innings)
    columns: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(pairs))
    row = 0
    for innings in match.innings:
        team, number = innings.score.team, innings.score.innings
        throughout = (
            dict.fromkeys(
                [*conditions.times, *conditions.place, "today 0", f"luck {number}", f"innings {number}"], 1.0
            )
            | conditions.side(team, "batter")
            | conditions.side(match.fixture.opponent(team), "bowler")
            | {"home edge": conditions.home[team.id]}
        )
        for name, amount in throughout.items():
            columns[name][row : row + len(innings.pairs)] = amount
        if match.fixture.format is not Format.MULTI_DAY:
            for name in conditions.finish(team):
                columns[name][row : row + len(innings.pairs)] = [_LATENESS[key[0]] for key in innings.pairs]
        batters = {
            key: (f"position {min(place, 10)}", *conditions.player(key, "batter"))
            for place, key in enumerate(innings.batters)
        }
        for phase, batter, bowler in innings.pairs:
            for name in (conditions.phase(phase), *batters[batter], *conditions.player(bowler, "bowler")):
                columns[name][row] = 1
            row += 1
    return list(columns), np.array(list(columns.values())).T
