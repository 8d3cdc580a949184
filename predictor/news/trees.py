"""Boosted trees that forecast a median of 0 or more. Each level of a tree asks all rows the same question."""

from typing import NamedTuple

import numpy as np

_TREES, _DEPTH, _STEP = 200, 4, 0.04
_ROUNDING = 0.03
_CUTS = 24
_SHRINKAGE = 20  # as if each leaf had this many more rows, with a residual of 0


class Trees(NamedTuple):
    """An ensemble of oblivious regression trees."""

    columns: np.ndarray  # by tree and level
    cuts: np.ndarray
    leaves: np.ndarray  # by tree and leaf

    def predict(self, rows: np.ndarray) -> np.ndarray:
        reached = (rows[:, self.columns] > self.cuts) @ (2 ** np.arange(self.cuts.shape[1]))
        return np.asarray(self.leaves[np.arange(len(self.leaves)), reached].sum(axis=1).clip(0))


def fit_trees(rows: np.ndarray, truth: np.ndarray) -> Trees:
    cuts = np.quantile(rows, np.linspace(0, 1, _CUTS + 1)[:-1], axis=0).T
    bins = np.array([np.searchsorted(each, column) for each, column in zip(cuts, rows.T, strict=True)])
    trees = Trees(np.zeros((_TREES, _DEPTH), int), np.zeros((_TREES, _DEPTH)), np.zeros((_TREES, 2**_DEPTH)))
    fitted = np.zeros(len(rows))
    for tree in range(_TREES):
        # The slope of the absolute error, rounded off at 0, where most stories' growth lies.
        residual, leaf = np.clip((truth - fitted.clip(0)) / _ROUNDING, -1, 1), np.zeros(len(rows), int)
        for level in range(_DEPTH):
            gains = np.array([_gains(leaf, 2**level, each, residual) for each in bins])
            column, cut = np.unravel_index(gains.argmax(), gains.shape)
            trees.columns[tree, level], trees.cuts[tree, level] = column, cuts[column, cut]
            leaf += (bins[column] > cut) * 2**level
        residual_sums, counts = np.bincount(leaf, residual, 2**_DEPTH), np.bincount(leaf, None, 2**_DEPTH)
        trees.leaves[tree] = _STEP * residual_sums / (counts + _SHRINKAGE)
        fitted += trees.leaves[tree, leaf]
    return trees


def _gains(leaf: np.ndarray, leaves: int, bins: np.ndarray, residual: np.ndarray) -> np.ndarray:
    """For each cut of one column, how much of the residual it explains."""
    cells, size = leaf * (_CUTS + 1) + bins, leaves * (_CUTS + 1)
    sums = np.bincount(cells, residual, size).reshape(leaves, -1).cumsum(axis=1)
    counts = np.bincount(cells, None, size).reshape(leaves, -1).cumsum(axis=1)
    below = sums**2 / (counts + _SHRINKAGE)
    above = (sums[:, -1:] - sums) ** 2 / (counts[:, -1:] - counts + _SHRINKAGE)
    return np.asarray((below + above).sum(axis=0)[:-1])
