"""Headlines as rows of weighted terms, and the arithmetic on them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

_MOST_TERMS = 32


class Vectors(NamedTuple):
    """A sparse matrix with a row for each headline and a column for each term."""

    terms: np.ndarray  # by headline, each term's number; 0 pads a row, and weighs nothing
    weights: np.ndarray

    @classmethod
    def of(cls, headlines: Sequence[Mapping[str, float]]) -> Self:
        shape, numbers = (len(headlines), _MOST_TERMS), dict[str, int]()
        terms, weights = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        for row, each in enumerate(headlines):
            kept = list(each)[:_MOST_TERMS]
            terms[row, : len(kept)] = [numbers.setdefault(term, len(numbers) + 1) for term in kept]
            weights[row, : len(kept)] = [each[term] for term in kept]
        return cls(terms, weights)

    def scaled(self, padding: float) -> "Vectors":
        """Each row over its length, with `padding` added to the square of that."""
        return Vectors(self.terms, self.weights / np.sqrt(padding + (self.weights**2).sum(1, keepdims=True)))

    def dots(self, others: np.ndarray) -> np.ndarray:
        """Each row's dot product with each of the rows that `others` lists for it."""
        spread, products = np.zeros(self.terms.max() + 1, np.float32), np.zeros(others.shape, np.float32)
        for row, (terms, weights, theirs) in enumerate(zip(self.terms, self.weights, others, strict=True)):
            spread[terms] = weights
            products[row] = np.einsum("ij,ij->i", spread.take(self.terms[theirs]), self.weights[theirs])
            spread[terms] = 0
        return products

    def blended(self, others: np.ndarray, shares: np.ndarray) -> "Vectors":
        """Each row plus those shares of the rows that `others` lists for it, scaled to a length of 1."""
        blend = Vectors(np.zeros_like(self.terms), np.zeros_like(self.weights))
        others, shares = np.c_[np.arange(len(others)), others], np.c_[np.ones(len(others)), shares]
        for row, (theirs, share) in enumerate(zip(others, shares, strict=True)):
            terms, places = np.unique(self.terms[theirs].ravel(), return_inverse=True)
            sums = np.bincount(places, (self.weights[theirs] * share[:, None]).ravel())
            heaviest = np.argsort(-sums, kind="stable")[:_MOST_TERMS]
            blend.terms[row, : len(heaviest)] = terms[heaviest]
            blend.weights[row, : len(heaviest)] = sums[heaviest] / (np.sqrt(sums @ sums) or 1)
        return blend
