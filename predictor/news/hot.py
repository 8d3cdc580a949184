"""Hot sources: the sites that carry widely spread stories on their first day, and that others link to."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from core.news.model import DAY
from predictor.news.cascades import Cascade, count_sites, wide_threshold, within

_HOT_SHARE = 0.2  # of the sites, at most
_FEWEST_EARLY = 2
_PAPERS_LINKS = 6


class SiteRecord(NamedTuple):
    """How often one site carried the widely spread stories, and how early."""

    site: str
    carried: int  # widely spread stories
    early: int  # of those, on their first day
    first: int
    linked_by: int  # other sites
    hot: bool = False


class Ranking(NamedTuple):
    """The sites in order, with the thresholds that were applied."""

    records: list[SiteRecord]  # best first
    wide: int  # the sites that made a story widely spread
    links_needed: int  # 0 where sites link to each other too seldom for it to count


def rank_sources(cascades: Sequence[Cascade], linked_by: Mapping[str, int] | None = None) -> Ranking:
    linked_by = linked_by or {}
    sites = sorted({each.site for cascade in cascades for each in cascade})
    wide, room = wide_threshold(count_sites(cascades)), math.ceil(len(sites) * _HOT_SHARE)
    spread = [each for each in cascades if len(each) >= wide]
    carried = Counter(each.site for cascade in spread for each in cascade)
    early = Counter(each.site for cascade in spread for each in within(cascade, DAY))
    first = Counter(cascade[0].site for cascade in spread)

    needed = min(math.ceil(math.sqrt(len(sites)) / 4), _PAPERS_LINKS)
    if sum(linked_by.get(each, 0) >= needed for each in sites) < room:
        needed = 0
    # A site that carries everything, mostly late, must not outrank one that is reliably early.
    sites.sort(key=lambda each: (-(early[each] ** 2) / (carried[each] + 1), -first[each]))
    fit = (each for each in sites if early[each] >= _FEWEST_EARLY and linked_by.get(each, 0) >= needed)
    hot = set(list(fit)[:room])
    records = [
        SiteRecord(each, carried[each], early[each], first[each], linked_by.get(each, 0), each in hot)
        for each in sites
    ]
    return Ranking(records, wide, needed)
