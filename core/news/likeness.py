"""How likely two headlines are to tell the same story."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.news.gist import SIDE
from core.news.meaning import Encoder
from core.news.model import DAY, HOUR, Mention
from core.news.rarity import weigh
from core.news.vectors import Vectors

REACH = 3 * DAY  # headlines further apart than this are not compared
# These two bound the work for each headline, however many there are.
NEIGHBOURS = 40
_LOOK_UPS = 240

_PADDING = 0.5  # added to each squared length, so that two short, vague headlines are not a perfect match
_BORROWED = 2.5  # how much a headline's neighbours count, beside its own words
_FAINT_PULL = 0.085  # neighbours that pull this much in all lend half of that
_PULL_FADES_HOURS = 36
_MEANING_IN_PULL = 0.3
_RIVALS_FADE_HOURS = 48

# Logistic regressions on the tuning labels, with the encoder and by words alone.
# `python -m benchmarks.news_accuracy` fits them again.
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
    meanings = _meanings(mentions, encoder, near) if encoder else np.zeros_like(cosines)
    alike = cosines + _MEANING_IN_PULL * (meanings.clip(0) - cosines) if encoder else cosines
    # A near copy, such as another site's run of an agency's piece, has no new words to lend.
    pulls = compared * (np.minimum(alike, (1 - alike).clip(0.1)) * np.exp(-hours / _PULL_FADES_HOURS)) ** 2.5
    in_context = _in_context(words, near, pulls).dots(near)
    fits = ((in_context + meanings) * np.exp(-hours / _RIVALS_FADE_HOURS))[compared]
    columns = (
        np.ones_like(fits),
        np.sqrt(cosines[compared]),
        in_context[compared],
        meanings[compared],
        _behind_rivals(earlier, later, sites, fits),
        np.log1p(hours[compared]),
        sides.dots(near)[compared],
        (both_named < fewer_named)[compared],
        sites[earlier] == sites[later],
    )
    return Pairs(earlier, later, np.column_stack(columns), not encoder)


def _meanings(mentions: Sequence[Mention], encoder: Encoder, near: np.ndarray) -> np.ndarray:
    rows = encoder.meanings([each.headline for each in mentions])
    return np.array([rows[others] @ row for row, others in zip(rows, near, strict=True)])


def _behind_rivals(earlier: np.ndarray, later: np.ndarray, sites: np.ndarray, fits: np.ndarray) -> np.ndarray:
    """A site runs about one headline on a story. So by how much does the other's site have a better fit?"""
    asked = np.r_[earlier, later].astype(np.int64) * len(sites) + sites[np.r_[later, earlier]]
    distinct, places = np.unique(asked, return_inverse=True)
    best = np.zeros(len(distinct), np.float32)
    np.maximum.at(best, places, np.r_[fits, fits])
    return np.asarray(best[places].reshape(2, -1).sum(0) - 2 * fits)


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
