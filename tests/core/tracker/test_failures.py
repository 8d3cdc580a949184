"""A feed that fails, hangs or refuses."""

import pytest

from core.engine.facts.play import Wicket
from core.engine.step import PATIENCE
from tests.core.rig import POLL, of
from tests.core.tracker.following import live, until


async def test_a_failed_first_load_does_not_make_a_match_score_only(rig):
    rig.espn.fail(502, what="playbyplay")
    game = await live(rig)
    assert of(rig.events, Wicket) == []
    rig.espn.recover()
    await rig.poll(5)
    assert of(rig.events, Wicket)[0].fact.dismissal
    assert not rig.state(game).score_only


@pytest.mark.parametrize(("status", "polls"), [(404, 0), (502, PATIENCE)])
async def test_commentary_that_is_absent_or_never_loads_gives_way_to_the_score(rig, status, polls):
    rig.espn.fail(status, what="playbyplay")
    game = await live(rig)
    await rig.poll(polls)
    assert rig.state(game).score_only


async def test_a_hanging_match_does_not_hold_up_another(rig):
    slow, quick = [await live(rig, balls=2, id=each) for each in ("1", "2")]
    rig.espn.hold(match=slow.id)
    for _ in range(3):
        quick.bowl()
        await rig.tick()
        await until(lambda: rig.state(quick).card[0].balls == quick.bowled)
    rig.espn.recover()
    await until(lambda: rig.espn.asked(match=slow.id))
    assert len(rig.espn.asked(match=slow.id)) == 1


async def test_one_502_costs_one_poll_and_is_not_reported(rig):
    game = await live(rig, balls=2)
    rig.espn.fail(502, times=1, what="playbyplay")
    game.bowl()
    assert len(of(await rig.poll(2), Wicket)) == 1
    assert rig.reports == []


async def test_retry_after_is_obeyed_by_polls_and_looks_alike(rig):
    game = await live(rig)
    rig.espn.fail(429, what="playbyplay", times=1, retry_after=50 * POLL)
    await rig.poll()
    rig.espn.requests.clear()
    for _ in range(49):
        await rig.poll()
        await rig.tracker.look(game.id)
        await rig.tracker.matches()
    assert rig.espn.requests == []
    assert "refused" in rig.reports[0]
    await rig.poll(2)
    assert rig.reports[1:] == [None]


async def test_an_unexpected_error_in_a_step_is_logged_and_reported_once(rig, monkeypatch, caplog):
    game = await live(rig, balls=2)
    game.bowl()
    with monkeypatch.context() as patch:
        patch.setattr("core.tracker.match_poller.step", lambda *_: 1 / 0)
        await rig.poll(10)
    assert [each.exc_info[0] for each in caplog.records if each.exc_info] == [ZeroDivisionError]
    assert rig.tracker.is_stale(game.id)
    assert len(of(await rig.poll(), Wicket)) == 1
    assert rig.reports == ["an unexpected ZeroDivisionError. The log has the details.", None]
