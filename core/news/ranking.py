"""Which stories come first."""

import math
from collections.abc import Iterable, Set

from core.news.centroids import CONCEPT, SIDE, cosine, of_different_matches, overlap
from core.news.model import DAY, HOUR, Story

FRESH = 3 * DAY  # a story that no new site has taken up for this long is off the list
WOMEN = "women"  # the topic of a story that says it is of the women's game
_HALF_LIFE = DAY
_ALIKE, _ALIKE_AT_THE_SAME_TIME = 0.45, 0.15
_SAME_TIME = 12 * HOUR


def side_topic(side: str) -> str:
    return f"side:{side}"


def heat(story: Story) -> float:
    """The ranking score: the log of the sites' votes, each of which halves in a day.

    Time is added rather than decay subtracted, so stored scores stay comparable without being updated.
    """
    latest = story.arrivals[-1].at
    votes = sum(2 ** ((each.at - latest) / _HALF_LIFE) for each in story.arrivals)
    return latest / _HALF_LIFE + math.log2(votes * math.sqrt(story.outlets))


def least_fresh_heat(now: float) -> float:
    """No fresh story has less heat than this."""
    return (now - FRESH) / _HALF_LIFE


def alike(one: Story, other: Story, asked: Set[str] = frozenset()) -> bool:
    """Whether a reader might take them for the same story. Terms that were `asked` for do not count.

    The grouping can leave one event in pieces that share little more than a name, so stories that ran at
    the same time need little in common. Leaving a story out does less harm than showing one twice.
    """
    ours, theirs = (
        {term: each.centroid[term] for term in each.centroid.keys() - asked} for each in (one, other)
    )
    if overlap(ours, theirs) >= _ALIKE:
        return True
    apart = max(one.first.at, other.first.at) - min(one.arrivals[-1].at, other.arrivals[-1].at)
    # Sides and stock words such as "win" are in every other headline, so each is half a word.
    words = sum(0.5 if term[0] in (SIDE, CONCEPT) else 1 for term in ours.keys() & theirs.keys())
    return (
        apart <= _SAME_TIME
        and words > 1
        and cosine(ours, theirs) >= _ALIKE_AT_THE_SAME_TIME
        and not of_different_matches(ours, theirs)
    )


def distinct(ranked: Iterable[Story], count: int, asked: Set[str] = frozenset()) -> list[Story]:
    """The first `count` that do not repeat one above them."""
    chosen: list[Story] = []
    for story in ranked:
        if not any(alike(story, each, asked) for each in chosen):
            chosen.append(story)
        if len(chosen) == count:
            break
    return chosen


def best(stories: Iterable[Story], now: float, count: int) -> list[Story]:
    """The list that a fan is shown: fresh stories on two sites or more."""
    fresh = (each for each in stories if each.outlets > 1 and now - each.arrivals[-1].at <= FRESH)
    return distinct(sorted(fresh, key=heat, reverse=True), count)
