"""The mean term vector of a group of headlines, for comparing one group with another."""

import math
from collections import Counter
from collections.abc import Iterable

Centroid = dict[str, float]  # each term's weight, scaled to a length of 1; the commonest come first

SIDE = "@"  # marks a term that is a side's id
CONCEPT = "#"  # marks a term that stands for a list of like words
_MOST_TERMS = 24


def centroid_of(headlines: Iterable[Iterable[str]]) -> Centroid:
    """From each headline's terms."""
    counts = Counter(term for terms in headlines for term in dict.fromkeys(terms) if term)
    length = math.hypot(*counts.values())
    return {term: count / length for term, count in counts.most_common(_MOST_TERMS)}


def cosine(one: Centroid, other: Centroid) -> float:
    """0 with no term in common, and 1 for the same."""
    return math.fsum(one[term] * other[term] for term in one.keys() & other.keys())


def overlap(one: Centroid, other: Centroid) -> float:
    """The cosine, but stories of different sides share nothing."""
    ours, theirs = _sides(one), _sides(other)
    return 0 if ours and theirs and ours.isdisjoint(theirs) else cosine(one, other)


def of_different_matches(one: Centroid, other: Centroid) -> bool:
    ours, theirs = _sides(one), _sides(other)
    return min(len(ours), len(theirs)) > 1 and ours.isdisjoint(theirs)


def _sides(centroid: Centroid) -> set[str]:
    return {term for term in centroid if term[0] == SIDE}
