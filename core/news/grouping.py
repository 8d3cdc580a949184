"""Grouping mentions into stories: headlines by average linkage, and links by what they point to."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable
from heapq import heapify, heappop, heappush
from statistics import median
from typing import NamedTuple

from core.news.gist import Gist, gist_of, overlap
from core.news.likeness import NEIGHBOURS, Pairs, compare
from core.news.links import identity
from core.news.meaning import Encoder
from core.news.model import HOUR, Mention
from core.news.words import terms_of

SAME_STORY = 0.46  # the mean chance, over two groups' pairs of headlines, at which they become one
_NEGLIGIBLE = 0.1  # fainter ties multiply as headlines get denser, and decide nothing
_SAME_GIST, _GIST_FADES = 0.6, 12 * HOUR
_LEADING_TERMS, _LATEST_WITH_A_TERM = 6, 10


def group(mentions: Iterable[Mention], encoder: Encoder | None = None) -> list[list[Mention]]:
    """Each story's mentions. The order in which they are given makes no difference."""
    ordered = in_order(mentions)
    stories = _join_angles(_by_headline([each for each in ordered if not each.cited], encoder))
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


def _ties(pairs: Pairs) -> dict[int, dict[int, float]]:
    chances = pairs.chances()
    kept = (each[chances > _NEGLIGIBLE].tolist() for each in (pairs.earlier, pairs.later, chances))
    ties: dict[int, dict[int, float]] = defaultdict(dict)
    for one, other, tie in zip(*kept, strict=True):
        ties[one][other] = ties[other][one] = tie
    return ties


def _by_headline(headlines: list[Mention], encoder: Encoder | None) -> list[list[Mention]]:
    if not headlines:
        return []
    members = {position: [each] for position, each in enumerate(headlines)}
    ties = _ties(compare(headlines, encoder))  # the summed chances between two groups

    def mean(one: int, other: int) -> float:
        # In a large story, each headline was compared with only some of the others.
        small, large = sorted((len(members[one]), len(members[other])))
        return ties[one][other] / (small * min(large, NEIGHBOURS))

    queue = [
        (-tie, one, other)
        for one in ties
        for other, tie in ties[one].items()
        if one < other and tie >= SAME_STORY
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
        del ties[one][other], ties[other][one]
        for third, tie in ties.pop(other).items():
            del ties[third][other]
            ties[one][third] = ties[third][one] = ties[one].get(third, 0) + tie
            if (now := mean(one, third)) >= SAME_STORY:
                heappush(queue, (-now, one, third))
    return list(members.values())


class _Angle(NamedTuple):
    at: float
    gist: Gist
    headlines: list[Mention]


def _angle(headlines: list[Mention]) -> _Angle:
    sample = headlines[:: len(headlines) // NEIGHBOURS + 1]
    gist = gist_of(terms_of(each.headline) for each in sample)
    return _Angle(median(each.at for each in sample), gist, headlines)


def _join_angles(groups: list[list[Mention]]) -> list[list[Mention]]:
    """A big story is run from many angles at once. Its names are then too common to hold them together."""
    stories: list[_Angle] = []
    latest: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_LATEST_WITH_A_TERM))
    for angle in sorted((_angle(each) for each in groups if len(each) > 1), key=lambda each: each.at):
        leading = list(angle.gist)[:_LEADING_TERMS]
        near = {each for term in leading for each in latest[term]}
        closeness, place = max(((_closeness(angle, stories[each]), each) for each in near), default=(0, 0))
        if closeness >= _SAME_GIST:
            stories[place] = _angle(stories[place].headlines + angle.headlines)
        else:
            place = len(stories)
            stories.append(angle)
        for term in leading:
            latest[term].append(place)
    return [each.headlines for each in stories] + [each for each in groups if len(each) == 1]


def _closeness(one: _Angle, other: _Angle) -> float:
    return overlap(one.gist, other.gist) * math.exp(-abs(one.at - other.at) / _GIST_FADES)
