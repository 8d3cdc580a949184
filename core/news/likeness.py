"""How likely two headlines are to tell the same story."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import pairwise
from operator import mul
from typing import NamedTuple

from core.news.gist import SIDE
from core.news.model import DAY, HOUR, Mention
from core.news.words import CONCEPT, Wording, read_headline

REACH = 3 * DAY  # headlines further apart than this are not compared
# These two bound the work for each headline, however many there are.
NEIGHBOURS = 40
_LATEST_WITH_A_TERM = 80

_FEWEST_HEADLINES = 300  # among fewer, a story's own words would look common
_SIDE_WEIGHT, _FIRST_NAME_WEIGHT, _LONE_WEIGHT, _RESULT_WEIGHT = 0.8, 0.3, 0.5, 0.5
_NEARLY_ALWAYS = 0.6
_PADDING = 0.5  # added to each squared length, so that two short, vague headlines are not a perfect match


class Evidence(NamedTuple):
    constant: float
    cosine: float
    root_cosine: float
    log_hours: float
    days: float
    shared_sides: float
    shared_words: float
    other_sides: float  # each names a side that the other does not
    both_results: float
    same_site: float


# A logistic regression on the tuning labels; `python -m benchmarks.news_accuracy` fits it again.
WEIGHTS = Evidence(-4.23, 5.84, 7.31, -0.82, -0.58, 3.4, 0.33, -1.2, 0.63, -0.8)


class Weighed(NamedTuple):
    mention: Mention
    wording: Wording
    weights: dict[str, float]
    length: float


def chance(evidence: Evidence) -> float:
    return 1 / (1 + math.exp(-sum(map(mul, WEIGHTS, evidence))))


def compare(mentions: Sequence[Mention]) -> Iterator[tuple[int, int, Evidence]]:
    """For headlines in order of time, the positions of each pair worth comparing, and what they share."""
    weighed = _weigh(mentions)
    latest: dict[str, deque[tuple[int, float]]] = defaultdict(lambda: deque(maxlen=_LATEST_WITH_A_TERM))
    for later, one in enumerate(weighed):
        overlap: dict[int, float] = defaultdict(float)
        for term, weight in one.weights.items():
            holders = latest[term]
            while holders and one.mention.at - mentions[holders[0][0]].at > REACH:
                holders.popleft()
            for earlier, theirs in holders:
                overlap[earlier] += weight * theirs
            holders.append((later, weight / one.length))
        for earlier in nlargest(NEIGHBOURS, overlap, key=overlap.__getitem__):
            if not _are_different_matches(weighed[earlier].wording, one.wording):
                yield earlier, later, _evidence(weighed[earlier], one)


def _are_different_matches(one: Wording, other: Wording) -> bool:
    return min(len(one.sides), len(other.sides)) >= 2 and one.sides.isdisjoint(other.sides)


def _evidence(one: Weighed, other: Weighed) -> Evidence:
    sides = words = rest = 0.0
    for term in sorted(one.weights.keys() & other.weights.keys()):
        product = one.weights[term] * other.weights[term]
        if term[0] == SIDE:
            sides += product
        elif term[0] == CONCEPT:
            rest += product
        else:
            words += product
    cosine = (sides + words + rest) / (one.length * other.length)
    gap, ours, theirs = other.mention.at - one.mention.at, one.wording.sides, other.wording.sides
    return Evidence(
        1,
        cosine,
        math.sqrt(cosine),
        math.log1p(gap / HOUR),
        gap / DAY,
        sides,
        math.sqrt(words),
        not (ours <= theirs or theirs <= ours),
        min(len(ours & theirs), 2) if one.wording.result and other.wording.result else 0,
        one.mention.site == other.mention.site,
    )


def _weigh(mentions: Sequence[Mention]) -> list[Weighed]:
    """Each term counts by how rare it is in the days around its headline."""
    days: dict[int, list[tuple[Mention, Wording]]] = defaultdict(list)
    for mention in mentions:
        days[int(mention.at // DAY)].append((mention, read_headline(mention.headline)))
    counts = {day: _count([wording for _, wording in held]) for day, held in days.items()}
    weighed, reach = [], REACH // DAY
    for day, held in days.items():
        around = [each for each in range(day - reach, day + reach + 1) if each in days]
        terms: Counter[str] = Counter()
        pairs: Counter[tuple[str, str]] = Counter()
        for each in around:
            terms.update(counts[each][0])
            pairs.update(counts[each][1])
        total = max(sum(len(days[each]) for each in around), _FEWEST_HEADLINES)
        for mention, wording in held:
            weights = _weights(wording, terms, pairs, total)
            length = math.sqrt(_PADDING + sum(each * each for each in weights.values()))
            weighed.append(Weighed(mention, wording, weights, length))
    return weighed


def _count(wordings: list[Wording]) -> tuple[Counter[str], Counter[tuple[str, str]]]:
    terms = Counter(term for each in wordings for term in set(each.terms))
    pairs = (pair for each in wordings for pair in set(pairwise(each.terms)))
    return terms, Counter(pair for pair in pairs if pair[0].isalpha() and pair[1].isalpha())


def _weights(
    wording: Wording, terms: Counter[str], pairs: Counter[tuple[str, str]], total: int
) -> dict[str, float]:
    weights = {}
    for term, following in pairwise((*wording.terms, "")):
        if not term:
            continue
        weight = (math.log((total + 1) / terms[term]) / math.log(total)) ** 1.2
        if term[0] == SIDE:
            weight *= _SIDE_WEIGHT
        if terms[term] == 1:
            weight *= _LONE_WEIGHT
        elif pairs[term, following] >= _NEARLY_ALWAYS * terms[term]:
            weight *= _FIRST_NAME_WEIGHT  # a full name is one piece of evidence, not two
        weights[term] = weight
    if wording.result:
        weights |= {f"{CONCEPT}result{side}": _RESULT_WEIGHT for side in sorted(wording.sides)}
    return weights
