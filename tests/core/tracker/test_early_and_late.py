"""Matches that do not keep to their listed dates, and lists that disagree."""

from core.cricket.match import Phase
from core.engine.facts.match import Result
from core.engine.facts.play import Wicket
from tests.core.rig import POLL, of
from tests.core.tracker.following import MATCH, soon


async def test_a_match_that_starts_hours_early_is_told_live(rig):
    game = await rig.follow(MATCH, start=soon(hours=9))
    game.bowl(10)
    assert len(of(await rig.poll(7), Wicket)) == 1
    assert not any(each.late for each in rig.journal.commits)


async def test_a_match_called_off_hours_before_its_start_is_told(rig):
    game = await rig.follow(MATCH, start=soon(hours=9))
    game.abandon("Match abandoned without a ball bowled")
    assert len(of(await rig.poll(7), Result)) == 1


async def test_a_match_that_leaves_the_current_list_does_not_go_back_to_an_older_entry(rig):
    game = rig.espn.add(MATCH, start=soon())
    game.bowl(10)
    await rig.tracker.matches()
    game.finish()
    for game.listed in (True, False):
        rig.clock.time += 3 * POLL
        assert [each.status.phase for each in await rig.tracker.matches()] == [Phase.OVER]
