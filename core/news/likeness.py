"""How likely two headlines are to tell the same story."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.news.gist import SIDE
from core.news.model import DAY, HOUR, Mention
from core.news.rarity import weigh
from core.news.vectors import Vectors

REACH = 3 * DAY  # headlines further apart than this are not compared
# These two bound the work for each headline, however many there are.
NEIGHBOURS = 40
_LOOK_UPS = 240

_PADDING = 0.5  # added to each squared length, so that two short, vague headlines are not a perfect match
_BORROWED = 2.5  # how much a headline's neighbours count, beside its own words
_FAINT_PULL = 0.15  # neighbours that pull this much in all lend half of that
_PULL_FADES_HOURS = 36

# A logistic regression on the tuning labels; `python -m benchmarks.news_accuracy` fits it again.
WEIGHTS = {
    "constant": -5.37,
    "root_cosine": 0.86,
    "cosine_in_context": 8.62,
    "log_hours": -0.68,
    "shared_sides": 2.84,
    "other_sides": -1.05,  # each names a side that the other does not
    "same_site": -0.92,
}


class Pairs(NamedTuple):
    earlier: np.ndarray
    later: np.ndarray
    evidence: np.ndarray  # a row for each pair, and a column for each of the weights

    def chances(self) -> np.ndarray:
        return np.asarray(1 / (1 + np.exp(-self.evidence @ np.array([*WEIGHTS.values()], np.float32))))


def compare(mentions: Sequence[Mention]) -> Pairs:
    """For headlines in order of time, the positions of each pair worth comparing, and what they share."""
    weighed, times = weigh(mentions), np.array([each.at for each in mentions])
    words = Vectors.of(weighed).scaled(_PADDING)
    sides = Vectors.of([{term: each[term] for term in each if term[0] == SIDE} for each in weighed])
    sites = np.unique([each.site for each in mentions], return_inverse=True)[1]
    near = _neighbours(words, times)

    named = np.count_nonzero(sides.weights, axis=1)
    fewer_named = np.minimum(named[:, None], named[near])
    both_named = Vectors(sides.terms, np.sign(sides.weights)).dots(near)
    different_matches = (fewer_named >= 2) & (both_named == 0)
    compared = (near != np.arange(len(near))[:, None]) & ~different_matches

    cosines, hours = words.dots(near), ((times[:, None] - times[near]) / HOUR).astype(np.float32)
    # A near copy, such as another site's run of an agency's piece, has no new words to lend.
    pulls = (
        compared * (np.minimum(cosines, (1 - cosines).clip(0.1)) * np.exp(-hours / _PULL_FADES_HOURS)) ** 1.5
    )
    columns = (
        compared,
        np.sqrt(cosines),
        _in_context(words, near, pulls).dots(near),
        np.log1p(hours),
        sides.dots(near),
        both_named < fewer_named,
        sites[:, None] == sites[near],
    )
    return Pairs(near[compared], compared.nonzero()[0], np.column_stack([each[compared] for each in columns]))


def _neighbours(words: Vectors, times: np.ndarray) -> np.ndarray:
    """For each headline, the earlier ones that share most with it. Its own position pads its row."""
    near = np.arange(len(times), dtype=np.int32).repeat(NEIGHBOURS).reshape(-1, NEIGHBOURS)
    holders: dict[int, list[int]] = defaultdict(list)
    for later, oldest in enumerate(np.searchsorted(times, times - REACH).tolist()):
        weights = dict(zip(words.terms[later].tolist(), words.weights[later].tolist(), strict=True))
        weights.pop(0, None)
        found, shares = list[int](), list[float]()
        # The rarest terms go first, and leave their unused look-ups to the commoner ones.
        for done, term in enumerate(sorted(weights, key=lambda each: len(holders[each]))):
            latest = holders[term][-((_LOOK_UPS - len(found)) // (len(weights) - done)) :]
            found += (recent := latest[bisect_left(latest, oldest) :])
            shares += [weights[term] ** 2] * len(recent)
            holders[term].append(later)
        if found:
            earlier, places = np.unique(found, return_inverse=True)
            best = earlier[np.argsort(np.bincount(places, shares), kind="stable")[-NEIGHBOURS:]]
            near[later, : len(best)] = best
    return near


def _in_context(words: Vectors, near: np.ndarray, pulls: np.ndarray) -> Vectors:
    """Each headline borrows words from those most like it, before and after. So "Star calls time" comes
    close to "Opener One retires", and two remarks about one player each move towards their own story."""
    by_earlier = np.argsort(near, axis=None, kind="stable")
    starts = np.r_[0, np.bincount(near.ravel(), minlength=len(near)).cumsum()]
    lenders, shares = np.zeros_like(near), np.zeros_like(pulls)
    for row in range(len(near)):
        after = by_earlier[starts[row] : starts[row + 1]]
        pull = np.concatenate((pulls[row], pulls.take(after)))
        strongest = np.argsort(-pull, kind="stable")[:NEIGHBOURS]
        lenders[row] = np.concatenate((near[row], after // NEIGHBOURS))[strongest]
        shares[row] = pull[strongest]
    return words.blended(lenders, _BORROWED * shares / (shares.sum(1, keepdims=True) + _FAINT_PULL))
