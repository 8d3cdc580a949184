"""The feed misbehaves: each fault is played through the real client, tracker and engine."""

import pytest
from msgspec.structs import replace

from core.engine.events import Change
from core.engine.facts.match import Paused, Resumed
from core.engine.facts.overs import OverForecast, OverScore
from core.engine.facts.play import BatterMilestone, FiveWickets, Wicket
from core.engine.step import CONFIRMATIONS, PATIENCE
from tests.core.rig import POLL, changes, of, standing
from tests.core.scripts import FIFTY, playing, scripted

RAISE, AMEND, RETRACT = Change


async def test_a_wicket_that_gains_a_fielder_is_amended_in_place(rig):
    game = await rig.follow(scripted("1 1 W 1"))
    (caught,) = game.balls[2].dismissals
    game.rewrite(2, dismissals=(replace(caught, fielders=()),))
    game.bowl(3)
    (first,) = of(await rig.poll(3), Wicket)
    game.rewrite(2, dismissals=(caught,))
    (second,) = await rig.poll(5)
    assert (second.key, second.revision, second.change) == (first.key, 2, AMEND)
    assert (first.fact.dismissal.fielders, second.fact.dismissal.fielders) == ((), ("Fielder",))


async def test_reworded_commentary_raises_nothing(rig):
    game = await playing(rig, "1 1 W")
    game.tamper = lambda items: [each | {"text": "Gone!", "shortText": "OUT!"} for each in items]
    assert await rig.poll(5) == []


async def test_a_dismissal_under_a_new_id_raises_nothing(rig):
    game = await playing(rig, "1 1 W")
    game.tamper = lambda items: [*items, items[-1] | {"id": "77"}]
    assert await rig.poll(5) == []


async def test_a_dismissal_repeated_under_a_new_ball_number_is_one_wicket(rig):
    game = await playing(rig, "1 1 W")
    game.tamper = lambda items: [*items, items[-1] | {"id": "77", "sequence": 100_004}]
    assert await rig.poll(5) == []
    assert rig.state(game).card[0].wickets == 1


async def test_a_dismissal_moved_to_another_ball_is_amended(rig):
    game = await playing(rig, "1 1 W")
    game.rewrite(2, sequence=100_004, balls=4)
    await rig.poll(5)
    assert changes(rig.events, Wicket) == [RAISE, AMEND]


@pytest.mark.parametrize("missing", [1, 3, 30, 40])
async def test_a_shorter_reply_neither_repeats_nor_withdraws(rig, missing):
    game = await playing(rig, "1 " * 38 + "W 4")
    game.stale(missing, times=12)
    assert await rig.poll(15) == []
    assert rig.state(game).card[0].balls == 40


async def test_an_older_version_of_a_corrected_ball_does_not_undo_the_correction(rig):
    game = await playing(rig, "1 1 W")
    original = game.balls[2].dismissals
    game.rewrite(2, dismissals=(replace(original[0], fielders=("Keeper",)),))
    assert changes(await rig.poll(), Wicket) == [AMEND]
    game.rewrite(2, dismissals=original)
    assert await rig.poll(5) == []


async def test_an_older_list_does_not_bring_back_a_break(rig):
    game = await playing(rig, "1 " * 20, balls=10)
    game.bowl(5)
    await rig.poll(3)
    game.list_lag = 5
    game.pause()
    assert await rig.poll(9) == []


async def test_one_stale_list_does_not_end_a_break(rig):
    game = await playing(rig, "1 " * 20, balls=10)
    game.pause()
    assert len(of(await rig.poll(6), Paused)) == 1
    game.resume()
    lists = len(rig.espn.asked("scorepanel"))
    while len(rig.espn.asked("scorepanel")) == lists:
        await rig.poll()
    game.pause()
    await rig.poll(9)
    assert [type(each.fact) for each in of(rig.events, Paused, Resumed)] == [Paused]


async def test_a_stale_page_between_fresh_ones_loses_no_wicket(rig):
    game = await playing(rig, "1 " * 22 + "W " + "1 " * 10, balls=20)
    game.bowl(13)
    game.stale(12)  # the first page ends before the wicket
    await rig.poll(3)
    (wicket,) = of(rig.events, Wicket)
    assert wicket.fact.dismissal


async def test_placeholders_and_repeats_of_old_items_change_nothing(rig):
    game = await playing(rig, "1 W " + "1 " * 68)
    greeting = {"id": "999999999999999", "sequence": 999_999, "period": 1, "over": {"number": 0}}
    game.tamper = lambda items: [*items, items[0], greeting]
    assert await rig.poll(5) == []
    assert rig.state(game).window.last == 101_104


async def test_a_misnumbered_ball_does_not_silence_the_match(rig):
    game = await playing(rig, "1 " * 10 + "W 1 1", balls=8)
    game.tamper = lambda items: [*items[:-1], items[-1] | {"sequence": 101_902}]
    await rig.poll()
    game.tamper = None
    game.bowl(5)
    assert changes(await rig.poll(2), Wicket) == [RAISE]


async def test_an_overturned_wicket_is_corrected_and_the_real_one_still_fires(rig):
    game = await rig.follow(scripted("2 2 . 4 . . 2 2 W"))
    game.rewrite(2, dismissals=(replace(game.balls[8].dismissals[0], player=game.balls[2].batter),))
    game.rewrite(8, batter=game.balls[2].batter, non_striker=game.balls[8].batter)
    game.rewrite(8, dismissals=game.balls[2].dismissals)
    game.bowl(3)
    await rig.poll(3)
    game.rewrite(2, dismissals=())
    game.bowl()
    (correction,) = of(await rig.poll(), Wicket)
    assert (correction.change, correction.score.wickets) == (RETRACT, 0)
    game.bowl(5)
    await rig.poll()
    assert changes(rig.events, Wicket) == [RAISE, RETRACT, RAISE]
    assert len({each.key for each in of(rig.events, Wicket)}) == 1


async def test_a_wicket_left_in_the_commentary_is_corrected_when_its_batter_faces_on(rig):
    game = await rig.follow(scripted("2 2 . 4"))
    out = {"dismissal": True, "type": "bowled"}

    def wrongly_out(items):
        return [
            each | {"dismissal": out, "innings": each["innings"] | {"wickets": 1}} if index == 2 else each
            for index, each in enumerate(items)
        ]

    game.tamper = wrongly_out
    game.bowl(3)
    await rig.poll(3)
    game.bowl()
    await rig.poll()
    assert changes(rig.events, Wicket) == [RAISE, RETRACT]
    assert [each.wickets for each in rig.state(game).card[0].bowlers.values()] == [0]


async def test_a_correction_with_no_new_ball_waits_to_be_confirmed(rig):
    game = await playing(rig, "1 1 W")
    game.rewrite(-1, dismissals=())
    assert await rig.poll(2) == []
    assert changes(await rig.poll(), Wicket) == [RETRACT]
    assert await rig.poll(PATIENCE + 6) == []


async def test_one_stale_reply_without_the_wicket_does_not_take_it_back(rig):
    game = await rig.follow(scripted("1 1 W"))
    caught = game.balls[2].dismissals
    game.bowl(3)
    await rig.poll(3)
    game.rewrite(-1, dismissals=())
    await rig.poll()
    game.rewrite(-1, dismissals=caught)
    await rig.poll(5)
    assert changes(rig.events, Wicket) == [RAISE]


async def test_a_batter_reprieved_and_out_again_between_two_polls_has_a_new_alert(rig):
    game = await rig.follow(scripted("W . . . ."))
    first = game.balls[0]
    game.bowl()
    await rig.poll(3)
    game.rewrite(0, dismissals=())
    for index in range(1, 5):
        game.rewrite(index, batter=first.batter)
    game.rewrite(4, dismissals=first.dismissals)
    game.bowl(4)
    await rig.poll()
    assert changes(rig.events, Wicket) == [RAISE, RETRACT, RAISE]


async def test_an_overturned_fifth_wicket_takes_the_five_for_with_it(rig):
    game = await playing(rig, "W . W . W . . . . . . . W . W")
    game.rewrite(-1, dismissals=())
    await rig.poll(CONFIRMATIONS)
    assert changes(rig.events, FiveWickets) == [RAISE, RETRACT]


async def test_a_fifty_lost_to_byes_is_corrected_and_fires_again_when_it_comes(rig):
    game = await playing(rig, FIFTY + " . 4", balls=len(FIFTY.split()))
    game.rewrite(-1, bat_runs=0, byes=4, boundary=False)
    game.bowl()
    await rig.poll()
    assert changes(rig.events, BatterMilestone) == [RAISE, RETRACT]
    game.bowl()
    (real,) = of(await rig.poll(), BatterMilestone)
    assert (real.change, real.fact.batting.runs) == (RAISE, 50)


async def test_a_fifty_lost_on_a_page_no_longer_read_is_corrected_by_the_batters_next_ball(rig):
    game = await playing(rig, FIFTY + " ." * 60, balls=50)
    game.rewrite(0, bat_runs=0, byes=6, boundary=False)
    game.bowl(12)
    await rig.poll()
    assert changes(rig.events, BatterMilestone) == [RAISE, RETRACT]


async def test_all_that_passes_between_polls_comes_in_order_with_its_own_score(rig):
    script = "6 6 6 6 6 1 6 6 . . . . " + ". " * 36 + "1 6 1 W W . . . . . 4 4 1"
    game = await playing(rig, script, balls=48)
    game.bowl(13)
    told = of(await rig.poll(), Wicket, BatterMilestone, OverForecast)
    assert [(type(each.fact), each.score.runs, each.score.wickets, each.score.balls) for each in told] == [
        (BatterMilestone, 51, 0, 51),
        (Wicket, 51, 1, 52),
        (Wicket, 51, 2, 53),
        (OverForecast, 59, 2, 60),
    ]


async def test_a_dismissal_that_comes_before_the_total_counts_in_its_own_score(rig):
    game = await rig.follow(scripted("1 1 W 1"))
    game.tamper = lambda items: [each | {"innings": each["innings"] | {"wickets": 0}} for each in items]
    game.list_lag = 1
    game.bowl(3)
    (wicket,) = of(await rig.poll(3), Wicket)
    assert wicket.score.wickets == wicket.fact.number == 1
    game.tamper, game.list_lag = None, 0
    game.bowl()
    assert of(await rig.poll(3), Wicket) == []


async def test_a_total_that_moves_before_the_dismissal_is_named_makes_one_alert(rig):
    game = await rig.follow(scripted("1 1 W"))
    game.tamper = lambda items: [
        each | {"dismissal": {}, "bowler": each["bowler"] | {"wickets": 0}} for each in items
    ]
    game.bowl(3)
    await rig.poll(3)
    game.tamper = None
    await rig.poll(3)
    first, second = of(rig.events, Wicket)
    assert (first.fact.dismissal, second.key, second.change) == (None, first.key, AMEND)


@pytest.mark.parametrize("status", [403, 502, 200])
async def test_a_failing_feed_is_backed_off_from_and_reported_once(rig, status):
    game = await playing(rig, "1 1 1 W", balls=3)
    rig.espn.fail(status)
    rig.espn.requests.clear()
    await rig.poll(60)
    assert len(rig.espn.requests) <= 20
    assert len(rig.reports) == 1
    assert rig.tracker.failing
    assert [each.fixture.id for each in await rig.tracker.matches()] == [game.id]
    assert (await rig.tracker.look(game.id)).card[0].runs == 3
    assert rig.tracker.age(game.id) == pytest.approx(60 * POLL)

    rig.espn.recover()
    game.bowl()
    assert changes(await rig.poll(70), Wicket) == [RAISE]
    assert rig.reports[1:] == [None]
    assert not rig.tracker.failing


async def test_one_unreadable_match_does_not_hold_up_the_others(rig):
    broken, sound = [await playing(rig, "1 W", balls=1, id=each) for each in ("1", "2")]
    rig.espn.fail(200, match=broken.id, body=b'{"commentary": {"items": 7}}')
    broken.bowl()
    sound.bowl()
    assert [each.key[0] for each in of(await rig.poll(6), Wicket)] == ["2"]
    assert len(rig.reports) == 1
    assert not rig.tracker.failing


async def test_a_correction_to_the_total_amends_but_never_repeats(rig):
    game = await playing(rig, "1 1 1 1 1 1 W 1")
    before = standing(rig.events).keys()
    game.rewrite(0, bat_runs=3)
    await rig.poll(4)
    assert changes(rig.events, OverScore) == changes(rig.events, Wicket) == [RAISE, AMEND]
    assert standing(rig.events).keys() == before
