"""Fitted weights and current ratings, put together for one match."""

from core.forecast import Forecast, MatchModel, SimilarMatch
from core.match import Fixture, Format, Lineups, Toss
from core.scorecard import Scorecard
from predictor.default.appraisal import Appraisal
from predictor.default.lessons import CHASING, MULTI_DAY, SETTING
from predictor.default.limited import LimitedOvers
from predictor.default.matchup import Matchup
from predictor.default.models import DefaultModel, MultiDayModel
from predictor.default.multi_day import MultiDay
from predictor.default.position import Weights
from predictor.files import Fitted
from predictor.paper.features import PaperFeatures
from predictor.paper.model import NeighboursModel

MODELS = ("default", "knn")


class NoForecasts:
    def forecast(self, card: Scorecard) -> Forecast | None:
        return None

    def similar(self, card: Scorecard) -> tuple[SimilarMatch, ...]:
        return ()


def match_model(
    fitted: Fitted, model: str, fixture: Fixture, lineups: Lineups, toss: Toss | None
) -> MatchModel:
    """The paper has no method for Tests, so both models forecast those alike."""
    appraisal = Appraisal(fitted.ratings, fixture, lineups)
    features = PaperFeatures(fitted.ratings, fixture, appraisal.identities)
    neighbours = NeighboursModel(fixture, toss, fitted.shelves, features)
    default = default_model(fitted.weights, appraisal.matchup, toss, neighbours)
    return neighbours if model == "knn" and isinstance(default, DefaultModel) else default


def default_model(
    weights: dict[str, Weights],
    matchup: Matchup,
    toss: Toss | None,
    neighbours: NeighboursModel | None = None,
) -> MatchModel:
    """Without `neighbours`, it finds no similar matches."""
    if matchup.shape is Format.MULTI_DAY:
        return MultiDayModel(MultiDay(matchup), toss, weights) if MULTI_DAY in weights else NoForecasts()
    if weights.keys() >= {SETTING, CHASING}:
        return DefaultModel(LimitedOvers(matchup, toss), toss, weights, neighbours)
    return NoForecasts()  # as when an experiment's history had no match of the kind
