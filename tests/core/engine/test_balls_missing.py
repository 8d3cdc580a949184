"""The commentary is absent, late or stalled, and the list has to carry the match."""

from core.engine.events import Change
from core.engine.facts.match import InningsEnd, InningsTerms, Result
from core.engine.facts.overs import OverForecast
from core.engine.facts.play import Started, Wicket
from core.engine.step import PATIENCE
from tests.core.rig import assert_never_twice, changes, of
from tests.core.scripts import playing, scripted

RAISE, AMEND, RETRACT = Change


async def test_a_match_with_no_balls_is_told_from_its_score(rig):
    game = await rig.follow(scripted("1 " * 10 + "W " + "1 " * 109, "6 " * 20))
    game.score_only = True
    while game.left:
        game.bowl(6)
        await rig.poll(3)
        assert rig.state(game).score_only
    game.finish()
    await rig.poll(3)
    told = [type(each.fact) for each in of(rig.events, Started, Wicket, OverForecast, InningsEnd, Result)]
    assert told == [Started, Wicket, OverForecast, OverForecast, OverForecast, InningsEnd, Result]
    assert {each.change for each in rig.events} == {RAISE}


async def test_a_wicket_that_leaves_a_bare_score_is_corrected(rig):
    game = await rig.follow(scripted("1 " * 10 + "W 1"))
    game.score_only = True
    game.bowl(11)
    await rig.poll(3)
    game.rewrite(-1, dismissals=())
    game.bowl()
    await rig.poll(3)
    assert changes(rig.events, Wicket) == [RAISE, RETRACT]


async def test_a_list_that_leads_the_first_balls_does_not_make_the_match_score_only(rig):
    game = await rig.follow(scripted("1 W 1 1"))
    game.lag = 4
    game.bowl(4)
    assert of(await rig.poll(9), Wicket) == []
    assert not rig.state(game).score_only
    game.lag = 0
    (wicket,) = of(await rig.poll(), Wicket)
    assert wicket.fact.dismissal


async def test_commentary_that_stalls_gives_way_to_the_score_and_then_names_its_wicket(rig):
    game = await playing(rig, "1 " * 114 + "W 1 1 1 1 1", "1", balls=110)
    game.lag = 10
    game.bowl(10)
    assert await rig.poll(PATIENCE - 1) == []
    await rig.poll(6)
    assert changes(rig.events, Wicket, InningsEnd) == [RAISE, RAISE]
    while game.lag:
        game.lag -= 1
        await rig.poll()
        assert rig.state(game).card[0].balls == 120
    assert changes(rig.events, Wicket) == [RAISE, AMEND]
    assert RETRACT not in [each.change for each in rig.events]
    assert_never_twice(rig.events)


async def test_a_wicket_that_only_the_list_showed_goes_when_the_balls_catch_up(rig):
    game = await playing(rig, "1 " * 10 + "W 1 1", balls=10)
    game.lag = 1
    game.bowl()
    await rig.poll(PATIENCE + 6)
    game.rewrite(-1, dismissals=())
    game.lag = 0
    game.bowl(2)
    await rig.poll(4)
    assert changes(rig.events, Wicket) == [RAISE, RETRACT]


async def test_the_target_and_the_result_wait_for_the_balls_that_lead_to_them(rig):
    game = await playing(rig, ". " * 119 + "W", ". W 1", balls=118)
    for bowl in (lambda: game.bowl(3), game.finish):
        game.lag = 2
        bowl()
        assert of(await rig.poll(6), InningsTerms, InningsEnd, Result) == []
        game.lag = 0
        await rig.poll(2)
    told = [type(each.fact) for each in of(rig.events, Wicket, InningsEnd, InningsTerms, Result)]
    assert told == [Wicket, InningsEnd, Wicket, Result]
