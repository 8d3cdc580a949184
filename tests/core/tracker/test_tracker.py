import asyncio
import logging

import pytest

from core.clock import Clock
from core.cricket.match import Format, Phase
from core.engine.facts.match import InningsTerms, Result, TossWon
from core.engine.facts.play import Started, Wicket
from core.errors import FeedError
from core.tracker import Tracker
from core.tracker.live_scores import no_match
from tests.core.rig import CONTEXT, POLL, of
from tests.core.scripts import scripted
from tests.core.tracker.following import MATCH, lists, live, soon, until


async def test_nothing_is_fetched_while_nobody_follows_anything(rig):
    rig.espn.add(MATCH).bowl(5)
    await rig.poll(100)
    assert rig.espn.requests == []


async def test_a_live_match_costs_one_page_a_poll_and_a_list_every_third(rig):
    game = await live(rig, balls=40)
    other = rig.espn.add(MATCH, id="8")
    other.bowl(5)
    await rig.poll(12)
    assert [each.query["page"] for each in rig.espn.asked(match=game.id)] == ["2"] * 12
    assert len(lists(rig)) == 4
    assert rig.espn.asked(match=other.id) == []


async def test_a_distant_match_is_left_alone_until_the_toss_is_near(rig):
    game = await rig.follow(MATCH, start=soon(hours=3))
    await rig.poll(60)
    assert (rig.espn.asked(match=game.id), len(lists(rig)), rig.tracker.tracked) == ([], 11, 0)
    rig.clock.time += 2 * 3600
    await rig.poll()
    assert rig.tracker.tracked == 1
    game.toss()
    assert [type(each.fact) for each in await rig.poll(3)] == [TossWon]


@pytest.mark.parametrize(("interval", "reads"), [("Tea", 6), ("Stumps", 2), ("Drinks", 36)])
async def test_breaks_are_polled_slowly(rig, interval, reads):
    game = await live(rig, match=scripted("1 " * 20, match_format=Format.MULTI_DAY))
    game.pause(interval)
    await rig.poll(6)
    rig.espn.requests.clear()
    await rig.poll(36)
    assert len(rig.espn.asked("playbyplay")) == reads


async def test_a_score_only_match_has_the_list_read_every_poll(rig):
    game = await rig.follow(MATCH)
    game.score_only = True
    game.bowl(43)
    await rig.poll(3)
    game.bowl()
    assert len(of(await rig.poll(), Wicket)) == 1


async def test_the_end_of_an_innings_and_of_the_match_are_looked_up_at_once(rig):
    game = await live(rig, balls=119)
    while not lists(rig):
        await rig.poll()
    game.bowl()
    assert [each.score.target for each in of(await rig.poll(), InningsTerms)] == [119]
    game.rewrite(120, bat_runs=119)
    game.bowl()
    game.abandon("Australia won")
    assert len(of(await rig.poll(), Result)) == 1


async def test_lineups_come_before_the_first_ball_and_are_not_read_again(rig):
    game = await live(rig, balls=1)
    first = next(each for each in rig.journal.commits if of(each.events, Started))
    assert [len(each) for each in first.state.lineups.values()] == [11, 11]
    assert rig.contexts[-1][1:] == (first.state.lineups, first.state.toss)
    game.bowl(5)
    await rig.poll(40)
    assert rig.espn.asked("summary") == []


async def test_missing_lineups_hold_up_nothing(rig):
    rig.espn.fail(500, what="summary")
    await live(rig)
    assert len(of(rig.events, Wicket)) == 1
    assert rig.reports == []


async def test_a_followed_player_brings_in_their_match(rig):
    game = rig.espn.add(MATCH)
    game.toss()
    rig.journal.players.add("AUS Player 3")
    await rig.poll()
    game.bowl(3)
    assert len(of(await rig.poll(), Wicket)) == 1


async def test_a_match_without_the_followed_player_costs_one_summary(rig):
    game = rig.espn.add(MATCH)
    game.bowl(3)
    rig.journal.players.add("Somebody else")
    await rig.poll(70)
    assert [each.what for each in rig.espn.asked(match=game.id)] == ["summary"]


async def test_lineups_can_be_had_before_any_player_is_followed(rig):
    rig.espn.add(MATCH, id="on").toss()
    rig.espn.add(MATCH, id="no toss yet")
    for _ in range(2):
        assert {key: len(each) for key, each in (await rig.tracker.lineups()).items()} == {"on": 2}
    assert len(rig.espn.asked("summary")) == 2


async def test_a_match_is_stale_while_its_reads_fail(rig):
    broken, sound = [await live(rig, id=each) for each in ("1", "2")]
    rig.espn.fail(502, match=broken.id, times=1)
    broken.bowl()
    await rig.poll()
    assert (rig.tracker.is_stale(broken.id), rig.tracker.is_stale(sound.id)) == (True, False)
    await rig.poll()
    assert not rig.tracker.is_stale(broken.id)


async def test_a_look_does_not_wait_long_for_a_hanging_feed(rig, monkeypatch):
    monkeypatch.setattr("core.tracker.tracker.ANSWER_SECONDS", 0.01)
    game = await live(rig)
    rig.espn.hold()
    rig.clock.time += 5 * POLL
    assert (await rig.tracker.look(game.id)).card[0].balls == 10
    assert rig.tracker.is_stale(game.id)


async def test_every_step_is_offered_whether_or_not_it_changed_anything(rig):
    await live(rig)
    rig.steps.clear()
    await rig.poll(5)
    assert [(len(update.deliveries), *rest) for update, *rest in rig.steps] == [
        (10, CONTEXT, False, False)
    ] * 5


async def test_an_unchanged_match_is_not_committed(rig):
    await live(rig)
    commits = len(rig.journal.commits)
    await rig.poll(20)
    assert len(rig.journal.commits) == commits


async def test_every_ball_is_handed_on_after_its_commit(rig):
    game = await live(rig, balls=121)
    assert {each.sequence for each in rig.handed_on} == {each.sequence for each in game.balls[:121]}


async def test_a_look_before_a_follow_leaves_no_backlog(rig):
    game = rig.espn.add(MATCH)
    game.bowl(43)
    assert (await rig.tracker.look(game.id)).card[0].balls == 43
    rig.journal.follows.add(game.id)
    rig.tracker.wake()
    game.bowl()
    assert [each.fact.number for each in of(await rig.poll(), Wicket)] == [2]


async def test_a_wake_looks_for_followers_only_in_the_matches_that_may_have_gained_one(rig):
    for key in "12":
        rig.espn.add(MATCH, id=key).bowl(5)
    await rig.tracker.matches()
    rig.journal.follows = {"1", "2"}
    rig.tracker.wake(lambda fixture, _: fixture.id == "2")
    assert [each.id for each in rig.tracker._pollers.followed()] == ["2"]
    rig.journal.follows = {"1"}
    rig.tracker.wake(no_match)
    assert rig.tracker.tracked == 0


async def test_looks_share_one_read_and_it_lasts_a_poll(rig):
    game = rig.espn.add(MATCH)
    game.bowl(5)
    states = await asyncio.gather(*(rig.tracker.look(game.id) for _ in range(20)))
    game.bowl()
    states.append(await rig.tracker.look(game.id))
    assert {each.card[0].balls for each in states} == {5}
    assert [each.what for each in rig.espn.requests] == ["scorepanel", "playbyplay", "summary"]
    rig.clock.time += POLL
    assert (await rig.tracker.look(game.id)).card[0].balls == 6
    assert rig.tracker.age(game.id) == 0


async def test_an_unknown_match_has_no_state_and_no_age(rig):
    assert (await rig.tracker.look("404"), rig.tracker.age("404")) == (None, None)


async def test_an_unfollowed_match_is_dropped_from_memory(rig):
    game = await live(rig)
    rig.journal.follows = {"another"}
    rig.tracker.wake()
    await rig.poll(10)
    assert rig.espn.asked(match=game.id) == []
    assert list(rig.tracker._pollers) == []


async def test_matches_are_live_coming_and_finished_each_once(rig):
    starts = {"done": -5, "live": -1, "today": 1, "tomorrow": 26, "next-week": 6 * 24, "later": 20 * 24}
    games = {key: rig.espn.add(MATCH, id=key, start=soon(hours=hours)) for key, hours in starts.items()}
    games["done"].finish()
    games["live"].bowl()
    assert [each.fixture.id for each in await rig.tracker.matches()] == list(starts)[:-1]
    rig.espn.requests.clear()
    games["today"].bowl()
    rig.clock.time += 3 * POLL
    assert (rig.tracker.listed[2].status.phase, rig.tracker.list_age) == (Phase.COMING, 3 * POLL)
    assert (await rig.tracker.matches())[2].status.phase is Phase.LIVE
    assert len(lists(rig)) == 1


async def test_dated_lists_may_fail_harmlessly(rig):
    game = rig.espn.add(MATCH)
    await rig.tracker.look(game.id)
    rig.espn.fail(400, what="scorepanel")
    assert len(await rig.tracker.matches()) == 1
    assert (rig.reports, rig.tracker.failing) == ([], False)


async def test_a_feed_that_never_answered_is_an_error_not_an_empty_list(rig):
    rig.espn.fail(200)
    with pytest.raises(FeedError, match="web page"):
        await rig.tracker.matches()
    assert rig.tracker.list_age is None


async def test_many_matches_are_read_a_few_at_a_time(rig):
    for number in range(12):
        rig.espn.add(MATCH, id=str(number)).bowl(3)
        rig.journal.follows.add(str(number))
    await rig.poll()
    await rig.poll()
    counts = [len(rig.espn.asked("playbyplay"))]
    for _ in range(2):
        await rig.run_for(POLL / 6 + 0.001)
        counts.append(len(rig.espn.asked("playbyplay")))
    assert counts == [12 + 4, 12 + 8, 12 + 12]


async def test_a_look_at_a_followed_match_does_not_wait_for_the_read_on_its_way(rig):
    game = await live(rig)
    rig.espn.hold()
    await rig.tick()
    assert (await rig.tracker.look(game.id)).card[0].balls == 10
    assert not rig.tracker.is_stale(game.id)


async def test_the_real_clock_polls_a_slow_feed_without_warnings(rig, caplog):
    game = rig.espn.add(MATCH)
    game.toss()
    rig.journal.follows.add(game.id)
    tracker = Tracker(rig.feed, lambda *_: CONTEXT, rig.journal, Clock(), 0.002, lambda *_, **__: None)
    tracker.start()
    await until(lambda: of(rig.events, TossWon))
    game.finish()
    await until(lambda: of(rig.events, Result))
    await tracker.stop()
    assert [each for each in caplog.records if each.levelno >= logging.WARNING] == []
