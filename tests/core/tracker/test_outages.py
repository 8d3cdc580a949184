"""Restarts, outages, and matches that ended unseen."""

from datetime import UTC, datetime, timedelta

import pytest

from core.cricket.match import Format
from core.engine.facts.match import Paused, Result
from core.engine.facts.play import Wicket
from core.engine.step import PATIENCE
from tests.core.rig import of
from tests.core.scripts import scripted
from tests.core.tracker.following import MATCH, live, soon


async def test_a_failed_commit_is_made_again_with_the_same_events(rig):
    game = await live(rig, balls=2)
    rig.journal.full = True
    game.bowl()
    assert await rig.poll(4) == []
    rig.journal.full = False
    assert [each.revision for each in of(await rig.poll(), Wicket)] == [1]


async def test_a_restart_neither_repeats_nor_loses(rig):
    game = await live(rig, balls=43)
    await rig.restart(after=60)
    assert rig.tracker.age(game.id) >= 60
    game.bowl()
    assert [each.fact.number for each in of(await rig.poll(3), Wicket)] == [2]
    assert not rig.journal.commits[-1].late


async def test_the_first_look_after_an_outage_is_late_and_has_all_that_was_missed(rig):
    game = await live(rig)
    mark = len(rig.journal.commits)
    await rig.restart(after=3600)
    game.finish()
    await rig.poll(3)
    (commit,) = rig.journal.commits[mark:]
    assert commit.late
    assert len(of(commit.events, Wicket, Result)) == 3


async def test_a_long_break_is_no_outage(rig):
    game = await live(rig)
    game.pause("Stumps")
    await rig.poll(200)
    mark = len(rig.journal.commits)
    game.bowl()
    await rig.poll(20)
    assert [each.late for each in rig.journal.commits[mark:]] == [False]


@pytest.mark.parametrize(("balls", "days"), [(30, [1, 2]), (0, [1])])
async def test_an_outage_from_stumps_to_stumps_tells_the_second_if_there_was_play(rig, balls, days):
    game = await live(rig, match=scripted("1 " * 60, match_format=Format.MULTI_DAY))
    game.day = 1
    game.pause("Stumps")
    await rig.poll(6)
    await rig.restart(after=86_400)
    game.bowl(balls)
    game.day = 2
    game.pause("Stumps")
    await rig.poll(40)
    assert [each.fact.day for each in of(rig.events, Paused)] == days


async def test_a_match_that_left_the_list_during_an_outage_is_still_finished(rig):
    game = await live(rig)
    await rig.restart(after=2 * 86_400)
    game.finish()
    game.listed = False
    await rig.poll(3)
    (commit,) = [each for each in rig.journal.commits if of(each.events, Result)]
    assert commit.late
    assert rig.tracker.tracked == 0


async def test_a_match_that_no_list_has_is_given_up_in_the_end(rig):
    game = await live(rig)
    del rig.espn.games[game.id]
    await rig.poll(5)
    assert rig.tracker.tracked == 1
    rig.clock.time += 8 * 86_400
    await rig.poll()
    assert rig.tracker.tracked == 0


async def test_a_match_already_over_raises_nothing(rig):
    game = rig.espn.add(MATCH)
    game.finish()
    game.lag = 2
    rig.journal.follows.add(game.id)
    await rig.poll(5)
    assert rig.espn.asked(match=game.id) == []
    assert (await rig.tracker.look(game.id)).finished
    await rig.restart()
    await rig.poll(PATIENCE + 5)
    assert rig.events == []


async def test_a_match_that_ended_since_a_look_is_no_backlog_for_a_new_follower(rig):
    game = rig.espn.add(MATCH)
    game.bowl(10)
    await rig.tracker.look(game.id)
    game.finish()
    await rig.poll(50)
    rig.journal.follows.add(game.id)
    rig.tracker.wake()
    assert await rig.poll(5) == []
    await rig.restart()
    assert await rig.poll(5) == []


@pytest.mark.parametrize("down", ["bot", "feed"])
@pytest.mark.parametrize(("hours", "still_current"), [(0.01, True), (5, True), (72, False)])
async def test_a_followed_match_played_wholly_within_an_outage_has_its_result(
    rig, down, hours, still_current
):
    rig.journal.follows.add("7")
    await rig.poll(2)
    start = datetime.fromtimestamp(rig.clock.now(), UTC) + timedelta(hours=-3 if still_current else 20)
    if down == "bot":
        await rig.restart(after=hours * 3600)
    else:
        rig.espn.fail()
        await rig.poll(31)
        rig.clock.time += hours * 3600
        rig.espn.recover()
    game = rig.espn.add(MATCH, start=start)
    game.finish()
    game.listed = still_current
    await rig.poll(15)
    await rig.restart()
    await rig.poll(5)
    (commit,) = rig.journal.commits
    assert commit.late
    assert len(of(commit.events, Result)) == 1


async def test_a_missed_result_survives_a_restart_before_it_is_stored(rig):
    rig.journal.follows.add("7")
    await rig.poll(2)
    await rig.restart(after=5 * 3600)
    rig.espn.add(MATCH).finish()
    rig.journal.full = True
    await rig.poll(5)
    rig.journal.full = False
    await rig.restart()
    assert len(of(await rig.poll(3), Result)) == 1


@pytest.mark.parametrize("still_current", [True, False])
async def test_a_match_that_was_over_before_the_outage_is_no_news_after_it(rig, still_current):
    game = rig.espn.add(MATCH, start=soon(minutes=-5))
    game.finish()
    game.listed = still_current
    rig.journal.follows.add(game.id)
    await rig.poll(2)
    await rig.restart(after=2 * 86_400)
    assert await rig.poll(10) == []


async def test_a_match_played_while_nobody_followed_anything_is_no_news(rig):
    rig.journal.follows.add("another")
    await rig.poll(2)
    rig.journal.follows.clear()
    await rig.poll()
    await rig.restart(after=5 * 3600)
    rig.espn.add(MATCH, start=soon(hours=1)).finish()
    rig.journal.follows.add("7")
    assert await rig.poll(10) == []
