"""The mean term vector of a group of headlines, for comparing one group with another."""

import math
from collections import Counter
from collections.abc import Iterable

Centroid = dict[str, float]  # each term's weight, scaled to a length of 1; the commonest come first

SIDE = "@"  # marks a term that is a side's id
_MOST_TERMS = 24


def centroid_of(headlines: Iterable[Iterable[str]]) -> Centroid:
    """From each headline's terms."""
    counts = Counter(term for terms in headlines for term in dict.fromkeys(terms) if term)
    length = math.hypot(*counts.values())
    return {term: count / length for term, count in counts.most_common(_MOST_TERMS)}


def overlap(one: Centroid, other: Centroid) -> float:
    """The cosine: 0 with no term in common, and 1 for the same. Stories of different sides share nothing."""
    ours, theirs = ({term for term in each if term[0] == SIDE} for each in (one, other))
    if ours and theirs and ours.isdisjoint(theirs):
        return 0
    return math.fsum(one[term] * other[term] for term in one.keys() & other.keys())
