"""Cricket is odd: each case is played through the real client, tracker and engine."""

from core.cricket.match import Closure, Format, Pause
from core.engine.events import Change
from core.engine.facts.match import (
    InningsEnd,
    InningsTerms,
    Paused,
    Postponed,
    Rescheduled,
    Result,
    Resumed,
    TossWon,
)
from core.engine.facts.overs import OverForecast
from core.engine.facts.play import HatTrick, Started, SuperOver, Wicket
from tests.core.rig import assert_never_twice, changes, of
from tests.core.scripts import AUSTRALIA, INDIA, scripted

TIED = ("1 " * 120, "1 " * 120)


async def in_the_chase(rig):
    game = await rig.follow(scripted("1 " * 300, "1 " * 186, match_format=Format.ONE_DAY))
    game.bowl(300 + 57)
    await rig.poll(3)
    return game


async def test_the_feeds_revised_target_and_overs_drive_the_score_and_the_forecast(rig):
    game = await in_the_chase(rig)
    game.pause()
    await rig.poll(6)
    game.revise(target=222, overs=31)
    (notice,) = await rig.poll(6)
    assert (notice.fact, notice.score.target, notice.score.ball_limit) == (
        InningsTerms(revised=True),
        222,
        186,
    )
    game.bowl(3)
    events = await rig.poll(6)
    (forecast,) = of(events, OverForecast)
    assert (forecast.fact.forecast.low, forecast.fact.forecast.high) == (222, 186)
    assert isinstance(events[0].fact, Resumed)
    assert of(events, InningsTerms) == []


async def test_balls_that_keep_the_old_terms_do_not_undo_a_revision(rig):
    game = await in_the_chase(rig)
    old = {"target": 301, "ballLimit": 300}
    game.tamper = lambda items: [
        each | {"innings": each["innings"] | old} if each["period"] == 2 else each for each in items
    ]
    game.revise(target=222, overs=31)
    await rig.poll(3)
    game.bowl(3)
    (forecast,) = of(await rig.poll(), OverForecast)
    game.rewrite(-5, bat_runs=3)
    await rig.poll(6)
    assert (forecast.score.target, forecast.score.ball_limit) == (222, 186)
    assert [each.score.target for each in of(rig.events, InningsTerms)] == [222]


async def test_a_target_can_go_back_to_what_it_was(rig):
    game = await in_the_chase(rig)
    for target in (302, 301, 302):
        game.revise(target=target)
        game.bowl(2)
        await rig.poll(3)
        game.bowl()
        await rig.poll(3)
    assert [each.score.target for each in of(rig.events, InningsTerms)] == [302, 301, 302]


async def test_a_target_revised_before_the_chase_begins_is_told(rig):
    game = await rig.follow(scripted("1 " * 120, "1 1"))
    game.bowl(120)
    await rig.poll(4)
    game.revise(target=90, overs=14)
    (notice,) = await rig.poll(4)
    assert (notice.fact, notice.score.target) == (InningsTerms(revised=True), 90)
    game.bowl()
    assert of(await rig.poll(4), InningsTerms) == []
    assert rig.state(game).card[-1].ball_limit == 84


async def test_rain_restart_rain_and_abandonment_are_told_once_each_and_polling_stops(rig):
    game = await rig.follow(scripted("1 " * 30))
    for happening in (lambda: game.bowl(10), game.pause, game.resume, game.bowl, game.pause, game.abandon):
        happening()
        await rig.poll(9)
    told = of(rig.events, Paused, Resumed, Result)
    assert [type(each.fact) for each in told] == [Paused, Resumed, Paused, Result]
    assert (told[-1].fact.summary, told[-1].fact.winner) == ("No result", None)
    assert len({each.key for each in told}) == 4
    rig.espn.requests.clear()
    await rig.poll(40)
    assert rig.espn.asked(match=game.id) == []
    assert rig.tracker.tracked == 0


async def test_rain_that_turns_into_a_wet_outfield_is_one_break(rig):
    game = await rig.follow(scripted("1 " * 30))
    game.bowl(10)
    for description in ("Match delayed by rain", "Match delayed by a wet outfield", "Drinks"):
        game.pause(description)
        await rig.poll(9)
    assert [type(each.fact) for each in of(rig.events, Paused, Resumed)] == [Paused, Resumed]


async def test_a_delayed_start_is_followed_by_the_start_and_no_resumption(rig):
    game = await rig.follow(scripted("1 1"))
    for happening in (game.toss, game.pause, game.bowl):
        happening()
        await rig.poll(9)
    told = [type(each.fact) for each in of(rig.events, TossWon, Paused, Resumed, Started)]
    assert told == [TossWon, Paused, Started]


async def test_lunch_and_stumps_are_told_and_play_resumes_next_morning(rig):
    game = await rig.follow(scripted("1 " * 30, match_format=Format.MULTI_DAY))
    for day, interval in ((1, "Lunch"), (1, "Stumps"), (2, "Stumps")):
        game.day = day
        game.bowl(10)
        await rig.poll(20)
        game.pause(interval)
        await rig.poll(6)
    assert [each.fact for each in of(rig.events, Resumed)] == [Resumed(Pause.STUMPS, 2)]
    breaks = [(each.fact.pause, each.fact.day, each.score.runs) for each in of(rig.events, Paused)]
    assert breaks == [(Pause.LUNCH, 1, 10), (Pause.STUMPS, 1, 20), (Pause.STUMPS, 2, 30)]


async def test_a_tie_and_two_super_overs_have_no_early_winner_and_no_clash_of_keys(rig):
    overs = ("W 1 1 1 1 1", "W 1 1 1 1 1", "W 6 W", "W 1 W")
    game = await rig.follow(scripted(*TIED, *overs, result="Match tied (India won the Super Over)"))
    game.bowl(239)
    while game.left:
        game.bowl()
        await rig.poll(3)
    assert of(rig.events, Result) == []
    game.finish()
    (result,) = await rig.poll(4)
    assert (result.fact.winner, len(result.fact.scores)) == (INDIA, 6)
    assert [each.fact.number for each in of(rig.events, SuperOver)] == [1, 2]
    assert changes(rig.events, Wicket) == [Change.RAISE] * 6
    assert_never_twice(rig.events)


async def test_a_tie_listed_as_a_result_is_taken_back_when_a_super_over_follows(rig):
    game = await rig.follow(scripted(*TIED, "6 W W", "W W", winner=AUSTRALIA))
    game.bowl(240)
    game.abandon("Match tied")
    await rig.poll(20)
    game.resume()
    game.bowl()
    assert len(of(await rig.poll(4), SuperOver)) == 1
    game.finish()
    await rig.poll(4)
    assert changes(rig.events, Result) == [Change.RAISE, Change.RETRACT, Change.RAISE]
    assert [each.fact.winner for each in of(rig.events, Result)] == [None, None, AUSTRALIA]


async def test_a_reworded_result_is_amended_after_polling_has_stopped(rig):
    game = await rig.follow(scripted("1 1"))
    game.bowl(2)
    for summary in ("Match abandoned", "No result"):
        game.abandon(summary)
        await rig.poll(40)
    assert changes(rig.events, Result) == [Change.RAISE, Change.AMEND]


async def test_a_drawn_test_has_no_winner_though_one_side_scored_more(rig):
    innings = ("6 " * 50, "1 " * 30, "6 " * 12, "1 1")
    match = scripted(
        *innings, match_format=Format.MULTI_DAY, result="Match drawn", winner=None, declared=(1, 2, 3)
    )
    game = await rig.follow(match)
    game.finish()
    (result,) = of(await rig.poll(4), Result)
    assert (result.fact.summary, result.fact.winner) == ("Match drawn", None)
    assert [each.runs for each in result.fact.scores] == [300, 30, 72, 2]


async def test_a_declaration_stands_through_a_list_from_just_before_it(rig):
    game = await rig.follow(scripted("4 " * 12, "1", match_format=Format.MULTI_DAY, declared=(1,)))
    game.bowl(12)
    (end,) = of(await rig.poll(4), InningsEnd)
    assert end.score.closure is Closure.DECLARED
    game.match = scripted("4 " * 12, "1", match_format=Format.MULTI_DAY)
    assert await rig.poll(9) == []


async def test_retiring_hurt_is_no_wicket(rig):
    game = await rig.follow(scripted("4 R 1 W"))
    game.bowl(3)
    assert of(await rig.poll(3), Wicket) == []
    game.bowl()
    (wicket,) = of(await rig.poll(), Wicket)
    assert (wicket.fact.number, wicket.score.wickets, wicket.fact.stand) == (1, 1, 0)


async def test_a_hat_trick_can_span_two_overs_but_not_two_bowlers(rig):
    game = await rig.follow(scripted(". . . . W W W . . . . . W"))
    game.bowl(7)
    assert of(await rig.poll(3), HatTrick) == []
    game.bowl(6)
    (feat,) = of(await rig.poll(), HatTrick)
    assert feat.score.balls == 13


async def test_a_match_that_is_postponed_twice_has_one_notice_for_each_change(rig):
    game = await rig.follow(scripted("1 W"))
    for change in (lambda: game.abandon("Match postponed"), game.resume) * 2:
        change()
        await rig.poll(70)
    assert [type(each.fact) for each in rig.events] == [Postponed, Rescheduled] * 2
    assert_never_twice(rig.events)
