"""Five kinds of batter, found by k-means."""

import numpy as np
from msgspec import Struct

from predictor.fitting.kmeans import k_means, nearest_centre
from predictor.ratings.past_records import Style

KINDS = 5
_ROUNDS = 30


class Clusters(Struct):
    """The centres of the kinds of batter."""

    spread: np.ndarray  # of each statistic, so that they count alike
    centres: np.ndarray  # from the lowest batting average to the highest

    def of(self, styles: list[Style] | np.ndarray) -> np.ndarray:
        return nearest_centre(np.asarray(styles) / self.spread, self.centres)


def fit_clusters(styles: np.ndarray) -> Clusters:
    """Started from batters spread evenly by average, so that it needs no seed."""
    spread = styles.std(axis=0) + 1e-6
    points = styles / spread
    evenly = (np.arange(KINDS) * 2 + 1) * len(points) // (2 * KINDS)
    centres = k_means(points, points[points[:, 0].argsort()[evenly]], _ROUNDS)
    return Clusters(spread, centres[centres[:, 0].argsort()])
