"""All that the default model needs besides one match's ratings."""

from typing import NamedTuple

from predictor.finish.tables import FinishTables
from predictor.regression.features import Weights


class Parameters(NamedTuple):
    """What was fitted for the default model. In a cluster, the Flink job carries it."""

    weights: dict[str, Weights]  # by the stage of a match that they are for
    finish: FinishTables | None
