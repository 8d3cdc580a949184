"""What stays the same across a switch, and which corrections still get through."""

import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from core.engine.events import Change
from core.engine.facts.match import InningsTerms, Paused, Result, Resumed, TossWon
from core.engine.facts.play import Wicket
from core.feeds.failover import is_provisional
from storage.bot.store import Store
from tests.core.feeds.failover.rig import (
    BALLS,
    T20,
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
from wicketbot.app.knowledge import Knowledge

pytestmark = pytest.mark.slow


async def test_a_wicket_that_espn_told_and_cricbuzz_shows_overturned_is_taken_back(rig):
    at = next(n for n in WICKETS if BALLS[n - 1].dismissals[0].bowler and BALLS[n - 1].balls % 6)
    out, last = BALLS[at - 1].batter, BALLS[at]
    game = await under_way(rig, at)
    rig.espn.fail()
    game.cricbuzz.rewrite(-1, dismissals=())
    game.cricbuzz.rewrite(at, batter=out, non_striker=BALLS[at - 1].non_striker, bowler=last.bowler)
    game.cricbuzz.bowl()
    assert changes(await rig.poll(3), Wicket) == [Change.RETRACT]


async def test_a_correction_on_cricbuzz_during_a_takeover_is_passed_on(rig):
    game = await taken_over(rig, WICKETS[2] - 6)
    game.cricbuzz.rewrite(-1, dismissals=())
    assert changes(await rig.poll(4), Wicket) == [Change.RETRACT]


async def test_a_wide_that_only_espn_has_loses_no_ball_of_that_over(rig):
    wide = next(n for n, ball in enumerate(BALLS) if ball.wides and ball.balls % 6 < 3)
    game = await under_way(rig, wide + 2)
    del game.cricbuzz.steps[wide]
    game.cricbuzz.bowled -= 1
    rig.espn.fail()
    await rig.play(game, 8)
    rig.espn.recover()
    await rig.play(game, 30)
    assert [each.sequence for each in rig.state(game).window.balls] == [
        e.sequence for e in BALLS[: wide + 40]
    ]
    assert_each_once(rig.events)


async def test_a_live_score_that_trails_the_commentary_changes_no_alert(rig, tmp_path):
    game = await taken_over(rig)
    game.cricbuzz.score_lag = 2
    await rig.play(game, 90)
    game.cricbuzz.score_lag = 0
    await rig.play(game, game.left, each=4)
    await rig.end(game)
    assert_each_once(rig.events)
    assert told(rig.events) == told(await on_espn_alone(tmp_path, T20))


async def test_overs_that_rain_cut_stay_cut_on_cricbuzz(rig):
    game = await under_way(rig)
    game.espn.revise(overs=18)
    await rig.play(game, 6)
    rig.espn.fail()
    assert not of(await rig.play(game, 20), InningsTerms)
    assert rig.state(game).card[-1].ball_limit == 108


async def test_a_break_is_not_told_again_under_the_other_feeds_name_for_it(rig):
    game = await under_way(rig)
    game.espn.pause("Match delayed by rain")
    game.cricbuzz.pause("Tea")
    await rig.poll(8)
    rig.espn.fail()
    await rig.poll(30)
    await rig.play(game, 6)
    assert [type(each.fact) for each in of(rig.events, Paused, Resumed)] == [Paused, Resumed]


async def test_a_result_is_not_reworded_when_espn_comes_back(rig):
    game = await taken_over(rig, len(BALLS) - 12)
    await rig.end(game)
    rig.espn.recover()
    await rig.restart()
    await rig.poll(40)
    assert changes(rig.events, Result) == [Change.RAISE]


async def test_the_fixture_stays_as_espn_had_it_though_cricbuzz_has_other_names(rig):
    game = await under_way(rig)
    game.cricbuzz.names["australia"] = "Sponsor 1 Australia"
    fixture = rig.state(game).fixture
    rig.espn.fail()
    await rig.play(game, 8)
    assert rig.source == "Cricbuzz"
    assert [each.fixture for each in rig.tracker.listed] == [fixture] == [rig.state(game).fixture]


async def test_a_match_first_seen_on_cricbuzz_keeps_its_id_and_its_players(rig):
    game = rig.add(T20)
    game.id = game.cricbuzz.id
    rig.journal.follows |= {game.id, game.espn.id}
    rig.espn.fail()
    game.toss()
    await rig.poll(3)
    await rig.play(game, 60, each=3)
    rig.espn.recover()
    await rig.play(game, 30)
    await rig.restart()
    await rig.play(game, game.left, each=4)
    await rig.end(game)

    assert rig.source == "ESPN"
    assert {each.state.fixture.id for each in rig.journal.commits} == {game.id}
    assert [each.fixture.id for each in rig.tracker.listed] == [game.id]
    assert is_provisional(game.id) and not is_provisional(game.espn.id)
    # Only ESPN names the sides, so they are edited into the toss once it is back.
    toss, with_sides = of(rig.events, TossWon)
    assert (toss.fact.sides, with_sides.change, len(with_sides.fact.sides)) == ({}, Change.AMEND, 2)
    assert_each_once([each for each in rig.events if each is not with_sides])
    assert len(of(rig.events, Wicket)) == len(WICKETS)
    state = rig.state(game)
    assert {*state.card[0].batters} <= {each.id for each in state.lineups[state.card[0].team.id]}


async def test_a_key_set_in_mid_match_takes_up_where_espn_broke(tmp_path):
    async with running(tmp_path, cricbuzz_key=None) as rig:
        game = await under_way(rig, 70)
        store = Store(tmp_path)
        store.states.save(rig.state(game), rig.clock.now())
        store.close()
        rig.espn.fail()
        await rig.restart(cricbuzz_key=KEY)
        await rig.play(game, game.left, each=4)
        await rig.end(game)
    assert_each_once(rig.events)
    assert told(rig.events) == told(await on_espn_alone(tmp_path, T20))


async def test_a_key_removed_in_mid_match_leaves_espn_to_go_on(rig):
    game = await taken_over(rig, 60)
    rig.espn.recover()
    await rig.restart(cricbuzz_key=None)
    await rig.play(game, game.left, each=6)
    assert changes(rig.events, Wicket).count(Change.RAISE) == len(WICKETS)


@pytest.mark.parametrize("has_listed", [False, True])
async def test_another_crawler_goes_on_under_the_same_ids_while_espn_is_down(rig, tmp_path, has_listed):
    game = await taken_over(rig, 70)
    await rig.restart(home=tmp_path / "another")
    if has_listed:
        assert is_provisional((await rig.feed.matches())[0].fixture.id)
    rig.feed.adopt(rig.state(game))
    await rig.play(game, game.left, each=4)
    await rig.end(game)
    assert [each.fixture.id for each in rig.tracker.listed] == [game.id]
    assert_each_once(rig.events)
    assert told(rig.events) == told(await on_espn_alone(tmp_path, T20))


async def test_history_leaves_a_match_with_cricbuzzs_id_to_come_in_under_cricinfos(rig, tmp_path):
    game = rig.add(T20)
    game.bowl(30)
    rig.espn.fail()
    await rig.tracker.matches()
    provisional = await rig.tracker.look(game.cricbuzz.id)
    knowledge = Knowledge(tmp_path)
    for state in (provisional, replace(provisional, fixture=game.espn.match.fixture)):
        knowledge.learn(state, ())
    knowledge.close()
    with closing(sqlite3.connect(tmp_path / "history.db")) as history:
        assert history.execute("SELECT DISTINCT match FROM log").fetchall() == [(game.espn.id,)]


async def test_a_live_score_that_names_no_ball_changes_no_alert(rig, tmp_path):
    game = await under_way(rig)
    game.cricbuzz.tamper = lambda reply: reply | {"miniscore": reply["miniscore"] | {"timestamp": None}}
    rig.espn.fail()
    await rig.play(game, game.left, each=3)
    await rig.end(game)
    assert_each_once(rig.events)
    assert told(rig.events) == told(await on_espn_alone(tmp_path, T20))
