"""The default model's forecasts for one match."""

from collections.abc import Callable

from msgspec.structs import replace

from core.cricket.forecast import Forecast, SimilarMatch
from core.cricket.match import Closure, Toss
from core.cricket.scorecard import Innings, Scorecard
from predictor import situation
from predictor.fitting.newton import logistic
from predictor.model import LimitedOversModel
from predictor.regression import reasons
from predictor.regression.ceiling import best_chance
from predictor.regression.features import Features, Weights, totals
from predictor.regression.limited import LimitedOvers
from predictor.regression.multi_day import MultiDay, runs_ahead
from predictor.regression.training_set import BARE_MULTI_DAY, CHASING, MULTI_DAY, SETTING

# Tests are few and ratings miss turns in form, so this much of a chance comes from the score alone.
_SCORE_ONLY_SHARE = 0.3


class RegressionModel(LimitedOversModel):
    """The default model of one limited-overs match."""

    def __init__(
        self,
        featurise: LimitedOvers,
        toss: Toss | None,
        weights: dict[str, Weights],
        neighbours: LimitedOversModel | None,
    ) -> None:
        super().__init__(featurise.matchup.fixture, toss)
        self._featurise, self._weights, self._neighbours = featurise, weights, neighbours

    def forecast(self, card: Scorecard) -> Forecast | None:
        forecast = _no_better_for_wickets(card, super().forecast)
        if not forecast or forecast.win in (0, 1):
            return forecast
        return replace(forecast, why=reasons.in_limited_overs(self._featurise, card, forecast))

    def similar(self, card: Scorecard) -> tuple[SimilarMatch, ...]:
        return self._neighbours.similar(card) if self._neighbours else ()

    def setting(self, innings: Innings) -> Forecast:
        features, weights = self._featurise((innings,)), self._weights[SETTING]
        return Forecast(_chance(weights, "win", features), *totals(weights, features, innings.runs))

    def chasing(self, card: Scorecard) -> Forecast:
        chase, features, weights = card[-1], self._featurise(card), self._weights[CHASING]
        win, needed = _chance(weights, "win", features), chase.target - chase.runs
        left = situation.balls_left(chase, self.match_format)
        win = min(win, best_chance(needed, left))
        if needed == 1:
            win = max(win, 0.5)  # with the scores level, a tie is the worst that can happen
        if win >= 0.5:
            used = round(left * float(weights["balls used"](features.row, features.progress)))
            return Forecast(win, chase.target, finish=chase.balls + min(max(used, 1 + needed // 7), left))
        made = round(needed * float(weights["runs made"](features.row, features.progress)))
        return Forecast(win, chase.runs + max(min(made, needed - 2, 3 * left), 0))


class MultiDayModel:
    """The model of one match of two innings a side."""

    def __init__(self, featurise: MultiDay, toss: Toss | None, weights: dict[str, Weights]) -> None:
        self._featurise, self._toss, self._weights = featurise, toss, weights

    def forecast(self, card: Scorecard) -> Forecast | None:
        if card:
            forecast = _no_better_for_wickets(card, self._in_play)
        else:
            fixture = self._featurise.matchup.fixture
            forecast = situation.before_play(fixture, self._toss, lambda first: self._undecided((first,)))
        if not forecast or forecast.draw in (0, 1):
            return forecast
        return replace(forecast, why=reasons.in_multi_day(self._featurise.matchup, card, forecast))

    def similar(self, card: Scorecard) -> tuple[SimilarMatch, ...]:
        return ()

    def _in_play(self, card: Scorecard) -> Forecast | None:
        innings = card[-1]
        if not (innings.number == len(card) <= 4 or (innings.number == 4 and innings.target)):
            return None  # without the earlier innings there is no telling who is ahead
        ahead = runs_ahead(card)
        runs, out = innings.runs, innings.wickets >= 10 or innings.closure is Closure.ALL_OUT
        if innings.number == 4 and ahead > 0:
            return Forecast(1.0, runs, runs, runs)
        if out and (innings.number == 4 or (innings.number == 3 and ahead < 0)):
            return Forecast(0.0, runs, runs, runs, draw=float(ahead == 0))
        forecast = self._undecided(card)
        most = runs if innings.closure or out else runs + 1 - ahead if innings.number == 4 else forecast.high
        total, low, high = (min(each, most) for each in (forecast.total, forecast.low, forecast.high))
        return Forecast(forecast.win, total, low, high, forecast.draw)

    def _undecided(self, card: Scorecard) -> Forecast:
        rated, win, draw = self._featurise(card), 0.0, 0.0
        for stage, features, share in (
            (MULTI_DAY, rated, 1 - _SCORE_ONLY_SHARE),
            (BARE_MULTI_DAY, self._featurise.bare(card), _SCORE_ONLY_SHARE),
        ):
            chance = _chance(self._weights[stage], "win", features)
            win += share * chance
            draw += share * (1 - chance) * _chance(self._weights[stage], "save", features)
        return Forecast(win, *totals(self._weights[MULTI_DAY], rated, card[-1].runs), draw=draw)


def _chance(weights: Weights, name: str, features: Features) -> float:
    return situation.undecided(float(logistic(weights[name](features.row, features.progress))))


def _no_better_for_wickets(
    card: Scorecard, forecast: Callable[[Scorecard], Forecast | None]
) -> Forecast | None:
    """The forecast, held to no more than it would be had the latest ball taken no wicket.

    Ratings alone would sometimes welcome a wicket that brings in a better batter.
    """
    made = forecast(card)
    if not (made and card and card[-1].falls):
        return made
    innings, fall = card[-1], card[-1].falls[-1]
    if innings.bowler and fall.balls < innings.balls:
        return made
    crease = innings.crease
    if fall.dismissal and fall.dismissal.player.id in innings.batters and len(crease) < 2:
        crease += (fall.dismissal.player.id,)
    closure = None if innings.closure is Closure.ALL_OUT else innings.closure
    spared = replace(innings, falls=innings.falls[:-1], crease=crease, closure=closure)
    most = _no_better_for_wickets((*card[:-1], spared), forecast) or made
    if made.win > most.win and made.finish:
        return most
    if innings.number > 1:
        return replace(made, win=min(made.win, most.win))
    total, low, high = min(made.total, most.total), min(made.low, most.low), min(made.high, most.high)
    return replace(made, win=min(made.win, most.win), total=total, low=low, high=high)
