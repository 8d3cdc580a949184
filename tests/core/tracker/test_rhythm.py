"""Polling when a ball is likely, within the feed's limits, by the monotonic clock."""

import random
from itertools import pairwise
from statistics import mean

import pytest

from core.cricket.match import Format
from core.engine.facts.play import Wicket
from core.engine.step import PATIENCE
from core.simulation.match import simulate
from core.tracker.paced_read import LONGEST_SECONDS
from core.tracker.rhythm import LONGEST_WAIT, RHYTHM, STEADY, After
from tests.core.rig import POLL, assert_never_twice, gist, of, replayed, running
from tests.core.scripts import scripted
from tests.core.tracker.following import MATCH, lists, until
from tests.core.tracker.timed_play import measure


@pytest.fixture
async def rig():
    async with running(RHYTHM) as each:
        yield each


async def live(rig, balls=10, match=MATCH):
    game = await rig.follow(match)
    game.bowl(balls)
    await rig.run_for(4 * POLL)
    rig.espn.requests.clear()
    return game


def timed(rig, method):
    """The times of the calls of one of the feed's methods, from now on. Dated lists are left out."""
    times, call = [], getattr(rig.feed, method)

    def spy(first, *rest):
        if method != "matches" or not first:
            times.append(rig.clock.time)
        return call(first, *rest)

    setattr(rig.feed, method, spy)
    return times


def least_gap(times):
    return min(later - earlier for earlier, later in pairwise(times)) + 1e-4


async def test_balls_wait_far_less_for_a_few_more_requests():
    luck = random.Random(1)
    kinds = ([After.BALL] * 3 + [After.BOUNDARY, After.BALL, After.OVER]) * 8
    usual = {After.BALL: 38, After.BOUNDARY: 43, After.OVER: 85}
    gaps = [(kind, usual[kind] * luck.uniform(0.75, 1.3)) for kind in kinds]
    steady, timely = await measure(gaps, STEADY), await measure(gaps, RHYTHM)
    assert mean(timely.waits) < 2.5 < 4 < mean(steady.waits)
    assert timely.requests <= 1.25 * steady.requests


@pytest.mark.parametrize(
    ("script", "reads"), [("1 1 1 1", range(6, 11)), ("1 1 1 W", (1, 2)), ("1 1 1 1 1 1", (1, 2))]
)
async def test_few_reads_are_made_just_after_a_wicket_or_an_over(rig, script, reads):
    game = await live(rig, balls=len(script.split()) - 1, match=scripted(script + " 1 1"))
    game.bowl()
    while rig.state(game).card[0].balls < game.bowled:
        await rig.run_for(0.5)
    times = timed(rig, "balls")
    await rig.run_for(50)
    assert len(times) in reads


@pytest.mark.parametrize("seed", range(3))
async def test_any_pace_of_play_gives_the_same_alerts_and_no_read_comes_too_soon(rig, seed):
    luck, match = random.Random(seed), simulate(seed, Format.T20)
    game = await rig.follow(match)
    game.toss()
    await rig.run_for(4 * POLL)
    balls, listings = timed(rig, "balls"), timed(rig, "matches")
    while game.left:
        game.bowl(luck.choice((1, 1, 5, 30)))
        await rig.tracker.look(game.id)
        await rig.run_for(luck.choice((0.5, 3, 20, 45)))
    game.finish()
    await rig.run_for(6 * POLL)
    assert_never_twice(rig.events)
    assert gist(rig.events) == gist(replayed(match))
    assert min(least_gap(balls), least_gap(listings)) >= POLL / 5


async def test_a_correction_is_seen_even_when_no_ball_is_likely(rig):
    game = await live(rig, balls=2)
    game.bowl()
    await rig.run_for(POLL * LONGEST_WAIT)
    times = timed(rig, "balls")
    await rig.run_for(40 * POLL)
    assert max(later - earlier for earlier, later in pairwise(times)) <= POLL * LONGEST_WAIT


@pytest.mark.parametrize(
    ("headers", "gap"),
    [
        ({"Cache-Control": "max-age=45"}, 45),
        ({"Cache-Control": "public, MAX-AGE=60, stale-while-revalidate=900", "Age": "15"}, 45),
        ({"Cache-Control": "max-age=31536000"}, 600),
    ],
)
async def test_nothing_is_asked_for_again_before_its_max_age_has_run_out(rig, headers, gap):
    game = await live(rig)
    rig.espn.headers = headers
    balls, listings = timed(rig, "balls"), timed(rig, "matches")
    for _ in range(10):
        game.bowl()
        rig.tracker.wake()
        await rig.tracker.look(game.id)
        await rig.run_for(gap / 3)
    assert (least_gap(balls), least_gap(listings)) == pytest.approx((gap, gap), abs=0.01)


async def test_quick_reads_do_not_use_up_the_patience_with_balls_that_trail_the_list(rig):
    game = await live(rig, balls=1)
    game.bowl()
    await rig.run_for(POLL)
    game.bowl()
    game.lag = 1
    await rig.run_for((PATIENCE - 1) * POLL)
    assert of(rig.events, Wicket) == []
    await rig.run_for(10 * POLL)
    assert len(of(rig.events, Wicket)) == 1


async def test_polling_goes_on_when_the_clock_is_set_back_an_hour(rig):
    game = await live(rig, balls=2)
    rig.clock.wall_offset = -3600
    game.bowl()
    await rig.run_for(3 * POLL)
    assert len(of(rig.events, Wicket)) == 1
    assert lists(rig)
    rig.espn.fail(502)
    await rig.run_for(10 * POLL)
    assert rig.tracker.age(game.id) >= 10 * POLL


async def test_polling_is_overdue_only_when_a_read_does_not_start_or_does_not_end(rig):
    game = await live(rig)
    rig.espn.fail(429, retry_after=3600)
    await rig.run_for(600)
    assert rig.tracker.overdue == 0
    rig.clock.time += 3600  # with no timer firing
    assert rig.tracker.overdue >= 3600 - POLL
    rig.espn.recover()
    await rig.run_for(POLL)
    assert rig.tracker.overdue == 0
    rig.espn.hold(match=game.id)
    await rig.tick()
    rig.clock.time += LONGEST_SECONDS + 50
    rig.clock.fire_timers()
    assert rig.tracker.overdue == 50
    rig.espn.recover()
    await until(lambda: rig.espn.asked(match=game.id))


async def test_a_fault_in_the_poll_itself_is_logged_once_shown_and_outlived(rig, monkeypatch, caplog):
    game = await live(rig, balls=2)
    with monkeypatch.context() as patch:
        patch.setattr(rig.journal, "has_follows", lambda: 1 / 0)
        await rig.run_for(10 * POLL)
    assert [each.exc_info[0] for each in caplog.records if each.exc_info] == [ZeroDivisionError]
    assert rig.tracker.overdue >= 9 * POLL
    game.bowl()
    await rig.run_for(2 * POLL)
    assert (len(of(rig.events, Wicket)), rig.tracker.overdue) == (1, 0)
