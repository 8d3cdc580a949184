"""Five kinds of batter, found by k-means."""

import numpy as np
from msgspec import Struct

from predictor.ratings.past_records import Style

KINDS = 5
_ROUNDS = 30


class Clusters(Struct):
    spread: np.ndarray  # of each statistic, so that they count alike
    centres: np.ndarray  # from the lowest batting average to the highest

    def of(self, styles: list[Style] | np.ndarray) -> np.ndarray:
        points = np.asarray(styles) / self.spread
        return np.asarray(np.square(points[..., None, :] - self.centres).sum(axis=-1).argmin(axis=-1))


def fit_clusters(styles: np.ndarray) -> Clusters:
    """Lloyd's algorithm, started from batters spread evenly by average, so that it needs no seed."""
    spread = styles.std(axis=0) + 1e-6
    points = styles / spread
    evenly = (np.arange(KINDS) * 2 + 1) * len(points) // (2 * KINDS)
    clusters = Clusters(spread, points[points[:, 0].argsort()[evenly]])
    for _ in range(_ROUNDS):
        kinds = clusters.of(styles)
        for kind in np.unique(kinds):
            clusters.centres[kind] = points[kinds == kind].mean(axis=0)
    return Clusters(spread, clusters.centres[clusters.centres[:, 0].argsort()])
