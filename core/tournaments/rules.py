"""Each competition's points, tie-breaks and qualifying places, read by season from rules.toml."""

import tomllib
from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any

from msgspec import convert

from core.cricket.match import Value

BONUS_RATE = 1.25  # a winner who scored this many times as fast as the loser earns the run-rate bonus


class Bonus(StrEnum):
    """What earns a side one more point."""

    RUN_RATE = "run rate"
    HALFWAY_LEAD = "halfway lead"  # the higher score after ten overs, whoever wins


class Playoffs(StrEnum):
    """How the sides that qualify from the last stage play for the title."""

    SEMI_FINALS = "semi-finals"
    QUARTER_FINALS = "quarter-finals"
    DOUBLE_CHANCE = "double chance"  # 1 v 2 and 3 v 4, then the first's loser plays the second's winner
    FINAL_FIVE = "final five"  # the same, after 4 v 5
    ELIMINATOR = "eliminator"  # 2 v 3, for a final against 1
    UNKNOWN = "unknown"


class Points(Value, frozen=True, forbid_unknown_fields=True):
    """What a result is worth."""

    win: int = 2
    shared: int = 1  # for each side, after no result or a tie that nothing settled
    bonus: Bonus | None = None


class Stage(Value, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A round of groups, or a league's one table."""

    name: str = ""
    groups: int = 1
    sides: int  # in each group
    places: int  # how many of each group go on
    games: int = 0  # for each side, where that is not one against each of the others
    carries: bool = False  # two sides that came from one group bring the result of their match

    @property
    def games_each(self) -> int:
        return self.games or self.sides - 1

    @property
    def matches(self) -> int:
        return self.groups * self.sides * self.games_each // 2


class Rules(Value, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How one competition was run in some seasons."""

    since: int
    until: int = 9999
    stages: tuple[Stage, ...]
    playoffs: Playoffs
    points: Points = Points()
    wins_first: bool = False  # sides level on points are parted by wins before net run rate
    ties_stand: bool = False  # a tie in a group goes to no super over


def rules_of(competition: str, year: int) -> Rules | None:
    """For the season that began in that year."""
    found = [each for each in _all().get(competition, ()) if each.since <= year]
    return found[-1] if found and year <= found[-1].until else None


def rules_fitting(competition: str, year: int, group_sizes: Sequence[int]) -> Rules | None:
    """As `rules_of`; for an edition that has no entry, the latest whose first groups are of this shape."""
    return rules_of(competition, year) or next(
        (
            each
            for each in reversed(_all().get(competition, ()))
            if each.since <= year and list(group_sizes) == [each.stages[0].sides] * each.stages[0].groups
        ),
        None,
    )


@cache
def _all() -> dict[str, list[Rules]]:
    found: dict[str, list[Rules]] = {}
    text = files(__package__).joinpath("rules.toml").read_text(encoding="utf-8")
    for competition, changes in tomllib.loads(text).items():
        fields: dict[str, Any] = {}
        for change in changes:
            fields |= change
            found.setdefault(competition, []).append(convert(fields, Rules))
    return found
