"""The newspapers' method, which the simulation is measured against: every match 50:50, and only points."""

from typing import NamedTuple

import numpy as np

from core.tournaments.table import Group

MOST_COUNTED = 16  # with more matches left than this, as many sets of results are drawn at random


class Tossed(NamedTuple):
    """A side's share of the ways that the results can fall."""

    in_or_level: float  # as newspapers print it, which sums to more than the places
    ties_shared: float


def count_coin_tosses(group: Group, places: int, win: int = 2) -> dict[str, Tossed]:
    """By team id. `win` is the points for one."""
    left = len(group.remaining)
    if left <= MOST_COUNTED:
        first_wins = np.arange(2**left) >> np.arange(left)[:, None] & 1
    else:
        first_wins = np.random.default_rng(0).integers(2, size=(left, 2**MOST_COUNTED), dtype=np.int8)
    points = np.tile(np.array([[row.points] for row in group.rows], np.float32), first_wins.shape[1])
    for match, won in zip(group.remaining, first_wins, strict=True):
        first, second = (group.position(team.id) - 1 for team in match.fixture.teams)
        points[first] += win * won
        points[second] += win * (1 - won)
    found = {}
    for row, own in zip(group.rows, points, strict=True):
        free, level = places - (points > own).sum(axis=0), (points == own).sum(axis=0)
        found[row.team.id] = Tossed(float((free > 0).mean()), float((free / level).clip(0, 1).mean()))
    return found
