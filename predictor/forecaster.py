"""Fitted weights and current ratings, put together for one match."""

from core.forecast import Forecast, MatchModel, SimilarMatch
from core.match import Fixture, Format, Lineups, Toss
from core.scorecard import Scorecard
from predictor.files import Fitted
from predictor.paper.features import PaperFeatures
from predictor.paper.model import NeighboursModel
from predictor.ratings.register import Identities

MODELS = ("default", "knn")


class _Silent:
    def forecast(self, card: Scorecard) -> Forecast | None:
        return None

    def similar(self, card: Scorecard) -> tuple[SimilarMatch, ...]:
        return ()


def match_model(
    fitted: Fitted, model: str, fixture: Fixture, lineups: Lineups, toss: Toss | None
) -> MatchModel:
    if fixture.format is Format.MULTI_DAY:
        return _Silent()
    ratings = fitted.ratings
    identities = Identities(ratings.register, lineups)
    return NeighboursModel(fixture, toss, fitted.shelves, PaperFeatures(ratings, fixture, identities))
