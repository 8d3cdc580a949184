"""Each kind of untidiness in ESPN's real balls, played through the real client, tracker and engine."""

import pytest
from msgspec.structs import replace

from core.cricket.match import Closure, Dismissal
from core.cricket.played import PlayedInnings
from core.engine.events import Change
from core.engine.facts.match import InningsEnd
from core.engine.facts.play import BatterMilestone, FiveWickets, HatTrick, Wicket
from core.engine.step import PATIENCE
from tests.core.rig import changes, gist, of, replayed
from tests.core.scripts import FIFTY, scripted

RAISE, AMEND, RETRACT = Change
# Seven overs, with a fifty in the third and a hat-trick in the fifth, which spans two pages.
LIVELY = FIFTY + " . ." + " 2" * 9 + " W W W . 4 2" + " ." * 11 + " W"


def changed(item, **parts):
    return item | {key: item[key] | each if isinstance(each, dict) else each for key, each in parts.items()}


def at(indexes, change):
    """A tamper that changes those items."""
    return lambda items: [change(each) if index in indexes else each for index, each in enumerate(items)]


def renumbered(item, over, ball=None):
    ball = item["over"]["ball"] if ball is None else ball
    done = max(over - 1, 0)
    labels = {"number": over, "ball": ball, "overs": done + min(ball, 6) / 10}
    return changed(item, sequence=100_000 + done * 100 + ball, over=labels)


async def ball_by_ball(rig, match, tamper):
    game = await rig.follow(match)
    game.tamper = tamper
    while game.left:
        game.bowl()
        await rig.poll()
    await rig.poll(4)
    return game


def assert_all_is_told_once(rig, match):
    feats = (Wicket, BatterMilestone, HatTrick)
    assert gist(of(rig.events, *feats)) == gist(of(replayed(match), *feats))
    assert set(changes(rig.events, *feats)) == {RAISE}


def logged(rig, game):
    state = rig.state(game)
    return PlayedInnings(state.card[0].score, state.window.balls)


def blank(item, *roles):
    return item | {role: {"athlete": {}, "totalRuns": 0, "conceded": 0} for role in roles}


UNTIDY = {
    "an over numbered 0": at(range(24, 30), lambda item: renumbered(item, 0, 0)),
    "every over numbered 0 from the second": at(range(6, 99), lambda item: renumbered(item, 0, 0)),
    "a wicket two overs back": at([25], lambda item: renumbered(item, 3)),
    "a wicket one over back": at([24], lambda item: renumbered(item, 4)),
    "an over numbered one too high": at(range(24, 30), lambda item: renumbered(item, 6)),
    "a wicket far ahead": at([26], lambda item: renumbered(item, 19)),
    "a ball's number used twice": at([25], lambda item: renumbered(item, 5, 1)),
    "a count of balls far ahead": at([25], lambda item: changed(item, innings={"balls": 110})),
    "a count of balls behind": at([26], lambda item: changed(item, innings={"balls": 9})),
    "no over": at(range(20, 30), lambda item: item | {"over": None}),
    "no innings": at(range(20, 30), lambda item: item | {"innings": None}),
    "no period or team": at(range(20, 30), lambda item: item | {"period": None, "team": None}),
    "no striker": at([12, 24], lambda item: blank(item, "batsman")),
    "nobody at all": at(
        [7], lambda item: blank(item, "batsman", "otherBatsman", "bowler") | {"dismissal": {}}
    ),
    "no other batter": at(range(25, 29), lambda item: blank(item, "otherBatsman")),
    "a bowler with no id": at(
        [25], lambda item: changed(item, bowler={"athlete": item["bowler"]["athlete"] | {"id": None}})
    ),
    "no dismissals": at(range(99), lambda item: item | {"dismissal": None}),
    "no flag on a dismissal": at([25], lambda item: changed(item, dismissal={"dismissal": None})),
    "a total that lags the wicket": at([24], lambda item: changed(item, innings={"wickets": 0})),
}


@pytest.mark.parametrize("fault", UNTIDY)
async def test_the_same_is_told_of_untidy_balls(rig, fault):
    match = scripted(LIVELY)
    game = await ball_by_ball(rig, match, UNTIDY[fault])
    assert_all_is_told_once(rig, match)
    score = rig.state(game).card[0].score
    assert (score.runs, score.wickets, score.balls) == (match.innings[0].score.runs, 4, 42)


@pytest.mark.parametrize("fault", UNTIDY)
async def test_the_same_is_told_of_untidy_balls_that_come_all_at_once(rig, fault):
    game = await rig.follow(match := scripted(LIVELY))
    game.tamper = UNTIDY[fault]
    game.bowl(game.left)
    await rig.poll(6)
    assert_all_is_told_once(rig, match)


async def test_a_wicket_whose_bowler_is_unknown_is_told_by_name_and_credited_to_nobody(rig):
    def unknown(item):
        return blank(item, "bowler") | {"shortText": "? to " + item["shortText"].partition(" to ")[2]}

    game = await ball_by_ball(rig, scripted("W W W W W 4"), at(range(6), unknown))
    told = [each.fact.dismissal for each in of(rig.events, Wicket)]
    assert [(each.kind, each.bowler, each.fielders) for each in told] == [("caught", None, ("Fielder",))] * 5
    assert of(rig.events, HatTrick, FiveWickets) == []
    assert (rig.state(game).card[0].bowlers, rig.state(game).card[0].runs) == ({}, 4)


async def test_a_wait_in_the_over_of_an_unknown_bowler_raises_no_alarm(rig):
    unknown = at(range(12, 18), lambda item: blank(item, "bowler") | {"shortText": "? to Opener, 2 runs"})
    await ball_by_ball(rig, scripted("2 " * 16), unknown)
    await rig.poll(12)
    assert rig.reports == []


async def test_a_ball_that_names_nobody_still_counts_and_puts_nobody_on_the_card(rig):
    nameless = at([0], lambda item: blank(item, "batsman") | {"dismissal": {}, "shortText": "X to Y, FOUR"})
    game = await ball_by_ball(rig, scripted("4 2"), nameless)
    innings = rig.state(game).card[0]
    assert (innings.runs, sorted(each.runs for each in innings.batters.values())) == (6, [0, 6])


@pytest.mark.parametrize("absent", [1, 2])
@pytest.mark.parametrize("shown_by", ["balls", "list", "both"])
async def test_a_side_with_batters_absent_is_all_out_with_no_wicket_invented(rig, absent, shown_by):
    down = 10 - absent
    ten = at([2 * down - 1], lambda item: changed(item, innings={"wickets": 10}))
    game = await ball_by_ball(rig, scripted(". W " * down), None if shown_by == "list" else ten)
    if shown_by != "balls":
        game._scores[-1][1] = replace(game._scores[-1][1], wickets=10)
    await rig.poll(PATIENCE + 6)
    assert [bool(each.fact.dismissal) for each in of(rig.events, Wicket)] == [True] * down
    (end,) = of(rig.events, InningsEnd)
    assert (end.score.wickets, end.score.closure) == (down, Closure.ALL_OUT)
    assert logged(rig, game).adds_up


@pytest.mark.parametrize("total", [9, 10])
async def test_a_retirement_at_nine_down_ends_the_innings_and_is_no_wicket(rig, total):
    def unflagged(item):
        return changed(item, dismissal={"dismissal": False}, innings={"wickets": total})

    game = await ball_by_ball(rig, scripted("W " * 9 + "R"), at([9], unflagged))
    innings = rig.state(game).card[0]
    assert (len(of(rig.events, Wicket)), innings.closure) == (9, Closure.ALL_OUT)
    assert [each.kind for each in innings.retirements.values()] == ["retired hurt"]


async def test_a_retired_batter_who_comes_back_is_retired_no_longer(rig):
    game = await rig.follow(scripted("R . W 2"))
    game.rewrite(3, batter=game.balls[0].batter)
    game.bowl(3)
    await rig.poll(3)
    ((key, _),) = rig.state(game).card[0].retirements.items()
    assert rig.state(game).card[0].is_not_out(key)
    game.bowl()
    await rig.poll()
    assert rig.state(game).card[0].retirements == {}


async def test_after_a_wicket_only_in_the_total_nobody_is_retired_or_not_out_without_evidence(rig):
    game = await rig.follow(scripted("2 W 2"))
    game.rewrite(1, dismissals=(Dismissal(game.balls[1].batter, "run out"),))
    game.tamper = at([1], lambda item: item | {"dismissal": {}})

    async def not_out(balls):
        game.bowl(balls)
        await rig.poll(3)
        innings = rig.state(game).card[0]
        assert not innings.retirements
        return [innings.is_not_out(each) for each in innings.batters]

    assert await not_out(2) == [False, False]
    assert await not_out(1) == [False, True, True]
    assert changes(rig.events, Wicket) == [RAISE]


@pytest.mark.parametrize(("jump", "whole"), [(5, True), (10, True), (3, False)])
async def test_penalty_runs_that_show_only_in_the_total_leave_the_innings_whole(rig, jump, whole):
    game = await rig.follow(scripted("1 . 2 W 1"))
    game.rewrite(1, penalty=jump)
    game.tamper = at([1], lambda item: item | {"scoreValue": 0})
    game.bowl(5)
    await rig.poll(3)
    assert (logged(rig, game).score.runs, logged(rig, game).adds_up) == (4 + jump, whole)


async def test_five_runs_from_balls_that_are_missing_are_not_taken_for_a_penalty(rig):
    game = await ball_by_ball(rig, scripted("1 4 1 2 ."), lambda items: items[:1] + items[3:])
    assert not logged(rig, game).adds_up


async def test_play_goes_on_past_a_page_that_is_an_item_short(rig):
    game = await rig.follow(match := scripted("2 " * 30 + "W " + ". " * 30 + "W"))
    whole = game.commentary

    def short(page, size):
        reply = whole(page, size)["commentary"]
        if page == 1 and len(reply["items"]) == size:
            del reply["items"][20]
        return {"commentary": reply}

    game.commentary = short
    while game.left:
        game.bowl()
        await rig.poll()
    assert rig.state(game).window.last == game.balls[-1].sequence
    assert gist(of(rig.events, Wicket)) == gist(of(replayed(match), Wicket))


async def run_out_of_the_wrong_batter(rig, text):
    game = await rig.follow(scripted("2 1 . W 2"))
    ball = game.balls[3]
    game.rewrite(3, dismissals=(Dismissal(ball.batter, "run out"),))
    game.rewrite(4, batter=ball.non_striker, non_striker=game.balls[4].batter)
    game.tamper = at(
        [3], lambda item: changed(item, dismissal={"batsman": item["otherBatsman"], "text": text})
    )
    for _ in range(5):
        game.bowl()
        await rig.poll(3)
    return ball, [(each.change, each.fact.dismissal.player.name) for each in of(rig.events, Wicket)]


async def test_the_figures_in_a_dismissals_text_say_which_batter_was_run_out(rig):
    ball, told = await run_out_of_the_wrong_batter(rig, "IND Player run out 0 (2b 0x4 0x6)")
    assert told == [(RAISE, ball.batter.name)]


async def test_a_run_out_is_put_right_when_the_batter_it_named_faces_on(rig):
    ball, told = await run_out_of_the_wrong_batter(rig, "")
    wrong, right = ball.non_striker.name, ball.batter.name
    assert told == [(RAISE, wrong), (RETRACT, wrong), (RAISE, right)]


async def test_a_fifty_is_told_though_the_strikers_figures_lack_the_ball(rig):
    def stale(items):
        return at([12], lambda item: item | {"batsman": items[11]["otherBatsman"] | {"runs": 4}})(items)

    await ball_by_ball(rig, match := scripted(FIFTY), stale)
    assert_all_is_told_once(rig, match)


async def test_a_bowlers_balls_do_not_slip_back(rig):
    game = await ball_by_ball(
        rig, scripted("1 " * 6), at([4, 5], lambda item: changed(item, bowler={"balls": 1}))
    )
    assert [each.balls for each in rig.state(game).card[0].bowlers.values()] == [6]


async def test_two_balls_whose_numbers_are_swapped_both_count(rig):
    game = await rig.follow(scripted("1 . 2 ."))
    game.rewrite(1, no_balls=1, bat_runs=4, balls=1, sequence=100_003)
    game.rewrite(2, balls=2, sequence=100_002)
    game.rewrite(3, balls=3)
    game.bowl(4)
    await rig.poll(3)
    assert rig.state(game).card[0].runs == 8
