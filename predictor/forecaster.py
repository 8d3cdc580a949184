"""Fitted weights and current ratings, put together for one match."""

from core.forecast import Forecast, MatchModel, SimilarMatch
from core.match import Fixture, Format, Lineups, Toss
from core.scorecard import Scorecard
from predictor.default.lessons import CHASING, MULTI_DAY, SETTING
from predictor.default.limited import LimitedOvers
from predictor.default.matchup import Matchup
from predictor.default.models import DefaultModel, MultiDayModel
from predictor.default.multi_day import MultiDay
from predictor.files import Fitted
from predictor.paper.features import PaperFeatures
from predictor.paper.model import NeighboursModel
from predictor.ratings.register import Identities

MODELS = ("default", "knn")


class _Untrained:
    """For a kind of match that an experiment's history had none of."""

    def forecast(self, card: Scorecard) -> Forecast | None:
        return None

    def similar(self, card: Scorecard) -> tuple[SimilarMatch, ...]:
        return ()


def match_model(
    fitted: Fitted, model: str, fixture: Fixture, lineups: Lineups, toss: Toss | None
) -> MatchModel:
    """The paper has no method for Tests, so both models forecast those alike."""
    ratings, weights = fitted.ratings, fitted.weights
    identities = Identities(ratings.register, lineups)
    multi_day = fixture.format is Format.MULTI_DAY
    if not weights.keys() >= ({MULTI_DAY} if multi_day else {SETTING, CHASING}):
        return _Untrained()
    matchup = Matchup(ratings, fixture, lineups, identities)
    if multi_day:
        return MultiDayModel(MultiDay(matchup), toss, weights)
    neighbours = NeighboursModel(fixture, toss, fitted.shelves, PaperFeatures(ratings, fixture, identities))
    return (
        neighbours if model == "knn" else DefaultModel(LimitedOvers(matchup, toss), toss, weights, neighbours)
    )
