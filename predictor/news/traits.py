"""Whether a site's page tells that it is hot."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
from msgspec.structs import astuple

from core.news.model import PageTraits
from predictor.fitting.newton import fit_logistic
from predictor.news.popularity import SiteTraits

NAMES = ("size", "images", "links within", "links out", "how often it changes")
FOLDS = 5  # and so the fewest sites of each kind
_PENALTY = 1.0


class CrossValidation(NamedTuple):
    """How well page traits tell hot sites, on sites that the classifier was not fitted on."""

    hot_found: int
    hot: int
    others_passed: int
    others: int
    weights: dict[str, float]  # for one standard deviation of each trait, fitted on all the sites

    @property
    def balanced_accuracy(self) -> float:
        return (self.hot_found / self.hot + self.others_passed / self.others) / 2


def as_numbers(traits: Mapping[str, tuple[PageTraits, float]]) -> SiteTraits:
    return {site: (*map(math.log1p, astuple(page)), changing) for site, (page, changing) in traits.items()}


def cross_validate(traits: SiteTraits, hot: Collection[str]) -> CrossValidation | None:
    """None if there are too few sites of either kind."""
    sites = sorted(traits, key=lambda each: (each in hot, each))
    rows, truth = np.array([traits[each] for each in sites]), np.array([each in hot for each in sites], bool)
    if min(truth.sum(), (~truth).sum()) < FOLDS:
        return None
    folds, called = np.arange(len(sites)) % FOLDS, np.zeros(len(sites), bool)
    for fold in range(FOLDS):
        scaled, weights = _fit(rows, truth, folds != fold)
        called[folds == fold] = scaled[folds == fold] @ weights > 0
    _, weights = _fit(rows, truth, folds >= 0)
    counts = (called & truth, truth, ~called & ~truth, ~truth)
    found, hot_count, passed, others = (int(each.sum()) for each in counts)
    return CrossValidation(
        found, hot_count, passed, others, dict(zip(NAMES, weights[1:].tolist(), strict=True))
    )


def _fit(rows: np.ndarray, truth: np.ndarray, used: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All the rows, scaled, and the weights from those that are `used`."""
    scaled = (rows - rows[used].mean(axis=0)) / (rows[used].std(axis=0) + 1e-6)
    scaled = np.column_stack([np.ones(len(rows)), scaled])
    # The few hot sites count as much as all the others, or the best rule would be to call none hot.
    share = truth[used].mean()
    shares = np.where(truth[used], 0.5 / share, 0.5 / (1 - share))
    return scaled, fit_logistic(scaled[used], truth[used], _PENALTY, shares)
