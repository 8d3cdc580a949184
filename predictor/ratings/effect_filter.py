"""A Kalman filter over named effects, such as a batter's or a ground's, each with a value in every format."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from core.cricket.match import Format

LENGTHS = {Format.T20: 0, Format.HUNDRED: 0, Format.ONE_DAY: 1, Format.MULTI_DAY: 2}
_APART = np.abs(np.subtract.outer(range(3), range(3)))
_KEPT_BITS = np.uint32(0xFFFFFC00)  # of a float: the rest is noise, and would not compress


class Prior(NamedTuple):
    """How effects of one kind vary. An effect's name begins with its kind and a space."""

    spread: tuple[float, ...]  # the standard deviation among them, in each thing measured
    years: float  # for one to fade to 1/e of itself
    carry: float  # its correlation between one length of match and the next


class EffectFilter(Struct):
    """Each effect's mean and covariance. The first rows hold the priors, used for unseen effects."""

    rows: dict[str, int]
    kinds: np.ndarray  # the row of each effect's prior
    days: np.ndarray  # when it was last seen
    means: np.ndarray  # by effect, measure and length of match
    covariances: np.ndarray  # likewise, between lengths
    lifetimes: np.ndarray  # in days, by kind

    @classmethod
    def of(cls, kinds: dict[str, Prior]) -> "EffectFilter":
        priors = np.array(
            [np.multiply.outer(np.square(each.spread), each.carry**_APART) for each in kinds.values()],
            np.float32,
        )
        return cls(
            {name: row for row, name in enumerate(kinds)},
            np.arange(len(kinds), dtype=np.int8),
            np.zeros(len(kinds), np.int32),
            np.zeros(priors.shape[:-1], np.float32),
            priors,
            np.array([365 * each.years for each in kinds.values()]),
        )

    def expect(self, names: Sequence[str], match_format: Format, day: int) -> np.ndarray:
        """Each effect's likeliest value that day, by measure."""
        known = self.rows
        rows = np.array([known.get(name) or known[name.partition(" ")[0]] for name in names])
        return np.asarray(self.means[rows, :, LENGTHS[match_format]] * self._persistence(rows, day)[:, None])

    def observe(
        self, names: Sequence[str], match_format: Format, day: int, slopes: np.ndarray, curvatures: np.ndarray
    ) -> None:
        """Learn from a match, given its log-likelihood's derivatives at `expect`, by measure and effect."""
        rows, length = (
            np.array([self.rows.get(name) or self._add(name) for name in names]),
            LENGTHS[match_format],
        )
        persistence = self._persistence(rows, day)[:, None, None]
        means = self.means[rows] * persistence
        prior, kept = self.covariances[self.kinds[rows]], persistence[..., None] ** 2
        covariances = prior + kept * (self.covariances[rows] - prior)

        before = covariances[:, :, length, length]
        after = np.linalg.inv(curvatures + np.eye(len(rows)) / before.T[:, None])
        moves = (after @ slopes[..., None])[..., 0].T
        learned = before - after.diagonal(axis1=1, axis2=2).T
        # What is learned in one format carries to the others as far as they are correlated.
        carried = covariances[..., length] / before[..., None]
        covariances -= carried[..., None] * carried[..., None, :] * learned[..., None, None]
        self.means[rows] = _rounded(means + carried * moves[..., None])
        self.covariances[rows], self.days[rows] = _rounded(covariances), day

    def _persistence(self, rows: np.ndarray, day: int) -> np.ndarray:
        return np.asarray(np.exp(-np.maximum(day - self.days[rows], 1) / self.lifetimes[self.kinds[rows]]))

    def _add(self, name: str) -> int:
        row = self.rows[name] = len(self.rows)
        if row == len(self.kinds):
            self.kinds, self.days, self.means, self.covariances = (
                np.concatenate([each, np.zeros_like(each[:1000])])
                for each in (self.kinds, self.days, self.means, self.covariances)
            )
        self.kinds[row] = self.rows[name.partition(" ")[0]]  # day 0 is so long ago that it has its prior
        return row


def _rounded(values: np.ndarray) -> np.ndarray:
    bits = values.astype(np.float32).view(np.uint32) + (~_KEPT_BITS >> 1)
    return np.asarray((bits & _KEPT_BITS).view(np.float32))
