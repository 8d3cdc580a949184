"""How likely two headlines are to tell the same story."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.news.centroids import SIDE
from core.news.encoder import Encoder
from core.news.model import DAY, HOUR, Mention
from core.news.term_weights import weigh
from core.news.vectors import Vectors

WINDOW = 3 * DAY  # headlines further apart than this are not compared
# These two bound the work for each headline, however many there are.
NEIGHBOURS = 40
_LOOK_UPS = 240

_PADDING = 0.5  # added to each squared length, so that two short, vague headlines are not a perfect match
_NEIGHBOURS_WEIGHT = 2.5  # how much a headline's neighbours count, beside its own words
_HALF_WEIGHT_AFFINITY = 0.085  # neighbours whose affinities sum to this get half of that weight
_AFFINITY_FADES_HOURS = 36
_EMBEDDING_IN_AFFINITY = 0.3
_RIVALS_FADE_HOURS = 48

# Logistic regressions on the labelled headlines, with the encoder and by words alone.
# `python -m benchmarks.news_accuracy --refit` fits them again.
WEIGHTS = {
    "constant": (-3.33, -2.85),
    "root_cosine": (-0.27, 0.38),
    "cosine_in_context": (6.6, 6.51),
    "meaning": (1.68, 0),
    "behind_rival": (-1.23, -1.98),
    "log_hours": (-0.75, -0.8),
    "shared_sides": (-0.05, 1.37),
    "other_sides": (-0.68, -0.89),  # each names a side that the other does not
    "same_site": (-1.33, -1.28),
}


class Pairs(NamedTuple):
    """Pairs of headlines, by position, with the features that say whether they tell one story."""

    earlier: np.ndarray
    later: np.ndarray
    evidence: np.ndarray  # a row for each pair, and a column for each of the weights
    by_words_alone: bool

    def chances(self) -> np.ndarray:
        weights = np.array([each[self.by_words_alone] for each in WEIGHTS.values()], np.float32)
        return np.asarray(1 / (1 + np.exp(-self.evidence @ weights)))


def compare(mentions: Sequence[Mention], encoder: Encoder | None) -> Pairs:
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
    earlier, later = near[compared], compared.nonzero()[0]

    cosines, hours = words.dots(near), ((times[:, None] - times[near]) / HOUR).astype(np.float32)
    embeddings = _embedding_cosines(mentions, encoder, near) if encoder else np.zeros_like(cosines)
    alike = cosines + _EMBEDDING_IN_AFFINITY * (embeddings.clip(0) - cosines) if encoder else cosines
    # A near copy, such as another site's run of an agency's piece, adds no new words, so counts for little.
    affinities = (
        compared * (np.minimum(alike, (1 - alike).clip(0.1)) * np.exp(-hours / _AFFINITY_FADES_HOURS)) ** 2.5
    )
    in_context = _in_context(words, near, affinities).dots(near)
    fits = ((in_context + embeddings) * np.exp(-hours / _RIVALS_FADE_HOURS))[compared]
    columns = (
        np.ones_like(fits),
        np.sqrt(cosines[compared]),
        in_context[compared],
        embeddings[compared],
        _behind_rivals(earlier, later, sites, fits),
        np.log1p(hours[compared]),
        sides.dots(near)[compared],
        (both_named < fewer_named)[compared],
        sites[earlier] == sites[later],
    )
    return Pairs(earlier, later, np.column_stack(columns), not encoder)


def _embedding_cosines(mentions: Sequence[Mention], encoder: Encoder, near: np.ndarray) -> np.ndarray:
    rows = encoder.embeddings([each.headline for each in mentions])
    return np.array([rows[others] @ row for row, others in zip(rows, near, strict=True)])


def _behind_rivals(earlier: np.ndarray, later: np.ndarray, sites: np.ndarray, fits: np.ndarray) -> np.ndarray:
    """For each pair, by how much each headline fits some other headline of its partner's site better.

    A site runs about one headline on a story, so a better fit there is evidence against this pair.
    """
    asked = np.r_[earlier, later].astype(np.int64) * len(sites) + sites[np.r_[later, earlier]]
    distinct, places = np.unique(asked, return_inverse=True)
    best = np.zeros(len(distinct), np.float32)
    np.maximum.at(best, places, np.r_[fits, fits])
    return np.asarray(best[places].reshape(2, -1).sum(0) - 2 * fits)


def _neighbours(words: Vectors, times: np.ndarray) -> np.ndarray:
    """For each headline, the earlier ones that share most with it. Its own position pads its row."""
    near = np.arange(len(times), dtype=np.int32).repeat(NEIGHBOURS).reshape(-1, NEIGHBOURS)
    holders: dict[int, list[int]] = defaultdict(list)
    for later, oldest in enumerate(np.searchsorted(times, times - WINDOW).tolist()):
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


def _in_context(words: Vectors, near: np.ndarray, affinities: np.ndarray) -> Vectors:
    """Each headline borrows words from those most like it, before and after. So "Star calls time" comes
    close to "Opener One retires", and two remarks about one player each move towards their own story."""
    by_earlier = np.argsort(near, axis=None, kind="stable")
    starts = np.r_[0, np.bincount(near.ravel(), minlength=len(near)).cumsum()]
    neighbours, shares = np.zeros_like(near), np.zeros_like(affinities)
    for row in range(len(near)):
        after = by_earlier[starts[row] : starts[row + 1]]
        affinity = np.concatenate((affinities[row], affinities.take(after)))
        strongest = np.argsort(-affinity, kind="stable")[:NEIGHBOURS]
        neighbours[row] = np.concatenate((near[row], after // NEIGHBOURS))[strongest]
        shares[row] = affinity[strongest]
    return words.blended(
        neighbours, _NEIGHBOURS_WEIGHT * shares / (shares.sum(1, keepdims=True) + _HALF_WEIGHT_AFFINITY)
    )
