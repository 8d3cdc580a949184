"""Match states to chart, made by the real engine with a plain model."""

from itertools import islice
from math import exp

from core.cricket.forecast import Forecast
from core.cricket.played import updates
from core.cricket.scorecard import lead
from core.engine.context import MatchContext
from core.engine.step import step


class PlainModel:
    """Each wicket in hand is worth so many runs, and the side ahead is the favourite."""

    def __init__(self, match_format):
        self._draw = 0.0 if match_format.ball_limit else 0.25

    def forecast(self, card, brief=False):
        if not card:
            return Forecast(0.6 * (1 - self._draw), draw=self._draw)
        now = card[-1]
        left = 1 - now.balls / now.ball_limit if now.ball_limit else 1
        to_come = 0 if now.closure else round((10 - now.wickets) * 28 * left)
        edge = lead(card) + to_come - 270 * (now.number % 2)
        win, total = (1 - self._draw) / (1 + exp(-edge / 70)), now.runs + to_come
        return Forecast(win, total, total - to_come // 4, total + to_come // 4, self._draw)

    def similar(self, card):
        return ()


def context_of(match):
    return MatchContext(PlainModel(match.fixture.format))


def state_of(match, balls=None, context=None):
    """After the toss and that many deliveries; by default, after the result."""
    state, context = None, context or context_of(match)
    for update in islice(updates(match), None if balls is None else balls + 1):
        state, _ = step(context, state, update)
    return state
