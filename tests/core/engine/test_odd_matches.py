"""Real matches in which something odd happened, replayed from Cricsheet and through the ESPN stand-in."""

import json
from functools import cache

import pytest

from core.cricket.match import Closure
from core.engine.events import Change
from core.engine.facts.match import InningsEnd, Result
from core.engine.facts.overs import OverScore
from core.engine.facts.play import HatTrick, SuperOver, Wicket
from tests.core.rig import gist, of, replayed
from tests.shared_data import match_file, needs_shared, real_match

pytestmark = needs_shared

RESULTS = {
    1384439: "Australia won by 6 wickets",
    1442990: "Match tied",
    1144530: "Match tied; England won on boundary count",
    1216517: "Match tied; Kings XI Punjab won the super over",
    1485939: "Match tied; Netherlands won the super over",
    287862: "Match tied; India won the bowl-out",
    1389389: "(DLS)",
    1472512: "No result",
    1381212: "India won by an innings and 141 runs",
    225258: "(awarded)",
    1407719: "(awarded)",
}
TIMED_OUT = 1384429
OTHERS = (1384437, 1304066, 1471035, 1486776, 1384410, 1486772, 1377007, 1152847, 1473453, 1410315, 1434290)
ALL = (*RESULTS, *OTHERS, 1443547, 1448356, TIMED_OUT)


@cache
def events_of(match_id):
    return replayed(real_match(match_id))


@pytest.mark.parametrize("match_id", ALL)
def test_each_wicket_and_total_in_the_file_is_told_once(match_id):
    innings = json.loads(match_file(match_id).content)["innings"]
    played = [[ball for over in each.get("overs", ()) for ball in over["deliveries"]] for each in innings]
    out = [
        wicket["player_out"]
        for balls in played
        for ball in balls
        for wicket in ball.get("wickets", ())
        if wicket["kind"] not in ("retired hurt", "retired not out")
    ]
    totals = [
        sum(ball["runs"]["total"] for ball in balls) + sum(each.get("penalty_runs", {}).values())
        for each, balls in zip(innings, played, strict=True)
        if balls
    ]
    events = events_of(match_id)
    assert [each.fact.dismissal.player.name for each in of(events, Wicket)] == out
    assert [score.runs for score in events[-1].fact.scores] == totals
    assert {each.change for each in events} == {Change.RAISE}
    assert len({each.key for each in events}) == len(events)


@pytest.mark.parametrize("match_id", [each for each in ALL if each != TIMED_OUT])
async def test_the_live_feed_and_the_replay_agree(rig, match_id):
    game = await rig.follow(real_match(match_id))
    game.toss()
    await rig.poll(3)
    while game.left:
        game.bowl(len(game.balls) // 12)
        await rig.poll()
    game.finish()
    await rig.poll(4)
    assert gist(rig.events) == gist(events_of(match_id))


async def test_a_second_wicket_on_one_ball_is_told_live_from_the_total(rig):
    game = await rig.follow(real_match(TIMED_OUT))
    game.bowl_until(lambda ball: len(ball.dismissals) == 2)
    await rig.poll(3)
    wickets = [each.fact for each in of(rig.events, Wicket)]
    assert [each.number for each in wickets] == [1, 2, 3, 4, 5]
    assert sum(each.dismissal is None for each in wickets) == 1


@pytest.mark.parametrize(("match_id", "words"), RESULTS.items())
def test_the_result_is_the_sources(match_id, words):
    (result,) = of(events_of(match_id), Result)
    assert words in result.fact.summary


@pytest.mark.parametrize(("match_id", "count"), [(1442990, 0), (1144530, 1), (1216517, 2), (1485939, 3)])
def test_each_super_over_is_announced(match_id, count):
    assert [each.fact.number for each in of(events_of(match_id), SuperOver)] == list(range(1, count + 1))


def test_a_revised_target_is_not_the_total_plus_one():
    (end,) = of(events_of(1389389), InningsEnd)
    stated = json.loads(match_file(1389389).content)["innings"][1]["target"]["runs"]
    assert end.fact.chase.target == stated != end.score.runs + 1


def test_retired_out_is_a_wicket_but_not_the_bowlers():
    ways = [each.fact.dismissal for each in of(events_of(1304066), Wicket)]
    assert [each.bowler for each in ways if each.kind == "retired out"] == [None]


def test_the_hundred_is_scored_in_sets_of_five():
    scores = of(events_of(1471035), OverScore)
    assert {each.score.balls / each.fact.over for each in scores} == {5}
    assert {each.score.ball_limit for each in scores} == {100}


def test_forfeited_innings_end_in_order_and_set_the_target():
    ends = of(events_of(1410315), InningsEnd)
    assert [each.score.closure for each in ends] == [Closure.DECLARED, Closure.FORFEITED, Closure.FORFEITED]
    assert ends[-1].fact.chase.target == ends[0].score.runs + 1


def test_a_side_that_follows_on_still_trails():
    third = [each for each in of(events_of(1434290), OverScore) if each.score.innings == 3]
    assert third[0].fact.lead < 0


def test_a_hat_trick_across_two_overs_is_told():
    assert [each.fact.wickets for each in of(events_of(1443547), HatTrick)] == [3]


def test_a_side_with_a_batter_absent_is_all_out_with_fewer_than_ten_down():
    closures = [(each.wickets, each.closure) for each in events_of(1448356)[-1].fact.scores]
    assert (9, Closure.ALL_OUT) in closures


def test_a_real_result_has_its_player_of_the_match_and_best_performers():
    result = events_of(1384439)[-1].fact
    assert [each.name for each in result.players_of_match] == ["TM Head"]
    assert [side.batters[0].batting.runs for side in result.performers] == [66, 137]
