"""Patterns of spread: k-means on each story's share of its sites by day."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.news.model import DAY, Pattern
from predictor.fitting.kmeans import k_means, nearest_centre
from predictor.news.cascades import Cascade, count_sites, wide_threshold, within

KINDS = 4
DAYS = 15
FEWEST_STORIES = 12
SETTLED = 2 * DAY  # a younger story would look like a spike whatever is to come
_STARTS, _ROUNDS = 20, 100


class Patterns(NamedTuple):
    """The patterns of spread, with how many stories they came from and the sites that each needed."""

    found: list[Pattern]  # commonest first; none if there are too few stories
    stories: int
    wide: int


def find_patterns(cascades: Sequence[Cascade], until: float) -> Patterns:
    """Among the widely spread stories of a record that ends at `until`."""
    wide = wide_threshold(count_sites(cascades))
    spans = (within(each, DAYS * DAY) for each in cascades if each[0].at + SETTLED <= until)
    curves = np.array([_shares(each) for each in spans if len(each) >= wide])
    if len(curves) < FEWEST_STORIES:
        return Patterns([], len(curves), wide)
    kinds = _cluster(curves)
    members = sorted((curves[kinds == each] for each in np.unique(kinds)), key=len, reverse=True)
    centres = [tuple(each.mean(axis=0).tolist()) for each in members]
    names = [name_pattern(each) for each in centres]
    found = [
        Pattern(f"{name}, {centre[0]:.0%} on day 1" if names.count(name) > 1 else name, len(held), centre)
        for name, held, centre in zip(names, members, centres, strict=True)
    ]
    return Patterns(found, len(curves), wide)


def name_pattern(shares: Sequence[float]) -> str:
    first, second, peak = shares[0], shares[1], max(shares)
    if first >= 0.85:
        return "One-day spike"
    if first + second >= 0.6 and second >= first * 0.6:
        return "Second-day peak" if second > first * 1.25 else "Two-day story"
    if first >= 0.5:
        return "Spike with a tail"
    return "Late surge" if peak >= 0.4 and peak > max(first, second) else "Sustained interest"


def _shares(cascade: Cascade) -> np.ndarray:
    days = [int((each.at - cascade[0].at) // DAY) for each in cascade]
    return np.bincount(days, minlength=DAYS) / len(days)


def _cluster(curves: np.ndarray) -> np.ndarray:
    """Each curve's cluster, from the best of several seeded starts."""
    different, random = np.unique(curves, axis=0), np.random.default_rng(0)
    starts = (random.permutation(different)[:KINDS] for _ in range(_STARTS))

    def squared_error(centres: np.ndarray) -> float:
        return float(np.square(curves - centres[nearest_centre(curves, centres)]).sum(axis=1).sum())

    return nearest_centre(curves, min((k_means(curves, each, _ROUNDS) for each in starts), key=squared_error))
