"""A regression whose coefficients slide as an innings goes on, and can be held to one sign."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from predictor.fitting.newton import Loss, minimise

_REACH = 6  # standard deviations; a feature further out is treated as that far


class Regularisation(NamedTuple):
    """The penalties on a regression, and how many sets of coefficients it slides between."""

    size: float  # the penalty on each coefficient
    slide: float  # and on its change from one stage to the next
    stages: int


class Regression(Struct):
    """A fitted linear model on standardised features."""

    centre: np.ndarray
    scale: np.ndarray
    coefficients: np.ndarray  # by stage, then feature; the last is the intercept

    def __call__(self, features: np.ndarray, progress: np.ndarray) -> np.ndarray:
        """For many rows. `progress` runs from 0 to 1, and picks the blend of stages."""
        blend = _blend(progress, len(self.coefficients)) @ self.coefficients
        return np.asarray((self.standard(features) * blend[..., :-1]).sum(axis=-1) + blend[..., -1])

    def at(self, row: np.ndarray, progress: float) -> float:
        """The same for one row, without the cost of blending every stage."""
        *_, last = outputs = (
            self.coefficients[:, :-1] @ self.standard(row) + self.coefficients[:, -1]
        ).tolist()
        stage, share = divmod(progress * (len(outputs) - 1), 1)
        before, after = (*outputs, last)[int(stage) : int(stage) + 2]
        return float(before + share * (after - before))

    def standard(self, features: np.ndarray) -> np.ndarray:
        return np.asarray(np.minimum(np.maximum((features - self.centre) / self.scale, -_REACH), _REACH))


def fit(
    features: np.ndarray,
    progress: np.ndarray,
    signs: np.ndarray,
    weights: np.ndarray,
    loss: Loss,
    regularisation: Regularisation,
) -> Regression:
    """A feature whose sign is 1 or -1 gets only coefficients of that sign, or 0."""
    stages, width = regularisation.stages, len(signs) + 1
    model = Regression(features.mean(axis=0), features.std(axis=0) + 1e-3, np.zeros((stages, width)))
    inputs = np.column_stack([model.standard(features), np.ones(len(features))]).astype(np.float32)
    blend = _blend(progress, stages).astype(np.float32)
    design = (blend[:, :, None] * inputs[:, None, :]).reshape(len(inputs), -1)
    steps = np.diff(np.eye(stages), axis=0)
    penalised = np.diag([1.0] * len(signs) + [1e-3])
    penalty = np.kron(
        regularisation.size * np.eye(stages) + regularisation.slide * steps.T @ steps, penalised
    )
    held, shares = np.tile([*signs, 0], stages), weights / (weights.sum() or 1)
    model.coefficients[:] = minimise(design, loss, shares=shares, penalty=penalty, signs=held).reshape(
        stages, -1
    )
    return model


def _blend(progress: np.ndarray, stages: int) -> np.ndarray:
    return np.asarray(
        np.maximum(1 - np.abs(np.subtract.outer(progress * (stages - 1), np.arange(stages))), 0)
    )
