import pytest

from core.cricket.forecast import Factor, Forecast, Reason
from core.cricket.match import Format
from core.cricket.played import updates
from core.engine.context import MatchContext
from core.engine.facts.match import TossWon
from core.engine.facts.overs import OverForecast
from core.engine.step import step
from core.simulation.match import simulate


class Repetitive:
    """It gives the same reasons at every ball, but for an asking rate that rises by 1 in 5 overs."""

    def forecast(self, card, brief=False):
        why = [Reason(Factor.STRONGER_SIDE, name="IND")]
        if card:
            why += [
                Reason(Factor.SET_BATTER, card[-1].runs, "Gill"),
                Reason(Factor.ASKING_RATE, card[-1].balls / 30),
            ]
        return Forecast(0.9, why=tuple(why))


@pytest.mark.parametrize("balls_a_step", [1, 200])
def test_a_reason_is_given_only_when_it_is_news(balls_a_step):
    state, told = None, []
    for update in updates(simulate(1, Format.ONE_DAY), balls_a_step):
        state, events = step(MatchContext(model=Repetitive()), state, update)
        told += [each for each in events if isinstance(each.fact, TossWon | OverForecast)]

    def given(factor):
        return [
            (each.score.innings, each.fact.over) if each.score else "toss"
            for each in told
            if any(reason.factor is factor for reason in each.fact.forecast.why)
        ]

    assert given(Factor.STRONGER_SIDE) == ["toss"]
    assert given(Factor.SET_BATTER) == [(1, 5), (2, 5)]
    assert given(Factor.ASKING_RATE)[:3] == [(1, 5), (1, 15), (1, 25)]
