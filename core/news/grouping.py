"""Grouping mentions into stories: headlines by average linkage, and links by what they point to."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heapify, heappop, heappush

from core.news.likeness import NEIGHBOURS, chance, compare
from core.news.links import identity
from core.news.model import Mention

SAME_STORY = 0.24  # the mean chance, over two groups' pairs of headlines, at which they become one
_NEGLIGIBLE = 0.02


def group(mentions: Iterable[Mention]) -> list[list[Mention]]:
    """Each story's mentions. The order in which they are given makes no difference."""
    ordered = sorted(mentions, key=lambda each: (each.at, each.site, each.url, each.headline))
    stories = _by_headline([each for each in ordered if not each.cited])
    # A page that has had several headlines is cited for its first.
    story_of = {each.id: story for story in stories for each in story}
    pages = {identity(each.url): story_of[each.id] for each in reversed(ordered) if not each.cited}
    for citation in (each for each in ordered if each.cited):
        if (page := identity(citation.url)) not in pages:
            stories.append(pages.setdefault(page, []))
        pages[page].append(citation)
    return stories


def _by_headline(headlines: list[Mention]) -> list[list[Mention]]:
    members = {position: [each] for position, each in enumerate(headlines)}
    ties: dict[int, dict[int, float]] = defaultdict(dict)  # the summed chances between two groups
    for one, other, evidence in compare(headlines):
        if (tie := chance(evidence)) > _NEGLIGIBLE:
            ties[one][other] = ties[other][one] = tie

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
