import pytest

from core.cricket.forecast import Forecast
from core.engine.facts.overs import OverForecast
from core.engine.highlights import is_highlight, wicket_moved_match


def test_each_highlight_of_an_innings_raises_the_bar_for_the_next_wicket():
    assert [wicket_moved_match(Forecast(0.6), Forecast(0.5), so_far) for so_far in range(4)] == [
        True,
        True,
        False,
        False,
    ]


def test_a_wicket_in_a_decided_match_is_no_highlight():
    assert not wicket_moved_match(Forecast(0.02), Forecast(0.01), 0)


def test_a_wicket_that_only_threatens_the_draw_is_a_highlight():
    assert wicket_moved_match(Forecast(0, draw=0.7), Forecast(0, draw=0.5), 0)


@pytest.mark.parametrize(
    ("win", "wickets", "expected"), [(0.75, 1, True), (0.6, 0, False), (0.25, 0, True), (0.25, 2, False)]
)
def test_a_forecast_is_a_highlight_if_it_moved_far_and_no_wicket_has_told_of_it(win, wickets, expected):
    assert is_highlight(OverForecast(10, Forecast(win), (30, wickets), 0.5)) is expected
