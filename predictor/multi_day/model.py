"""The forecast of one multi-day match."""

from functools import partial

from msgspec.structs import replace

from core.cricket.forecast import Forecast, SimilarMatch
from core.cricket.match import Toss
from core.cricket.scorecard import Scorecard, is_all_out, time_of
from predictor import situation
from predictor.multi_day.features import MatchPosition, runs_ahead, with_coming_chase
from predictor.multi_day.time_left import time_left
from predictor.multi_day.training import AHEAD, BY_CLOCK, BY_OVERS, IN_TIME, stage_of
from predictor.regression import reasons
from predictor.regression.features import Weights, chance, totals
from predictor.regression.matchup import Matchup
from predictor.regression.training_set import MULTI_DAY_TOTAL
from predictor.regression.wicket_cap import no_better_for_wickets
from predictor.situation import LEAST_CHANCE

STAGES = frozenset({BY_CLOCK, BY_OVERS, MULTI_DAY_TOTAL})

# Tests are few and ratings miss turns in form, so this much of a chance takes the sides to be equals.
_UNRATED_SHARE = 0.2


class MultiDayModel:
    """The model of one match of two innings a side."""

    def __init__(self, matchup: Matchup, toss: Toss | None, weights: dict[str, Weights]) -> None:
        self._matchup, self._toss, self._weights = matchup, toss, weights

    def forecast(self, card: Scorecard, *, brief: bool = False) -> Forecast | None:
        if card:
            forecast = no_better_for_wickets(card, partial(self._in_play, brief=brief))
        else:
            fixture = self._matchup.fixture
            forecast = situation.before_play(fixture, self._toss, lambda first: self._undecided((first,)))
        if brief or not forecast or forecast.draw in (0, 1):
            return forecast
        time = time_left(card, self._matchup.fixture) if card else 0
        why = reasons.in_multi_day(self._matchup, card, forecast, time)
        return replace(forecast, why=why, time_left=time if time_of(card) else None)

    def similar(self, card: Scorecard) -> tuple[SimilarMatch, ...]:
        return ()

    def _in_play(self, card: Scorecard, brief: bool) -> Forecast | None:
        innings = card[-1]
        if not (innings.number == len(card) <= 4 or (innings.number == 4 and innings.target)):
            return None  # without the earlier innings there is no telling who is ahead
        ahead = runs_ahead(card)
        runs, out = innings.runs, is_all_out(innings)
        if innings.number == 4 and ahead > 0:
            return Forecast(1.0, runs, runs, runs)
        if out and (innings.number == 4 or (innings.number == 3 and ahead < 0)):
            return Forecast(0.0, runs, runs, runs, draw=float(ahead == 0))
        if (chase := with_coming_chase(card, self._matchup)) is not card:
            theirs = self._undecided(chase, brief=True)
            return Forecast(1 - theirs.win - theirs.draw, runs, runs, runs, theirs.draw)
        forecast = self._undecided(card, brief=brief)
        most = runs if innings.closure or out else runs + 1 - ahead if innings.number == 4 else forecast.high
        total, low, high = (min(each, most) for each in (forecast.total, forecast.low, forecast.high))
        return Forecast(forecast.win, total, low, high, forecast.draw)

    def _undecided(self, card: Scorecard, *, brief: bool = False) -> Forecast:
        weights = self._weights[stage_of(card)]
        position = MatchPosition(card, self._matchup, time_left(card, self._matchup.fixture))
        win = loss = LEAST_CHANCE
        for rated, share in ((True, 1 - _UNRATED_SHARE), (False, _UNRATED_SHARE)):
            features = position.result(rated=rated)
            ahead = chance(weights[AHEAD[card[-1].number]], features.ahead)
            left = share * (1 - 3 * LEAST_CHANCE)
            win += left * ahead * min(chance(weights[IN_TIME], features.we_finish), features.bowl_out[0])
            loss += (
                left * (1 - ahead) * min(chance(weights[IN_TIME], features.they_finish), features.bowl_out[1])
            )
        ranged = (
            (0, 0, 0) if brief else totals(self._weights[MULTI_DAY_TOTAL], position.total(), card[-1].runs)
        )
        return Forecast(win, *ranged, draw=1 - win - loss)
