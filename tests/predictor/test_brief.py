"""A brief forecast is only cheaper."""

from itertools import accumulate

import pytest

from core.cricket.match import Format
from core.cricket.scoring import record_ball
from tests.past import balls_of
from tests.predictor.positions import shipped, simulated


@pytest.mark.parametrize("match_format", Format)
def test_it_has_exactly_the_chances_of_the_full_one(match_format):
    match = simulated(0, match_format)
    model, balls = shipped("default").for_match(match.fixture, match.lineups, match.toss), balls_of(match)
    _, *cards = accumulate(balls, lambda card, ball: record_ball(card, ball, match_format), initial=())
    wickets = [card for card, ball in zip(cards, balls, strict=True) if ball.dismissals]
    for card in [(), *cards[::17], *cards[-30:], *wickets]:
        full, brief = model.forecast(card), model.forecast(card, brief=True)
        assert (brief.win, brief.draw) == (full.win, full.draw)
