"""Penalised linear models, fitted by Newton's method: logistic regression, and quantile regression."""

from collections.abc import Callable

import numpy as np

_STEPS = 30

# From a model's outputs to the slope and the curvature of the loss at each.
Loss = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


def minimise(
    design: np.ndarray, loss: Loss, *, shares: np.ndarray | float, penalty: np.ndarray, signs: np.ndarray
) -> np.ndarray:
    """The coefficients with the least loss, plus the quadratic `penalty`.

    `shares` says how much each row counts. A column whose sign is 1 or -1 gets that sign, or 0.
    """
    coefficients, precision = np.zeros(design.shape[1]), design.dtype
    for _ in range(_STEPS):
        slopes, curvatures = loss(design @ coefficients.astype(precision))
        scaled = design * np.sqrt(curvatures * shares).astype(precision)[:, None]
        hessian = penalty + scaled.T @ scaled
        gradient = penalty @ coefficients + (slopes * shares).astype(precision) @ design
        step = _signed_minimum(hessian, hessian @ coefficients - gradient, signs) - coefficients
        coefficients += step
        if step @ hessian @ step < 1e-7:
            break
    return coefficients


def fit_logistic(
    rows: np.ndarray, truth: np.ndarray, penalty: float, shares: np.ndarray | float = 1.0
) -> np.ndarray:
    """Ridge logistic regression. The first column is of ones, and is not penalised."""
    ridge = np.diag([1e-6] + [penalty] * (rows.shape[1] - 1))
    return minimise(rows.astype(float), chance_loss(truth), shares=shares, penalty=ridge, signs=0 * ridge[0])


def logistic(outputs: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh(outputs / 2))


def chance_loss(happened: np.ndarray) -> Loss:
    """Log loss, for outputs that are log odds."""

    def loss(outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chances = logistic(outputs)
        return chances - happened, chances * (1 - chances) + 1e-3

    return loss


def quantile_loss(actual: np.ndarray, quantile: float, softness: np.ndarray | float) -> Loss:
    """Pinball loss, with its corner rounded over errors of about `softness`."""

    def loss(outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        errors = outputs - actual
        sizes = np.hypot(errors, softness)
        return errors / sizes + 1 - 2 * quantile, 1 / sizes

    return loss


def _signed_minimum(hessian: np.ndarray, linear: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """The lowest point of a quadratic, holding at 0 each coefficient that would take the wrong sign."""
    free = np.ones(len(linear), bool)
    for _ in range(len(linear)):
        point = np.zeros(len(linear))
        point[free] = np.linalg.solve(hessian[np.ix_(free, free)], linear[free])
        wrong = np.where(free, -point, linear - hessian @ point) * signs
        if wrong.max() <= 0:
            break
        free[wrong.argmax()] ^= True
    return np.where(point * signs < 0, 0, point)
