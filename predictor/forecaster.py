"""Fitted weights and current ratings, put together for one match."""

from core.cricket.forecast import Forecast, MatchModel, SimilarMatch
from core.cricket.match import Fixture, Format, Lineups, Toss
from core.cricket.scorecard import Scorecard
from core.identity.players import Identify
from predictor.files import Fitted
from predictor.knn.features import KnnFeatures
from predictor.knn.model import NeighboursModel
from predictor.limited_overs import RegressionModel
from predictor.multi_day.model import STAGES, MultiDayModel
from predictor.parameters import Parameters
from predictor.ratings.appearances import own_id
from predictor.regression.limited import LimitedOvers
from predictor.regression.matchup import Matchup
from predictor.regression.ratings_lookup import RatingsLookup
from predictor.regression.training_set import CHASING, SETTING

MODELS = ("default", "knn")


class NoForecasts:
    """The model for a match that cannot be forecast."""

    def forecast(self, card: Scorecard, *, brief: bool = False) -> Forecast | None:
        return None

    def similar(self, card: Scorecard) -> tuple[SimilarMatch, ...]:
        return ()


def match_model(
    fitted: Fitted,
    model: str,
    fixture: Fixture,
    lineups: Lineups,
    toss: Toss | None,
    identify: Identify = own_id,
) -> MatchModel:
    """The paper has no method for Tests, so both models forecast those alike."""
    lookup = RatingsLookup(fitted.ratings, fixture, lineups, identify)
    features = KnnFeatures(fitted.ratings, fixture, lookup.identities)
    neighbours = NeighboursModel(fixture, toss, fitted.indexes, features)
    default = default_model(fitted.parameters, lookup.matchup, toss, neighbours)
    return neighbours if model == "knn" and isinstance(default, RegressionModel) else default


def default_model(
    parameters: Parameters,
    matchup: Matchup,
    toss: Toss | None,
    neighbours: NeighboursModel | None = None,
) -> MatchModel:
    """Without `neighbours`, it finds no similar matches."""
    weights = parameters.weights
    if matchup.match_format is Format.MULTI_DAY:
        return MultiDayModel(matchup, toss, weights) if weights.keys() >= STAGES else NoForecasts()
    if weights.keys() >= {SETTING, CHASING}:
        return RegressionModel(LimitedOvers(matchup, toss), toss, parameters, neighbours)
    return NoForecasts()  # as when an experiment's history had no match of the kind
