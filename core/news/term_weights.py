"""How much each term of a headline says about which story it is."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from core.news.centroids import CONCEPT, SIDE
from core.news.model import DAY, Mention
from core.news.terms import ParsedHeadline, read_headline

_DAYS_AROUND = 3
_FEWEST_HEADLINES = 300  # among fewer, a story's own words would look common
_SIDE_WEIGHT, _FIRST_NAME_WEIGHT, _LONE_WEIGHT, _RESULT_WEIGHT = 0.8, 0.3, 0.5, 0.5
_NEARLY_ALWAYS = 0.6


def weigh(mentions: Sequence[Mention]) -> list[dict[str, float]]:
    """For headlines in order of time. Each term counts by how rare it is in the days around its headline."""
    days: dict[int, list[ParsedHeadline]] = defaultdict(list)
    for mention in mentions:
        days[int(mention.at // DAY)].append(read_headline(mention.headline))
    counts = {day: _count(held) for day, held in days.items()}
    weighed = []
    for day, held in days.items():
        around = [each for each in range(day - _DAYS_AROUND, day + _DAYS_AROUND + 1) if each in days]
        terms: Counter[str] = Counter()
        pairs: Counter[tuple[str, str]] = Counter()
        for each in around:
            terms.update(counts[each][0])
            pairs.update(counts[each][1])
        total = max(sum(len(days[each]) for each in around), _FEWEST_HEADLINES)
        weighed += [_weights(each, terms, pairs, total) for each in held]
    return weighed


def _count(headlines: list[ParsedHeadline]) -> tuple[Counter[str], Counter[tuple[str, str]]]:
    terms = Counter(term for each in headlines for term in set(each.terms))
    pairs = (pair for each in headlines for pair in set(pairwise(each.terms)))
    return terms, Counter(pair for pair in pairs if pair[0].isalpha() and pair[1].isalpha())


def _weights(
    headline: ParsedHeadline, terms: Counter[str], pairs: Counter[tuple[str, str]], total: int
) -> dict[str, float]:
    weights = {}
    for term, following in pairwise((*headline.terms, "")):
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
    if headline.result:
        weights |= {f"{CONCEPT}result{side}": _RESULT_WEIGHT for side in sorted(headline.sides)}
    return weights
