"""A story reduced to who carried it, and when."""

import math
from collections.abc import Iterable

from core.news.model import SiteArrival

Cascade = tuple[SiteArrival, ...]  # in order, one for each site

_FEWEST, _PAPERS_THRESHOLD = 3, 21


def wide_threshold(sites: int) -> int:
    """The sites that make a story widely spread: 3 of 10, 6 of 40, and the paper's "over 20" from 420."""
    return min(max(round(math.sqrt(sites)), _FEWEST), _PAPERS_THRESHOLD)


def count_sites(cascades: Iterable[Cascade]) -> int:
    return len({each.site for cascade in cascades for each in cascade})


def within(cascade: Cascade, seconds: float) -> Cascade:
    return tuple(each for each in cascade if each.at - cascade[0].at < seconds)


def known_at(cascades: Iterable[Cascade], moment: float) -> list[Cascade]:
    return [within(each, moment - each[0].at) for each in cascades if each[0].at < moment]
