import numpy as np
import pytest

from predictor.fitting.newton import chance_loss, logistic, quantile_loss
from predictor.regression.linear import Regularisation, fit

LUCK = np.random.default_rng(0)
FEATURES, PROGRESS = LUCK.normal(size=(8000, 2)), LUCK.random(8000)
NOISE, DRAWS = LUCK.normal(size=8000), LUCK.random(8000)


def fitted(loss, signs=(0, 0)):
    return fit(FEATURES, PROGRESS, np.array(signs), np.ones(8000), loss, Regularisation(1e-5, 1e-5, 2))


def test_a_coefficient_slides_through_the_innings():
    won = logistic(2 * PROGRESS * FEATURES[:, 0]) > DRAWS
    assert fitted(chance_loss(won)).coefficients[:, 0] == pytest.approx([0, 2], abs=0.2)


@pytest.mark.parametrize("progress", [0, 0.3, 1])
def test_one_row_gives_what_it_gives_among_many(progress):
    model = fitted(chance_loss(logistic(2 * PROGRESS * FEATURES[:, 0]) > DRAWS))
    assert model.at(FEATURES[0], progress) == pytest.approx(model(FEATURES[:1], np.array([progress]))[0])


def test_a_coefficient_keeps_its_sign_against_the_evidence():
    model = fitted(quantile_loss(FEATURES[:, 1] - FEATURES[:, 0] + NOISE, 0.5, 0.1), signs=(1, 1))
    assert model.coefficients[:, 0].tolist() == [0, 0]
    assert model.coefficients[:, 1] == pytest.approx([1, 1], abs=0.15)


@pytest.mark.parametrize("quantile", [0.1, 0.5, 0.9])
def test_a_quantile_has_its_share_below_it(quantile):
    actual = FEATURES[:, 0] + NOISE
    model = fitted(quantile_loss(actual, quantile, 0.05))
    assert np.mean(actual < model(FEATURES, PROGRESS)) == pytest.approx(quantile, abs=0.01)
