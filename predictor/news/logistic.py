"""Logistic regression by Newton's method."""

import numpy as np

_ROUNDS = 25


def fit_logistic(
    rows: np.ndarray, truth: np.ndarray, penalty: float, shares: np.ndarray | float = 1.0
) -> np.ndarray:
    """The weights, of which the first is for a column of ones. `shares` says how much each row counts."""
    weights = np.zeros(rows.shape[1])
    ridge = np.diag([1e-6] + [penalty] * (len(weights) - 1))
    for _ in range(_ROUNDS):
        chances = (1 + np.tanh(rows @ weights / 2)) / 2
        slope = rows.T @ (shares * (chances - truth)) + ridge @ weights
        curve = (rows.T * (shares * chances * (1 - chances))) @ rows + ridge
        weights -= np.linalg.solve(curve, slope)
    return weights
