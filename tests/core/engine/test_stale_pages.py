"""Each page of the commentary is cached apart, so one reply can mix old balls with new ones."""

import pytest

from core.engine.events import Change
from core.engine.facts.play import BatterMilestone, Wicket
from tests.core.rig import changes
from tests.core.scripts import FIFTY, playing

RAISE, AMEND, RETRACT = Change
FIFTY_BALL = len(FIFTY.split()) - 1


@pytest.mark.parametrize("known", [25, 28])
@pytest.mark.parametrize("with_correction", [0, 1])
async def test_a_stale_page_before_a_fresh_one_does_not_bring_back_a_fifty(rig, known, with_correction):
    game = await playing(rig, FIFTY + " ." * 30, balls=known - with_correction)
    old_page = []
    game.tamper = lambda items: old_page.extend(items) or items
    game.bowl(with_correction)
    game.commentary(1, 25)
    game.tamper = None
    game.rewrite(FIFTY_BALL, bat_runs=0, byes=4, boundary=False)
    await rig.poll(1 if with_correction else 3)
    game.tamper = lambda items: old_page[:25] + items[25:]
    await rig.poll()
    game.bowl()
    await rig.poll(2)
    game.tamper = None
    game.bowl()
    await rig.poll(3)
    assert changes(rig.events, BatterMilestone) == [RAISE, RETRACT]
    assert rig.state(game).card[0].balls == known + 2


async def test_a_correction_that_the_scorer_undoes_is_believed_with_the_next_ball(rig):
    game = await playing(rig, "1 1 W . . .", balls=4)
    original = game.balls[2].dismissals
    game.rewrite(2, dismissals=())
    await rig.poll(3)
    game.rewrite(2, dismissals=original)
    game.bowl()
    await rig.poll()
    assert changes(rig.events, Wicket) == [RAISE, RETRACT, RAISE]
