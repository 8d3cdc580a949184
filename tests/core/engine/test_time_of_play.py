"""The day and session of a multi-day match, from its balls or from the match list."""

from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from core.cricket.forecast import Forecast
from core.cricket.match import Format, Pause, Phase, Score, Status, Update
from core.cricket.scorecard import time_of
from core.cricket.time_of_play import TimeOfPlay
from core.engine.context import MatchContext
from core.engine.step import step
from core.simulation.match import simulate

MATCH = simulate(0, Format.MULTI_DAY)
BALLS = [each for innings in MATCH.innings for each in innings.deliveries if each.legal]


class Play:
    """A match that is fed by hand, and the time of play at each forecast."""

    def __init__(self):
        self.state, self.bowled, self.forecast_at = None, 0, []

    def forecast(self, card, brief=False):
        self.forecast_at.append(time_of(card))
        return Forecast(0.5)

    def on(self, count, listed_day, pause=None, **stamp):
        balls = tuple(replace(each, **stamp) for each in BALLS[self.bowled : self.bowled + count])
        self.bowled += count
        update = Update(MATCH.fixture, Status(Phase.LIVE, "", pause, listed_day), (), balls)
        self.state, _ = step(MatchContext(self), self.state, update)
        time = time_of(self.state.card)
        return time and (time.day, time.session, time.began)


def test_each_ball_gives_the_time_and_a_session_spans_two_innings():
    play, first = Play(), MATCH.innings[0].score.balls
    assert play.on(first - 10, 0, day=1, session=3) == (1, 3, 0)
    assert play.on(30, 0, day=2, session=1) == (2, 1, first - 10)


def test_a_feed_that_gives_no_day_gives_no_time():
    assert Play().on(100, 0, Pause.STUMPS) is None


@pytest.mark.parametrize("listed_day", [4, 0])
def test_stumps_ends_the_day_once_however_early_it_comes(listed_day):
    play = Play()
    play.on(60, listed_day, day=4, session=1)
    assert [play.on(0, listed_day, Pause.STUMPS) for _ in range(3)] == [(5, 1, 60)] * 3
    assert play.forecast_at[-1] == TimeOfPlay(day=5, session=1, began=60)


def test_a_day_lost_to_rain_passes_with_no_ball():
    play = Play()
    play.on(60, 2, day=2, session=3)
    assert play.on(0, 3, Pause.RAIN) == (3, 1, 60)
    assert play.on(0, 3, Pause.STUMPS) == (4, 1, 60)
    assert play.on(6, 4, day=4, session=2) == (4, 2, 60)


@pytest.mark.parametrize("intervals", [(Pause.LUNCH, Pause.TEA), (Pause.TEA, Pause.DINNER)])
def test_the_list_alone_gives_the_time_by_its_intervals(intervals):
    play = Play()
    assert play.on(20, 1) == (1, 0, 20)
    play.on(0, 1, Pause.STUMPS)
    for session, pause in enumerate(intervals, 2):
        play.on(170, 2)
        assert play.forecast_at[-1].session == session - 1
        assert [play.on(0, 2, pause) for _ in range(2)] == [(2, session, play.bowled)] * 2


def test_the_chances_at_an_interval_between_innings_are_for_the_side_whose_score_is_shown():
    asked = []
    context = MatchContext(
        SimpleNamespace(forecast=lambda card, **_: asked.append(card[-1]) or Forecast(0.5))
    )
    three = MATCH.innings[:3]
    chase = Score(innings=4, team=MATCH.fixture.opponent(three[-1].score.team), target=200)
    scores, balls = (*(each.score for each in three), chase), tuple(b for e in three for b in e.deliveries)
    state, _ = step(context, None, Update(MATCH.fixture, Status(Phase.LIVE, day=4), scores, balls))
    state, (tea,) = step(context, state, Update(MATCH.fixture, Status(Phase.LIVE, "", Pause.TEA, 4), scores))
    assert state.card[-1].number == 4
    assert (asked[-1].team, asked[-1].time.session) == (tea.score.team, 3)
