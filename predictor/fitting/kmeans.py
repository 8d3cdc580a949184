"""k-means clustering, by Lloyd's algorithm."""

import numpy as np


def nearest_centre(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The number of each point's cluster."""
    return np.asarray(np.square(points[..., None, :] - centres).sum(axis=-1).argmin(axis=-1))


def k_means(points: np.ndarray, start: np.ndarray, rounds: int) -> np.ndarray:
    """The centres, moved from `start` until they settle. One that no point is nearest stays where it is."""
    centres, clusters = start.copy(), np.full(len(points), -1)
    for _ in range(rounds):
        before, clusters = clusters, nearest_centre(points, centres)
        if (before == clusters).all():
            break
        for each in np.unique(clusters):
            centres[each] = points[clusters == each].mean(axis=0)
    return centres
