"""Grouping mentions into stories: headlines by average linkage, and links by what they point to."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable
from heapq import heapify, heappop, heappush
from statistics import median
from typing import NamedTuple

from core.news.centroids import Centroid, centroid_of, overlap
from core.news.encoder import Encoder
from core.news.links import identity
from core.news.model import HOUR, Mention
from core.news.similarity import NEIGHBOURS, Pairs, compare
from core.news.terms import terms_of

SAME_STORY = 0.46  # the mean chance, over two groups' pairs of headlines, at which they become one
_NEGLIGIBLE = 0.1  # pairs less likely than this are dropped: they are many, and decide nothing
_SAME_CENTROID, _CENTROID_FADES = 0.6, 12 * HOUR
_LEADING_TERMS, _LATEST_WITH_A_TERM = 6, 10


def group(mentions: Iterable[Mention], encoder: Encoder | None = None) -> list[list[Mention]]:
    """Each story's mentions. The order in which they are given makes no difference."""
    ordered = in_order(mentions)
    stories = _merge_by_centroid(_by_headline([each for each in ordered if not each.cited], encoder))
    # A page that has had several headlines is cited for its first.
    story_of = {each.id: story for story in stories for each in story}
    pages = {identity(each.url): story_of[each.id] for each in reversed(ordered) if not each.cited}
    for citation in (each for each in ordered if each.cited):
        if (page := identity(citation.url)) not in pages:
            stories.append(pages.setdefault(page, []))
        pages[page].append(citation)
    return stories


def in_order(mentions: Iterable[Mention]) -> list[Mention]:
    return sorted(mentions, key=lambda each: (each.at, each.site, each.url, each.headline))


def _edges(pairs: Pairs) -> dict[int, dict[int, float]]:
    chances = pairs.chances()
    kept = (each[chances > _NEGLIGIBLE].tolist() for each in (pairs.earlier, pairs.later, chances))
    edges: dict[int, dict[int, float]] = defaultdict(dict)
    for one, other, chance in zip(*kept, strict=True):
        edges[one][other] = edges[other][one] = chance
    return edges


def _by_headline(headlines: list[Mention], encoder: Encoder | None) -> list[list[Mention]]:
    if not headlines:
        return []
    members = {position: [each] for position, each in enumerate(headlines)}
    edges = _edges(compare(headlines, encoder))  # the summed chances between two groups

    def mean(one: int, other: int) -> float:
        # In a large story, each headline was compared with only some of the others.
        small, large = sorted((len(members[one]), len(members[other])))
        return edges[one][other] / (small * min(large, NEIGHBOURS))

    queue = [
        (-chance, one, other)
        for one in edges
        for other, chance in edges[one].items()
        if one < other and chance >= SAME_STORY
    ]
    heapify(queue)
    while queue:
        queued, one, other = heappop(queue)
        if one not in members or other not in members or (now := mean(one, other)) < SAME_STORY:
            continue
        if now < -queued:
            heappush(queue, (-now, one, other))
            continue
        if len(members[one]) < len(members[other]):
            one, other = other, one
        members[one] += members.pop(other)
        del edges[one][other], edges[other][one]
        for third, chance in edges.pop(other).items():
            del edges[third][other]
            edges[one][third] = edges[third][one] = edges[one].get(third, 0) + chance
            if (now := mean(one, third)) >= SAME_STORY:
                heappush(queue, (-now, one, third))
    return list(members.values())


class _Group(NamedTuple):
    at: float
    centroid: Centroid
    headlines: list[Mention]


def _summarise(headlines: list[Mention]) -> _Group:
    sample = headlines[:: len(headlines) // NEIGHBOURS + 1]
    centroid = centroid_of(terms_of(each.headline) for each in sample)
    return _Group(median(each.at for each in sample), centroid, headlines)


def _merge_by_centroid(groups: list[list[Mention]]) -> list[list[Mention]]:
    """Merge groups of like centroids that are close in time.

    A big story's names are so common that they weigh little, so average linkage leaves it in pieces.
    """
    stories: list[_Group] = []
    latest: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_LATEST_WITH_A_TERM))
    for candidate in sorted((_summarise(each) for each in groups if len(each) > 1), key=lambda each: each.at):
        leading = list(candidate.centroid)[:_LEADING_TERMS]
        near = {each for term in leading for each in latest[term]}
        closeness, place = max(
            ((_closeness(candidate, stories[each]), each) for each in near), default=(0, 0)
        )
        if closeness >= _SAME_CENTROID:
            stories[place] = _summarise(stories[place].headlines + candidate.headlines)
        else:
            place = len(stories)
            stories.append(candidate)
        for term in leading:
            latest[term].append(place)
    return [each.headlines for each in stories] + [each for each in groups if len(each) == 1]


def _closeness(one: _Group, other: _Group) -> float:
    return overlap(one.centroid, other.centroid) * math.exp(-abs(one.at - other.at) / _CENTROID_FADES)
