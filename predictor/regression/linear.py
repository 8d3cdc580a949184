"""A regression whose coefficients slide as an innings goes on, and can be held to one sign."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec import Struct

_REACH = 6  # standard deviations; a feature further out is treated as that far
_NEWTON_STEPS = 30

# From a model's outputs to the slope and the curvature of the loss at each.
Loss = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


class Regularisation(NamedTuple):
    size: float  # the penalty on each coefficient
    slide: float  # and on its change from one stage to the next
    stages: int


class Regression(Struct):
    centre: np.ndarray
    scale: np.ndarray
    coefficients: np.ndarray  # by stage, then feature; the last is the intercept

    def __call__(self, features: np.ndarray, progress: np.ndarray | float) -> np.ndarray:
        """For one row or many. `progress` runs from 0 to 1, and picks the blend of stages."""
        blend = _blend(progress, len(self.coefficients)) @ self.coefficients
        return np.asarray((self.standard(features) * blend[..., :-1]).sum(axis=-1) + blend[..., -1])

    def standard(self, features: np.ndarray) -> np.ndarray:
        return np.asarray(((features - self.centre) / self.scale).clip(-_REACH, _REACH))


def fit(
    features: np.ndarray,
    progress: np.ndarray,
    signs: np.ndarray,
    weights: np.ndarray,
    loss: Loss,
    restraint: Regularisation,
) -> Regression:
    """Newton's method. A feature whose sign is 1 or -1 gets only coefficients of that sign, or 0."""
    stages, width = restraint.stages, len(signs) + 1
    model = Regression(features.mean(axis=0), features.std(axis=0) + 1e-3, np.zeros((stages, width)))
    inputs = np.column_stack([model.standard(features), np.ones(len(features))]).astype(np.float32)
    blend = _blend(progress, stages).astype(np.float32)
    design = (blend[:, :, None] * inputs[:, None, :]).reshape(len(inputs), -1)
    steps = np.diff(np.eye(stages), axis=0)
    restrained = np.diag([1.0] * len(signs) + [1e-3])
    penalty = np.kron(restraint.size * np.eye(stages) + restraint.slide * steps.T @ steps, restrained)
    held, shares = np.tile([*signs, 0], stages), weights / (weights.sum() or 1)

    flat = model.coefficients.reshape(-1)
    for _ in range(_NEWTON_STEPS):
        slopes, curvatures = loss(design @ flat.astype(np.float32))
        scaled = design * np.sqrt(curvatures * shares).astype(np.float32)[:, None]
        hessian = penalty + scaled.T @ scaled
        gradient = penalty @ flat + (slopes * shares).astype(np.float32) @ design
        step = _signed_minimum(hessian, hessian @ flat - gradient, held) - flat
        flat += step
        if step @ hessian @ step < 1e-7:
            break
    return model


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


def _blend(progress: np.ndarray | float, stages: int) -> np.ndarray:
    return np.asarray(
        np.maximum(1 - np.abs(np.subtract.outer(progress * (stages - 1), np.arange(stages))), 0)
    )


def _signed_minimum(hessian: np.ndarray, pull: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """The lowest point of a quadratic, holding at 0 each coefficient that would take the wrong sign."""
    free = np.ones(len(pull), bool)
    for _ in range(len(pull)):
        point = np.zeros(len(pull))
        point[free] = np.linalg.solve(hessian[np.ix_(free, free)], pull[free])
        wrong = np.where(free, -point, pull - hessian @ point) * signs
        if wrong.max() <= 0:
            break
        free[wrong.argmax()] ^= True
    return np.where(point * signs < 0, 0, point)
