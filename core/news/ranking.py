"""Which stories come first."""

import math
from collections.abc import Iterable

from core.news.centroids import overlap
from core.news.model import DAY, Story

FRESH = 3 * DAY  # a story that no new site has taken up for this long is off the list
WOMEN = "women"  # the topic of a story that says it is of the women's game
_HALF_LIFE = DAY
_ALIKE = 0.45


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


def alike(one: Story, other: Story) -> bool:
    """Whether a reader would take them for the same story."""
    return overlap(one.centroid, other.centroid) >= _ALIKE


def distinct(ranked: Iterable[Story], count: int) -> list[Story]:
    """The first `count` that do not repeat one above them."""
    chosen: list[Story] = []
    for story in ranked:
        if not any(alike(story, each) for each in chosen):
            chosen.append(story)
        if len(chosen) == count:
            break
    return chosen


def best(stories: Iterable[Story], now: float, count: int) -> list[Story]:
    """The list that a fan is shown: fresh stories on two sites or more."""
    fresh = (each for each in stories if each.outlets > 1 and now - each.arrivals[-1].at <= FRESH)
    return distinct(sorted(fresh, key=heat, reverse=True), count)
