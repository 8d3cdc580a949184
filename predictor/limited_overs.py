"""The default forecast of a limited-overs match: regressions, joined near the end by the finish's tables."""

from functools import partial

from msgspec.structs import replace

from core.cricket.forecast import Forecast, SimilarMatch
from core.cricket.match import Toss
from core.cricket.scorecard import Innings, Scorecard
from predictor import situation
from predictor.finish.skill import skill_in_chase
from predictor.finish.super_over import in_super_over
from predictor.finish.tables import MOST_BALLS
from predictor.model import LimitedOversModel
from predictor.parameters import Parameters
from predictor.regression import reasons
from predictor.regression.ceiling import best_chance
from predictor.regression.features import chance, totals
from predictor.regression.limited import LimitedOvers
from predictor.regression.training_set import CHASING, SETTING
from predictor.regression.wicket_cap import no_better_for_wickets

# How much of a chase's chance is worked out ball by ball, and over how many balls that share comes in.
_FINISH_SHARE, _FINISH_FADES_IN = 0.6, 6


class RegressionModel(LimitedOversModel):
    """The default model of one limited-overs match."""

    def __init__(
        self,
        featurise: LimitedOvers,
        toss: Toss | None,
        parameters: Parameters,
        neighbours: LimitedOversModel | None,
    ) -> None:
        super().__init__(featurise.matchup.fixture, toss)
        self._featurise, self._neighbours = featurise, neighbours
        self._weights, self._finish = parameters

    def forecast(self, card: Scorecard, *, brief: bool = False) -> Forecast | None:
        if card and self.match_format.is_super_over(card[-1].number):
            return in_super_over(self._finish, card, self.match_format) if self._finish else None
        forecast = no_better_for_wickets(card, partial(super().forecast, brief=brief))
        if brief or not forecast or forecast.win in (0, 1):
            return forecast
        return replace(forecast, why=reasons.in_limited_overs(self._featurise, card, forecast))

    def similar(self, card: Scorecard) -> tuple[SimilarMatch, ...]:
        return self._neighbours.similar(card) if self._neighbours else ()

    def setting(self, innings: Innings, *, brief: bool = False) -> Forecast:
        features, weights = self._featurise((innings,)), self._weights[SETTING]
        win = situation.undecided(chance(weights["win"], features))
        return Forecast(win) if brief else Forecast(win, *totals(weights, features, innings.runs))

    def chasing(self, card: Scorecard, *, brief: bool = False) -> Forecast:
        chase, features, weights = card[-1], self._featurise(card), self._weights[CHASING]
        needed, left = chase.target - chase.runs, situation.balls_left(chase, self.match_format)
        win = chance(weights["win"], features)
        if self._finish and left <= MOST_BALLS:
            skill = skill_in_chase(features, chase, self._featurise.matchup)
            by_ball = self._finish.in_chase(skill, left=left, wickets=chase.wickets, needed=needed)
            win += _FINISH_SHARE * min((MOST_BALLS + 1 - left) / _FINISH_FADES_IN, 1) * (by_ball - win)
        win = min(situation.undecided(win), best_chance(needed, left))
        if needed == 1:
            win = max(win, 0.5)  # with the scores level, a tie is the worst that can happen
        if brief:
            return Forecast(win)
        # The regressions give the usual margin of a win, or of a loss. Over both, the median margin
        # shrinks to nothing as the chance nears a half.
        usual = abs(2 * win - 1) / max(win, 1 - win)
        if win >= 0.5:
            spare = left * (1 - weights["balls used"].at(features.row, features.progress))
            used = round(left - usual * spare)
            return Forecast(win, chase.target, finish=chase.balls + min(max(used, 1 + needed // 7), left))
        made = min(needed * weights["runs made"].at(features.row, features.progress), 3 * left)
        short = max(round(usual * (needed - made)), 2)
        return Forecast(win, chase.runs + max(needed - short, 0))
