"""When the second feed takes a match over, when it hands back, and what it costs."""

import asyncio
import logging

from msgspec import json

from core.engine.events import Change
from core.engine.facts.match import Result
from core.engine.facts.play import Wicket
from tests.core.feeds.failover.rig import (
    BALLS,
    HANDED_BACK,
    T20,
    TAKEN_OVER,
    WICKETS,
    assert_each_once,
    on_espn_alone,
    running,
    taken_over,
    told,
    under_way,
)
from tests.core.rig import changes, of
from tests.standins.cricbuzz import KEY
from tests.standins.cricbuzz_shapes import ADVERT


async def test_nothing_is_spent_while_espn_is_well(rig):
    game = await under_way(rig)
    game.espn.pause()
    await rig.poll(120)
    await rig.play(game, game.left, each=5)
    await rig.end(game)
    assert (rig.cricbuzz.requests, rig.notices) == ([], [])


async def test_a_lone_failure_is_no_reason_to_switch(rig):
    game = await under_way(rig)
    rig.espn.fail(what="playbyplay", times=1)
    rig.espn.fail(what="scorepanel", times=1)
    await rig.play(game, 6)
    assert rig.cricbuzz.requests == []


async def test_the_operator_hears_once_of_a_takeover_and_once_of_the_handing_back(rig):
    game = await taken_over(rig)
    await rig.play(game, 20)
    assert rig.notices == [TAKEN_OVER]
    rig.espn.recover()
    await rig.play(game, 30)
    assert (rig.source, rig.notices, rig.reports) == ("ESPN", [TAKEN_OVER, HANDED_BACK], [])


async def test_spending_stops_once_the_match_is_handed_back(rig):
    game = await taken_over(rig)
    rig.espn.recover()
    await rig.play(game, 30)
    spent = len(rig.cricbuzz.requests)
    await rig.play(game, 30)
    assert len(rig.cricbuzz.requests) == spent


async def test_a_refusal_is_covered_at_once_and_espn_is_left_alone_for_as_long_as_it_asks(rig):
    game = await under_way(rig)
    rig.espn.fail(429, retry_after=600)
    await rig.play(game, 1)
    asked = len(rig.espn.requests)
    assert rig.source == "Cricbuzz"
    await rig.play(game, 30)
    assert len(rig.espn.requests) == asked


async def test_an_espn_that_hangs_holds_up_no_ball_after_a_takeover(rig):
    game = await taken_over(rig)
    rig.espn.recover()
    rig.espn.hold(what="playbyplay")
    for _ in range(15):
        game.bowl()
        await rig.tick()
        async with asyncio.timeout(10):
            while rig.state(game).window.last != BALLS[game.espn.bowled - 1].sequence:  # noqa: ASYNC110
                await asyncio.sleep(0.001)


async def test_commentary_that_stops_behind_the_list_is_taken_over_before_a_wicket_goes_unnamed(rig):
    game = await under_way(rig, WICKETS[1] - 2)
    for game.espn.lag in range(1, 25):
        await rig.play(game, 1)
    assert rig.source == "Cricbuzz"
    assert all(each.fact.dismissal for each in of(rig.events, Wicket))
    assert "ESPN has fallen behind on India v Australia" in rig.notices[0][1]
    game.espn.lag = 0
    await rig.play(game, 6)
    assert rig.source == "ESPN"
    assert_each_once(rig.events)


async def test_a_feed_that_freezes_altogether_is_taken_over_to_the_result(rig):
    game = await under_way(rig, len(BALLS) - 30)
    game.cricbuzz.finish()
    events = await rig.poll(40)
    assert of(events, Result)
    assert len(of(rig.events, Wicket)) == len(WICKETS)


async def test_a_long_silence_that_both_feeds_share_costs_a_few_requests_and_no_notice(rig):
    await under_way(rig)
    await rig.poll(250)
    assert (rig.source, rig.notices) == ("ESPN", [])
    assert 1 <= len(rig.cricbuzz.requests) <= 6


async def test_a_stale_espn_is_not_waited_on_again_after_a_restart(rig):
    game = await under_way(rig)
    game.cricbuzz.bowl(5)
    await rig.poll(35)
    await rig.restart()
    game.cricbuzz.bowl(1)
    await rig.poll(2)
    assert rig.state(game).window.last == BALLS[25].sequence


async def test_balls_bowled_while_both_feeds_were_down_are_caught_up_across_the_innings_break(rig, tmp_path):
    game = await under_way(rig, 90)
    rig.espn.fail()
    rig.cricbuzz.fail()
    await rig.play(game, 80, each=8)
    assert "ESPN answered HTTP 502, and Cricbuzz answered HTTP 502" in rig.reports[0]
    rig.cricbuzz.recover()
    await rig.play(game, game.left, each=2)
    await rig.end(game)
    assert_each_once(rig.events)
    assert told(rig.events) == told(await on_espn_alone(tmp_path, T20))


async def test_espn_is_read_again_as_soon_as_cricbuzz_fails_too(rig):
    game = await under_way(rig)
    rig.espn.fail(what="playbyplay", times=2)
    await rig.play(game, 2)
    rig.cricbuzz.fail()
    await rig.play(game, 1)
    assert (rig.source, rig.state(game).window.last) == ("ESPN", BALLS[22].sequence)


async def test_a_match_that_cricbuzz_lacks_is_looked_for_seldom(rig):
    await under_way(rig)
    rig.cricbuzz.games.clear()
    rig.espn.fail(what="playbyplay")
    await rig.poll(80)
    assert (rig.cricbuzz.requests, rig.notices) == (["/matches/v1/live"], [])
    assert "Cricbuzz does not list the match" in rig.reports[0]


async def test_as_first_choice_cricbuzz_gives_the_balls_under_espns_ids(tmp_path):
    async with running(tmp_path, first_feed="cricbuzz") as rig:
        game = await under_way(rig)
        asked = len(rig.espn.asked("playbyplay"))
        await rig.play(game, 60, each=3)
        assert (rig.source, len(rig.espn.asked("playbyplay"))) == ("Cricbuzz", asked)
    assert all(each.key.startswith(f"{game.id}:1:wicket:cricinfo:") for each in of(rig.events, Wicket))


async def test_as_first_choice_a_small_quota_is_made_up_from_espn_with_no_delay(tmp_path):
    async with running(tmp_path, first_feed="cricbuzz", cricbuzz_monthly_quota=200) as rig:
        game = await under_way(rig)
        await rig.play(game, 90)
        assert rig.state(game).window.last == BALLS[109].sequence
        assert len(rig.cricbuzz.requests) < 50
    assert rig.notices == []
    assert_each_once(rig.events)


async def test_a_small_quota_slows_a_takeover_and_loses_no_wicket(tmp_path):
    async with running(tmp_path, cricbuzz_monthly_quota=200) as rig:
        game = await taken_over(rig)
        while game.left:
            await rig.play(game, 1, each=2)
            await rig.poll(2)
        game.finish()
        for _ in range(45):  # past midnight, the new day's list takes some of the credit
            rig.clock.time += 180
            await rig.poll(3)
        assert len(rig.cricbuzz.requests) < 100
    assert changes(rig.events, Wicket).count(Change.RAISE) == len(WICKETS)
    assert Change.RETRACT not in changes(rig.events, Wicket)
    assert of(rig.events, Result)


async def test_the_quota_is_a_hard_stop_that_a_restart_does_not_lift(tmp_path):
    async with running(tmp_path, cricbuzz_monthly_quota=15) as rig:
        game = await taken_over(rig)
        await rig.play(game, 40)
        spent = ("cricbuzz", "Cricbuzz's quota of 15 requests a month is used up")
        assert rig.notices == [TAKEN_OVER, spent]
        await rig.restart()
        await rig.play(game, 20)
        assert len(rig.cricbuzz.requests) == 15


async def test_neither_an_advert_nor_the_key_gets_into_a_state_an_event_or_the_log(rig, caplog):
    caplog.set_level(logging.DEBUG)
    game = await taken_over(rig)
    await rig.play(game, 30, each=3)
    rig.cricbuzz.fail(403, f"Invalid API key {KEY}")
    await rig.play(game, 5)
    kept = json.encode([(each.state, each.events) for each in rig.journal.commits]).decode()
    everything = f"{kept} {rig.tracker.listed} {rig.notices} {rig.reports} {caplog.text}"
    assert rig.notices[-1] == ("cricbuzz", "Cricbuzz refused the key (HTTP 403)")
    assert [each for each in (KEY, *ADVERT.values()) if each in everything] == []
