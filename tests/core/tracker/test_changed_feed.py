"""A feed that answers, but has changed or stopped: fans hear what can be read, and the operator hears why."""

import pytest

from core.cricket.match import Format
from core.engine.facts.match import Result
from core.engine.facts.play import Wicket
from core.tracker.feed_alarms import FORMAT, PLAY
from core.tracker.watchdog import ESSENTIAL_SECONDS, PLAY_POLLS
from tests.core.rig import POLL, of
from tests.core.scripts import scripted
from tests.core.tracker.following import MATCH, live, soon
from tests.core.tracker.mutations import boxed, changing, removed, renamed, set_to

CONTEST = "scores[].events[].competitions[]"
ITEM = "commentary.items[]"
NOT_FOUND = b'{"code":2404,"detail":"http error: not found"}'
TEST = scripted("1 " * 90, match_format=Format.MULTI_DAY)


async def play(rig, game, balls, polls_a_ball=1):
    events = []
    for _ in range(balls):
        game.bowl()
        events += await rig.poll(polls_a_ball)
    return events


@pytest.mark.parametrize(
    ("path", "change", "named", "wicket"),
    [
        (f"{CONTEST}.competitors[].score", set_to({"value": 7}), "score is of the wrong type", "named"),
        (f"{CONTEST}.status.type.state", set_to("live"), "state is 'live'", "named"),
        (f"{CONTEST}.class", removed, "class is missing", "named"),
        ("scores[].events", renamed, "events is missing", "named"),
        ("scores[].events[].date", set_to("14/10/2026"), "14/10/2026", "named"),
        (f"{ITEM}.bowler", boxed, "bowler is of the wrong type", "named"),
        ("scores", renamed, "`scores` is missing", "named"),
        ("commentary", renamed, "`commentary`", "unnamed"),
        ("commentary.items", renamed, "commentary.items is missing", "unnamed"),
        (f"{ITEM}.batsman", renamed, "items[].batsman is missing", "named"),
        (f"{ITEM}.dismissal", renamed, "items[].dismissal is missing", "named"),
    ],
)
async def test_a_changed_field_is_named_at_once_and_the_wicket_is_still_told(
    rig, path, change, named, wicket
):
    game = await live(rig, balls=40)
    rig.espn.rewrite = changing(path, change)
    events = await play(rig, game, 2, polls_a_ball=3)
    ((text, essential),) = rig.problems.values()
    assert named in text and "wicketbot record" in text and essential
    assert rig.tracker.is_stale(game.id) or path.startswith(CONTEST)
    (told,) = of(events + await play(rig, game, 4, polls_a_ball=8), Wicket)
    assert wicket == ("named" if told.fact.dismissal else "unnamed")
    rig.espn.rewrite = None
    await play(rig, game, 20)
    assert rig.problems == {}


async def test_a_state_that_nothing_explains_is_not_guessed(rig):
    game = rig.espn.add(MATCH)
    game.bowl(5)
    rig.journal.follows.add(game.id)
    rig.espn.rewrite = changing(f"{CONTEST}.status.type", set_to({"state": "x", "description": "y"}))
    await rig.poll(6)
    assert rig.events == []
    assert "state is 'x'" in rig.problems["feed"][0]


async def test_one_unreadable_match_is_told_of_but_leaves_the_bot_healthy(rig):
    game = await live(rig, balls=2)
    for other in "89":
        rig.espn.add(MATCH, id=other)
    rig.espn.rewrite = lambda what, body: (
        what == "scorepanel" and body["scores"] and body["scores"][0]["events"][-1].pop("date")
    )
    assert len(of(await play(rig, game, 4), Wicket)) == 1
    assert rig.problems[FORMAT][0].startswith("events[].date is missing")
    assert not rig.problems[FORMAT][1]


async def test_items_that_yield_no_ball_are_told_of(rig):
    game = await live(rig, balls=20)
    game.tamper = lambda items: [{"delivery": each} for each in items]
    await play(rig, game, 1)
    assert "yields no ball" in rig.problems[FORMAT][0]


async def test_a_fault_outlasts_its_match_until_another_is_read_soundly(rig):
    game = await live(rig)
    rig.espn.rewrite = changing(f"{ITEM}.dismissal", renamed)
    game.finish()
    await rig.poll(100)
    assert of(rig.events, Result)
    assert [essential for _, essential in rig.problems.values()] == [False]
    rig.espn.rewrite = None
    await play(rig, await live(rig, id="8"), 7)
    assert rig.problems == {}


@pytest.mark.parametrize(
    ("match_format", "title", "known"),
    [
        (Format.ONE_DAY, "", True),
        (Format.T20, "Final", True),
        (Format.MULTI_DAY, "2nd Test", True),
        (Format.MULTI_DAY, "", False),
    ],
)
async def test_with_no_class_the_format_comes_from_other_evidence_or_is_unknown(
    rig, match_format, title, known
):
    rig.espn.rewrite = changing(f"{CONTEST}.class", removed)
    game = await live(rig, match=scripted("1 1 W " + "1 " * 30, match_format=match_format), title=title)
    fixture = rig.state(game).fixture
    assert (fixture.format, fixture.format_known, fixture.international) == (
        match_format,
        known,
        "Test" in title,
    )
    assert len(of(rig.events, Wicket)) == 1


async def test_a_format_once_known_is_kept_when_its_evidence_goes(rig):
    game = await live(rig, match=scripted("1 " * 30, match_format=Format.ONE_DAY))
    without_class, without_limit = (
        changing(f"{CONTEST}.class", removed),
        changing(f"{CONTEST}.competitors[].score", set_to("10/0")),
    )
    rig.espn.rewrite = lambda *reply: (without_class(*reply), without_limit(*reply))
    await play(rig, game, 6)
    assert rig.state(game).fixture.format is Format.ONE_DAY


async def test_a_frozen_feed_shows_its_age_and_then_is_told_of(rig):
    game = await live(rig)
    await rig.poll(25)
    assert not rig.tracker.is_stale(game.id)
    await rig.poll(20)
    assert rig.tracker.is_stale(game.id) and rig.problems == {}
    assert rig.tracker.age(game.id) >= 45 * POLL
    await rig.restart()
    await rig.poll(PLAY_POLLS - 45)
    assert "stood still" in rig.problems[PLAY][0] and "wicketbot record 7" in rig.problems[PLAY][0]
    assert rig.problems[PLAY][1]
    rig.clock.time += ESSENTIAL_SECONDS
    await rig.poll()
    assert not rig.problems[PLAY][1]
    await play(rig, game, 1)
    assert (rig.problems, rig.tracker.is_stale(game.id), rig.tracker.age(game.id)) == ({}, False, 0)


async def test_a_frozen_match_that_nobody_follows_shows_its_age_too(rig):
    game = rig.espn.add(MATCH)
    game.bowl(10)
    await rig.tracker.look(game.id)
    await rig.poll(50)
    await rig.tracker.look(game.id)
    assert (rig.tracker.is_stale(game.id), rig.tracker.age(game.id)) == (True, 50 * POLL)


@pytest.mark.parametrize(
    ("pause", "minutes"),
    [
        ("Drinks", 20),
        ("Lunch", 45),
        ("Innings break", 45),
        ("Match delayed by rain", 480),
        ("Stumps", 19 * 60),
    ],
)
async def test_a_break_raises_no_alarm(rig, pause, minutes):
    game = await live(rig, match=TEST, international=True)
    game.pause(pause)
    await rig.poll(6)
    for _ in range(10):
        rig.clock.time += minutes * 6
        await rig.poll()
        assert not rig.tracker.is_stale(game.id)
    await play(rig, game, 3, polls_a_ball=8)
    assert rig.reports == []


async def test_an_interval_that_never_ends_is_told_of(rig):
    game = await live(rig, match=TEST)
    game.pause("Tea")
    await rig.poll(12)
    rig.clock.time += 3 * 3600
    await rig.poll()
    assert "stood still" in rig.problems[PLAY][0]


@pytest.mark.parametrize(("pause", "told"), [("", True), ("Stumps", False)])
async def test_a_followed_match_that_vanishes_is_told_of_and_can_still_be_looked_up(rig, pause, told):
    game = await live(rig, match=TEST)
    game.pause(pause)
    await rig.poll(6)
    rig.espn.rewrite = changing("scores", set_to([]))
    await rig.poll(40)
    assert ("vanished" in rig.problems.get(PLAY, ("",))[0]) == told
    assert [each.fixture.id for each in await rig.tracker.matches()] == [game.id]
    rig.espn.rewrite = None
    await play(rig, game, 6, polls_a_ball=3)
    assert rig.problems == {}


async def test_commentary_that_stops_while_the_score_moves_is_told_of(rig):
    game = await live(rig)
    for game.lag in range(1, 50):
        await play(rig, game, 1)
    assert "commentary of match 7" in rig.problems[PLAY][0]


async def test_a_list_that_stops_while_the_balls_go_on_is_told_of(rig):
    game = await live(rig)
    for game.list_lag in range(1, 22):
        await play(rig, game, 1, polls_a_ball=4)
    assert "entry for match 7" in rig.problems[PLAY][0]


async def test_commentary_that_only_trails_raises_no_alarm(rig):
    game = await live(rig, balls=30)
    game.lag = 15
    await play(rig, game, 30, polls_a_ball=3)
    assert rig.reports == []


@pytest.mark.parametrize("international", [False, True])
async def test_only_an_international_with_no_balls_is_told_of(rig, international):
    game = await rig.follow(MATCH, international=international)
    game.score_only = True
    assert len(of(await play(rig, game, 50), Wicket)) == 2
    assert ["has no balls" in text for text, _ in rig.problems.values()] == [True] * international


async def test_code_2404_is_a_match_with_no_commentary(rig):
    rig.espn.fail(500, what="playbyplay", body=NOT_FOUND)
    game = await live(rig, international=True)
    assert rig.state(game).score_only
    await play(rig, game, 50)
    assert len(of(rig.events, Wicket)) == 2
    assert (rig.reports, rig.tracker.is_stale(game.id)) == ([], False)


@pytest.mark.parametrize("blank", [{}, None])
async def test_a_day_with_a_blank_entry_is_asked_for_again(rig, blank):
    game = rig.espn.add(MATCH, start=soon(days=4))
    rig.journal.follows.add("another")
    rig.espn.rewrite = changing("scores[].events", set_to([blank]))
    await rig.poll()
    assert rig.tracker.listed == []
    rig.espn.rewrite = None
    await rig.poll(4)
    assert ([each.fixture.id for each in rig.tracker.listed], rig.reports) == ([game.id], [])


async def test_while_storage_fails_a_score_has_its_age(rig):
    game = await live(rig)
    rig.journal.full = True
    await play(rig, game, 12)
    assert (await rig.tracker.look(game.id)).card[0].balls == 10
    assert (rig.tracker.is_stale(game.id), rig.tracker.age(game.id)) == (True, 12 * POLL)


async def test_while_storage_fails_a_match_never_stored_has_its_true_score(rig):
    rig.journal.full = True
    game = rig.espn.add(MATCH)
    game.bowl(7)
    assert (await rig.tracker.look(game.id)).card[0].balls == 7
